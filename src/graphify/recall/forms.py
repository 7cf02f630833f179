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
_LIKE_A_STOP_WORD = "ate"  # its stem is `at`, which nearly every note has
# Each pattern has letters before it, or `prise` would be `prize`, and `four` would be `for`.
_S_OR_Z = re.compile(r"([a-z]{3,}[iy])([sz])(e[sdr]?|ers|ing|ations?)")
_OUR_OR_OR = re.compile(r"([a-z]{3,}o)(u?)(r(?:s|ed|ing|ful|able|ites?|hoods?)?)")
_WITHOUT_KEYS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "đ": "dj"})


def irregular_forms(word: str) -> list[str]:
    """Return a word's other irregular English forms, as `bought` for `buy`."""
    family = _FAMILIES.get(word) or _FAMILIES.get(re.sub("(?:s|ing)$", "", word), [])
    return [form for form in family if form not in (word, _LIKE_A_STOP_WORD)]


def misstemmed_forms(word: str) -> list[str]:
    """Return the form that the stemmer splits off: it makes `deploi` of `deploy`, but `deploy` of `deployment`."""
    if not (found := re.fullmatch(r"(\w+[aeo]y)(?:s|ed|ing|(ments?))?", word)):
        return []
    return [found[1] if found[2] else found[1] + "ment"]


def regional_spellings(word: str) -> list[str]:
    """Return what may be a word's American spelling if it is British, or the reverse: `organize`, `colour`."""
    if found := _S_OR_Z.fullmatch(word):
        return [found[1] + ("z" if found[2] == "s" else "s") + found[3]]
    if found := _OUR_OR_OR.fullmatch(word):
        return [found[1] + ("" if found[2] else "u") + found[3]]
    return []


def respellings(spelling: str) -> list[str]:
    """Return how a word is typed where its letters are missing, as `muenchen` for `münchen`."""
    typed = spelling.translate(_WITHOUT_KEYS)
    return [typed] if typed != spelling and typed.isascii() else []
