"""The limits of queries, mentions and the shortlist."""

from graphify.index.mentions import MAX_PROSE
from graphify.recall.rank import MAX_QUERY
from graphify.recall.shortlist import LARGE, LENGTH


def paths(run):
    return [hit["path"] for hit in run.json["hits"]]


def test_only_the_start_of_a_long_query_counts(make_vault, capped):
    root = make_vault({"Walrus.md": "A walrus.", "Otter.md": "An otter."}).root
    query = "walrus " * MAX_QUERY + " ".join(f"word{number}" for number in range(5000)) + " otter"
    assert paths(capped("recall", query, "--vault", root, "--json")) == ["Walrus.md"]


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


def test_a_large_vault_gives_no_more_hits_than_its_shortlist(make_vault, capped):
    notes = {f"{number % 100}/n{number}.md": f"A walrus, number w{number}. #all" for number in range(LARGE + 1)}
    found = paths(capped("recall", "walrus", "-k", LARGE, "--no-graph", "--vault", make_vault(notes).root, "--json"))
    assert len(found) == LENGTH
