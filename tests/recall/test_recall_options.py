from datetime import date

import pytest

from graphify import GraphifyError


def note(text, **properties):
    return "---\n" + "".join(f"{name}: {value}\n" for name, value in properties.items()) + f"---\n{text}"


def paths(hits):
    return [hit.path for hit in hits]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"type": "Decision"}, "a"),
        ({"type": ["decision", "gotcha"]}, "ab"),
        ({"tag": "#DB"}, "abc"),
        ({"tag": ["db", "ops"]}, "b"),
        ({"tag": "d"}, ""),
        ({"project": "harbor"}, "ac"),
        ({"since": "2026-03-31"}, "ab"),
        ({"since": date(2026, 4, 1)}, "b"),
        ({"until": "2026-03"}, "a"),
        ({"since": "2026", "until": "May 2026"}, "ab"),
        ({"as_of": "2026-04-30"}, "acd"),
    ],
)
def test_filters(make_vault, filters, expected):
    notes = {
        "a.md": note("Cache one", type="decision", project='"[[Harbor]]"', created="2026-03-31T23:10", tags="[db/sql]"),
        "b.md": note("Cache two #db #ops", type="gotcha", project="lantern", date="2026-05-01"),
        "harbor/c.md": "Cache three [[db]]",
        "d.md": "Cache four",
    }
    assert "".join(sorted(hit.title for hit in make_vault(notes).recall("cache", **filters))) == expected


def test_a_filter_finds_notes_far_down_the_ranking(make_vault):
    notes = {f"n{number}.md": f"cache cache {number}" for number in range(260)}
    notes["far.md"] = note("A long text that has the word cache just once, among many others.", type="decision")
    assert paths(make_vault(notes).recall("cache", type="decision")) == ["far.md"]


def test_a_note_outside_the_filter_still_leads_to_one_inside(make_vault):
    vault = make_vault({"page.md": "Rotation: [[why]]", "why.md": note("Stateless.", type="decision")})
    assert [hit.via for hit in vault.recall("rotation", type="decision")] == [["page.md", "why.md"]]


@pytest.mark.parametrize("when", ["soon", "2026-13-45", "2026-02-30", "01/02/2026", "March"])
def test_a_date_that_is_none_is_refused(make_vault, cli, when):
    vault = make_vault({"a.md": "cache"})
    with pytest.raises(ValueError, match="is not a date"):
        vault.recall("cache", since=when)
    assert cli("recall", "cache", "--since", when, "--vault", vault.root).status == 2


DECISIONS = {
    "Mongo.md": note("Storage is MongoDB.", created="2026-01-10"),
    "Postgres.md": note("Relational after all.", created="2026-05-01", supersedes='"[[Mongo]]"'),
    "SQLite.md": note("One file will do.", created="2026-09-01", Supersedes='["[[Postgres]]"]'),
}


def test_the_newest_decision_takes_over(make_vault):
    hits = make_vault(DECISIONS).recall("mongodb")
    assert [(hit.path, hit.superseded_by) for hit in hits] == [
        ("SQLite.md", None),
        ("Postgres.md", "SQLite.md"),
        ("Mongo.md", "Postgres.md"),
    ]
    assert hits[0].via == ["Mongo.md", "Postgres.md", "SQLite.md"]


@pytest.mark.parametrize(
    ("day", "expected"), [("2025-12-31", []), ("2026-04-30", ["Mongo.md"]), ("2026-05-01", ["Postgres.md", "Mongo.md"])]
)
def test_as_of(make_vault, day, expected):
    hits = make_vault(DECISIONS).recall("mongodb", as_of=day)
    assert paths(hits) == expected
    assert [hit.superseded_by for hit in hits[:1]] in ([], [None])


def test_the_baseline_marks_the_old_note_and_adds_none(make_vault):
    hits = make_vault(DECISIONS).recall("mongodb", graph=False)
    assert [(hit.path, hit.superseded_by) for hit in hits] == [("Mongo.md", "Postgres.md")]


def test_notes_that_supersede_each_other_cancel_out(make_vault):
    notes = {"a.md": note("Cache", supersedes='"[[b]]"'), "b.md": note("Other", supersedes='["[[a]]", "[[b]]"]')}
    assert [(hit.path, hit.superseded_by) for hit in make_vault(notes).recall("cache")] == [
        ("a.md", None),
        ("b.md", None),
    ]


NEIGHBOURHOOD = {
    "Harbor.md": "[[Sessions]]",
    "Sessions.md": "A cache keeps them for a while. [[Keys]]",
    "Keys.md": "Rotated monthly. #auth",
    "Elsewhere.md": "Cache, cache.",
}


