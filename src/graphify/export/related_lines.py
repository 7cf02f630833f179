"""Keep a memory's `Related:` line out of a repository's exports.

We write that line, not the user, and it may name a personal note that those exports leave out.
"""

import re

from graphify.support.graph_folders import graphed_repository

_LINE = re.compile(r"^Related: *\[\[.*\n?", re.MULTILINE)
_IN_HTML = re.compile(r"(?:\n|(?<=<p>))Related: *(?:<span data-to=|\[\[).*?(?=</p>|\n|\Z)")
_IN_SENTENCE = re.compile(r"(?<=\bRelated:).*", re.DOTALL)


def markdown_to_export(text: str) -> str:
    """Return a note or its opening, without that line if the graph is a repository's."""
    return _LINE.sub("", text) if graphed_repository.get() else text


def html_to_export(html: str) -> str:
    """Return a rendered opening, without that line if the graph is a repository's."""
    return _IN_HTML.sub("", html) if graphed_repository.get() else html


def without_related_names(sentence: str) -> str:
    """Return a link's sentence, without the names on that line."""
    return _IN_SENTENCE.sub(" …", sentence)
