"""What MDX pages and notebooks share: links that follow a site's rules, and not Obsidian's."""

import posixpath
from collections.abc import Container

from graphify.notes.note import Note

PageLink = tuple[str, str, int, str]  # its relation, its target as written, its place and its sentence
_ENDINGS = ("", ".mdx", ".md", ".ipynb", "/index.mdx", "/index.md", "/README.md", "/page.mdx")


def links_of(note: Note, place: int | None = None) -> list[PageLink]:
    """Return the links and pictures of parsed Markdown, each at its line or else at `place`."""
    links = [link for link in note.links if link.relation in ("links_to", "embeds") and link.target and link.context]
    return [(link.relation, link.target, place or link.line, link.context) for link in links]


def page_named(target: str, source: str, top: str, paths: Container[str]) -> str | None:
    """Return the file that a link means, or None. A route such as `/guide/setup` may start anywhere up to `top`."""
    folders = [posixpath.dirname(source)]
    while not target.startswith(".") and folders[-1] != top:
        folders.append(posixpath.dirname(folders[-1]))
    if target.startswith("/"):  # `/setup` is not the page of that name beside this one, if the site has another
        folders.reverse()
    for folder in folders:
        stem = posixpath.normpath(posixpath.join(folder, target.partition("?")[0].strip("/"))).removesuffix(".html")
        for ending in _ENDINGS:
            if (path := posixpath.normpath(stem + ending)) in paths:
                return path
    return None
