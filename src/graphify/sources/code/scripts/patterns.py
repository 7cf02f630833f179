"""Paths, globs and the `*` patterns of `paths`, `exports` and `imports`."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

_MAX_ALTERNATIVES = 100


def join(folder: str, *paths: str) -> str:
    """Join and normalise paths, which may be written with backslashes."""
    return posixpath.normpath(posixpath.join(folder, *(path.replace("\\", "/") for path in paths)))


def folders_up(folder: str, top: str) -> Iterator[str]:
    """Yield a folder and those above it, as far as `top`."""
    yield folder
    while folder != top and folder != (parent := posixpath.dirname(folder)):
        yield (folder := parent)


def best_pattern(patterns: Iterable[str], name: str, *, longest_wins: bool = False) -> tuple[str, str] | None:
    """Return the pattern that fits a name best, and what its `*` stands for.

    An exact one comes first, then the longest prefix. Of two with one prefix TypeScript takes the first, and Node the
    longer.
    """
    fitting = []
    for pattern in patterns:
        prefix, star, suffix = pattern.partition("*")
        if not star and pattern == name:
            return pattern, ""
        if star and len(name) >= len(prefix + suffix) and name.startswith(prefix) and name.endswith(suffix):
            fitting.append((pattern, name[len(prefix) : len(name) - len(suffix)]))
    return max(fitting, key=lambda fit: (fit[0].index("*"), len(fit[0]) if longest_wins else 0), default=None)


def matches_glob(glob: str, path: str) -> bool:
    """Return whether a path fits a glob, in which `**` stands for any number of folders."""
    if not path.startswith(re.split(r"/?[*?\[]", glob, maxsplit=1)[0]):
        return False
    names = path.split("/")
    reached = {0}  # how many names the glob's parts so far can have used up
    for part in glob.split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached


def expand_braces(glob: str) -> list[str]:
    """Return `a/*` and `b/*` for `{a,b}/*`."""
    globs = [glob]
    while len(globs) < _MAX_ALTERNATIVES and (braced := [one for one in globs if re.search(r"\{[^{}]*\}", one)]):
        before, choices, after = re.split(r"\{([^{}]*)\}", braced[0], maxsplit=1)
        globs.remove(braced[0])
        globs += [before + choice + after for choice in choices.split(",")]
    return globs
