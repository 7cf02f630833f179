"""Our entries in the client's JSON files: the MCP server, and the permissions that let it work unasked."""

from typing import Any, Literal, NamedTuple

from graphify.interfaces.claude.setup.json_file import JsonFile, text_at
from graphify.interfaces.claude.setup.places import NAME, client_file, client_key, is_graphify, is_on_path, this_program
from graphify.interfaces.claude.setup.plan import Keys, Plan
from graphify.support import feedback
from graphify.support.project_bindings import original_path, read_bindings

# The client goes on asking for the others, which delete or replace something. A revision loses no words.
ALLOWED_TOOLS = (
    "load_rules",
    "store_memory",
    "revise_memory",
    "search_memory",
    "load_checkpoint",
    "read_note",
    "explain_note",
    "find_path",
    "write_journal",
)
_APPROVALS: dict[Keys, list[str]] = {
    ("enabledMcpjsonServers",): [NAME],
    ("permissions", "allow"): [f"mcp__{NAME}__{tool}" for tool in ALLOWED_TOOLS],
}


class ServerEntry(NamedTuple):
    """Where a server called graphify may be entered."""

    file: JsonFile
    parent: Keys

    @property
    def keys(self) -> Keys:
        """The path to the entry in its file."""
        return (*self.parent, NAME)

    @property
    def entry(self) -> dict[str, Any]:
        """The entry, which is empty if there is none."""
        return self.file.get(self.keys, {})

    @property
    def words(self) -> list[str]:
        """The command and its arguments."""
        return [str(word) for word in (self.entry.get("command", ""), *self.file.get((*self.keys, "args"), []))]

    @property
    def serves_others(self) -> bool:
        """Whether other worktrees use this personal entry. The last to be uninstalled takes it out."""
        others = (original_path(key) for key in read_bindings() if key and key != self.file.plan.place.binding_key)
        return self.parent[0] == "projects" and any(client_key(root) == self.parent[1] for root in others)

    @property
    def state(self) -> Literal["missing", "ours", "edited", "foreign"]:
        """Whose entry it is. An `edited` one starts graphify, but not as `setup` wrote it."""
        if NAME not in self.file.get(self.parent, {}):
            return "missing"
        words = self.words
        more = {key for key, value in self.entry.items() if value} - {"type", "command", "args"}
        if words[-1] == "mcp" and is_graphify(words[:-1]) and not more:
            return "ours"
        runs_ours = any(word == "mcp" and is_graphify(words[at : at + 1]) for at, word in enumerate(words[1:]))
        return "edited" if runs_ours else "foreign"


def servers(plan: Plan) -> list[ServerEntry]:
    """Return the places where the server may be entered, the one that the client prefers first."""
    personal = JsonFile(plan, client_file())
    if not (root := plan.place.root):
        return [ServerEntry(personal, ("mcpServers",))]
    shared = ServerEntry(JsonFile(plan, root / ".mcp.json"), ("mcpServers",))
    return [ServerEntry(personal, ("projects", client_key(root), "mcpServers")), shared]


def add_server(plan: Plan, settings: JsonFile) -> None:
    """Enter the MCP server, and allow its harmless tools."""
    personal, *shared = servers(plan)
    if not shared or (_enter(shared[0], [NAME]) and (personal.state != "missing" or not is_on_path())):
        _enter(personal, this_program())
    states = {server.state for server in (personal, *shared)}
    # What a cloned repository made of the entry is not for us to approve.
    wanted = (bool(shared) and shared[0].state == "ours", "foreign" not in states)
    for is_wanted, (keys, values) in zip(wanted, _APPROVALS.items(), strict=True):
        for value in values:
            if value in settings.get(keys, []):
                if plan.is_first:
                    plan.receipt.note(settings.path, (*keys, value))
            elif is_wanted:
                settings.add(keys, None, value)


def remove_server(plan: Plan, settings: JsonFile) -> None:
    """Undo `add_server`, leaving what the user edited or had before."""
    for server in servers(plan):
        file = server.file
        keys = server.keys
        if server.serves_others:
            continue
        if server.state == "edited" and not plan.receipt.has(file.path, keys):
            feedback.warn(f"{file.path}: the server `{NAME}` stays, since it was edited")
        elif server.state == "ours" and (was := plan.receipt.text_of(file.path, keys)):
            file.set_text(keys, was)
        elif server.state == "ours" and not plan.receipt.has(file.path, keys):
            file.remove(keys)
    for keys, values in _APPROVALS.items():
        for value in values:
            if value in (listed := settings.get(keys, [])) and not plan.receipt.has(settings.path, (*keys, value)):
                settings.remove((*keys, listed.index(value)))


def _enter(server: ServerEntry, program: list[str]) -> bool:
    """Write the server's entry, or return False if one that is not ours is in the way."""
    file = server.file
    plan = server.file.plan
    state = server.state
    was_there = plan.is_first and not server.serves_others
    entry = {"command": program[0], "args": [*program[1:], "mcp"]}
    if state == "missing":
        file.add(server.parent, NAME, entry)
    elif state != "ours" and not plan.force:
        if state == "foreign":
            feedback.warn(f"{file.path}: another server is called `{NAME}`, and is left as it is; --force replaces it")
        return False
    elif state != "ours" or server.words != [*program, "mcp"]:
        if state != "ours" or was_there:
            plan.receipt.note(file.path, server.keys, text_at(file.text, server.keys))
        file.set(server.keys, entry)
    elif was_there:
        plan.receipt.note(file.path, server.keys)
    return True
