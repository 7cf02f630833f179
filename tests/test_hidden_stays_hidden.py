"""A marker put in a hidden place comes out of no export, map, command, hook, tool or route."""

import asyncio
import json
import random
import re
import subprocess
from datetime import date

import pytest
from fastapi.testclient import TestClient
from mcp import Client as McpClient

from graphify.interfaces.claude.hooks import EVENTS
from graphify.interfaces.claude.mcp.server import make_server
from graphify.interfaces.cli.commands import COMMANDS
from graphify.interfaces.web.app import make_app
from graphify.support.folders import vault_folder
from interfaces.claude.hooking import Client

MARKER = re.compile(r"zq\d+marker", re.IGNORECASE)
QUESTION = "when does the harbor ferry leave?"

# § is where the marker goes.
IN_A_LINE = [
    "%%ferry §%%",
    "%% see [[Ferry|ferry §]] %%",
    "<!-- ferry § -->",
    "<private>ferry §</private>",
    "<PRIVATE>a <private>b</private> [[§]] #§</PRIVATE>",
    "(the password is §)",
    "`API_KEY=§`",
    "[timetable](https://ana:§@example.org/)",
]
OVER_LINES = [
    "%%\nferry §\n\n## §\n\n- [ ] ferry §\n%%",
    "Ferry %% one\n\n§ two %% again.",
    "<!--\nferry\n\n§\n-->",
    "<private>\n\n# §\n\n- [ ] ferry [[§]]\n\n</private>",
    "```sh\ncurl -H 'Cookie: ferry=§' example.org\n```",
    "| Site | Password |\n| --- | --- |\n| ferry | § |",
]
UNCLOSED = ["%% ferry\n\n§", "<private>ferry\n\n§", "<!-- ferry\n\n§"]
PROPERTIES = [
    "password: §",
    "password: ferry § horse",
    "login:\n  passwords:\n    - §",
    "aliases: [<private>§, §</private>]",
    "description: ferry <private>§</private>",
    "description: |\n  ferry <private>\n  §\n  </private>",
    'summary: "ferry %%§%%"',
]

# Every command is run with each of these lists of arguments, or has a reason why not.
RUNS = {
    "init": [[]],
    "remember": [["Always book the harbor ferry early"]],
    "recall": [[QUESTION], [QUESTION, "--budget", "4000"]],
    "build": [["--obsidian"]],
    "setup": [[]],
    "ask": [[QUESTION]],
    "path": [["Harbor", "Ferry"]],
    "related": [["Harbor"], ["Ferry"], ["Board.canvas"]],
    "explain": [["Harbor"], ["Ferry"], ["Board.canvas"]],
    "plugin": [["request", "pane", "Harbor.md"], ["request", "pane", "Ferry.md"]],
    "lint": [[], ["--all", "--fix", "--dry-run"]],
    "journal": [["Took the ferry"]],
    "wiki": [["Timetable", "The ferry leaves at ten."]],
    "tasks": [[], ["add", "Paint the ferry"]],
    "rules": [[], ["--write"]],
    "offers": [[], [QUESTION], ["tell me about Harbor and Ferry"]],
    "reinforce": [["mrule"]],
    "restore": [["mrule"]],
    "settle": [[]],
    "cleanup": [[]],
    "learnings": [["scan"]],
    "skills": [[]],
    "review": [[]],
    "deep": [["list"], ["text", "Harbor.md"], ["text", "notes.txt"]],
    "doctor": [[]],
    "nightly": [["--now"]],
    "forget": [["mrule"]],
}
NOT_RUN = {
    **dict.fromkeys(("serve", "mcp", "hook"), "its routes, tools or events are called one by one"),
    **dict.fromkeys(("neo4j", "embed", "scout", "telegram"), "it needs a server; what it draws on is checked"),
    **dict.fromkeys(("import", "flush", "schedule", "allow"), "it shows no note"),
}
# By the name of a tool's or a route's parameter.
ARGUMENTS = {
    "query": QUESTION,
    "question": QUESTION,
    "start": "Harbor",
    "end": "Ferry",
    "content": "Always book the harbor ferry early in May",
    "text": "The ferry leaves at ten.",
    "topic": "Timetable",
    "completed": "Booked the ferry",
    "remaining": "Pack",
    "id": "mrule",
    "project": "shop",
    "status": "done",
    "undo": "unknown",
}


