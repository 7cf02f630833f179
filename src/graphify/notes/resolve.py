"""Which file a link points at, by Obsidian's rules. `docs/reference/reading.md` lists them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cache

from graphify.notes.paths import without_md
from graphify.support.words import fold


def lookup_name(path: str) -> str:
    """Return the name that a link and its file share. Only files of this name can change where the link points."""
    name = path.rpartition("/")[2].casefold()  # `lower` spells a Greek sigma by what follows it
    while name.endswith(".md") and name != ".md":
        name = name[:-3]
    return name


def folded_name(path: str) -> str:
    """Return the lookup name without accents."""
    return fold(lookup_name(path))


class Resolver:
    """Resolves link targets among a fixed set of paths."""

    def __init__(self, paths: Iterable[str]) -> None:
        # File name -> lower-case path -> the files spelled that way. Shortest path first.
        self._files: dict[str, dict[str, list[str]]] = {}
        for path in sorted(paths, key=lambda path: (len(path), path)):
            lower = path.lower()
            self._files.setdefault(lower.rpartition("/")[2], {}).setdefault(lower, []).append(path)
        self._choose = cache(self._choose_uncached)
        self._backwards = cache(self._backwards_uncached)
        self._nearest = cache(self._nearest_uncached)

    def resolve(self, target: str, source: str) -> str | None:
        """Return the file that `target`, without subpath or display text, means in the note `source`."""
        return self._choose(target, source.rpartition("/")[0].lower()) if target else source

    def candidates(self, target: str) -> list[str]:
        """Return every file that the target could mean from somewhere in the vault."""
        wanted, files = self._named(target)
        return [path for lower in self._ending_in(wanted) for path in files[lower]]

    def _named(self, target: str) -> tuple[str, dict[str, list[str]]]:
        wanted = target.lower()
        name = wanted.rpartition("/")[2]
        if "." in name and name in self._files:
            return wanted, self._files[name]
        wanted = f"{target}.md".lower()
        return wanted, self._files.get(wanted.rpartition("/")[2], {})

    def _choose_uncached(self, target: str, folder: str) -> str | None:
        wanted, files = self._named(target)
        if wanted.startswith(("./", "../")):
            wanted = _from_folder(folder, wanted)
        spellings = files.get(wanted.removeprefix("/"))
        if len(files) == 1 and "/" not in wanted:  # as for most links, there is nothing to choose from
            (spellings,) = files.values()
        if not spellings and not wanted.startswith("/"):
            beside = files.get(f"{folder}/{wanted}") if "/" not in wanted else None
            nearest = {} if beside else self._nearest(wanted)
            spellings = beside or files.get(nearest.get(folder) or nearest.get("", ""))
        if not spellings:
            return None
        if len(spellings) == 1:
            return spellings[0]
        # Only a case-sensitive disk holds several spellings; there, honour the one that was written.
        written = without_md(target.rpartition("/")[2])
        return next((path for path in spellings if without_md(path).endswith(written)), spellings[0])

    def _nearest_uncached(self, wanted: str) -> dict[str, str]:
        """For each folder, the shortest path under it that ends as wanted. The vault itself is the folder ``""``."""
        nearest: dict[str, str] = {}
        for lower in self._ending_in(wanted):
            folder = lower
            while folder:
                folder = folder.rpartition("/")[0]
                nearest.setdefault(folder, lower)
        return nearest

    def _ending_in(self, wanted: str) -> list[str]:
        """Lower-case paths, shortest first. Thousands of files may share a name, so they are not tried one by one."""
        backwards = self._backwards(wanted.rpartition("/")[2])
        ending = wanted[::-1]
        start = bisect_left(backwards, ending, key=lambda entry: entry[0][: len(ending)])
        end = bisect_right(backwards, ending, key=lambda entry: entry[0][: len(ending)])
        return [path[::-1] for path, _ in sorted(backwards[start:end], key=lambda entry: entry[1])]

    def _backwards_uncached(self, name: str) -> list[tuple[str, int]]:
        """The paths of the files of this name, spelled backwards and sorted, each with its rank by length."""
        return sorted((lower[::-1], rank) for rank, lower in enumerate(self._files.get(name, ())))


def _from_folder(folder: str, relative: str) -> str:
    relative = relative.removeprefix("./")
    while relative.startswith("../"):
        folder = folder.rpartition("/")[0]
        relative = relative[3:]
    return f"{folder}/{relative}" if folder else relative
