"""Find the node that a typed name means, and suggest names for a mistyped one."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import merge
from itertools import islice

from graphify.errors import GraphifyError
from graphify.graph.topics import indexed_tag_links
from graphify.index.database import Index
from graphify.notes.names import name_key
from graphify.notes.paths import CONCEPT, UNRESOLVED, normalise, tag_id, title_of, unresolved_id, without_md
from graphify.support.words import fold

_SUGGESTIONS = 5
_MAX_BRACKETS = 9
_COMPARED = 30  # difflib is too slow to try on every name of a large vault


def find_node(index: Index, typed: str) -> str:
    """Return the node for a path, file name, title, alias, tag, symbol or concept. Case and accents are ignored."""
    name = normalise(typed.strip()).replace("\\", "/").removeprefix("./")
    if name.startswith("[[") and name.endswith("]]"):
        name = name[2:-2].partition("|")[0].partition("#")[0]
    paths = sorted(index.paths(hidden=False).values())
    ending = "/" + fold(without_md(name)).lstrip("/")
    fitting = [path for path in paths if f"/{fold(without_md(path))}".endswith(ending)]
    concepts = [name, tag_id(name.removeprefix("#")), unresolved_id(name), CONCEPT + name.casefold()]
    for found in (
        [path for path in fitting if name == path or (name.lstrip("/") in (path, without_md(path)) and "/" in name)],
        [path for path in fitting if title_of(path) == without_md(name) and not index.has_file(path, kind="file")],
        fitting,
        _titled(index, name),
        [] if name.startswith("#") else sorted(path for _, path, _ in index.names([name_key(name)])),
        [_topic(index, node) for node in concepts if index.is_linked(node)][:1],
        _symbols(index, name),
    ):
        if len(found) == 1:
            return found[0]
        if found:
            raise GraphifyError(f"{typed!r} could mean {_listed(found)}; give its path")
    suggester = Suggester([*((title_of(path), path) for path in paths), *index.all_names()])
    close = suggester.suggest(title_of(name).lstrip("#"), 3, parts=True)
    raise GraphifyError(f"no note is called {typed!r}" + (f"; did you mean {_listed(close)}?" if close else ""))


def _topic(index: Index, node: str) -> str:
    """Return the tag that a missing note stands for, or else the node itself."""
    return indexed_tag_links(index).get(node, node) if node.startswith(UNRESOLVED) else node


def _titled(index: Index, name: str) -> list[str]:
    """Find the notes that are shown under this name: their title, or their label, as in `index (Kyoto)`."""
    titles = [name, *(name[: bracket.start()] for bracket in islice(re.finditer(r" \(", name), _MAX_BRACKETS))]
    paths = index.notes_called(titles)
    shown = [*index.labels(paths).items(), *index.titles(paths).items()]
    exact = {path for path, title in shown if title == name}
    return sorted(exact or {path for path, title in shown if fold(title) == fold(name)})


def _symbols(index: Index, name: str) -> list[str]:
    """Find symbols named as `refresh`, `Session.refresh` or `auth.py::Session.refresh`."""
    name = name.removesuffix("()")
    symbols = index.symbols_ending(name)
    found = [node for node in symbols if node[: -len(name)].endswith(("/", ".", "::")) or node == name]
    return [node for node in found if node.endswith(f"::{name}")] or found


def _listed(nodes: list[str]) -> str:
    shown = [f"'{title_of(node) if node.startswith('tag:') else node}'" for node in nodes[:_SUGGESTIONS]]
    if len(nodes) > _SUGGESTIONS:
        shown.append(f"{len(nodes) - _SUGGESTIONS} more")
    return " or ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


class Suggester:
    """Finds the nodes whose names are most like a name that none has.

    Where names are alike, every name shares triples of letters with every other. So a set of names is an integer with
    a bit for each, and the shared triples are counted for all names at once.
    """

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        self._nodes: dict[str, dict[str, None]] = {}
        for name, node in names:
            self._nodes.setdefault(_name_key(name), {})[node] = None
        self._keys = sorted(self._nodes, key=lambda key: (len(key), key))  # a key's place is its bit
        self._places: dict[str | tuple[str, ...], list[int]] = {}  # by a triple, or by all the numbers in a name
        for place, key in enumerate(self._keys):
            self._places.setdefault(_numbers(key), []).append(place)
            for triple in _triples(key):
                self._places.setdefault(triple, []).append(place)
        self._keys_with = lru_cache(maxsize=4096)(self._find_keys_with)

    def suggest(self, name: str, count: int, parts: bool = False) -> list[str]:
        """Return up to `count` nodes with a similar name. With `parts`, one that only contains it will do too."""
        wanted = _name_key(name)
        allowed = (1 << len(self._keys)) - 1
        if not parts and (numbers := _numbers(wanted)):  # `Chapter 2` is not `Chapter 1` mistyped
            allowed = self._keys_with(numbers) | self._keys_with(())
        sharing = self._by_shared_triples(wanted, allowed)
        ranked = merge(*(self._ranked(keys, shared, len(wanted)) for shared, keys in sharing.items()))
        keys = closest(wanted, [key for _, key in islice(ranked, _COMPARED)], count, cutoff=0.6 if parts else 0.8)
        if parts and wanted:
            keys += [key for key in self._keys_in(sum(sharing.values())) if wanted in key]
        return list(dict.fromkeys(node for key in keys for node in islice(self._nodes[key], count)))[:count]

    def _by_shared_triples(self, wanted: str, allowed: int) -> dict[int, int]:
        """Return, for each number above 0, the set of the keys that share that many triples with `wanted`."""
        digits: list[int] = []  # each key's count in binary: a set for the ones, a set for the twos, and so on
        for triple in _triples(wanted):
            carry = self._keys_with(triple) & allowed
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
        """Yield the keys best first: of those that share equally much, the shortest is most alike."""
        return ((-shared / (len(key) + length), key) for key in self._keys_in(keys))

    def _keys_in(self, keys: int) -> Iterator[str]:
        while keys:
            lowest = keys & -keys
            yield self._keys[lowest.bit_length() - 1]
            keys ^= lowest

    def _find_keys_with(self, feature: str | tuple[str, ...]) -> int:
        bits = bytearray(len(self._keys) // 8 + 1)
        for place in self._places.get(feature, ()):
            bits[place // 8] |= 1 << place % 8
        return int.from_bytes(bits, "little")


def closest(wanted: str, names: Iterable[str], count: int, cutoff: float) -> list[str]:
    """Do as `difflib.get_close_matches`, but skip the slow comparison for a name that cannot be among the best."""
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


def _name_key(name: str) -> str:
    return " ".join(fold(name[:200]).replace("-", " ").replace("_", " ").split())


def _numbers(key: str) -> tuple[str, ...]:
    return tuple(number.lstrip("0") for number in re.findall(r"\d+", key))


def _triples(key: str) -> set[str]:
    return {f"  {key} "[at : at + 3] for at in range(len(key) + 1)}
