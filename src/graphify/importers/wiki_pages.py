"""What a wiki page says, whether it follows one of atl's templates or none."""

import re
from typing import NamedTuple

from graphify.importers.documents import Document, outline_of, texts_in
from graphify.memory.wiki import CURRENT_STATE
from graphify.notes.dates import day_in
from graphify.views.escaping import fenced, with_prose_changed

# `> Last updated: 2026-05-01`, `**Updated:** 2026-05-01` and the like, under the title.
_FACT = re.compile(r"(?i)[>\s*_-]*(last[ _]updated|updated|created|sources?|category|tags)[*_]*\s*:[*_]*\s*(.*)")
_UPDATED = ("updated", "last updated", "last_updated", "last-updated", "modified", "date")
_SOURCE = re.compile(r"(?:\[\[[^\[\]]*\]\]|\[[^\[\]]*\]\([^()]*\)|[^,])+")
_CARRIED = {*_UPDATED, "created", "title", "aliases", "tags", "category", "type", "source", "sources"}


class Page(NamedTuple):
    names: list[str]
    state: str
    sections: dict[str, str]
    sources: list[str]
    tags: list[str]
    created: str | None
    updated: str | None
    properties: dict[str, object]  # all the others


def page_in(document: Document) -> Page:
    title, opening, sections = outline_of(document.body)
    facts = {name: texts_in(value) for name, value in document.properties.items()}
    lines, kept = opening.split("\n"), []
    for line, code in zip(lines, fenced(lines), strict=True):
        found = None if code else _FACT.fullmatch(line)
        if found and (found[1].lower() not in (*_UPDATED, "created") or day_in(found[2])):
            facts.setdefault(found[1].lower(), []).extend(
                _SOURCE.findall(found[2]) if found[1].lower().startswith("source") else [found[2]]
            )
        else:
            kept.append(line)
    opening = re.sub(r"\A(?:\s*(?:-{3,}|>)[ \t]*(?:\n|\Z))+", "", "\n".join(kept)).strip("\n").rstrip()
    state, others = [], dict[str, str]()
    for heading, content in sections:
        if heading.lower() == "sources":
            facts.setdefault("sources", []).extend(re.split(r"(?m)^[-*+] ", content))
        elif heading.lower() == "last updated" and day_in(content) and "\n" not in content:
            facts.setdefault("updated", []).append(content)
        elif content and heading.lower() in map(str.lower, CURRENT_STATE):
            state.append(content)
        elif content:
            others[heading] = f"{others[heading]}\n\n{content}" if heading in others else content
    if not state:  # then all of the page is what is true now
        state, others = [f"### {heading}\n\n{_demoted(content)}" for heading, content in others.items()], {}

    def listed(*names: str) -> list[str]:
        return [text.strip() for name in names for text in facts.get(name, ()) if text.strip()]

    return Page(
        list(dict.fromkeys(filter(None, [title, *listed("title", "aliases")]))),
        "\n\n".join(filter(None, [opening, *state])),
        others,
        listed("sources", "source"),
        listed("tags", "category", "type"),
        next(filter(None, map(day_in, listed("created"))), None),
        next(filter(None, map(day_in, listed(*_UPDATED, "created"))), None),
        {name: value for name, value in document.properties.items() if name not in _CARRIED},
    )


def _demoted(content: str) -> str:
    return with_prose_changed(content, lambda line: re.sub(r"^(?=#{3,5} )", "#", line))
