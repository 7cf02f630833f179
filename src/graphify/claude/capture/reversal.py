"""Whether the user has turned a rule round. An exception to it, or another rule on the same matter, leaves it be."""

import re

from graphify.memory.duplicates import stems

_DENIED = re.compile(
    r"(?i)(?:\b(?:not|never|no|stop|avoid|don['’]?t|instead of|rather than|nu|[iî]n loc de)\b|不要|不用|别)"
    r"([^,.;，。]*)"
)
_CONTRAST = re.compile(r"(?i)\w(?:, not|, nu| instead of| rather than| [iî]n loc de) ")
_STRESS = stems(
    "always ever use using prefer anymore longer mereu întotdeauna niciodată folosim folosi folosește 用 要"
)


def reverses(new: str, old: str) -> bool:
    (wanted, denied), (was_wanted, was_denied) = _sides(new), _sides(old)
    if wanted | denied == was_wanted | was_denied:
        return denied != was_denied and denied <= was_wanted and was_denied <= wanted
    # `Spaces for indentation, not tabs` puts one word in the place of another.
    replaced = bool(denied) and denied <= was_wanted <= wanted | denied and len(wanted - was_wanted) == 1
    return replaced and bool(_CONTRAST.search(new))


def _sides(text: str) -> tuple[frozenset[str], frozenset[str]]:
    return stems(_DENIED.sub(" ", text)) - _STRESS, stems(" ".join(_DENIED.findall(text))) - _STRESS
