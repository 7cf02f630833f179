"""No file that we create, move or archive changes where a link leads."""

import json
import os
import random
from urllib.parse import quote

import pytest
from notes_on_disk import TODAY, links_from, properties, snapshot, text_of

from automation.nightly.observing import edited, observe, ran, repair
from graphify.memory.checkpoint import load_checkpoint, save_checkpoint
from graphify.memory.editing import section
from graphify.memory.writer import write
from graphify.notes.resolve import Resolver

BOARD = "---\nkanban-plugin: board\n---\n## Temples\n"  # `wiki` would write in a plain note of the name
KYOTO = {"Reference/Places/Kyoto.md": BOARD}
MEMORY = "40-MEMORY/fact/Cache.md"
CACHE = "---\nid: m1\ntype: preference\n---\nThe cache lasts an hour.\n"


def canvas(**card):
    return json.dumps({"nodes": [{"id": "a", **card}], "edges": []})


# Each way to write a link: the linking file's path, with `{}` for a folder and a name, and its text.
LINKERS = {
    "wiki-link": ("{}.md", lambda to: f"See [[{to}#Top|it]].\n"),
    "embed": ("{}.md", lambda to: f"![[{to}.md]]\n"),
    "markdown": ("{}.md", lambda to: f"See [it]({quote(to)}.md).\n"),
    "property": ("{}.md", lambda to: f'---\nup: "[[{to}]]"\n---\n'),
    "comment": ("{}.md", lambda to: f"%% [[{to}]] %%\n"),
    "private span": ("{}.md", lambda to: f"Only <private>[[{to}]]</private> me.\n"),
    "private note": ("{}.md", lambda to: f"---\nprivate: true\n---\n[[{to}]]\n"),
    "excluded note": ("Excluded/{}.md", lambda to: f"[[{to}]]\n"),
    "map": ("60-graphify/{}.md", lambda to: f"[[{to}]]\n"),
    "canvas": ("{}.canvas", lambda to: canvas(type="text", text=f"[[{to}]]")),
}


@pytest.fixture
def vault(make_vault, monkeypatch):
    vault = make_vault({".obsidian/app.json": '{"userIgnoreFilters": ["Excluded/"]}'})
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    monkeypatch.delenv("CLAUDECODE", raising=False)
    return vault


@pytest.mark.parametrize("way", LINKERS)
def test_a_page_takes_another_name_and_is_found_again(vault, make_vault, cli, way):
    path, text = LINKERS[way]
    make_vault({**KYOTO, path.format("Spring"): text("Kyoto")})
    runs = [cli("wiki", "Kyoto", state, "--global", "--json").json for state in ("Go in May.", "Go in April.")]
    assert runs == [{"path": "10-WIKI/kyoto (graphify).md", "status": status} for status in ("created", "updated")]
    assert section(text_of(vault, runs[0]["path"]), "Current state") == "Go in April."


@pytest.mark.parametrize(
    "files",
    [
        KYOTO,
        {"Spring.md": "[[Kyoto]] has no note yet."},
        {**KYOTO, "Spring.md": "[[Places/Kyoto]] and `[[Kyoto]]`"},
        {"Kyoto.md": BOARD, "Spring.md": "[[Kyoto]] at the top wins."},
    ],
)
def test_a_page_that_takes_no_link_has_its_usual_name(vault, make_vault, cli, files):
    make_vault(files)
    assert cli("wiki", "Kyoto", "Go in May.", "--global", "--json").json["path"] == "10-WIKI/kyoto.md"


def test_a_tag_leads_to_a_page_with_another_name(vault, make_vault, cli):
    make_vault({**KYOTO, "Spring.md": "[[Kyoto]]"})
    page = cli("wiki", "Kyoto", "Go in May.", "--global", "--json").json["path"]
    assert links_from(vault, vault.remember("Trains are punctual", tags="kyoto", project="global").path) == {page}


def test_the_links_of_an_enclosing_vault_count(vault, make_vault, cli):
    make_vault({"Reference/Places/Asia/Kyoto.md": "A city.", "Spring.md": "[[Kyoto]]", "AI/Start.md": ""})
    run = cli("wiki", "Kyoto", "Go in May.", "--global", "--vault", vault.root / "AI", "--json")
    assert run.json["path"] == "10-WIKI/kyoto (graphify).md"


def test_a_new_vault_inside_another_takes_other_names_and_its_templates_work(vault, make_vault):
    mine = {"Life/At/Home.md": "The flat.", "Studies/Psychology/memory.md": "Recall.", "Tables/Memories.base": ""}
    make_vault({**mine, "Monday.md": "[[Home]] [[memory]] ![[Memories.base]]"})
    inner = make_vault({}, "vault/AI")
    renamed = {"Memories (graphify).base", "Home (graphify).md", "90-templates/memory (graphify).md"}
    assert {path for path in inner.add_missing() if "(" in path} == renamed
    assert "![[Memories (graphify).base]]" in text_of(inner, "Home (graphify).md")
    make_vault({"AI/90-templates/memory (graphify).md": "---\nmood: calm\n---\n"})
    assert properties(inner, inner.remember("Tea is at four").path)["mood"] == "calm"


