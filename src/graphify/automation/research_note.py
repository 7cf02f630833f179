"""Write a research note, for the scout or for Telegram. Whatever a stranger wrote stays text."""

import re
from collections.abc import Callable, Mapping, Sequence
from urllib.parse import quote

from graphify.memory.editing import with_properties
from graphify.memory.filenames import file_name
from graphify.memory.memories import RESEARCH
from graphify.memory.writer import Writer
from graphify.support.escaping import escape_markdown

# Obsidian makes links of bare addresses, Dataview a property of `name:: value`, and we a learning of a comment.
_WORD = re.compile(r"\S+")
_ADDRESS = re.compile(r"://|www\.|mailto:|\w@\w")
_SPLIT_POINTS = re.compile(r"(?<=:)(?=:)|(?<=<)(?=!--)")


def write_research(
    writer: Writer,
    subfolder: str,
    title: str,
    properties: Mapping[str, object],
    paragraphs: Sequence[str],
    before: Callable[[str], None] = lambda path: None,
) -> str:
    """Write a note of Markdown paragraphs and return its path. `before` gets the path just before it is written."""
    folder = f"{writer.settings.research_folder}/{subfolder}".rstrip("/")
    front = with_properties("", {"type": RESEARCH, "created": writer.today, **properties})

    def note(name: str) -> str:
        before(f"{folder}/{name}.md")
        return front + "\n" + "\n\n".join(paragraphs) + "\n"

    return writer.create_note(folder, _name(writer, title), note)


def as_text(text: str) -> str:
    """Return the text as one line in which no Markdown takes effect. Addresses are set as code."""
    text = _SPLIT_POINTS.sub(" ", text.replace("`", "'"))
    return escape_markdown(_WORD.sub(lambda word: f"`{word[0]}`" if _ADDRESS.search(word[0]) else word[0], text))


def escape_url(address: str) -> str:
    """Percent-encode an address so that it is safe between angle brackets. What is encoded already stays so."""
    return re.sub("%(?![0-9A-Fa-f]{2})", "%25", quote(address, safe="%/:?#@!&'()*+,;="))


def _name(writer: Writer, title: str) -> str:
    """Return a file name that catches no link or mention: dated, and without brackets, which a mention may omit."""
    words = file_name(re.sub("[(){}]", " ", title))
    return file_name(f"{writer.today} {words if any(map(str.isalnum, words)) else 'Untitled'}")
