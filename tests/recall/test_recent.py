"""Times that are counted from today."""

from datetime import date, timedelta

import pytest

from graphify.recall.recent import recent_span

WEDNESDAY = date(2026, 1, 14)


@pytest.mark.parametrize(
    ("query", "first", "last"),
    [
        ("Yesterday's call", "2026-01-13", "2026-01-13"),
        ("what did we eat last night?", "2026-01-13", "2026-01-13"),
        ("the day before yesterday", "2026-01-12", "2026-01-12"),
        ("who called 3 days ago", "2026-01-11", "2026-01-11"),
        ("two weeks ago", "2025-12-29", "2026-01-04"),
        ("the bug from last week", "2026-01-05", "2026-01-11"),
        ("last weekend", "2026-01-10", "2026-01-11"),
        ("rent last month", "2025-12-01", "2025-12-31"),
        ("trips last year", "2025-01-01", "2025-12-31"),
        ("lunch last Monday", "2026-01-12", "2026-01-12"),
        ("lunch last Wednesday", "2026-01-07", "2026-01-07"),
        ("runs in the past 10 days", "2026-01-04", "2026-01-14"),
        ("changes since last week", "2026-01-05", "2026-01-14"),
        ("what did I fix today?", "2026-01-14", "2026-01-14"),
        ("who was here this week?", "2026-01-12", "2026-01-18"),
    ],
)
def test_the_days_that_are_meant(query, first, last):
    span = recent_span(query, WEDNESDAY)
    assert (str(span.first), str(span.last)) == (first, last)


@pytest.mark.parametrize(
    "query",
    ["who wrote Yesterday?", "the last week of term", "Ada's last year at school", "what to cook today", "last name"],
)
def test_other_uses_of_the_words(query):
    assert recent_span(query, WEDNESDAY) is None


def days_ago(count):
    return f"{date.today() - timedelta(count)}.md"


@pytest.fixture
def vault(make_vault):
    return make_vault(
        {
            days_ago(1): "Cooked lentils.",
            days_ago(30): "Cooked risotto yesterday, and cooked soup.",
            days_ago(60): "Cooked a curry.",
        }
    )


def test_yesterday_finds_that_day_and_not_the_word(vault):
    assert vault.recall("what did I cook yesterday?")[0].path == days_ago(1)
    assert vault.ask("what did I cook yesterday?").answer == "Cooked lentils. [1]"


def test_a_day_with_no_note_has_no_answer(vault):
    assert not vault.ask("what did I cook 9 days ago?").answered


def test_as_of_moves_today(vault):
    assert vault.recall("cooked yesterday", as_of=date.today() - timedelta(59), k=1)[0].path == days_ago(60)
