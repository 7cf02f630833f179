"""Vaults that are large, or lopsided in one way."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from graphify.support.words import STOP_WORDS

_HUB_LINKS = 50  # a note with so many links to it is shared by all copies
_TEMPLATE_NOTES = 5
_BAND = 20  # words of about the same frequency, which stand in for each other
_LINK = re.compile(r"(?<=\[\[)([^\[\]|#]*/)?([^\[\]|#/]+)")
_WORD = re.compile(r"\[\[.*?\]\]|\w+://\S+|<[^>]*>|\b([A-Za-z]{4,})\b")

Notes = Iterator[tuple[str, str]]


def write_notes(folder: Path, notes: Notes) -> Path:
    (folder / ".obsidian").mkdir(parents=True)
    for path, text in notes:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


def like_the_hub(hub: Path, copies: int = 10) -> Notes:
    """The hub ten times over, with ten times the links to its hub notes, and each tenth name in every copy.

    Each copy has other words, but for the lines of templates: a line that ten notes share would not be indexed in full.
    """
    notes = {file.relative_to(hub): file.read_text(encoding="utf-8") for file in sorted(hub.rglob("*.md"))}
    linked = Counter(name for text in notes.values() for name in {found[2].lower() for found in _LINK.finditer(text)})
    hubs = {name for name, links in linked.items() if links >= _HUB_LINKS}
    lines = Counter(line for text in notes.values() for line in set(text.split("\n")))
    said = Counter(found[1].lower() for line in lines for found in _WORD.finditer(line) if found[1])
    words = [word for word, _ in said.most_common() if word not in STOP_WORDS]
    bands = [words[at : at + _BAND] for at in range(0, len(words), _BAND)]

    def copy(number: int) -> Notes:
        other = {word: band[(at + number) % len(band)] for band in bands for at, word in enumerate(band)}

        def renamed(name: str) -> str:
            return name if crc32(name.lower().encode()) % 10 == 0 else f"{name} {'abcdefghijklmnopqrstuvwxyz'[number]}"

        def link(found: re.Match[str]) -> str:
            folder = f"Part {number}/{found[1]}" if found[1] else ""
            return found[0] if found[2].lower() in hubs else folder + renamed(found[2])

        def reworded(line: str) -> str:
            if lines[line] >= _TEMPLATE_NOTES:
                return line
            return _WORD.sub(lambda found: other.get((found[1] or "").lower(), found[0]), line)

        for path, text in notes.items():
            body = _LINK.sub(link, "\n".join(map(reworded, text.split("\n"))))
            name = f"{path.stem} copy {number}" if path.stem.lower() in hubs else renamed(path.stem)
            yield f"Part {number}/{path.with_stem(name)}", body

    yield from ((str(path), text) for path, text in notes.items())
    for number in range(1, copies):
        yield from copy(number)


def of_one_name(count: int = 5000) -> Notes:
    for number in range(count):
        yield (
            f"Project {number}/Overview.md",
            f"The Overview of project p{number}. See [[Overview]], [[Plan {number}]].\n",
        )
        yield f"Plans/Plan {number}.md", f"The plan for p{number} is in the [[Overview]], as each Overview says.\n"


def with_one_index(count: int = 20_000) -> Notes:
    yield "Index.md", "".join(f"- [[Entry {number}]]\n" for number in range(count))
    for number in range(count):
        yield f"Entries/Entry {number}.md", f"This entry is about p{number}, like [[Entry {number // 7}]].\n"


def with_one_tag(count: int = 20_000) -> Notes:
    for number in range(count):
        yield f"Entries/Entry {number}.md", f"This entry is about p{number}, like [[Entry {number // 7}]]. #all\n"
