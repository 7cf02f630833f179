"""A rule stops the call that breaks it, from the prompt or the note to the hook's decision."""

import os
import shutil
import subprocess
from datetime import date, timedelta
from itertools import count

import pytest

from graphify.agent import indexing
from graphify.agent.project_memory import Metadata, Revision
from graphify.index.database import with_index
from graphify.memory.editing import properties_of, with_properties
from graphify.notes import scan
from graphify.support.folders import user_folder

_CALLS = count()


@pytest.fixture(autouse=True)
def files_settle_at_once(monkeypatch):
    monkeypatch.setattr(scan, "_SETTLING_NS", 0)


def attempt(client, command="", *, file="", ran=False, **own):
    """Return the decision on a call and its reason."""
    given = {"command": command} if command else {"file_path": str(file)}
    call = {"tool_name": "Bash" if command else "Edit", "tool_input": given, "tool_use_id": f"t{next(_CALLS)}"} | own
    reply = (client.hook("PreToolUse", **call) or {}).get("hookSpecificOutput", {})
    if ran:
        client.hook("PostToolUse", **call)
    assert client.log == ""
    return reply.get("permissionDecision"), reply.get("permissionDecisionReason")


def decision(client, command="", **own):
    """Return the decision on a call in a new conversation."""
    return attempt(client, command, session_id=f"s{next(_CALLS)}", **own)[0]


def set_by_hand(client, stored, **properties):
    note = client.vault.root / stored.path
    note.write_text(with_properties(note.read_text(), properties))


def write_by_hand(client, path, text):
    (note := client.vault.root / path).parent.mkdir(parents=True, exist_ok=True)
    note.write_text(text)
    return note


def test_a_captured_rule_denies_then_asks_then_lets_be(client):
    told = client.hook("UserPromptSubmit", prompt="we use uv here, not pip")
    assert "graphify will stop: run pip" in told["systemMessage"]
    assert "forbids: run pip" in told["hookSpecificOutput"]["additionalContext"]
    [properties] = client.memories.values()
    assert properties["forbids"] == ["run pip"]

    assert decision(client, "uv run pytest") is None
    action, reason = attempt(client, "pip install tenacity", tool_use_id="twice")
    assert action == "deny" and f"We use uv here, not pip ({properties['id']}, {date.today()})" in reason
    assert attempt(client, "pip install tenacity", tool_use_id="twice")[0] == "deny"  # the hook is installed twice
    assert attempt(client, "pip install tenacity", agent_id="helper")[0] == "deny"
    assert attempt(client, "pip install tenacity")[0] == "ask"  # and the user refuses
    action, reason = attempt(client, "python -m pip install tenacity", ran=True)
    assert action == "ask" and "not pip" in reason
    assert attempt(client, "pip install httpx")[0] is None
    assert decision(client, "pip install httpx") == "deny"


def test_to_allow_one_file_allows_no_other(client):
    client.vault.remember("Never edit vendor/")
    assert [attempt(client, file="vendor/a.c", ran=ran)[0] for ran in (False, True, True)] == ["deny", "ask", None]
    assert attempt(client, file="vendor/b.c")[0] == "ask"
    assert decision(client, file="vendor/a.c", tool_name="Read") is None


def test_a_rule_to_ask_first_asks_every_time(client):
    client.vault.remember("Never push without asking me")
    assert [attempt(client, "git push", ran=True)[0] for _ in range(2)] == ["ask", "ask"]


@pytest.mark.parametrize(
    "change", [{"forbids": []}, {"forbids": ["run npm"]}, {"private": True}, {"until": "2020-01-01"}, {"project": "b"}]
)
def test_an_edit_in_place_holds_at_the_next_call(client, change):
    stored = client.vault.remember("Never use pip")
    assert decision(client, "pip install x") == "deny"
    set_by_hand(client, stored, **change)
    assert decision(client, "pip install x") is None
    assert decision(client, "npm install") == ("deny" if change.get("forbids") else None)


def test_any_memory_can_be_given_entries_by_hand(client):
    stored = client.vault.remember("The fixtures come from production", "fact")
    assert decision(client, "rm fixtures/a.json") is None
    set_by_hand(client, stored, forbids="fixtures/")
    assert decision(client, "rm fixtures/a.json") == "deny"
    client.vault.forget(stored.id)
    assert decision(client, "rm fixtures/a.json") is None


