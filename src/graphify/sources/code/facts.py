"""What one file says by itself, as the index keeps it for the resolver.

An expression is kept as a *chain*: its steps, with spaces between. `Graph().add` is `Graph () add`, and a value of the
type `Graph` is `Graph ()`. Locals are already replaced by what they hold, so the first step is a name of the file's
top level, or one of the marks below.
"""

from bisect import bisect_right
from typing import NamedTuple, NotRequired, TypedDict

SYMBOL = "#"  # with a number: that symbol of this file
IMPORT = "@"  # with a number: what that import brings
DECLARED = "="  # with a name: a function that is defined in some other file
UNKNOWN = "?"
OUTSIDE = "!"  # known to be none of the project's, as a literal is
CALL = "()"
BASES = "^"  # the step from a class to its `super`
DEFAULT = "default"  # the name of what a module exports as a whole
EVERYTHING = "*"

SHOWN = frozenset({"class", "function", "method"})


class Symbol(NamedTuple):
    """A class, function or other definition."""

    name: str  # qualified
    type: str  # one of SHOWN; `namespace`; or `extension`, which adds methods to a class that is defined elsewhere
    line: int
    parent: int  # -1 for the file
    text: str
    gives: str  # a function's result, or an extension's class
    members: dict[str, str]
    bases: list[tuple[str, int]]  # each with its line
    is_private: bool  # to its file


class Import(NamedTuple):
    """One thing that a file imports."""

    module: str  # as written
    steps: str  # from the module to what is imported; EVERYTHING comes last
    line: int  # 0 for one that only binds a name, and is no edge


class Facts(TypedDict):
    """All that is stored of a code file for the resolver."""

    language: str
    packages: list[str]  # that the file says it is in
    symbols: list[Symbol]
    names: dict[str, str]  # of the top level
    offers: list[str] | None  # what an import of everything gets, if the file limits that
    imports: list[Import]
    calls: list[tuple[int, str, int, int]]  # the symbol it is in, what is called, the first line, and how often
    lines: dict[str, str]  # the text of each line that is cited
    cells: NotRequired[list[int]]  # in a notebook, the line on which each cell starts


def cell_of(starts: list[int], line: int) -> int:
    """Return the number of the cell that a line is in, from 1."""
    return bisect_right(starts, line)
