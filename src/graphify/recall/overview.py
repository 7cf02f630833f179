"""Choose what to quote for a question with a time and no subject, such as `what happened last week?`."""

from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.recall.hit import Sentence, sentences_in
from graphify.support.words import words

NOTES_IN_OVERVIEW = 7  # a week of daily notes
_PASSAGES_A_NOTE = 6
_ROUTINE = 3  # notes with one sentence


def news_in(index: Index, notes: list[int]) -> dict[int, list[Sentence]]:
    """Return each note's opening sentences without the routine ones, unless none of the notes has any others."""
    prose = {note: _opening(index, note) for note in notes}
    news = {note: [sentence for sentence in prose[note] if not _is_routine(index, sentence)] for note in notes}
    return news if any(news.values()) else prose


def _opening(index: Index, note: int) -> list[Sentence]:
    passages = index.passages(note)[:_PASSAGES_A_NOTE]
    sentences = [sentence for passage in passages for sentence in sentences_in(index, passage)]
    return [sentence for sentence in sentences if sentence.kind == "text" and words(sentence.text)]


def _is_routine(index: Index, sentence: Sentence) -> bool:
    return index.count_matches(Phrase(" ".join(words(sentence.text)))) >= _ROUTINE