def test_a_rule_without_the_property_counts_and_its_note_is_not_changed(client):
    assert decision(client, "git push -f") is None
    note = write_by_hand(client, "40-MEMORY/preference/Pushing.md", "Never force push.\n")
    assert decision(client, "git push -f") == "deny"
    assert note.read_text() == "Never force push.\n"
    note.write_text("Never force push on Fridays.\n")
    assert decision(client, "git push -f") is None


@pytest.mark.parametrize(
    "rule",
    [
        "We ditched yarn for bun.",
        "We gave up on yarn.",
        "We got rid of yarn.",
        "We are done with yarn.",
        "Use bun in place of yarn.",
        "We went from yarn to bun.",
        "Am trecut de la yarn la bun.",
    ],
)
def test_a_rule_written_by_hand_forbids_whatever_a_remembered_one_would(client, rule):
    write_by_hand(client, "40-MEMORY/preference/Packages.md", f"{rule}\n")
    assert decision(client, "yarn add left-pad") == "deny"


def test_only_a_rule_in_someones_own_words_stops_anything(client):
    write_by_hand(client, "40-MEMORY/Page.md", "---\ntype: research\nforbids: [run pip]\n---\nNever use pip\n")
    write_by_hand(client, "Notes/Mine.md", "---\ntype: preference\nforbids: [run pip]\n---\nNever use pip\n")
    write_by_hand(client, "40-MEMORY/auto/Seen.md", "---\ntype: devops\nobservations: [o1]\n---\nDo not run pip\n")
    assert client.vault.remember("Never run pip install", "failure").forbids == []
    assert client.vault.remember("Tabs are wide. %% Never use pip. %%", "preference").forbids == []
    client.vault.remember("Stop using pip", project="other")
    assert decision(client, "pip install x") is None


def test_an_exception_or_the_projects_own_rule_sets_a_rule_aside(client):
    client.vault.remember("Use pnpm, not npm", project="global")
    client.vault.remember("Never use pip")
    assert [decision(client, "npm i"), decision(client, "pip install x")] == ["deny", "deny"]
    client.vault.remember("We use npm here, not pnpm")
    client.vault.remember("pip is fine", "preference", until=date.today() + timedelta(days=2))
    assert [decision(client, command) for command in ("npm i", "pip install x", "pnpm i")] == [None, None, "deny"]


def test_a_rule_that_may_have_been_reversed_only_asks(client):
    client.vault.remember("Never use pip")
    client.vault.remember("pip is fine now", "preference")
    assert decision(client, "pip install x") == "ask"


def test_links_worktrees_and_other_repositories(client, tmp_path):
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for command in (["init", "-q"], ["commit", "-qm", "x", "--allow-empty"], ["worktree", "add", "-q", "../side"]):
        subprocess.run([*git, *command], cwd=client.project, check=True)
    (tmp_path / "other/.git").mkdir(parents=True)
    (client.project / "web").mkdir()
    os.symlink("web/codes.py", client.project / "link.py")
    os.symlink(client.project, tmp_path / "alias")
    client.vault.remember("Never edit web/codes.py and never use pip")

    for file in (client.project / "link.py", tmp_path / "alias/web/codes.py", tmp_path / "side/web/codes.py"):
        assert decision(client, file=file) == "deny"
    assert decision(client, "rm codes.py", cwd=str(client.project / "web")) == "deny"
    for command in ("rm link.py", "rm codes.py", "cd ../other && pip install x && rm web/codes.py"):
        assert decision(client, command) is None


def test_entries_can_be_given_and_rewording_keeps_those(client, cli):
    assert "Forbids: run npm" in cli("remember", "use pnpm instead of npm").out
    assert cli("remember", "Hands off the schema", "--forbids", "db/schema.sql", "--json").json["forbids"] == [
        "edit db/schema.sql"
    ]
    memory = client.vault.project_memory(client.project)
    assert memory.store("Never use sudo", Metadata(forbids=[])).memory.forbids == []
    assert client.vault.remember("Never use sudo").forbids == [] and decision(client, "sudo ls") is None

    rule = client.vault.remember("Never use pip").id
    assert memory.revise(rule, Revision("Never run pip install")).forbids == ["run pip install"]
    revised = memory.revise(rule, Revision("Never run pip install in CI"))
    assert "forbids" not in properties_of((client.vault.root / revised.path).read_text())
    assert memory.revise(rule, Revision(forbids="run pipx")).forbids == ["run pipx"]
    assert memory.revise(rule, Revision("Never use conda")).forbids == ["run pipx"]
    assert memory.revise(rule, Revision(forbids="none")).forbids == []
    assert [decision(client, "conda list"), decision(client, "pipx list")] == [None, None]


