"""Key phrases that documents share."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphify import Vault
from graphify.index.concepts import PER_DOCUMENT

PAIR = {
    "ring.txt": "The keys are on a ring.\n\nWe place them with consistent hashing, and that is all.",
    "cache.txt": "It is spread by Consistent-Hashing over the servers.",
}


def concepts(vault):
    graph = vault.graph()
    return {about["label"]: set(graph.pred[node]) for node, about in graph.nodes.items() if about["kind"] == "concept"}


def test_a_shared_phrase_is_a_concept_and_each_edge_says_why(make_vault):
    vault = make_vault(PAIR | {"other.txt": "There is a sourdough starter in the fridge."})
    assert concepts(vault) == {"consistent hashing": set(PAIR)}
    link = vault.graph().edges["ring.txt", "concept:consistent hashing", "mentions"]
    assert (link["confidence"], link["source_location"]) == ("INFERRED", "L3")
    assert link["context"] == "We place them with consistent hashing, and that is all."


def test_recall_near_a_concept_quotes_where_it_is_named(make_vault):
    hits = {hit.path: (hit.line, hit.snippet) for hit in make_vault(PAIR).recall("", near="consistent hashing")}
    assert hits["ring.txt"] == (3, "We place them with consistent hashing, and that is all.")


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("We train the neural networks on it.", "It is a neural network of some kind.", ["neural network"]),
        ("She moved to New York in the spring.", "He was in New York for a day.", ["New York"]),
        ("It is a new bicycle for her.", "He has the new bicycle at home.", []),
        ("We met Anna Berg in a shop, and Berg had it, as Berg does.", "It is by Tom Berg, for Berg is in.", []),
        ("Nous avons une base de données pour le site.", "Il est dans la base de données.", ["base de données"]),
        ("我们使用知识图谱。", "这是知识图谱的例子。", ["知识图谱"]),
        ("It is in the default value of it.", "There is a default value for that.", []),
        ("It is in src/token_store.py for now.", "See the src/token_store.py of it.", []),
        ("Copyright by the Acme Widget Company.", "It is licensed to Acme Widget Company for all.", []),
        ("We place them with consistent hashing.", "We place them with consistent hashing.", []),
    ],
)
def test_what_makes_a_concept(make_vault, one, other, expected):
    assert list(concepts(make_vault({"a.txt": one, "b.txt": other}))) == expected


def test_a_phrase_that_is_everywhere_ties_nothing(make_vault):
    files = {
        f"{n}.txt": f"In {n} of the {n} we have a ring buffer for {n}, and the ring buffer is it." for n in range(20)
    }
    assert concepts(make_vault(files)) == {}
    assert list(concepts(make_vault(dict(list(files.items())[:3]), "few"))) == ["ring buffer"]


def test_a_document_keeps_only_its_main_concepts(make_vault):
    phrases = [f"{letter}orp {letter}link" for letter in "bcdfghjklmnpqrstv"]
    files = {f"{word}.txt": " ".join(f"It is {word} the {one} {word} us." for one in phrases) for word in ("in", "for")}
    assert len(concepts(make_vault(files))) == PER_DOCUMENT


def test_a_note_or_a_tag_of_that_name_takes_the_concepts_place(make_vault):
    for name, note, target in [
        ("tagged", {"Idea.md": "#consistent-hashing"}, "tag:consistent-hashing"),
        ("titled", {"Consistent hashing.md": "Text."}, "Consistent hashing.md"),
    ]:
        vault = make_vault(PAIR | note, name)
        assert concepts(vault) == {}
        assert set(vault.graph().pred[target]) >= set(PAIR)


def test_a_note_joins_a_concept_and_the_concept_goes_with_its_documents(make_vault):
    vault = make_vault(PAIR | {"Idea.md": "Perhaps consistent hashing would do."})
    assert concepts(vault) == {"consistent hashing": {*PAIR, "Idea.md"}}
    (vault.root / "ring.txt").unlink()
    assert set(vault.graph()) == {"cache.txt", "Idea.md"}


def test_notes_alone_make_no_concepts_and_load_none_of_this(make_vault):
    vault = make_vault({name.replace(".txt", ".md"): text for name, text in PAIR.items()})
    program = "import sys, graphify; graphify.Vault(sys.argv[1]).build(); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", program, vault.root], capture_output=True, text=True, check=True)
    assert set(run.stdout.split()).isdisjoint(
        f"graphify.index.{name}" for name in ("concepts", "phrases", "extraction_edges")
    )
    assert (concepts(vault), run.stderr) == ({}, "")


SENTENCES = [
    "We place them with consistent hashing.",
    "It is spread by consistent hashing over us.",
    "There is a bloom filter for that.",
    "All of the Bloom filters are in it.",
    "She moved to New York in May.",
    "He was in New York for a day.",
    "#bloom-filter",
]
EDITS = st.dictionaries(
    st.sampled_from(["a.txt", "b.txt", "c.txt", "Idea.md", "Bloom filter.md", "tool.py"]),
    st.none() | st.lists(st.sampled_from(SENTENCES), max_size=3).map("\n\n".join),
    min_size=1,
)


@settings(max_examples=15)
@given(st.lists(EDITS, min_size=2, max_size=4))
def test_an_incremental_build_equals_a_fresh_one(tmp_path_factory, rounds):
    def links(vault):
        graph = vault.graph()
        return dict(graph.nodes(data="label")), dict(graph.edges)

    def apply(root, edits):
        for name, text in edits.items():
            (root / name).unlink(missing_ok=True) if text is None else (root / name).write_text(text)

    kept, files = tmp_path_factory.mktemp("kept"), {}
    for edits in [{"Home.md": "", "a.txt": " ".join(SENTENCES[::2]), "b.txt": " ".join(SENTENCES[1::2])}, *rounds]:
        apply(kept, edits)
        files |= edits
        incremental = links(Vault(kept))
    apply(fresh := tmp_path_factory.mktemp("fresh"), files)
    assert incremental == links(Vault(fresh))
