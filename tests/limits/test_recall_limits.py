"""The limits of queries, mentions, key phrases and the shortlist."""

from graphify.index.mentions import MAX_PROSE
from graphify.recall.keywords import LARGE, LENGTH
from graphify.recall.rank import MAX_QUERY
from platforms import not_on_windows


def paths(run):
    return [hit["path"] for hit in run.json["hits"]]


@not_on_windows("takes no command line of this length")
def test_only_the_start_of_a_long_query_counts(make_vault, capped):
    root = make_vault({"Walrus.md": "A walrus.", "Otter.md": "An otter."}).root
    query = "walrus " * MAX_QUERY + " ".join(f"word{number}" for number in range(5000)) + " otter"
    assert paths(capped("recall", query, "--vault", root, "--json")) == ["Walrus.md"]


def test_only_the_first_terms_of_a_query_count(make_vault, capped):
    first = " ".join(f"w{number}" for number in range(64))
    root = make_vault({"First.md": first, "Later.md": "An otter."}).root
    assert paths(capped("recall", f"{first} otter", "--vault", root, "--json")) == ["First.md"]


def test_only_the_shortest_compounds_of_a_word_count(make_vault, capped):
    many = " und ".join(f"{one}{two}xvertrag" for one in "bcdfghk" for two in "aeiouy")
    root = make_vault({"Many.md": f"Der {many}.", "Long.md": "Der Versicherungsvertrag ist da."}).root
    assert paths(capped("recall", "Vertrag", "--vault", root, "--json")) == ["Many.md"]


def test_titles_are_looked_for_among_the_first_words_of_a_query(make_vault, capped):
    first = " ".join(f"w{number}" for number in range(199))
    root = make_vault({"First.md": first, "Otter.md": "", "Walrus.md": ""}).root
    assert set(paths(capped("recall", f"{first} otter walrus", "--vault", root, "--json"))) == {"First.md", "Otter.md"}


def test_only_the_first_tags_and_dates_of_a_query_count(make_vault, capped):
    first = " ".join(f"w{number}" for number in range(64))  # past these, search finds nothing by itself
    tags, days = [f"#t{number}" for number in range(11)], [f"2026-0{month}-15" for month in range(1, 7)]
    notes = {f"Tagged{at}.md": tag for at, tag in enumerate(tags)}
    notes |= {f"D{at}.md": f"---\ndate: {day}\n---\nA day." for at, day in enumerate(days)}
    root = make_vault(notes | {"First.md": first}).root
    found = paths(capped("recall", " ".join([first, *tags, *days]), "-k", 50, "--vault", root, "--json"))
    assert notes.keys() - found == {"Tagged10.md", "D5.md"}


def test_mentions(make_vault, capped):
    long_name = " ".join(f"w{number}" for number in range(30))
    notes = {
        "Ada Lovelace.md": "",
        "Alan Turing.md": "",
        f"{long_name}.md": "",
        **{f"{number}/Grace Hopper.md": "" for number in range(6)},
        "Long.md": f"Ada Lovelace, Grace Hopper and {long_name}.\n\n{'filler ' * (MAX_PROSE // 7 + 1)}\n\nAlan Turing.",
    }
    links = capped("explain", "Long", "--vault", make_vault(notes).root, "--json").json["links_out"]
    assert [link["node"] for link in links] == ["Ada Lovelace.md"]


def test_a_name_that_too_many_notes_use(make_vault, capped):
    notes = {f"n{number}.md": "We met Ada Lovelace and then Alan Turing." for number in range(200)}
    root = make_vault(notes | {"More.md": "We met Alan Turing.", "Ada Lovelace.md": "", "Alan Turing.md": ""}).root
    links = capped("explain", "n0", "--vault", root, "--json").json["links_out"]
    assert [link["node"] for link in links] == ["Ada Lovelace.md"]


def test_names_of_code_in_a_note(make_vault, capped):
    names = [f"pay_bill_{number}" for number in range(501)]
    code = "".join(f"def {name}(): ...\n" for name in names)
    vault = make_vault({"bills.py": code, "N.md": "\n".join(f"- `{name}`" for name in names)})
    assert capped("build", vault.root, "--format", "json").status == 0
    assert set(vault.graph()["N.md"]) == {f"bills.py::{name}" for name in names[:500]}


def test_text_in_which_key_phrases_are_looked_for(make_vault, capped):
    early, late = "We place them with consistent hashing.", "We train the neural network on it."
    vault = make_vault({"long.txt": f"{early}\n\n{'It is so. ' * 20_000}\n\n{late}", "short.txt": f"{early} {late}"})
    assert capped("build", vault.root, "--format", "json").status == 0
    assert [node for node in vault.graph() if node.startswith("concept:")] == ["concept:consistent hashing"]


def test_a_large_vault_gives_no_more_hits_than_its_shortlist(make_vault, capped):
    notes = {f"{number % 100}/n{number}.md": f"A walrus, number w{number}. #all" for number in range(LARGE + 1)}
    found = paths(capped("recall", "walrus", "-k", LARGE, "--no-graph", "--vault", make_vault(notes).root, "--json"))
    assert len(found) == LENGTH
