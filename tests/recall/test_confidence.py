"""Confidence can be compared across queries, and a question that no note bears on gets no hits."""

import pytest

from meanings import NOTES, QUERY, configure
from models.embedding_server import embedding_server

# Enough notes for a word to turn up by chance, each with a line of its own.
DIARY = {f"diary/{number}.md": f"Entry {number} is about errand{number}." for number in range(200)}
WORK = {
    "Queue.md": "Failed webhooks are retried from the Redis queue, with backoff. See [[Runbook]]. #ops",
    "Runbook.md": "Page whoever is on call.",
    "Lunch.md": "The queue at the canteen was endless, and the soup was cold.",
    "2026-03-09.md": "Moved the desks.",
}
OFF_TOPIC = "which spices go into a Moroccan lentil soup with chickpeas?"


@pytest.fixture
def vault(make_vault):
    return make_vault(DIARY | WORK)


def confidences(vault, query="", **options):
    return {hit.path: hit.confidence for hit in vault.recall(query, **options)}


def test_a_poor_best_hit_has_the_same_score_as_a_good_one_and_less_confidence(vault):
    good = vault.recall("how are failed webhooks retried?")[0]
    poor = vault.recall("webhooks signature secret")[0]
    assert (good.path, good.score) == (poor.path, poor.score) == ("Queue.md", 1)
    assert 0 < poor.confidence < 0.2 < 0.5 < good.confidence <= 1


def test_a_linked_note_has_a_part_of_its_seeds_confidence(vault):
    found = confidences(vault, "how are failed webhooks retried from the queue?")
    assert found["Queue.md"] > found["Runbook.md"] > 0.2


def test_one_word_by_chance_is_no_answer_to_a_question(vault):
    assert vault.recall(OFF_TOPIC) == []


def test_the_word_for_the_kind_of_answer_may_be_missing(vault):
    assert vault.recall("what version of Redis do we use?")[0].path == "Queue.md"


def test_two_rare_words_in_one_passage_are_no_chance(vault):
    question = "did anybody complain about lukewarm or burnt soup during busy canteen hours, or about dirty cutlery?"
    assert list(confidences(vault, question)) == ["Lunch.md"]


def test_the_same_word_counts_among_few_notes(vault, make_vault, tmp_path):
    assert list(confidences(make_vault(WORK, tmp_path / "small"), OFF_TOPIC)) == ["Lunch.md"]
    assert list(confidences(vault, "are spices or lentils in the webhooks, Moroccan or not?", tag="ops")) == [
        "Queue.md"
    ]


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("canteen", "Lunch.md"),
        ("anything that is tagged with #ops around here, old or recent", "Queue.md"),
        ("what on earth was going on in the office on 9 March 2026?", "2026-03-09.md"),
    ],
)
def test_a_rare_word_a_tag_or_a_date_is_enough(vault, query, path):
    assert confidences(vault, query)[path] >= 0.5


def test_a_general_word_is_found_but_not_trusted(vault):
    assert confidences(vault, "moved")["2026-03-09.md"] < 0.2


def test_with_no_query_the_filters_or_the_centre_decide(vault):
    assert confidences(vault, tag="ops") == {"Queue.md": 1}
    assert 0 < confidences(vault, near="Queue")["Runbook.md"] < 1


def test_meaning_gives_confidence_without_the_words(make_vault):
    vault = make_vault(NOTES)
    with embedding_server() as server:
        configure(provider="ollama", url=server.url)
        vault.embed()
        assert confidences(vault, QUERY)["Vehicle.md"] > 0.5
