"""The tools, called through the SDK's client in this process."""

import asyncio
import json
import re
from datetime import date, datetime

import pytest
from mcp import Client

from graphify.interfaces.claude.mcp.server import make_server
from graphify.memory.journal import SECTIONS

TOKEN = "ghp_" + "a1B2" * 9
NOTES = {
    "JWT.md": "---\naliases: [tokens]\n---\nWe sign with JWT, as [[Sessions]] explains.",
    "Sessions.md": "Sessions drift between pods. See [[Redis]].",
    "Redis.md": "---\nproject: Some plan\n---\nA cache.",
    "Lonely.md": "Nothing links here.",
}


class Failure(Exception):
    pass


def talk(conversation, server=None):
    async def run():
        async with Client(server or make_server()) as client:
            return await conversation(client)

    return asyncio.run(run())


@pytest.fixture
def vault(make_vault, monkeypatch, tmp_path):
    (project := tmp_path / "shop").mkdir()
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    monkeypatch.setenv("GRAPHIFY_VAULT", str(root := make_vault(NOTES).root))
    return root


@pytest.fixture
def call(vault):
    server = make_server()

    def call(tool, **arguments):
        result = talk(lambda client: client.call_tool(tool, arguments), server)
        (block,) = result.content
        if result.is_error:
            raise Failure(block.text)
        assert result.structured_content is None
        return json.loads(block.text)

    return call


def test_the_tools_and_their_marks(vault):
    async def listing(client):
        return (await client.list_tools()).tools, client.instructions

    tools, instructions = talk(listing)
    assert {tool.name: list(tool.input_schema["properties"]) for tool in tools} == {
        "load_rules": ["projectId"],
        "store_memory": ["content", "metadata", "scope"],
        "revise_memory": ["id", "content", "supersedes", "keep_both", "until", "scope", "drop", "forbids"],
        "search_memory": ["query", "limit", "type", "folder", "where", "projectId"],
        "delete_memory": ["id"],
        "save_checkpoint": ["completed", "remaining", "blockers", "notes", "projectId"],
        "load_checkpoint": ["projectId"],
        "read_note": ["note", "offset", "projectId"],
        "explain_note": ["note"],
        "find_path": ["start", "end"],
        "write_journal": ["text", "section", "projectId"],
        "write_wiki": ["topic", "text", "sources", "tags", "projectId"],
    }
    writers = {tool.name: tool.annotations.destructive_hint for tool in tools if not tool.annotations.read_only_hint}
    replacing = dict.fromkeys(["delete_memory", "save_checkpoint", "write_wiki"], True)
    assert writers == {"store_memory": False, "revise_memory": False, "write_journal": False, **replacing}
    assert all(0 < len(text) < 2000 for text in (instructions, *(tool.description for tool in tools)))
    assert tools[-2].input_schema["properties"]["section"]["enum"] == list(SECTIONS)


def test_a_memory_is_revised(call):
    old, new = (call("store_memory", content=text)["id"] for text in ("Deploy by hand", "Let CI do it"))
    revised = call("revise_memory", id=new, content="CI deploys main", supersedes=old)
    assert (revised["id"], revised["text"], revised["retired"]) == (new, "CI deploys main", [old])
    with pytest.raises(Failure, match="is retired"):
        call("revise_memory", id=old, until="2 weeks")


def test_a_memory_is_stored_loaded_found_and_archived(call, vault):
    stored = call("store_memory", content="Tests go in the spec folder", metadata={"type": "correction"})
    assert stored["success"] and stored["_directive"] and stored["type"] == "correction"
    assert stored["activeRule"].endswith("\n- Tests go in the spec folder")
    assert "project: shop" in (vault / stored["path"]).read_text()
    again = call("store_memory", content="Tests go in the spec folder")
    assert (again["id"], again["status"], again["type"]) == (stored["id"], "reinforced", "correction")

    rules, found = call("load_rules"), call("search_memory", query="spec folder")
    assert rules["rules"] == f"## Corrections\n- Tests go in the spec folder ({stored['id']}, {date.today()})"
    assert rules["counts"] == {"preferences": 0, "corrections": 1, "failures": 0, "devops": 0, "total": 1, "dropped": 0}
    assert found["results"] == f"- [correction] (id: {stored['id']}) Tests go in the spec folder"
    assert "data" in rules["_notice"] == found["_notice"]
    assert call("read_note", note=stored["id"])["path"] == stored["path"]

    for wrong in ("m0000000000", "Tests go in the spec folder", "JWT.md", ""):
        assert call("delete_memory", id=wrong)["success"] is False
    assert call("delete_memory", id=stored["id"])["success"]
    assert (vault / "40-MEMORY/archive/Tests go in the spec folder.md").exists()
    assert call("load_rules")["counts"]["total"] == call("search_memory", query="spec folder")["count"] == 0


