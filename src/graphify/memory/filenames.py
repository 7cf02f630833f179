"""Make file names that are readable, valid on Windows and macOS, and safe in a wiki-link."""

import re
import unicodedata
from collections.abc import Iterator

from graphify.notes.paths import title_of

_MAX_CHARACTERS = 70
_MAX_BYTES = 150  # leaves room under the usual 255 for a number, and for a sync tool's "conflicted copy"
_OTHER_NAMES = 20
_OTHER_NAME = r" \(graphify(?: \d+)?\)$"
_FORBIDDEN = re.compile(r'[\\/:*?"<>|#^\[\]`$%]')
_RESERVED = re.compile(r"^(?i:con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³])(?= *(?:\.|$))")
_LINK = r"\[\[(?:[^\]|\n]*\|)?([^\]\n]*)\]\]|\[([^\]\n]*)\]\([^)\n]*\)"


def file_name(title: str, fallback: str = "Untitled") -> str:
    """Turn a title into a file name, without the extension."""
    title = unicodedata.normalize("NFC", title[:1000])
    visible = "".join(" " if unicodedata.category(char)[0] in "CZ" else char for char in title)
    name = " ".join(_FORBIDDEN.sub(" ", re.sub(r"(?<=[CF])#", " sharp", visible).replace("`", "")).split()).strip(". ")
    short = name[:_MAX_CHARACTERS].encode()[:_MAX_BYTES].decode(errors="ignore")
    if short != name and name[len(short)] != " " and " " in short[len(short) // 2 :]:
        short = short.rpartition(" ")[0]
    # `[[notes.md]]` would mean the note `notes`.
    name = re.sub(r"(?i)\.(md|canvas)$", r" \1", short.rstrip(".,;，。 "))
    return _RESERVED.sub(r"\g<0>_", name) or fallback


def other_paths(path: str) -> Iterator[str]:
    """Yield the paths to try if a file would take over a link: `Home (graphify).md`, `Home (graphify 2).md`, ..."""
    stem, _, extension = path.rpartition(".")
    yield f"{stem} (graphify).{extension}"
    for number in range(2, _OTHER_NAMES + 1):
        yield f"{stem} (graphify {number}).{extension}"


def usual_title(path: str) -> str:
    """Return a note's title, without what `other_paths` adds."""
    return re.sub(_OTHER_NAME, "", title_of(path))


def title_for(text: str) -> str:
    """Return a text's first sentence, without its links' markup."""
    from graphify.notes.sentences import sentence_starts  # slow to import for a hook, which names no file

    lines = (line for line in text[:2000].split("\n") if any(map(str.isalnum, line)) and not line.startswith("```"))
    line = re.sub(_LINK, lambda found: found[1] or found[2] or "", next(lines, "")).lstrip("#>-* ")
    return line[: next((start for start in sentence_starts(line) if start > 12), len(line))]


def kebab(text: str) -> str:
    """Put the name of a tag, topic, project or agent in kebab case. Letters of any script stay."""
    text = re.sub(r"(?<=\w)#", "-sharp", text[:300].replace("++", "pp")).replace("İ", "i")
    spaced = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in text.lower())
    return file_name(" ".join(spaced.split()), "").replace(" ", "-")
