"""Whether a version is in one of npm's ranges. Pre-release labels are ignored."""

import operator
import re

_VERSION = r"v?(\d{1,16}(?:\.\d{1,16}){0,2})\S*"
_COMPARATOR = re.compile(rf"([<>]=?|[=^~]?)\s?{_VERSION}")
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def satisfies(version: str, wanted: str) -> bool:
    """Return whether the version is in a range such as `^1.2 || >=3`. One with no number, such as `*`, takes any."""
    if not (found := re.fullmatch(_VERSION, version)):
        return True
    own = (*_numbers(found[1]), 0, 0)[:3]
    for alternative in " ".join(wanted.split()).split("||"):
        lowest, dash, highest = alternative.partition(" - ")
        comparators = _COMPARATOR.findall(f">={lowest.strip()} <={highest}" if dash else alternative)
        if all(_holds(own, sign, _numbers(bound)) for sign, bound in comparators):
            return True
    return False


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def _holds(own: tuple[int, ...], sign: str, bound: tuple[int, ...]) -> bool:
    if sign in _COMPARE:
        return bool(_COMPARE[sign](own[: len(bound)], bound))
    fixed = len(bound)  # how many numbers must be the same
    if sign == "~":
        fixed = min(fixed, 2)
    elif sign == "^":
        fixed = next((at + 1 for at, number in enumerate(bound) if number), fixed)
    return own >= bound and own[:fixed] == bound[:fixed]
