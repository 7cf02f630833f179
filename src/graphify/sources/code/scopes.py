"""Which of a file's own definitions, imports and locals a name means at some place."""

from bisect import bisect_right
from operator import attrgetter
from typing import NamedTuple

from graphify.sources.code.chains import MAX_STEPS
from graphify.sources.code.facts import CALL, OUTSIDE, UNKNOWN
from graphify.sources.code.languages import Language

# Of several bindings of a name, the firmest speaks for it.
VARIABLE, PROMISED, IMPORTED, DEFINED = range(4)
_MAX_HOPS = 8
_MAX_BINDINGS = 16
_position = attrgetter("at")


class Binding(NamedTuple):
    at: int  # the byte from which it holds
    until: int  # the end of the branch that it is in
    chain: str
    written_in: "Scope"
    rank: int = VARIABLE


class Scope:
    """`symbol` is the number of the nearest symbol, and -1 for the file."""

    __slots__ = ("bindings", "kind", "parent", "symbol")

    def __init__(self, kind: str, parent: "Scope | None", symbol: int) -> None:
        self.kind, self.parent, self.symbol = kind, parent, symbol
        self.bindings: dict[str, list[Binding]] = {}

    def bind(self, name: str, binding: Binding) -> None:
        self.bindings.setdefault(name, []).append(binding)

    def nearest(self, *kinds: str) -> "Scope | None":
        scope: Scope | None = self
        while scope and scope.kind not in kinds:
            scope = scope.parent
        return scope


class Names:
    """Ask only when the whole file is bound."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._values: dict[Binding, str] = {}

    def expand(self, chain: str, scope: Scope, at: int, hops: int = 0) -> str:
        """The chain with its first step replaced by what that holds there. Top-level names stay."""
        name, space, rest = chain.partition(" ")
        language, inner = self._language, scope
        if name == "super" and rest.startswith(CALL) and "super" not in language.selves:  # Python's
            owner = scope.nearest("class")
            return f"#{owner.symbol} ^{rest[len(CALL) :]}" if owner else OUTSIDE
        while scope.parent:
            bindings = scope.bindings.get(name)
            is_seen = bindings and (scope.kind not in ("class", "extension") or language.sees_members or scope is inner)
            if bindings and is_seen and (value := self._held(bindings, scope, at, hops)):
                return value + space + rest
            scope = scope.parent
        return chain

    def summary(self, bindings: list[Binding], hops: int = 0) -> str:
        """What a name holds, wherever it is asked from."""
        if (firmest := max(bindings, key=attrgetter("rank"))).rank or len(bindings) == 1:
            return self._value(firmest, hops)
        if len(bindings) > _MAX_BINDINGS:
            return UNKNOWN
        values = {self._value(binding, hops) for binding in bindings} - {OUTSIDE}  # it is often None at first
        return UNKNOWN if len(values) > 1 else next(iter(values), OUTSIDE)

    def _held(self, bindings: list[Binding], scope: Scope, at: int, hops: int) -> str:
        if scope.kind not in ("function", "scope"):
            return self.summary(bindings, hops)
        if not (count := bisect_right(bindings, at, key=_position)):
            return self.summary(bindings, hops) if self._language.hoists or bindings[0].rank else ""
        if bindings[count - 1].until >= at:
            return self._value(bindings[count - 1], hops)
        return self.summary(bindings[: min(count, _MAX_BINDINGS + 1)], hops)

    def _value(self, binding: Binding, hops: int) -> str:
        if binding.rank or binding.chain in (UNKNOWN, OUTSIDE):
            return binding.chain
        if binding not in self._values:
            self._values[binding] = UNKNOWN  # for one that is made from itself
            if hops < _MAX_HOPS:
                value = self.expand(binding.chain, binding.written_in, binding.at - 1, hops + 1)
                self._values[binding] = value if value.count(" ") < MAX_STEPS else UNKNOWN
        return self._values[binding]