class Hider:
    """Picks ways of hiding, and gives each its own marker so that a failure names the place."""

    def __init__(self, seed):
        self._random, self._count = random.Random(seed), 0

    def marked(self, text):
        self._count += 1
        return text.replace("§", f"zq{self._count}marker")

    def one_of(self, ways):
        return self.marked(self._random.choice(ways))

    def line(self, text):
        return f"{text} {self.one_of(IN_A_LINE)} today"

    def body(self, text):
        parts = [self.line(text), self.one_of(OVER_LINES), self.line("## Ferry"), self.line("[[Ferry]] at [[Harbor]]")]
        return "\n\n".join([*parts, self.one_of(UNCLOSED)]) + "\n"

    def note(self, text, properties="tags: [ferry]"):
        return f"---\n{properties}\n{self.one_of(PROPERTIES)}\n---\n{self.body(text)}"

    def all_ways(self):
        return "\n\n".join([*map(self.marked, OVER_LINES), *(self.marked(f"[[Ferry]] {way}") for way in IN_A_LINE)])


def files_with_markers(hide):
    card = {"id": "a", "type": "text", "text": hide.body("A ferry card")}
    today = date.today().isoformat()
    checkpoint = f"## Completed\n\n{hide.line('Moored')}\n\n## Remaining\n\n{hide.body('Sail')}"
    memories = {
        f"40-MEMORY/{kind}/Ferry {kind} {number}.md": hide.note(
            f"Mind the ferry {kind} {'abc'[number] * 4}",
            f"id: m{kind}{number}\ntype: {kind}\nproject: shop\ntags: [ferry]\nsource: explicit\ncreated: {today}",
        )
        for kind in ("correction", "pattern", "gotcha")
        for number in range(3)
    }
    return memories | {
        ".obsidian/app.json": json.dumps({"userIgnoreFilters": ["Excluded/"]}),
        "Harbor.md": hide.note("The harbor [[Ferry]] leaves at nine"),
        "Ferry.md": hide.all_ways(),
        "README.md": hide.body("Read about the ferry"),
        "Badly tagged.md": hide.marked("---\ntags: #ferry <private>#§</private> %% #§ %%\n---\n"),
        "Diary.md": hide.marked("---\nprivate: true\naliases: [§]\n---\nThe harbor [[Ferry]] §"),
        "Excluded/Plan.md": hide.marked("The harbor [[Ferry]] §"),
        "Board.canvas": json.dumps({"nodes": [card]}),
        "notes.txt": hide.marked("<private>\n\nThe § ferry story\n====\n\n</private>\n\nFerry password: §"),
        "page.html": hide.marked("<h1><private>The § ferry story</private></h1><p>Ferry<!-- § --></p>"),
        "ferry.py": hide.marked('"""The ferry <private>§</private>."""\n\ndef sail(password="§"):\n    pass\n'),
        "40-MEMORY/preference/Book early.md": hide.note(
            "Always book the harbor ferry early", "id: mrule\ntype: preference\nsource: explicit"
        ),
        "00-INBOX/Tasks.md": f"- [ ] {hide.line('Wash the ferry')} ^mrule\n\n{hide.body('Ferry')}",
        "10-WIKI/Timetable.md": f"## Current state\n\n{hide.line('The ferry leaves at nine')}\n",
        f"20-JOURNAL/{today}.md": f"## Learnings\n\n- {hide.line('The ferry is never late')}\n",
        "20-JOURNAL/shop/checkpoint.md": checkpoint,
    }


def from_hooks(client):
    payload = {
        "source": "startup",
        "prompt": QUESTION,
        "tool_name": "Edit",
        "tool_input": {"file_path": str(client.project / "ferry.py"), "old_string": "ferry", "new_string": "boat"},
        "error": "the ferry failed",
    }
    return {f"hook {event}": json.dumps(client.hook(event, **payload)) for event in EVENTS}


def from_tools(paths):
    async def call_all():
        said = {}
        async with McpClient(make_server()) as client:
            tools = (await client.list_tools()).tools
            for tool in sorted(tools, key=lambda tool: not tool.annotations.read_only_hint):
                required = tool.input_schema.get("required", [])
                for path in paths if "note" in required else [""]:
                    given = ARGUMENTS | {"note": path, "id": "mgotcha0"}
                    result = await client.call_tool(tool.name, {name: given[name] for name in required})
                    said[f"tool {tool.name} {path}".strip()] = result.content[0].text
        return said

    return asyncio.run(call_all())


def from_routes(root, paths):
    client = TestClient(make_app(root, "a-token"), "http://127.0.0.1:8765", headers={"Authorization": "Bearer a-token"})
    description, said = client.get("/openapi.json").json(), {}
    for route, methods in description["paths"].items():
        for method, operation in methods.items():
            body = None
            if "requestBody" in operation:
                shape = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
                # A recall requires nothing, since filters can stand in for its query.
                required = description["components"]["schemas"][shape].get("required", ["query"])
                body = {name: (ARGUMENTS | {"path": "Harbor.md"})[name] for name in required}
            takes_path = any(one["name"] == "path" for one in operation.get("parameters", []))
            for path in paths if takes_path else [""]:
                answer = client.request(method, route.format(**ARGUMENTS), params={"path": path}, json=body)
                said[f"{method} {route} {path}".strip()] = answer.text
    return said


