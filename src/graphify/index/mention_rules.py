"""When a title in plain text means its note, and when it is just a word. See `docs/reference/ranking.md`."""

from collections.abc import Mapping

from graphify.notes.names import CAPITALISED, PLAIN, PROPER
from graphify.words import STOP_WORDS, is_unspaced

MAX_NAMESAKES = 5
MAX_NOTES = 200  # a name in more notes than this says nothing about any of them
_MAX_PLAIN_PHRASE = 30
_MAX_PLAIN_WORD = 8

# Everyday words that are also used as titles. A large vault gives them away by their counts; a small one cannot.
_EVERYDAY = """action add agenda answer app archive area article background back bad big board book bug build business
call case change check city class code company content context daily data date day decision default design detail
development doc document done draft edit end error event example fact family file fix folder food form friend game
general get go goal good group guide health help history home house idea image inbox index info information introduction
issue item job journal key language learning life line link list log look love main make map meeting memory misc model
money month music name need new news next note number old one open option order other overview page paper part people
person place plan play point problem process project question quote read reading readme record reference report research
resource result review run scratch search see service set setting setup source start state status step story summary
support system table tag task team template test text thing thought time title today todo tomorrow tool topic two type
untitled update use user value version view water way week weekly welcome word work world write writing year
yesterday"""
_EVERYDAY_WORDS = frozenset(_EVERYDAY.split()) | STOP_WORDS


def mention_scores(name: str, notes: Mapping[str, int]) -> dict[str, float]:
    """Which manners of writing `name` count as a mention, and how surely, given how many notes use each."""
    proper, capitalised, plain = (notes.get(manner, 0) for manner in (PROPER, CAPITALISED, PLAIN))
    if proper + capitalised + plain > MAX_NOTES:
        return {}
    parts = [part for part in name.split() if part[0].isalnum() and part not in STOP_WORDS]
    if len(parts) > (2 if is_unspaced(name) else 1):
        limit, sure, unsure = _MAX_PLAIN_PHRASE, 0.9, 0.7
    elif not parts or _is_everyday(parts[0]):
        limit, sure, unsure = 0, 0.6, 0.0
    else:
        limit, sure, unsure = _MAX_PLAIN_WORD, 0.8, 0.5
    scores = {}
    if proper >= plain or plain <= limit or limit == _MAX_PLAIN_PHRASE:
        scores[PROPER] = sure
    if limit and proper > plain:
        scores[CAPITALISED] = sure
    elif capitalised + plain <= limit:
        scores[CAPITALISED] = unsure
    if limit and (capitalised * (not proper) + plain) <= limit:
        scores[PLAIN] = unsure
    return scores


def _is_everyday(word: str) -> bool:
    return (len(word) < 3 and not is_unspaced(word)) or not _EVERYDAY_WORDS.isdisjoint({word, word.removesuffix("s")})
