"""Which names a mistyped one may have meant."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import merge
from itertools import islice

from graphify.words import fold

_COMPARED = 30  # difflib is too slow to try on every name of a large vault
_KEPT_SETS = 4096


class Suggester:
    """Finds the nodes whose names are most like a name that none has.

    Where names are alike, every name shares triples of letters with every other. So a set of names is an integer with
    a bit for each, and the shared triples are counted for all names at once.
    """

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        self._nodes: dict[str, dict[str, None]] = {}
        for name, node in names:
            self._nodes.setdefault(_plain(name), {})[node] = None
        self._keys = sorted(self._nodes, key=lambda key: (len(key), key))  # a key's place is its bit
        self._places: dict[str | tuple[str, ...], list[int]] = {}  # by a triple, or by all the numbers in a name
        for place, key in enumerate(self._keys):
            self._places.setdefault(_numbers(key), []).append(place)
            for triple in _triples(key):
                self._places.setdefault(triple, []).append(place)
        self._having = lru_cache(_KEPT_SETS)(self._having_uncached)

    def suggest(self, name: str, count: int, parts: bool = False) -> list[str]:
        """With `parts`, a name that only contains the given one will do too."""
        wanted = _plain(name)
        allowed = (1 << len(self._keys)) - 1
        if not parts and (numbers := _numbers(wanted)):  # `Chapter 2` is not `Chapter 1` mistyped
            allowed = self._having(numbers) | self._having(())
        sharing = self._by_shared_triples(wanted, allowed)
        ranked = merge(*(self._ranked(keys, shared, len(wanted)) for shared, keys in sharing.items()))
        keys = closest(wanted, [key for _, key in islice(ranked, _COMPARED)], count, cutoff=0.6 if parts else 0.8)
        if parts and wanted:
            keys += [key for key in self._keys_in(sum(sharing.values())) if wanted in key]
        return list(dict.fromkeys(node for key in keys for node in islice(self._nodes[key], count)))[:count]

    def _by_shared_triples(self, wanted: str, allowed: int) -> dict[int, int]:
        """For each number above 0, the set of the keys that share that many triples with `wanted`."""
        digits: list[int] = []  # each key's count in binary: a set for the ones, a set for the twos, and so on
        for triple in _triples(wanted):
            carry = self._having(triple) & allowed
            for place, digit in enumerate(digits):
                digits[place], carry = digit ^ carry, digit & carry
            if carry:
                digits.append(carry)
        sharing = {0: allowed}
        for place, digit in enumerate(digits):
            with_digit = {shared + (1 << place): keys & digit for shared, keys in sharing.items()}
            without = {shared: keys & ~digit for shared, keys in sharing.items()}
            sharing = {shared: keys for shared, keys in (with_digit | without).items() if keys}
        sharing.pop(0, None)
        return sharing

    def _ranked(self, keys: int, shared: int, length: int) -> Iterator[tuple[float, str]]:
        """Best first, since of the keys that share equally much the shortest is most alike."""
        return ((-shared / (len(key) + length), key) for key in self._keys_in(keys))

    def _keys_in(self, keys: int) -> Iterator[str]:
        while keys:
            lowest = keys & -keys
            yield self._keys[lowest.bit_length() - 1]
            keys ^= lowest

    def _having_uncached(self, feature: str | tuple[str, ...]) -> int:
        bits = bytearray(len(self._keys) // 8 + 1)
        for place in self._places.get(feature, ()):
            bits[place // 8] |= 1 << place % 8
        return int.from_bytes(bits, "little")


def closest(wanted: str, names: Iterable[str], count: int, cutoff: float) -> list[str]:
    """What `difflib.get_close_matches` gives. It skips the slow comparison for a name that cannot be among the best."""
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(b=wanted)
    bounds = []
    for name in names:
        matcher.set_seq1(name)
        if matcher.real_quick_ratio() >= cutoff:
            bounds.append((matcher.quick_ratio(), name))
    best: list[tuple[float, str]] = []
    for bound, name in sorted(bounds, reverse=True):
        if bound < cutoff or (len(best) == count and (bound, name) < best[-1]):
            break
        matcher.set_seq1(name)
        if (ratio := matcher.ratio()) >= cutoff:
            best = sorted([*best, (ratio, name)], reverse=True)[:count]
    return [name for _, name in best]


def _plain(name: str) -> str:
    return " ".join(fold(name[:200]).replace("-", " ").replace("_", " ").split())


def _numbers(key: str) -> tuple[str, ...]:
    return tuple(number.lstrip("0") for number in re.findall(r"\d+", key))


def _triples(key: str) -> set[str]:
    return {f"  {key} "[at : at + 3] for at in range(len(key) + 1)}