def from_commands(cli):
    said = {}
    for command, runs in RUNS.items():
        for arguments in runs:
            for style in ([], ["--json"]):
                run = cli(command, *arguments, *style)
                assert run.status != 2, run.err
                said[" ".join([command, *arguments, *style])] = run.out + run.err
    return said


def from_files(*folders):
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    return {str(file): file.read_bytes().decode(errors="replace") for file in files}


def leaks(said):
    return {source: sorted(set(found)) for source, text in said.items() if (found := MARKER.findall(text))}


def test_every_command_is_accounted_for():
    assert RUNS.keys() | NOT_RUN.keys() == COMMANDS.keys()


@pytest.mark.parametrize("seed", range(3))
def test_no_marker_comes_out(seed, make_vault, cli, tmp_path, monkeypatch):
    files = files_with_markers(Hider(seed))
    vault = make_vault(files)
    client = Client(vault, tmp_path, monkeypatch)
    subprocess.run(["git", "init", "-q"], check=True)
    (client.project / ".claude").mkdir()

    said = from_hooks(client) | from_routes(vault.root, files) | from_tools(files) | from_commands(cli)
    assert cli("build", vault.root, "--out", tmp_path / "out").status == 0
    assert cli("build", vault.root, "--out", tmp_path / "bare", "--no-text").status == 0
    index = vault_folder("cache", vault.root)
    said |= from_files(tmp_path / "out", tmp_path / "bare", vault.root / "60-graphify", client.project, index)

    assert leaks(said) == {}
    # What is not hidden did come out, so the doors were really tried.
    assert "Always book the harbor ferry early" in said["hook SessionStart"]
    assert "Moored" in said["tool load_checkpoint"]
    assert "Wash the ferry" in said["get /api/tasks"]
    for source in ("tool read_note Harbor.md", "get /api/note Harbor.md", f"recall {QUESTION}"):
        assert "leaves at nine" in said[source]
    assert "leaves at nine" in said[str(tmp_path / "out" / "graph.json")]


@pytest.mark.parametrize("how", ["private", "excluded"])
def test_no_marker_comes_out_of_our_own_notes_once_they_are_hidden(how, make_vault, cli, tmp_path, monkeypatch):
    hide, private = Hider(0), "private: true\n" if how == "private" else ""
    bodies = {
        "40-MEMORY/preference/Book early.md": "Always book the harbor ferry § early",
        "00-INBOX/Tasks.md": "- [ ] Wash the ferry § ^mrule",
        "10-WIKI/Timetable.md": "## Current state\n\nThe ferry leaves at §",
        "20-JOURNAL/shop/checkpoint.md": "## Remaining\n\nSail the ferry §",
    }
    files = {path: hide.marked(f"---\n{private}tags: [ferry]\n---\n{body}\n") for path, body in bodies.items()}
    vault = make_vault(files | {".graphifyignore": "" if private else "\n".join(bodies), "Harbor.md": "[[Ferry]]"})
    client = Client(vault, tmp_path, monkeypatch)
    said = from_hooks(client) | from_routes(vault.root, files) | from_tools(files) | from_commands(cli)
    assert leaks(said | from_files(client.project)) == {}


def test_a_memory_made_private_during_a_session_is_not_quoted(make_vault, tmp_path, monkeypatch):
    path, text = "40-MEMORY/correction/Rule.md", "Never run git push with force"
    client = Client(make_vault({path: f"---\ntype: correction\n---\n{text}"}), tmp_path, monkeypatch)
    assert text in client.context()
    client.session = "two"
    assert text in client.bash("git push --force")
    make_vault({path: f"---\ntype: correction\nprivate: true\n---\n{text}"})
    client.session = "three"
    assert client.bash("git push --force") == ""


@pytest.mark.parametrize("seed", range(3))
def test_no_marker_is_in_the_copies_of_a_folder_that_is_no_vault(seed, make_vault, cli, tmp_path):
    files = files_with_markers(Hider(seed))
    del files[".obsidian/app.json"], files["Excluded/Plan.md"]
    assert cli("build", make_vault(files).root, "--obsidian", "--out", tmp_path / "out").status == 0
    said = from_files(tmp_path / "out")
    assert leaks(said) == {}
    assert any(path.endswith("Harbor.md") and "leaves at nine" in text for path, text in said.items())
