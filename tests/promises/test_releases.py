"""What each release stored still opens, whole. The files in `releases/` are never changed."""

import json
import shutil
from contextlib import closing
from math import inf
from pathlib import Path

import pytest

from graphify import Vault
from graphify.agent.learnings.state import read_state
from graphify.analysis.ask import asked_lately
from graphify.automation.scout.state import ScoutState
from graphify.automation.telegram.for_agent import take_messages
from graphify.memory.checkpoint import load_checkpoint
from graphify.memory.writer import write
from graphify.support.buffer import open_buffer
from graphify.support.folders import vault_folder
from graphify.support.user_folders import user_folder
from promises.storing import make_repository, write_history

RELEASES = sorted(Path(__file__).with_name("releases").iterdir())
since_the_second_release = pytest.mark.parametrize("release", RELEASES[1:], ids=lambda release: release.name)


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture
def root(release, tmp_path, monkeypatch):
    root = shutil.copytree(release / "vault", tmp_path / "vault")
    state = shutil.copytree(release / "state", vault_folder("state", root), dirs_exist_ok=True)
    if (release / "state/vault.json").exists():  # its disk must be this one, or it would pass for unplugged
        record = json.loads((state / "vault.json").read_bytes())
        record["identity"]["device"] = Path("/").stat().st_dev
        (state / "vault.json").write_text(json.dumps(record))
    monkeypatch.setenv("GRAPHIFY_VAULT", str(root))
    return root


@pytest.fixture
def run(root, cli):
    def run(*words):
        done = cli(*words, "--json")
        assert (done.status, done.err) == (0, ""), done.err
        return done.json

    return run


def test_memories_keep_their_ids_and_history(root, run):
    rules = {one["text"]: one for one in run("rules", "--project", "shop")["rules"]}
    assert {"Keep tokens in httpOnly cookies", "Builds run on Jenkins"} <= set(rules)
    assert {"Name branches after their ticket", "Name each branch after its ticket"} & set(rules)
    assert not any("localStorage" in text or "Travis" in text for text in rules)
    assert run("reinforce", rules["Keep tokens in httpOnly cookies"]["id"])["reinforced"] == 2
    assert Vault(root).recall("localStorage")[0].title == "Keep tokens in httpOnly cookies"
    assert run("remember", "Builds run on Jenkins", "--project", "shop")["status"] == "reinforced"


def test_the_wiki_the_checkpoint_and_the_tasks(root, run):
    assert run("wiki", "auth-refresh", "Access tokens last ten minutes.", "--project", "shop")["status"] == "unchanged"
    assert write(root, load_checkpoint, "shop").remaining == "The logout button"
    assert [(one["text"], one["status"], one["category"]) for one in run("tasks", "--all")["tasks"]] == [
        ("Rotate the staging certificate", "open", "infra"),
        ("Renew the domain", "done", "project"),
    ]


@pytest.mark.parametrize(("page", "word"), [("auth-refresh", "minutes"), ("login", "gateway")])
def test_the_journal_hides_its_entry_on_a_page_that_is_made_private(root, run, page, word):
    assert "20-JOURNAL/" in str(run("recall", word))
    file = root / f"10-WIKI/shop/{page}.md"
    file.write_text(file.read_text(encoding="utf-8").replace("---\n", "---\nprivate: true\n", 1), encoding="utf-8")
    assert run("recall", word)["hits"] == []
    run("build")
    assert [file.name for file in Path("graphify-out").iterdir() if word.encode() in file.read_bytes()] == []
    assert "Traced the sign-outs" in str(run("recall", "race between tabs")["hits"])


def test_the_buffer_gives_up_its_questions_and_waiting_observations(root, run):
    with closing(open_buffer(root)) as buffer:
        assert [one.question for one in asked_lately(buffer, inf)] == ["where do sessions live?"]
    (memory,) = run("nightly")["memories"]
    assert "KeyError" in memory["summary"]


def test_proposals_wait_and_a_rejected_one_stays_rejected(root, run):
    assert [one["text"] for one in run("learnings", "approve", "--all", "--project", "shop")["approved"]] == [
        "Always tag before publishing."
    ]
    statuses = {one.change: one.status for one in read_state(root).of("shop").proposals}
    assert statuses == {"new-rule": "approved", "workflow-fix": "rejected"}


def test_communities_maps_and_claims(root, run):
    maps = {file.name for file in (root / "60-graphify/communities").iterdir()}
    run("build", "--obsidian")
    graph = json.loads(Path("graphify-out/graph.json").read_bytes())
    assert {f"{one['name'].replace(':', '')} (map).md" for one in graph["graph"]["communities"]} >= maps
    assert {file.name for file in (root / "60-graphify/communities").iterdir()} == maps
    assert "concept:token rotation" in {node["id"] for node in graph["nodes"]}


def test_the_bots_messages_and_the_scouts_feeds(root):
    assert [text.partition(": ")[2] for text in take_messages(root, root)] == ["The staging database is back"]
    assert [list(seen.validators) != [] for seen in ScoutState(root).feeds.values()] == [True]


@pytest.fixture
def project(release, root, tmp_path, monkeypatch):
    """A fresh clone of the project that the release was set up in, with the user's config as it was left."""
    project = tmp_path / "shop"
    make_repository(project)
    user_folder("config").mkdir(parents=True, exist_ok=True)
    for file in (release / "config").iterdir():
        text = file.read_text(encoding="utf-8").replace('"/gone/vault"', json.dumps(str(root)))
        (user_folder("config") / file.name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(project)
    monkeypatch.delenv("GRAPHIFY_VAULT")
    return project


@since_the_second_release
def test_a_project_keeps_its_vault_and_its_allowed_commands(project, run):
    assert "Builds run on Jenkins" in str(run("rules"))
    run("allow", "add", "git reset --hard")  # a clone has a list of its own, in the same file
    assert "docker compose down -v" in (user_folder("config") / "allowed-commands.json").read_text(encoding="utf-8")


@since_the_second_release
def test_memories_keep_their_last_day_their_forbidden_calls_and_what_was_settled(root, run):
    nodes = Vault(root).graph().nodes
    properties = {node["label"]: node.get("properties") for node in nodes.values()}
    assert properties["Use the package mirror"]["until"] == "2099-01-01"
    assert properties["Leave the generated client alone"]["forbids"] == ["edit client/generated/"]
    assert "Release on Tuesdays" in str(properties["Hotfixes go out on any day"]["stands_with"])
    assert "Use the package mirror" in str(run("recall", "package mirror")["hits"])


@since_the_second_release
def test_imported_history_is_recalled_and_not_imported_again(root, project, run):
    assert "conversations/" in run("recall", "why no semaphore for the upload pool")["hits"][0]["path"]
    run("forget", "Never edit the vendor directory by hand")
    before = set(root.rglob("*.md"))
    write_history(project)
    run("import")
    assert set(root.rglob("*.md")) == before


@since_the_second_release
def test_the_baseline_still_covers_its_findings(root, cli):
    assert cli("lint", "--strict").status == 1
    assert cli("lint", "--strict", "--baseline", str(root / ".graphify/lint-baseline.json")).status == 0