def test_a_purge_leaves_no_derived_entry(client):
    write_by_hand(client, "40-MEMORY/preference/Rule.md", "---\nid: m0123456789\n---\nNever edit zebrafish/\n")
    assert decision(client, "rm zebrafish/a") == "deny"
    client.vault.forget("m0123456789", purge=True)
    assert decision(client, "rm zebrafish/a") is None
    stores = [file for file in client.project.parent.rglob("*.sqlite*") if file.is_file()]
    assert stores and not any(b"zebrafish" in file.read_bytes() for file in stores)


def memory_call(client, tool, **given):
    return attempt(client, tool_name=f"mcp__graphify__{tool}_memory", tool_input=given)[0]


def test_the_user_is_asked_before_the_agent_lifts_a_rule_that_stopped_it(client):
    rule = client.vault.remember("Never use pip")
    set_by_hand(client, rule, preference_key="installer")
    note = client.vault.root / rule.path
    override = {"preference_key": "installer", "isOverride": True}

    def decisions():
        return {
            "forbids": memory_call(client, "revise", id=rule.id, forbids="none"),
            "retired by another": memory_call(client, "revise", id="m0123456789", supersedes=[rule.id]),
            "deleted": memory_call(client, "delete", id=rule.path),
            "superseded": memory_call(client, "store", content="Be brief", metadata={"supersedes": rule.id}),
            "overridden": memory_call(client, "store", content="Be brief", metadata=override),
            "repeated": memory_call(client, "store", content="Never use pip", metadata={"forbids": []}),
            "excepted": memory_call(client, "store", content="pip is fine", metadata={"until": "2999-01-01"}),
            "forgotten": attempt(client, "uv run graphify forget 'never use pip'")[0],
            "remembered": attempt(client, f"graphify remember 'Be brief' --supersedes {rule.id}")[0],
            "settled": attempt(client, f"graphify settle {rule.id} m0123456789 --keep newer")[0],
            "edited": attempt(client, file=note)[0],
            "removed": attempt(client, f"rm '{note}'")[0],
        }

    assert set(decisions().values()) == {None}
    assert attempt(client, "pip install x")[0] == "deny"
    assert [way for way, action in decisions().items() if action != "ask"] == []
    assert f"Never use pip ({rule.id}" in attempt(client, f"graphify forget {rule.id}")[1]
    assert decision(client, f"graphify forget {rule.id}") is None


def test_after_a_stop_other_work_on_memories_asks_nothing(client):
    rule = client.vault.remember("Never use pip")
    other = client.vault.remember("Dates are in UTC")
    assert attempt(client, "pip install x")[0] == "deny"
    assert memory_call(client, "store", content="Install packages with uv add") is None
    assert memory_call(client, "store", content="Never use pip") is None
    assert memory_call(client, "revise", id=other.id, keep_both=[rule.id]) is None
    assert memory_call(client, "delete", id=other.id) is None
    assert attempt(client, f"cat '{client.vault.root / rule.path}'; graphify reinforce {rule.id}")[0] is None
    assert attempt(client, file="README.md")[0] is None
    client.vault.forget(rule.id)
    assert memory_call(client, "store", content="pip is fine") is None


@pytest.mark.parametrize("index", ["missing", "still empty"])
def test_rules_hold_while_the_index_is_made_anew(client, monkeypatch, index):
    client.vault.remember("We use uv here, not pip")
    client.vault.remember("Never use yarn", project="another")
    client.vault.forget(client.vault.remember("Never use conda").id)
    write_by_hand(client, "40-MEMORY/preference/Vendor.md", "---\ntype: preference\n---\nNever edit vendor/\n")
    shutil.rmtree(user_folder("cache"))
    if index == "still empty":
        with_index(client.vault.root, lambda index: None)
    monkeypatch.setattr(indexing, "_catch_up_within", lambda session, timeout: None)  # the worker is still at it
    commands = ["pip install x", "rm vendor/a.c", "yarn add x", "conda install x", "uv add x"]
    assert [decision(client, command) for command in commands] == ["deny", "deny", None, None, None]
