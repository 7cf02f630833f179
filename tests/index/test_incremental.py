import json
import os
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphify import Vault
from graphify.index import mention_rules, mention_targets, mentions, parsing
from graphify.index.inventory import SourceFile
from graphify.notes import scan
from notes.edge_rows import edges

NAMES = ["Kafka", "Kafka Streams", "Işık", "ΟΔΟΣ", "图谱", "p.png"]
names = st.sampled_from(NAMES)
paths = st.sampled_from(
    [f"{folder}{name}.md" for folder in ("", "a/", "a/b/") for name in NAMES] + ["p.png", "a/p.png"]
)
forms = ["[[{}]]", "![[{}.md#H]]", "[[b/{}]]", "[[../{}]]", "#{}", "We use {}.", "{} is here.", "Big {}", "\n\n# {}\n"]
phrases = st.builds(str.format, st.sampled_from(forms), names | names.map(str.lower))
headers = [
    "",
    "",
    "aliases: [{}]",
    "title: {}",
    'up: "[[{}]]"',
    "tags: [{}]",
    "private: true",
    "type: film",
    "type: plugin",
    "a: b: {}",
]
properties = st.builds(str.format, st.sampled_from(headers), names)
notes = st.builds("---\n{}\n---\n{}".format, properties, st.lists(phrases, min_size=2, max_size=6).map(" ".join))
existing = st.integers(0, 20)


@st.composite
def canvases(draw):
    """Cards of each kind, with an arrow between every two."""
    cards = [{"type": "text", "text": text} for text in (draw(phrases), *(f"[[{name}]]" for name in NAMES))]
    cards.append({"type": "file", "file": draw(paths)})
    ids = [str(number) for number in range(len(cards))]
    arrows = [{"fromNode": start, "toNode": end} for start, end in combinations(ids, 2)]
    return json.dumps({"nodes": [card | {"id": ids[at]} for at, card in enumerate(cards)], "edges": arrows})


def write(root, path, text):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_bytes(text.encode())


def pick(root, number):
    files = sorted(file for file in root.rglob("*") if file.suffix in (".md", ".png"))
    return files[number % len(files)]


def edit(root, number, text):
    write(root, pick(root, number), text)


def delete(root, number):
    pick(root, number).unlink()


def rename(root, number, path):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    pick(root, number).replace(root / path)


def exclude(root, entry):
    write(root, ".obsidian/app.json", json.dumps({"userIgnoreFilters": [entry]}))


changes = st.one_of(
    st.tuples(st.just(write), paths, notes),
    st.tuples(st.just(edit), existing, notes),
    st.tuples(st.just(delete), existing),
    st.tuples(st.just(rename), existing, paths),
    st.tuples(st.just(exclude), st.sampled_from(["", "a/", "Kafka", "/png$/"])),
    st.tuples(st.just(write), st.just(".graphifyignore"), st.sampled_from(["", "b/", "*Streams*"])),
    st.tuples(st.just(write), st.just(".obsidian/templates.json"), st.sampled_from(['{"folder": "a/b"}', "{}"])),
    st.tuples(st.just(write), st.just("a/m.canvas"), canvases()),
)


def contents(vault):
    graph = vault.graph()
    for _, node in graph.nodes(data=True):
        del node["community"], node["community_name"]
    return list(graph.nodes(data=True)), list(graph.edges(keys=True, data=True))


@given(st.dictionaries(paths, notes, min_size=7, max_size=10), st.lists(changes, min_size=3, max_size=6))
def test_after_any_changes_the_graph_is_that_of_a_cold_build(files, changes):
    with (
        TemporaryDirectory(dir=".") as scratch,
        # Limits that a small vault can cross.
        patch.multiple(mention_rules, _MAX_PLAIN_WORD=1, MAX_NOTES=3),
        patch.object(mentions, "MAX_NOTES", 3),
        patch.object(mention_targets, "_MIN_LINKS", 2),
    ):
        vault = Vault(Path(scratch, "vault"))
        for path, text in files.items():
            write(vault.root, path, text)
        vault.graph()
        for step, (change, *arguments) in enumerate(changes):
            change(vault.root, *arguments)
            with patch.dict(os.environ, GRAPHIFY_HOME=os.path.join(scratch, f"cold{step}")):
                cold = contents(vault)
            assert contents(vault) == cold


