"""Tell whether an English embedding model can read a text, or a vault."""

import re

from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.index.vectors import passage_texts, sample_texts
from graphify.support.words import ENGLISH_STOP_WORDS, words

_SAMPLE = 100  # passages
_MATCHES = 5  # notes
_QUERY_WORDS = 10
_LETTERS = re.compile(r"[^\W\d_]+")
_LATIN = re.compile("[\0-\u024f\u1e00-\u1eff]*")
# The commonest words that need no accent in the larger languages of the Latin script, and that English does not use.
_OTHER = """ada aber adalah af akan al ale att auch auf av avec az bei bir bu che com como con cu cum czy da dan dans
dari das de del della dem den der des det di din du een egy ein eine ei el en er es est este et ett gli het hogy ich ik
ikke ile ini inte ist itu ja jag jak je jeg jest kwa la las le les los mi mit na ne nel nem nicht nie niet nu och og oli
om op para pas pe pentru por pour que qui sa se si sie sind som su sur te til um uma un una und une untuk van ve voor
von wie wir ya yang za zijn zu"""
_OTHER_WORDS = frozenset(_OTHER.split())
_ENGLISH_WORDS = frozenset(word for word in ENGLISH_STOP_WORDS if len(word) > 1)


def english_lead(text: str) -> int:
    """Return how many more signs of English a text has than of other languages. A list of names has 0."""
    lead = 0
    for word in _LETTERS.findall(text):
        if word.lower() in _ENGLISH_WORDS:
            lead += 1
        elif word.isascii():
            lead -= word in _OTHER_WORDS
        elif _LATIN.fullmatch(word):
            lead -= word.islower()  # a name keeps its accents in English too
        else:
            lead -= (len(word) + 1) // 3  # a run of Chinese is several words, and a lone Greek letter is none
    return lead


def asks_in_english(index: Index, query: str) -> bool:
    """Return whether a query is in English. Bare keywords are in the language of the notes that have them."""
    lead = english_lead(query)
    if not lead and (phrases := [Phrase(word) for word in words(query)[:_QUERY_WORDS]]):
        notes = index.best_notes(phrases, templates=False, but=(), among=None, limit=_MATCHES)
        openings = [passage for note in notes for passage in index.passages(note)[:1]]
        lead = sum(map(english_lead, passage_texts(index, openings).values()))
    return lead >= 0


def is_mostly_english(index: Index) -> bool:
    """Return whether no more of a sample of the vault's passages are in other languages than in English."""
    leads = [english_lead(text) for text in sample_texts(index, _SAMPLE)]
    return sum(lead > 0 for lead in leads) >= sum(lead < 0 for lead in leads)