def test_near_without_a_query(make_vault):
    vault = make_vault(NEIGHBOURHOOD)
    assert [hit.via for hit in vault.recall(near="harbor")] == [
        ["Harbor.md", "Sessions.md"],
        ["Harbor.md", "Sessions.md", "Keys.md"],
    ]
    assert vault.recall(near="#auth")[0].via == ["tag:auth", "Keys.md"]
    assert vault.recall(near="Elsewhere") == []


def test_near_with_a_query(make_vault):
    vault = make_vault(NEIGHBOURHOOD)
    assert vault.recall("cache")[0].path == "Elsewhere.md"
    assert vault.recall("cache", near="Harbor")[0].via == ["Harbor.md", "Sessions.md"]


def test_near_a_note_that_links_everything(make_vault):
    notes = {f"n{number}.md": "x" for number in range(320)}
    vault = make_vault(notes | {"Index.md": " ".join(f"[[{path}]]" for path in notes)})
    assert len(vault.recall(near="Index")) == 10


def test_near_a_mistyped_name(make_vault):
    with pytest.raises(GraphifyError, match=r"did you mean 'Harbor\.md'"):
        make_vault(NEIGHBOURHOOD).recall(near="Habor")


@pytest.mark.parametrize("budget", [40, 150, 600, 3000])
def test_the_budget_is_filled_and_kept(example_vault, cli, budget):
    run = cli("recall", "token refresh", "--budget", budget, "--vault", example_vault.root)
    assert run.out.startswith("10-WIKI/harbor/auth-refresh.md:")
    assert min(budget, 1000) * 0.7 < len(run.out) / 4 <= budget


def test_the_budget_counts_a_chinese_character_as_a_token(make_vault):
    (hit,) = make_vault({"a.md": "同步冲突很常见，" * 12}).recall("冲突", budget=60)
    assert 40 <= len(hit.snippet) <= 60


def test_the_command_shows_why(make_vault, cli):
    vault = make_vault(
        {"auth-refresh.md": "Rotation \x1b[2J [[JWT decision]].", "JWT decision.md": "Stateless.", **DECISIONS}
    )
    shown = cli("recall", "rotation", "--vault", vault.root).out
    assert "via auth-refresh -> JWT decision" in shown
    assert "\x1b" not in shown
    assert "superseded by Postgres" in cli("recall", "mongodb", "--vault", vault.root).out
    (hit,) = cli("recall", "--vault", vault.root, "rotation", "-k", 1, "--json").json["hits"]
    shown = {"path", "title", "snippet", "line", "location", "labels"}
    assert hit.keys() == shown | {"score", "confidence", "via", "superseded_by", "corrected_query"}


def test_exit_codes(make_vault, cli, monkeypatch):
    vault = make_vault({"a.md": "cache"})
    assert cli("recall", "cache").status == 1
    assert cli("recall", "cache", "--vault", "nowhere").err.endswith("nowhere: no such folder\n")
    monkeypatch.chdir(vault.root)
    assert cli("recall", "zxqv", "--json") == (0, '{"hits": []}\n', "")
    assert "a.md" in cli("recall", "--", "--cache").out
    assert "a.md" in cli("recall", "-cache", "-k", 1).out
    for wrong in ([], ["x", "-k", "0"], ["x", "--jsno"], ["--near", "a", "--no-graph"], ["x", "--budget", "-5"]):
        assert cli("recall", *wrong).status == 2


def test_every_note_that_supersedes_one_takes_over(make_vault):
    notes = DECISIONS | {"Blobs.md": note("Files go to S3.", created="2026-03-01", supersedes='"[[Mongo]]"')}
    hits = make_vault(notes).recall("mongodb")
    assert paths(hits) == ["Blobs.md", "SQLite.md", "Postgres.md", "Mongo.md"]
    assert (hits[0].via, hits[-1].superseded_by) == (["Mongo.md", "Blobs.md"], "Postgres.md")


def test_near_a_note_with_a_history(make_vault):
    vault = make_vault(DECISIONS)
    assert paths(vault.recall(near="SQLite")) == ["Postgres.md", "Mongo.md"]
    assert paths(vault.recall(near="Mongo")) == ["SQLite.md", "Postgres.md"]
    with pytest.raises(GraphifyError, match="dated after 2026-06-30"):
        vault.recall(near="SQLite", as_of="2026-06")


def test_a_successor_is_quoted_by_its_text(make_vault):
    assert make_vault(DECISIONS).recall("mongodb", as_of="2026-06")[0].snippet == "Relational after all."


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("".join(f"Filler {n} is here. " for n in range(15)) + "The mango is ripe.", "mango"),
        ("苹果很好吃，" * 12, "苹果"),
    ],
)
def test_a_small_budget_still_shows_the_match(make_vault, text, query):
    (hit,) = make_vault({"a.md": text}).recall(query, budget=25)
    assert query in hit.snippet


def test_k_may_be_any_size(make_vault):
    assert paths(make_vault({"a.md": "cache"}).recall("cache", 10**30)) == ["a.md"]