@pytest.fixture
def settled(monkeypatch):
    """Trust the times of files that were only just written."""
    monkeypatch.setattr(scan, "_SETTLING_NS", 0)


@pytest.mark.parametrize("name", ["Kafka", "ΟΔΟΣ"])
def test_a_new_note_gains_what_pointed_at_it_and_a_deleted_one_loses_it(make_vault, name):
    vault = make_vault({"A.md": f"[[{name}]]", "B.md": f"We use {name}."})
    before = edges(vault)
    assert before == [("A.md", f"unresolved:{name.casefold()}")]
    assert edges(make_vault({f"d/{name}.md": ""})) == [("A.md", f"d/{name}.md"), ("B.md", f"d/{name}.md")]
    (vault.root / "d" / f"{name}.md").unlink()
    assert edges(vault) == before


@pytest.mark.parametrize("ahead", [0, 1], ids=["same clock", "the disk's clock is ahead"])
def test_an_edit_of_the_same_size_in_the_same_instant_is_seen(make_vault, monkeypatch, ahead):
    vault = make_vault({"A.md": "#one"})
    [entry] = os.scandir(vault.root)
    instant = entry.stat().st_ctime_ns  # the entry keeps these times, as a disk with a coarse clock would
    monkeypatch.setattr(scan, "walk_folders", lambda *_, only: [("", [("A.md", entry)])])
    monkeypatch.setattr(scan.time, "time_ns", lambda: instant - ahead * 10**9)
    assert edges(vault) == [("A.md", "tag:one")]
    assert edges(make_vault({"A.md": "#two"})) == [("A.md", "tag:two")]


def test_folders_that_swap_names_are_seen(make_vault, settled):
    vault = make_vault({"a/N.md": "#one", "b/N.md": "#two"})
    vault.graph()
    for old, new in ("ac", "ba", "cb"):
        (vault.root / old).rename(vault.root / new)
    assert edges(vault) == [("a/N.md", "tag:two"), ("b/N.md", "tag:one")]


def test_only_changed_notes_are_opened_and_parsed(make_vault, settled):
    vault = make_vault({"Same.md": "#a", "Touched.md": "#b", "Edited.md": "#c"})
    vault.graph()
    os.utime(vault.root / "Touched.md", (1, 1))
    make_vault({"Edited.md": "#changed"})
    with (
        patch.object(SourceFile, "read", autospec=True, side_effect=SourceFile.read) as read,
        patch.object(parsing, "_parse_note", wraps=parsing._parse_note) as parse,
    ):
        vault.graph()
    assert {call.args[0].path for call in read.mock_calls} == {"Touched.md", "Edited.md"}
    assert [call.args[0].path for call in parse.mock_calls] == ["Edited.md"]


DAMAGE = {
    "garbage": lambda data: b"not a database" * 1000,
    "truncated": lambda data: data[: len(data) // 2],
    "damaged in the middle": lambda data: data[:16384] + b"\xff" * (len(data) - 32768) + data[-16384:],
    "damaged JSON": lambda data: data.replace(b'{"colour":"red"}', b'{"colour"!"red"}'),
    "damaged text": lambda data: data.replace(b"We chose", b"We \xff\xffose"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_corrupt_index_is_rebuilt(make_vault, caplog, damage):
    vault = make_vault({"A.md": "---\ncolour: red\n---\nWe chose [[B]].", "B.md": "#t"})
    before = contents(vault)
    [index] = Path(os.environ["GRAPHIFY_HOME"]).rglob("index.sqlite")
    index.write_bytes(damage(index.read_bytes()))
    assert contents(vault) == before
    assert ["the index is damaged" in warning for warning in caplog.messages] == [True]


def test_reading_changes_nothing_in_the_vault(make_vault):
    vault = make_vault({"A.md": "\ufeff---\r\na: b: c\r\n---\r\n[[Gone]]", "d/B.md": b"\xff", "m.canvas": "{}"})

    def snapshot():
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in vault.root.rglob("*")}

    before = snapshot()
    vault.graph()
    vault.build("out")
    assert snapshot() == before
