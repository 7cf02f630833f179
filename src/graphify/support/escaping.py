"""Put text that nobody here wrote, such as a program's output or a model's reply, on one line of a note.

It must not become a link, a tag, an image that is fetched, or code that a plugin runs.
"""

import re

_MARKUP = re.compile(r"(?<![`\\])`(?P<code>[^`]+)`(?!`)|[\\`\[<#]|%%|\$\$|^[>+*|~-]|\^(?=[\w-]+$)")


def escape_markdown(text: str) -> str:
    """Return the text on one line with its Markdown escaped. Code spans stay code spans."""
    return _MARKUP.sub(
        lambda found: inline_code(found["code"]) if found["code"] else "\\" + "\\".join(found[0]), _one_line(text)
    )


def inline_code(text: str, longest: int | None = None) -> str:
    """Return the text as one code span, cut to `longest` characters."""
    line = _one_line(text).replace("`", "'")
    if longest and len(line) > longest:
        line = line[: longest - 1] + "…"
    return f"`{re.sub('^(?=[$]?=)', '…', line) or ' '}`"  # Dataview runs a span that starts so


def _one_line(text: str) -> str:
    line = " ".join(re.sub(r"[\0-\x1f\x7f-\x9f]", " ", text).split())
    return line.replace("<%", "< %")  # Templater's tags run even in code, and after a backslash
