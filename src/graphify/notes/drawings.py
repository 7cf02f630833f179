"""Get the text of an Excalidraw drawing from among its data.

Below what the user wrote on the back of the drawing, the plugin keeps these sections. Old versions have no
`Excalidraw Data`, and one `#` for the others. A `%%` comment starts above the first or above one of the last two.

    # Excalidraw Data
    ## Text Elements     each text, followed by `^id`
    ## Element Links     `id: link`
    ## Embedded Files    `id: [[file]]`
    ## Drawing           the scene, as JSON or compressed
"""

import re

from graphify.notes.quotable import comment_spans, quotable_body
from graphify.notes.spans import Span, remove_spans
from graphify.support.secret_filter import private_spans, without_secrets

_PROPERTY = r"""(?m)^["']?excalidraw-plugin["']?[ \t]*:"""
_SCENE = r"(?m)^##? Drawing\n++(?:```(?:compressed-)?json\n(?s:.*?)(?:```$|\Z)|\{.*)"
_DATA = r"(?m)(?P<mark>%%\n++)?(?P<heading># Excalidraw Data)$"
_TEXTS = r"(?m)(?P<mark>%%\n++)?^(?P<heading>##? Text Elements)$"
_LISTS = r"(?mi)^##? (?:Element Links|Embedded Files)\n++(?=[\w-]++: |%%|#|\Z)"
_ELEMENT_ID = r"(?m)(?:^|[ \t])\^[\w!-]++[ \t]*+$"
_SCAFFOLDING = r"(?mi)^(?:==⚠.{0,200}EXCALIDRAW.*|#|# Markdown Images)$"


def is_drawing(frontmatter: str) -> bool:
    """Return whether the plugin opens a note with this frontmatter as a drawing."""
    return "excalidraw-plugin" in frontmatter and re.search(_PROPERTY, frontmatter) is not None


def quotable_drawing(body: str) -> str:
    """Return what may be quoted of a drawing: its texts, and what is written on its back. Lines keep their numbers.

    The plugin may hide the texts in a comment of its own. Of that comment only what the drawing shows is returned.
    """
    scene = re.search(_SCENE, body)
    if not scene:  # without one the plugin shows nothing, so no comment is known to be its own
        return quotable_body(body)
    above = body[: scene.start()]
    data = re.search(_DATA, above)
    heading = re.compile(_TEXTS).search(above, data.end() if data else 0)
    lists = re.compile(_LISTS).search(above, heading.end() if heading else 0)
    texts_end = lists.start() if lists else len(above)
    texts_start = heading.end() if heading else texts_end
    ids = [found.span() for found in re.compile(_ELEMENT_ID).finditer(above, texts_start, texts_end)]
    left_out = [*ids, (texts_end, scene.end()), *_comments_below(body, scene.end()), *private_spans(body)]
    left_out += [found.span() for found in re.finditer(_SCAFFOLDING, above)]
    left_out += [found.span("heading") for found in (data, heading) if found]

    first = data or heading
    if first and first["mark"] and first.start() in (start for start, _ in comment_spans(above)):
        # Only what ends in an id is on the drawing. Whatever else was typed into this comment stays hidden.
        left_out += [(first.start(), texts_start), (ids[-1][1] if ids else texts_start, texts_end)]
        above = f"{above[: first.start()]}  {above[first.start() + 2 :]}"
    return without_secrets(remove_spans(body, [*left_out, *comment_spans(above)]))


def _comments_below(body: str, scene_end: int) -> list[Span]:
    """Return what is hidden below the scene, both as Obsidian pairs the marks and as if they began afresh there.

    The two differ when a text on the drawing has a lone `%%`.
    """
    closing = re.compile(r"\s*+%%$", re.MULTILINE).match(body, scene_end)
    below = closing.end() if closing else scene_end
    afresh = [(below + start, below + end) for start, end in comment_spans(body[below:])]
    as_paired = [(max(start, below), end) for start, end in comment_spans(body) if end > below]
    return [(scene_end, below), *afresh, *as_paired]
