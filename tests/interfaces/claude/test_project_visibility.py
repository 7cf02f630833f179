"""No door gives an agent another project's text. Every such text and name here has `zebra` in it."""

import asyncio
import json

import pytest
from mcp import Client

from graphify.interfaces.claude.mcp.server import make_server

LINKS = "Deploy zebra by [[Hub]] and [[Far]]. #release #zebra"
THEIRS = {
    "40-MEMORY/devops/Zebra memory.md": "id: m00000000aa\ntype: devops\nproject: bank",
    "40-MEMORY/auto/2026-03-01/Zebra auto.md": "id: m00000000bb\ntype: fact\nproject: Bank",
    "10-WIKI/bank/zebra-page.md": "type: wiki\nproject: bank",
    "10-WIKI/bank/zebra-by-hand.md": "type: wiki",
    "20-JOURNAL/bank/2026-03-01_zebra.md": "type: journal\nproject: bank",
    "20-JOURNAL/bank/checkpoint.md": "type: checkpoint\nproject: bank",
    "20-JOURNAL/2026-03-01_digest.md": "type: digest",
    "40-DAILY-REPORTS/2026-03-01.md": "type: report",
    "50-projects/bank.md": "type: project\nproject: bank\nproject_keys: [path-1]",
    "Meetings/Zebra call.md": "project: bank",
}
NOTES = {path: f"---\n{front}\n---\n{LINKS}\n" for path, front in THEIRS.items()} | {
    "00-INBOX/bank-tasks.md": "---\ntype: tasks\nproject: bank\n---\n- [ ] Deploy the zebra\n",
    "40-MEMORY/devops/Ours.md": "---\ntype: devops\nproject: shop\n---\nDeploy with Argo, see [[Hub]].\n",
    "Hub.md": "All about how we deploy. #release",
    "Far.md": "Only the other project leads here.",
    "Holiday.md": "---\nproject: Lisbon trip\n---\nDeploy the parasol.",
}
COMMANDS = [
    "recall deploy",
    "recall deploy --budget 4000",
    "recall --near Hub",
    "recall --near #release",
    "ask how do we deploy",
    "related Hub",
    "explain Hub",
    "explain #release",
    "path Hub Far",
    "tasks",
    "lint",
    "cleanup --json",
    "deep list",
]
REFUSED = {
    "explain zebr": "no note is called",
    "explain memory": "no note is called",
    "tasks done deploy": "there is no task",
    "reinforce m00000000aa": "no memory has the id",
    "forget memory": "no memory has the id",
}


@pytest.fixture(autouse=True)
def vault(make_vault, monkeypatch, tmp_path, cli):
    (tmp_path / "shop").mkdir()
    monkeypatch.chdir(tmp_path / "shop")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(tmp_path / "shop"))
    monkeypatch.setenv("GRAPHIFY_VAULT", str(make_vault(NOTES).root))
    monkeypatch.setenv("CLAUDECODE", "1")
    return tmp_path / "vault"


def call(tool, **arguments):
    async def run():
        async with Client(make_server()) as client:
            return (await client.call_tool(tool, arguments)).content[0].text

    return asyncio.run(run())


@pytest.mark.parametrize("command", [*COMMANDS, *REFUSED])
def test_no_command_gives_an_agent_another_projects_text(cli, command):
    cli("build", "--format", "json")  # the communities are then named after the whole vault
    run = cli(*command.split())
    if command in REFUSED:
        assert (run.status, REFUSED[command] in run.err) == (1, True)
    else:
        assert run.status == 0
    assert "zebra" not in (run.out + run.err).lower() and "damaged" not in run.err


def test_an_agent_finds_its_own_notes_and_everyones(cli):
    hits = cli("recall", "deploy", "--json").json["hits"]
    assert {hit["path"] for hit in hits} == {"40-MEMORY/devops/Ours.md", "Hub.md", "Holiday.md"}
    assert cli("path", "Hub", "Far", "--json").json["path"] == []
    assert "zebra" in cli("recall", "deploy", "--project", "bank").out


def test_a_person_searches_the_whole_vault(cli, monkeypatch):
    monkeypatch.delenv("CLAUDECODE")
    assert {hit["path"] for hit in cli("recall", "zebra", "-k", 30, "--json").json["hits"]} >= set(THEIRS)
    assert "zebra" not in cli("recall", "deploy", "--this-project").out.lower()


def test_a_build_is_whole_whoever_starts_it(cli, tmp_path):
    cli("build", "--format", "json", "--out", tmp_path / "out")
    assert {node["id"] for node in json.loads((tmp_path / "out/graph.json").read_text())["nodes"]} >= set(THEIRS)


def test_no_tool_gives_another_projects_text():
    results = [
        call("search_memory", query="deploy", limit=25),
        call("load_rules"),
        call("explain_note", note="Hub"),
        call("explain_note", note="#release"),
        call("find_path", start="Hub", end="Far"),
        call("read_note", note="m00000000aa"),
        call("read_note", note="page"),
        call("delete_memory", id="m00000000aa"),
    ]
    assert "Argo" in results[0] and "zebra" not in "".join(results).lower()
    assert not [path for path in THEIRS if "Deploy" in call("read_note", note=path)]
    assert "Deploy zebra" in call("read_note", note="m00000000aa", projectId="bank")


def test_another_projects_word_corrects_no_typo():
    assert "zebra" not in call("search_memory", query="deploy zerba").lower()
    assert '"showingResultsFor":"zebra"' in call("search_memory", query="zerba", projectId="bank").replace(" ", "")


def test_a_namesake_does_not_become_the_project_that_is_hidden_from_it(make_vault):
    make_vault({"50-projects/shop.md": "---\ntype: project\nproject: shop\nproject_keys: [path-2]\n---\n"})
    assert "Argo" not in call("search_memory", query="deploy") + call("load_rules")