def test_a_checkpoint_with_another_name_is_loaded(vault, make_vault):
    make_vault({"Monday.md": "Reach the [[checkpoint]]."})
    for remaining in ("Logout", "Invites"):
        write(vault.root, lambda writer, remaining=remaining: save_checkpoint(writer, "Login", remaining))
    loaded = write(vault.root, load_checkpoint)
    assert (loaded.remaining, loaded.path) == ("Invites", "20-JOURNAL/work/checkpoint (graphify).md")


@pytest.mark.parametrize(
    "files",
    [
        {"Mine.md": "[[40-MEMORY/fact/Cache]]"},
        {"Excluded/Mine.md": "[it](../40-MEMORY/fact/Cache.md)"},
        {"Mine.canvas": canvas(type="file", file=MEMORY)},
        {"Mine.md": "[[Cache]]", "Hardware/Chips/Cache.md": "It would win once the memory's path is longer."},
        {MEMORY: CACHE + "[why](./Reasons.md)", "40-MEMORY/fact/Reasons.md": "Cost."},
    ],
)
def test_a_memory_that_cannot_move_is_archived_where_it_is(vault, make_vault, cli, files):
    make_vault({MEMORY: CACHE, **files})
    before = snapshot(vault.root)
    for _ in range(2):
        assert cli("forget", "m1", "--json").json == {"id": "m1", "path": MEMORY, "status": "archived"}
    assert [path for path, content in snapshot(vault.root).items() if content != before.get(path)] == [MEMORY]
    assert cli("rules", "--json").json["rules"] == []
    assert MEMORY not in [hit.path for hit in vault.recall("cache lasts an hour")]
    make_vault({MEMORY: text_of(vault, MEMORY).replace("archived_in_place: true", "archived_in_place: false")})
    assert [rule["id"] for rule in cli("rules", "--json").json["rules"]] == ["m1"]


def test_a_memory_that_is_linked_by_name_moves(vault, make_vault, cli):
    make_vault({MEMORY: CACHE, "Mine.md": "[[Cache]]"})
    assert cli("forget", "m1", "--json").json["path"] == "40-MEMORY/archive/Cache.md"
    assert links_from(vault, "Mine.md") == {"40-MEMORY/archive/Cache.md"}


NAMES = ["Home", "memory", "wiki", "journal", "project", "Kyoto", "checkpoint", "Tasks", "work", "work tasks", "Cache"]
NAMES += [TODAY, f"{TODAY}_user", "2026-03-09_digest", "Café rules", "kyoto (graphify)", "imported"]
FOLDERS = ["A", "Life", "Reference/Places/Far away", "10-WIKI/Travels/Asia/Notes of mine", "Excluded/Old/Older/Oldest"]


def _random_vault(pick):
    """The files, and each link as its source and target."""
    files = {f"{folder}/{name}.md": "Mine.\n" for name in NAMES for folder in pick.sample(FOLDERS, pick.randint(0, 2))}
    files |= {MEMORY: CACHE, "40-MEMORY/fact/Queue.md": "---\nid: m2\n---\nThe queue is slow.\n"}
    targets = [*NAMES, "Queue", "40-MEMORY/fact/Cache", "fact/Queue", "Life/Home"]
    links = []
    for number, target in enumerate(pick.choices(targets, k=30)):
        pattern, text = pick.choice(list(LINKERS.values()))
        source = pattern.format(f"{pick.choice([*FOLDERS, '10-WIKI', '20-JOURNAL/work'])}/Note {number}")
        target = pick.choice([target, target.upper()])
        files[source] = text(target)
        links.append((source, target))
    return files, links


@pytest.mark.parametrize("seed", range(6))
def test_no_command_changes_where_a_link_leads(vault, make_vault, cli, tmp_path, seed):
    pick = random.Random(seed)
    files, links = _random_vault(pick)
    make_vault(files)
    (wiki := tmp_path / "old/.claude/wiki").mkdir(parents=True)
    (wiki / "imported.md").write_text("# Imported\n\nAn old page.\n")
    observe(vault.root, [*repair(), edited("README.md"), ran("make docs")], os.getcwd())

    def destinations():
        """Each by its path, or for a memory, which may move, by its id."""
        paths = [path for path in snapshot(vault.root) if not path.startswith(".")]
        found = [Resolver(paths).resolve(target, source) for source, target in links]
        return [path and (properties(vault, path).get("id") or path) for path in found]

    def run(*words):
        assert (done := cli(*words)).status == 0, done.err

    steps = [
        lambda: run("init"),
        lambda: run("wiki", "Kyoto", "Go in May.", "--global"),
        lambda: run("wiki", "Kyoto", "Go in April."),
        lambda: run("journal", "Wrote the tests"),
        lambda: run("tasks", "add", "Renew the domain"),
        lambda: run("tasks", "add", "Pay the rent", "--global"),
        lambda: run("remember", "Café rules"),
        lambda: run("remember", "Queues are quick", "--supersedes", "m2"),
        lambda: run("forget", "m1"),
        lambda: run("nightly"),
        lambda: run("import", tmp_path / "old"),
        lambda: write(vault.root, lambda writer: save_checkpoint(writer, "Login", "Logout")),
    ]
    before = destinations()
    for step in pick.sample(steps, len(steps)):
        step()
        after = destinations()
        for link, old, new in zip(links, before, after, strict=True):
            is_page_asked_for = old is None and str(new).startswith("10-WIKI/")
            assert new == old or is_page_asked_for, link
        before = after
    assert {path: text_of(vault, path) for path in files if "Note " in path}.items() <= files.items()
