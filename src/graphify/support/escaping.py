"""Put text that nobody here wrote, such as a program's output or a model's reply, on one line of a note.

It must not become a link, a tag, an image that is fetched, or code that a plugin runs.
"""

import re
from collections.abc import Iterable

_MARKUP = re.compile(r"(?<![`\\])`(?P<code>[^`]+)`(?!`)|[\\`\[<#]|%%|\$\$|^[>+*|~-]|\^(?=[\w-]+$)")
# An embed is left out, and so is the alias by which a task's line names its origin.
_TAG_OR_LINK = r"(?<!^)#|#(?=\w)|(?<!!)\[\[(?![^\]]*(?:%%|\$\$|\|origin\]))[^\[\]\\`<]+\]\]"


def escape_markdown(text: str) -> str:
    """Return the text on one line with its Markdown escaped. Code spans stay code spans."""
    return _MARKUP.sub(_escaped, _one_line(text))


def escape_typed(text: str, kept: Iterable[str] = ()) -> str:
    """Escape what the user typed, but for its tags, its wiki-links and the pieces of Markdown in `kept`."""
    live = "|".join([*map(re.escape, kept), _TAG_OR_LINK])
    markup = re.compile(f"(?P<live>{live})|{_MARKUP.pattern}")
    return markup.sub(lambda found: found["live"] or _escaped(found), _one_line(text))


def _escaped(markup: re.Match[str]) -> str:
    return inline_code(markup["code"]) if markup["code"] else "\\" + "\\".join(markup[0])


def inline_code(text: str, longest: int | None = None) -> str:
    """Return the text as one code span, cut to `longest` characters."""
    line = _one_line(text).replace("`", "'")
    if longest and len(line) > longest:
        line = line[: longest - 1] + "…"
    return f"`{re.sub('^(?=[$]?=)', '…', line) or ' '}`"  # Dataview runs a span that starts so


def _one_line(text: str) -> str:
    line = " ".join(re.sub(r"[\0-\x1f\x7f-\x9f]", " ", text).split())
    return line.replace("<%", "< %")  # Templater's tags run even in code, and after a backslash
