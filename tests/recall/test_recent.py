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
        ("who called this morning?", "2026-01-14", "2026-01-14"),
        ("what did I fix on Monday?", "2026-01-12", "2026-01-12"),
        ("what have I read since Monday?", "2026-01-12", "2026-01-14"),
        ("what did we do at the weekend?", "2026-01-10", "2026-01-11"),
        ("the parcel from a few days ago", "2026-01-08", "2026-01-12"),
        ("runs in the past week", "2026-01-07", "2026-01-14"),
        ("the week before last", "2025-12-29", "2026-01-04"),
        ("WHO CALLED YESTERDAY", "2026-01-13", "2026-01-13"),
        ("who was here this week?", "2026-01-12", "2026-01-18"),
    ],
)
def test_the_days_that_are_meant(query, first, last):
    span = recent_span(query, WEDNESDAY)
    assert (str(span.first), str(span.last)) == (first, last)


@pytest.mark.parametrize(
    "query",
    [
        "who wrote Yesterday?",
        "the last week of term",
        "Ada's last year at school",
        "what to cook today",
        "last name",
        "who is on call on Monday?",
        "my last year at school",
        "the last 3 days of a sprint",
    ],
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


@pytest.fixture
def journal(make_vault):
    logs = {0: "Yesterday the boiler broke.", 1: "Painted the hall.", 2: "Ada called.", 3: "", 40: "Saw the dentist."}
    meals = {0: "pizza", 1: "shakshuka", 2: "risotto", 3: "curry", 40: "soup"}
    notes = {days_ago(back): f"Meditated.\n\n{log}\n\nDinner: {meals[back]}" for back, log in logs.items()}
    notes[days_ago(3)] = "Meditated."
    notes["Export.md"] = "The nightly job processes yesterday's orders."
    notes["Dentist.md"] = "The dentist is in Mill Lane."
    notes["Kitchen.md"] = "The quote for the worktop is 900."
    notes["Log.md"] = f"{days_ago(2).removesuffix('.md')}: renewed the passport."
    return make_vault(notes)


@pytest.mark.parametrize(
    ("question", "quoted"),
    [
        ("what did I have for dinner yesterday?", "Dinner: shakshuka"),
        ("what was yesterday's dinner?", "Dinner: shakshuka"),
        ("who called two days ago?", "Ada called."),
        ("what broke yesterday?", "Yesterday the boiler broke."),
        ("what did I renew two days ago?", "renewed the passport."),
        ("what was the worktop quote yesterday?", "is 900."),
        ("which job processes yesterday's orders?", "The nightly job"),
        ("what did I do 3 days ago?", "Meditated."),
    ],
)
def test_only_what_tells_of_the_days_is_quoted(journal, question, quoted):
    [citation] = journal.ask(question).citations
    assert quoted in citation.quote


@pytest.mark.parametrize(
    "question",
    ["did I see the dentist yesterday?", "what did I have for dinner 3 days ago?", "what did I do 9 days ago?"],
)
def test_another_day_or_an_undated_note_is_no_answer(journal, question):
    assert not journal.ask(question).answered


def test_a_question_with_no_subject_gets_each_day_without_its_routine(journal):
    quotes = [citation.quote for citation in journal.ask("what happened in the past 3 days?").citations]
    assert quotes == ["Yesterday the boiler broke.", "Painted the hall.", "Ada called."]


def test_days_alone_list_their_notes_within_the_filters(journal):
    assert [hit.path for hit in journal.recall("yesterday")] == [days_ago(1)]
    assert [hit.path for hit in journal.recall("the past 3 days", until=date.today() - timedelta(3))] == [days_ago(3)]


def test_a_note_is_found_by_a_name_that_is_also_a_time(make_vault):
    vault = make_vault({"Yesterday.md": "A song.", days_ago(1): "Cooked lentils."})
    assert vault.recall("yesterday")[0].path == "Yesterday.md"


def test_a_private_note_is_not_in_an_overview(make_vault):
    vault = make_vault({days_ago(1): "---\nprivate: true\n---\nSaw a lawyer.", days_ago(2): "Swam. %% Badly. %%"})
    assert vault.ask("what happened in the past 3 days?").answer == "Swam. [1]"


@pytest.mark.parametrize(("age", "is_answered"), [(400, True), (100, False)])
def test_in_an_archive_they_are_plain_words(make_vault, age, is_answered):
    vault = make_vault({days_ago(age): "Ada adopted a spaniel last week.", days_ago(age + 1): "Swam."})
    assert vault.ask("what did Ada adopt last week?").answered == is_answered
