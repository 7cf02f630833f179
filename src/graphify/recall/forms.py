"""Find the forms of a word that the full-text index's English stemmer misses. Hooks load this without the rest."""

import re

# A question says `buy` where the note says `bought`.
_IRREGULAR = """become became, begin began begun, break broke broken, bring brought, build built, buy bought,
catch caught, child children, choose chose chosen, come came, die died dying, draw drew drawn, drink drank drunk,
drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
foot feet, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone,
grow grew grown, hang hung, hear heard, hide hid hidden, hold held, index indices, keep kept, know knew known,
lead led, learn learnt, leave left, lend lent, lose lost, make made, man men, mean meant, meet met, mouse mice,
overwrite overwrote overwritten, pay paid, person people, rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden,
rise rose risen, run ran, say said, see saw seen, seek sought, sell sold, send sent, shoot shot, show shown,
sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck,
swim swam swum, take took taken, teach taught, tell told, think thought, throw threw thrown, understand understood,
wake woke woken, wear wore worn, win won, woman women, write wrote written"""
_FAMILIES = {word: family for family in map(str.split, _IRREGULAR.split(",")) for word in family}

# Folded Turkish and Romanian endings. Several may follow each other.
_ENDING = re.compile(
    r"(?:l[ae]r|[dt][ae]n?|n?[iu]n|[iu]m[iu]z|[iu]m|m[ae]k?|[iu]yor|[ae]bil|[sy][iu]|y?l[ae]|[iu]r"
    r"|ul(?:ui)?|lor|ur[ie]|eaza|este|ez|esc|[aei]r[ei]a?|[aeiu])$"
)
_LONGEST_ROOT = 6


def irregular_forms(word: str) -> list[str]:
    """Return a word's other irregular English forms, as `bought` for `buy`."""
    family = _FAMILIES.get(word) or _FAMILIES.get(re.sub("(?:s|ing)$", "", word), [])
    return [form for form in family if form != word]


def misstemmed_forms(word: str) -> list[str]:
    """Return the form that the stemmer splits off: it makes `deploi` of `deploy`, but `deploy` of `deployment`."""
    if not (found := re.fullmatch(r"(\w+[aeo]y)(?:s|ed|ing|(ments?))?", word)):
        return []
    return [found[1] if found[2] else found[1] + "ment"]


def root(word: str) -> str:
    """Return the start that a word shares with its other forms, in a language that adds endings."""
    while (shorter := _ENDING.sub("", word)) != word and len(shorter) >= (3 if word[-3:] in ("lar", "ler") else 4):
        word = shorter
    return word[:_LONGEST_ROOT]
