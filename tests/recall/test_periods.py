"""Questions that name a time."""

import pytest

JANUARY, MARCH, MAY, JULY = (f"2026-{month:02}-20.md" for month in (1, 3, 5, 7))
RENTS = {
    JANUARY: "The rent was 900.",
    MARCH: "The rent was 950.",
    MAY: "The rent was 975.",
    JULY: "The rent was 990.",
}


@pytest.mark.parametrize(
    ("time", "best"),
    [
        ("in March", {MARCH}),
        ("before March", {JANUARY}),
        ("before the 20th of May, 2026?", {JANUARY, MARCH}),
        ("as of April 2026", {JANUARY, MARCH}),
        ("until 2026-03-20", {JANUARY, MARCH}),
        ("since May", {MAY, JULY}),
        ("After May 2026", {JULY}),
        ("after February and before June", {MARCH, MAY}),
        ("the week before 20 May", {MAY}),
        ("after the move in March", {MARCH}),
    ],
)
def test_the_notes_of_the_time_come_first(make_vault, time, best):
    hits = make_vault(RENTS).recall(f"rent {time}")
    assert {hit.path for hit in hits[: len(best)]} == best
    assert all(hit.score < 0.9 * hits[len(best) - 1].score for hit in hits[len(best) :])


def test_a_month_with_no_year_is_the_latest_one(make_vault):
    earlier = {"2025-10-20.md": "The rent was 800.", "2024-12-20.md": "The rent was 700."}
    hits = make_vault(RENTS | earlier).recall("rent since November", k=4)
    assert {hit.path for hit in hits} == RENTS.keys()


def test_a_deadline_that_is_to_come_does_not_favour_old_notes(make_vault):
    vault = make_vault(RENTS | {"2024-12-20.md": "The rent was 700."})
    assert vault.recall("rent before September", k=5)[-1].score > 0.9


def test_a_year_from_before_the_notes_finds_none_of_them(make_vault):
    assert make_vault(RENTS).recall("wars after 1990") == []


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("hiking in December 2025", "2026-01-25.md"),
        ("hiking in May 2026", "2026-04-25.md"),
        ("hiking in 2027", "2026-06-25.md"),
        ("hiking in summer 2025", "2026-02-25.md"),
    ],
)
def test_a_note_tells_of_the_time_that_it_refers_to(make_vault, query, best):
    notes = {
        "2026-01-25.md": "We went hiking in the Alps last month.",
        "2026-02-25.md": "We went hiking in Wales last summer.",
        "2026-03-25.md": "Hiking, hiking, hiking last month.",
        "2026-04-25.md": "We will go hiking in Peru next month.",
        "2026-06-25.md": "We will go hiking in Nepal next year.",
    }
    assert make_vault(notes).recall(query)[0].path == best


@pytest.mark.parametrize(
    ("question", "cited"),
    [
        ("what did the plumber repair on 9 March 2026?", ["2026-03-09.md"]),
        ("what did the plumber repair on 8 March 2026?", ["2026-03-09.md"]),
        ("what did the plumber repair on 20 March 2026?", []),
        ("what did the plumber repair in January 2026?", []),
        ("who inspects the chimney flue on 2 June?", ["2026-04-01.md"]),
        ("which comet was photographed in April 1986?", ["2026-05-01.md"]),
        ("who services the garden mower in June 2026?", ["Mower.md"]),
    ],
)
def test_ask_does_not_answer_from_a_note_of_another_time(make_vault, question, cited):
    notes = {
        "2026-03-09.md": "The plumber came to repair the boiler.",
        "2026-04-01.md": "Ana inspects the chimney flue on June 2nd.",
        "2026-05-01.md": "The comet that Giotto photographed in 1986 was Halley.",
        "Mower.md": "Radu services the garden mower.",
    }
    assert [citation.path for citation in make_vault(notes).ask(question).citations] == cited


def test_a_note_of_another_time_is_not_quoted_beside_the_answer(make_vault):
    assert [one.path for one in make_vault(RENTS).ask("what was the rent in May 2026?").citations] == [MAY]