def test_projects_stay_apart(call, vault, cli):
    cli("remember", "Deploy the blog with rsync", "--type", "devops", "--project", "blog")
    call("store_memory", content="Never deploy on a Friday", scope="universal")
    call("store_memory", content="The shop must deploy through Argo", metadata={"type": "devops"})
    for arguments, own, other in (({}, "Argo", "rsync"), ({"projectId": "Blog"}, "rsync", "Argo")):
        rules, found = call("load_rules", **arguments), call("search_memory", query="deploy", **arguments)
        for text in (rules["rules"], found["results"]):
            assert own in text and "Friday" in text and other not in text
    assert call("search_memory", query="deploy", type="devops")["count"] == 1
    assert call("search_memory", query="cache")["results"].startswith("- [note] (id: Redis.md) A cache.")


def test_a_folders_name_means_this_project_even_if_another_has_it(call, make_vault):
    make_vault({"50-projects/shop.md": "---\ntype: project\nproject: shop\nproject_keys: [path-1]\n---\n"})
    assert re.fullmatch(r"shop-\w{4}", call("load_checkpoint", projectId="shop")["projectId"])


@pytest.mark.parametrize(
    ("metadata", "kind", "warned"),
    [
        ({"type": "project-knowledge"}, "fact", False),
        ({"type": "Decision", "tags": "db"}, "decision", False),
        ({"solution": "Add an index"}, "gotcha", False),
        ({"type": "odd"}, "preference", True),
        ({"sessionId": 7}, "preference", True),
        (None, "preference", False),
        ({"type": None, "tags": None, "sticky": None, "sessionId": None}, "preference", False),
    ],
)
def test_metadata(call, metadata, kind, warned):
    stored = call("store_memory", content="Orders are slow to list", metadata=metadata)
    assert (stored["type"], "warnings" in stored) == (kind, warned)


def test_a_type_is_searched_by_the_name_that_it_was_stored_by(call):
    call("store_memory", content="Orders are slow to list", metadata={"type": "Project-Knowledge"})
    assert call("search_memory", query="orders", type="Project-Knowledge")["count"] == 1


def test_search_filters_by_folder_and_property_with_or_without_a_query(call, vault):
    (vault / "Books").mkdir()
    (vault / "Books/Emma.md").write_text("rating:: 4\n\nA novel.")
    (vault / "Books/Ulysses.md").write_text("rating:: 2\n\nA novel.")
    (vault / "Draft.md").write_text("rating:: 4\n\nA novel.")
    assert call("search_memory", query="novel", folder="Books")["count"] == 2
    found = call("search_memory", folder="Books", where={"rating": 4})
    assert found["count"] == 1 and "Emma" in found["results"]


def test_an_override_retires_the_rules_with_its_key(call, vault):
    key = {"preference_key": "indentation"}
    old = [call("store_memory", content=text, metadata=key)["id"] for text in ("Indent with tabs", "Keep lines flush")]
    override = {"content": "Four spaces everywhere", "metadata": key | {"isOverride": True, "sticky": True}}
    new, again = call("store_memory", **override), call("store_memory", **override)
    assert new["supersededKeys"] == old and "importance: 1.0" in (vault / new["path"]).read_text()
    assert again["id"] == new["id"] and "supersededKeys" not in again
    assert call("load_rules")["rules"] == f"## Preferences\n- Four spaces everywhere ({new['id']}, {date.today()})"
    assert "[superseded by " in call("search_memory", query="tabs")["results"]


def test_secrets_are_left_out_and_the_caller_is_told(call, tmp_path):
    results = [
        call("store_memory", content=f"Push with {TOKEN}", metadata={"preference_key": TOKEN, "tags": [TOKEN]}),
        call("save_checkpoint", completed=TOKEN, remaining="More"),
        call("write_journal", text=f"Used {TOKEN}"),
        call("write_wiki", topic="Access", text=f"Use {TOKEN}", sources=[TOKEN]),
    ]
    assert all("left out" in result["warnings"][0] and TOKEN not in str(result) for result in results)
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and TOKEN.encode() in file.read_bytes()]


def test_checkpoints(call):
    assert call("load_checkpoint") == {"found": False, "projectId": "shop"}
    assert call("save_checkpoint", completed="x" * 5000, remaining="Logout", blockers="", notes="[1]")["success"]
    found = call("load_checkpoint")
    assert (len(found["completed"]), found["remaining"], found["blockers"], found["notes"]) == (
        3000,
        "Logout",
        "",
        "[1]",
    )
    assert datetime.fromisoformat(found["updated_at_iso"]).timestamp() * 1000 == found["updated_at"]
    assert "load_checkpoint" in call("load_rules")["summary"]
    assert not call("load_checkpoint", projectId="blog")["found"]
    assert "done" in call("save_checkpoint", completed="All of it", remaining="")["message"]
    assert not call("load_checkpoint")["found"]


def test_results_keep_to_their_limits(call, make_vault):
    long = "".join(f"第{number}行\n" for number in range(4000))
    make_vault({f"n{n}.md": f"Walrus {n} " + "likes ice " * 99 + "[[Redis]]" for n in range(30)} | {"Long.md": long})
    found = call("search_memory", query="walrus", limit=99)
    assert found["count"] == len(found["results"].split("\n")) == 25 < found["totalMatches"]
    assert call("search_memory", query="walrus", limit=0)["count"] == 1
    assert call("explain_note", note="redis")["links_in"][15:] == ["and 16 more"]
    pages = [call("read_note", note="long")]
    while "next_offset" in pages[-1]:
        pages.append(call("read_note", note="long", offset=pages[-1]["next_offset"]))
    assert len(pages) == 3 and "".join(page["text"] for page in pages) == long


