"""Which file a link points at, by Obsidian's rules. `docs/obsidian.md` lists them."""

from collections.abc import Iterable
from functools import cache

from graphify.notes.paths import without_md
from graphify.words import fold


def lookup_name(path: str) -> str:
    """The part that a link and its file share: only files of this name can change where the link points."""
    name = path.rpartition("/")[2].casefold()  # `lower` spells a Greek sigma by what follows it
    while name != (shorter := without_md(name)):
        name = shorter
    return name


def folded_name(path: str) -> str:
    return fold(lookup_name(path))


class Resolver:
    def __init__(self, paths: Iterable[str]) -> None:
        # File name -> lower-case path -> the files spelled that way. Shortest path first.
        self._files: dict[str, dict[str, list[str]]] = {}
        for path in sorted(paths, key=lambda path: (len(path), path)):
            lower = path.lower()
            self._files.setdefault(lower.rpartition("/")[2], {}).setdefault(lower, []).append(path)
        self._choose = cache(self._choose_uncached)

    def resolve(self, target: str, source: str) -> str | None:
        """The file that `target`, without subpath or display text, means in the note `source`."""
        return self._choose(target, source.rpartition("/")[0].lower()) if target else source

    def candidates(self, target: str) -> list[str]:
        """Every file that the target could mean from somewhere in the vault."""
        wanted, files = self._named(target)
        return [path for lower, paths in files.items() if lower.endswith(wanted) for path in paths]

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
        if not spellings and not wanted.startswith("/"):
            beside = files.get(f"{folder}/{wanted}") if "/" not in wanted else None
            spellings = beside or _nearest(files, wanted, folder)
        if not spellings:
            return None
        # Only a case-sensitive disk holds several spellings; there, honour the one that was written.
        written = without_md(target.rpartition("/")[2])
        return next((path for path in spellings if without_md(path).endswith(written)), spellings[0])


def _nearest(files: dict[str, list[str]], wanted: str, folder: str) -> list[str] | None:
    """The shortest path that ends as wanted: under the source's folder if there is one, else anywhere."""
    fitting = [lower for lower in files if lower.endswith(wanted)]
    if not fitting:
        return None
    inside = folder + "/"
    return files[next((lower for lower in fitting if lower.startswith(inside)), fitting[0])]


def _from_folder(folder: str, relative: str) -> str:
    relative = relative.removeprefix("./")
    while relative.startswith("../"):
        folder, relative = folder.rpartition("/")[0], relative[3:]
    return f"{folder}/{relative}" if folder else relative
