import pytest

from graphify.recall.sufficiency import Signs, asks_for_fact, needed_coverage

FACT, ADVICE = "When did Ada move to Leeds?", "How do I move a note?"


@pytest.mark.parametrize(
    "query", [FACT, "who owns billing", "In which year did we merge?", "what's our port?", '"Did Ada agree?"']
)
def test_questions_of_fact(query):
    assert asks_for_fact(query)


@pytest.mark.parametrize(
    "query", [ADVICE, "how to move a note", "Is there a way to undo?", "Do I need a key?", "whole wheat", "где ключ"]
)
def test_requests_for_advice_keywords_and_other_languages(query):
    assert not asks_for_fact(query)


@pytest.mark.parametrize("odds", [None, 0])
def test_a_fact_needs_more_of_a_note_that_does_not_stand_out(odds):
    def needed(query, lead):
        return needed_coverage(query, Signs(lead=lead, closeness=0.35, odds=odds), length=4, passage_count=500)

    assert needed(FACT, lead=0.1) > needed(ADVICE, lead=0.1)
    assert needed(FACT, lead=0.9) < needed(FACT, lead=0.1) < 1


def test_a_fact_that_many_notes_repeat_is_still_answered(make_vault):
    notes = {f"Stand-up {number}.md": f"Item {number} is late." for number in range(120)}
    notes |= {f"Copy {number}.md": f"Ada moved to Leeds in May, said friend {number}." for number in range(6)}
    assert "Ada moved to Leeds in May" in make_vault(notes).ask(FACT).answer
