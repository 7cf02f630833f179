"""Decide which ways of writing a name are mentions. `docs/reference/ranking.md` gives the rules."""

from collections.abc import Mapping

from graphify.notes.name_senses import ADD_ON, KEYWORD, PERSON, THING, TOPIC
from graphify.notes.name_uses import CAPITALISED, LABEL, PART, PLAIN, PROPER
from graphify.support.ordinary_words import (
    CALENDAR_WORDS,
    GIVEN_NAMES,
    is_chinese_instruction,
    is_common,
    is_common_chinese,
    is_everyday,
)
from graphify.support.words import STOP_WORDS, is_unspaced

MAX_NOTES = 200  # a name in more notes than this says nothing about any of them
MAX_NAMESAKES = 5
_MAX_PLAIN_PHRASE = 50
_MAX_PLAIN_WORD = 8
_MAX_LABELS = 2  # more notes with this heading, and it is the name of a section
_CONTAINERS = (" file", " files", " notes", " pages", " 文 件", " 笔 记")  # `meeting notes` are many, not one note
_IN_EVERY_PROJECT = frozenset({"changelog", "contributing", "license", "readme"})  # and so mostly another's
_MAX_PASSING = 8  # notes; a phrase that more of them use is a term of the vault's own
_MAX_SHORT_WORD = 7  # letters
_MAX_UNSPACED_WORD = 3  # characters; four are mostly two words


def may_be_chance(name: str, sense: str, notes: Mapping[str, int]) -> frozenset[str]:
    """Return the manners in which a name's words may well be there for another reason than its note."""
    parts = name.split()
    if sense == KEYWORD or (sense == THING and all(map(is_common, parts))):  # a song `North`
        return frozenset({PROPER, CAPITALISED, LABEL, PLAIN})
    if sense != TOPIC or notes.get(PROPER, 0) > notes.get(PLAIN, 0):
        return frozenset()
    if is_unspaced(parts[-1]):
        is_word = len(parts) <= _MAX_UNSPACED_WORD
        is_ordinary = len(parts) <= _MAX_UNSPACED_WORD + 1 or is_common_chinese("".join(parts[-2:]))
    else:
        is_word = len(parts) == 1
        is_ordinary = is_common(parts[-1])  # `Android apps` are any such apps
    is_a_term = max(notes.get(manner, 0) for manner in (CAPITALISED, LABEL, PLAIN)) > _MAX_PASSING
    return frozenset({CAPITALISED, LABEL, PLAIN} if is_word or (is_ordinary and not is_a_term) else ())


def mention_scores(name: str, sense: str, notes: Mapping[str, int], *, has_capital: bool) -> dict[str, float]:
    """Return a score for each manner of writing `name` that is a mention, given how many notes use each.

    `has_capital` is whether the note itself spells the name with one.
    """
    proper, capitalised, label, plain, part = (notes.get(one, 0) for one in (PROPER, CAPITALISED, LABEL, PLAIN, PART))
    most = _MAX_PLAIN_WORD if sense == KEYWORD else MAX_NOTES
    if proper + capitalised + label + plain > most or is_common_chinese(name.replace(" ", "")):
        return {}
    if name in _IN_EVERY_PROJECT or (name in CALENDAR_WORDS and sense != PERSON):  # their capital tells nothing
        return {}
    if is_chinese_instruction(name.replace(" ", "")):  # in a sentence, these words only say to do it
        return {LABEL: 0.7} if label <= _MAX_LABELS else {}
    is_thing = sense in (THING, ADD_ON)
    parts = [word for word in name.split() if word[0].isalnum() and word not in STOP_WORDS]
    is_phrase = len(parts) > (2 if is_unspaced(name) else 1)
    is_ordinary = all(map(is_common, parts))  # its words have a sense of their own
    if not is_phrase and is_thing and part > 2 * proper + 1:  # a word of other names, as `Stephen` is
        return {}
    if is_phrase:
        limit, sure, unsure = _MAX_PLAIN_PHRASE, 0.9, 0.7
    else:
        limit, sure, unsure = _MAX_PLAIN_WORD, 0.6 if is_ordinary else 0.8, 0.5
    if name.endswith(_CONTAINERS):
        limit = _MAX_PLAIN_WORD
        if plain > max(limit, proper):
            return {}
    is_everywhere = not is_phrase and all(map(is_everyday, parts))
    is_a_name = proper > plain and not is_everywhere

    scores = {}
    if proper >= plain or name in GIVEN_NAMES or (not is_ordinary and plain <= limit) or (is_phrase and not is_thing):
        scores[PROPER] = sure
    # Without a capital, words mean a topic, but not a song or a product that is named after them.
    if sense in (TOPIC, KEYWORD):
        is_telling = is_phrase or not is_ordinary
    elif sense == PERSON:
        is_telling = not is_ordinary and not any(is_common(word) and word not in GIVEN_NAMES for word in parts)
    else:
        is_telling = not is_ordinary and is_a_name
    # Short words have the most senses, and only the capital tells `Rust` from `rust`.
    needs_capital = has_capital and name.isalpha() and len(name) <= _MAX_SHORT_WORD
    if is_telling and plain <= limit and not needs_capital:
        scores[PLAIN] = unsure
    if is_a_name:
        scores[CAPITALISED] = scores[LABEL] = sure
    elif PLAIN in scores or not (is_ordinary or plain):
        scores[LABEL] = unsure
        if capitalised + plain <= limit:
            scores[CAPITALISED] = unsure
    is_a_section = label > max(_MAX_LABELS, 2 * (proper + plain))
    if is_a_section or (is_phrase and is_thing):
        scores.pop(LABEL, None)
    return scores