def test_the_graph(call):
    about = call("explain_note", note="Sessions")
    assert about["links_out"] == ["Redis.md (links_to, line 1): See Redis."]
    assert about["links_in"][0].startswith("JWT.md") and about["community"]["size"] > 1
    steps = call("find_path", start="tokens", end="Redis")["steps"]
    assert [step.partition(": ")[0] for step in steps] == [
        "JWT.md:4 links_to Sessions.md",
        "Sessions.md:1 links_to Redis.md",
    ]
    assert call("find_path", start="JWT", end="Lonely")["found"] is False


def test_only_notes_that_the_index_shows_are_read(call, vault, make_vault, tmp_path):
    hidden = dict.fromkeys(
        [".trash/Old.md", "Drafts/Plan.md", "notes.txt", "photo.png", "60-graphify/Map.md"], "HIDDEN"
    )
    hidden["Diary.md"] = "---\nprivate: true\n---\nHIDDEN"
    make_vault(hidden | {".graphifyignore": "Drafts/", "Links.md": "[[Diary]] [[Missing]] #tag"})
    (tmp_path / "elsewhere").mkdir()
    (outside := tmp_path / "elsewhere" / "Outside.md").write_text("HIDDEN")
    links = {
        "a.md": outside,
        "b.md": ".trash/Old.md",
        "c.md": "Drafts/Plan.md",
        "d.md": "Diary.md",
        "e.md": "notes.txt",
    }
    for name, target in (links | {"shared": outside.parent, "fine.md": "Redis.md"}).items():
        (vault / name).symlink_to(target)
    for name in (*hidden, *links, "../elsewhere/Outside.md", str(outside), "shared/Outside.md", "Missing", "#tag", ""):
        with pytest.raises(Failure) as failure:
            call("read_note", note=name)
        assert "HIDDEN" not in str(failure.value) and "read_note: " in str(failure.value)
    assert call("read_note", note="fine")["text"] == NOTES["Redis.md"]


def test_journal_and_wiki(call, vault):
    entry = call("write_journal", text="Traced the sign-outs", section="learnings")
    assert re.fullmatch(r"20-JOURNAL/shop/[\d-]+_claude.md", entry["path"]) and entry["status"] == "added"
    page = call("write_wiki", topic="Auth refresh", text="Ten minutes.", sources=["[[JWT]]"], tags=["auth"])
    assert page == {"path": "10-WIKI/shop/auth-refresh.md", "status": "created"}
    assert call("write_wiki", topic="auth-refresh", text="Five minutes.")["status"] == "updated"
    assert "Ten minutes." not in call("read_note", note="auth-refresh")["text"]

    (vault / "10-WIKI/shop/pay.md").write_text("---\nprivate: true\n---\n## Current state\n\nHIDDEN")
    with pytest.raises(Failure, match="private"):
        call("write_wiki", topic="pay", text="New")
    assert "HIDDEN" not in (vault / entry["path"]).read_text()


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("store_memory", {"content": " "}, "nothing to remember"),
        ("store_memory", {"content": "x" * 100_001}, "the limit is 100,000"),
        ("store_memory", {"content": "New", "metadata": {"supersedes": "m1"}}, "no memory has the id"),
        ("store_memory", {"content": "New", "scope": "team"}, "universal"),
        ("search_memory", {"query": ""}, "query is empty"),
        ("load_rules", {"projectId": "../.."}, "no name for a project"),
        ("read_note", {"note": "Sesions"}, "did you mean 'Sessions.md'"),
    ],
)
def test_a_bad_call_says_why_and_writes_nothing(call, vault, tool, arguments, said):
    with pytest.raises(Failure, match=said):
        call(tool, **arguments)
    assert {file.name for file in vault.iterdir()} == set(NOTES)


def test_a_missing_vault_can_be_mended_while_it_runs(call, vault, monkeypatch, tmp_path):
    monkeypatch.setenv("GRAPHIFY_VAULT", str(tmp_path / "gone"))
    with pytest.raises(Failure, match=r"gone: the vault is not there.*graphify setup"):
        call("store_memory", content="Keep it")
    monkeypatch.delenv("GRAPHIFY_VAULT")
    with pytest.raises(Failure, match=r"shop: has no vault.*graphify setup"):
        call("load_rules")
    (tmp_path / "shop" / ".graphify").mkdir()
    assert call("load_rules")["rules"] == "No rules yet."


def test_bad_files_are_warnings(call, make_vault):
    make_vault({f"Bad {n}.md": b"\xff\xfe\xff" for n in range(7)} | {"20-JOURNAL/shop/checkpoint.md": b"\xff"})
    warnings = call("load_rules")["warnings"]
    assert len(warnings) == 6 and all("UTF-8" in warning for warning in warnings[:5])
    assert "checkpoint.md" in warnings[4]
