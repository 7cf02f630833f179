"""Check properties: those that Obsidian, or graphify, passes over without a word."""

import re
from collections.abc import Iterator

from graphify.analysis.lint.findings import Problem, PropertyRepair
from graphify.analysis.lint.placeholders import has_placeholder
from graphify.analysis.lint.property_edits import PLURALS, as_list
from graphify.analysis.lint.survey import Survey
from graphify.memory.editing import yaml_text
from graphify.memory.memories import find_memories
from graphify.notes.dates import DATE_PROPERTIES, ambiguous_days
from graphify.notes.parse import list_property, property_tag
from graphify.notes.paths import without_md
from graphify.notes.quotable import quotable_body
from graphify.support.frontmatter import split_note


def property_problems(survey: Survey) -> Iterator[Problem]:
    """Yield the problems of the notes' properties."""
    yield from _singular_names(survey)
    yield from _ignored_tags(survey)
    yield from _ignored_links(survey)
    yield from _ignored_dates(survey)
    yield from _ignored_until(survey)


def meant_aliases(survey: Survey) -> dict[str, list[str]]:
    """Return each note's aliases by path, with those under the name that Obsidian no longer reads."""
    aliases: dict[str, list[str]] = {}
    for path, name, value in survey.properties("aliases", "alias"):
        if path not in survey.templates:
            aliases.setdefault(path, []).extend(list_property({name: value}, name.lower()))
    return aliases


def _singular_names(survey: Survey) -> Iterator[Problem]:
    """Find `alias`, `tag` and `cssclass`. An empty one loses nothing, unless it is a template's and gets filled in."""
    for path, name, value in survey.properties(*PLURALS):
        if survey.graph.nodes[path]["kind"] != "note" or not (as_list(value) or path in survey.templates):
            continue
        plural = PLURALS[name.lower()]
        line, written = _written(survey, path, name)
        present = list_property(survey.graph.nodes[path]["properties"], plural)
        is_unfilled = has_placeholder(written) or not as_list(value)
        suggestion = f"{plural}:" if is_unfilled else _list_line(plural, [*present, *_meant_items(plural, value)])
        yield Problem(
            path,
            line,
            f"ignored-{name.lower()}",
            f"Obsidian ignores `{name}:` since 1.9, and reads only `{plural}:`",
            suggestion,
            subject=name.lower(),
            cause=f"{name.lower()}:",
            repair=PropertyRepair(name),
        )


def _ignored_tags(survey: Survey) -> Iterator[Problem]:
    for path, name, value in survey.properties("tags"):
        items = [item for item in as_list(value) if not has_placeholder(str(item))]
        ignored = [item for item in items if not isinstance(item, str) or property_tag(item) is None]
        has_gap = value is None or (isinstance(value, list) and None in value)
        if not ignored and not has_gap:
            continue
        line, written = _written(survey, path, name)
        # To YAML, `tags: #a` is a comment.
        comments = re.findall(r"(?m)[:-] +(#[^\s#].*)", written) if has_gap else []
        hashed = [tag for comment in comments for tag in re.findall(r"#[^\s,]+", comment) if not has_placeholder(tag)]
        if ignored or hashed:
            shown = ", ".join(map(str, [*ignored, *hashed]))[:100]
            meant = _meant_items("tags", value if isinstance(value, str) else [*items, *hashed])
            yield Problem(
                path,
                line,
                "ignored-tag",
                f"Obsidian ignores `{name}: {shown}`",
                _list_line("tags", meant),
                subject="tags",
                cause=_tag_cause(value, shown, is_comment=bool(hashed)),
                repair=PropertyRepair(name),
            )


def _tag_cause(value: object, shown: str, *, is_comment: bool) -> str:
    """A habit of writing tags is one cause, whatever the tags are."""
    if is_comment:
        return "tags: #a"
    return "tags: a, b" if isinstance(value, str) and "," in value else f"tags: {shown}"


def _meant_items(plural: str, value: object) -> list[str]:
    """The items that a value was probably meant to have. In a list, or between commas, several words are one."""
    items = [str(item) for item in as_list(value)]
    if isinstance(value, str):
        items = value.split(",") if "," in value or plural == "aliases" else value.split()
    elif plural == "tags":
        items = [part for item in items for part in item.split(",")]
    if plural == "tags":
        return [tag for item in items if (tag := property_tag("-".join(item.split())))]
    return [item.strip() for item in items if item.strip()]


def _list_line(name: str, items: list[str]) -> str | None:
    return f"{name}: {yaml_text(list(dict.fromkeys(items)))}" if items else None


def _ignored_links(survey: Survey) -> Iterator[Problem]:
    """Find each `supersedes` that is no link: it does nothing, so recall goes on giving the old note."""
    superseding = {link["source"] for link in survey.graph.links if link.get("property", "").lower() == "supersedes"}
    with_id = {str(value): path for path, _, value in survey.properties("id")}
    for path, name, value in survey.properties("supersedes"):
        while isinstance(value, list) and value:  # to YAML, `[[Old]]` without quotes is a list in a list
            value = value[0]
        old = str(value)[:100]
        if value and path not in superseding and "[" not in old and not has_placeholder(old):
            likely = f'{name}: "[[{without_md(with_id.get(old, old))}]]"'
            message = f"`{name}` holds no link in quotes, so it does nothing"
            line, _ = _written(survey, path, name)
            yield Problem(path, line, "ignored-link", message, likely, cause=f"{name.lower()}:")


def _ignored_dates(survey: Survey) -> Iterator[Problem]:
    for path, name, value in survey.properties(*DATE_PROPERTIES):
        if days := ambiguous_days(str(value)):
            message = f"`{name}: {str(value)[:100]}` could be either of two days, so it gives the note no date"
            line, _ = _written(survey, path, name)
            cause = f"{name.lower()}:"
            yield Problem(path, line, "ignored-date", message, " or ".join(days), subject=name.lower(), cause=cause)


def _ignored_until(survey: Survey) -> Iterator[Problem]:
    paths = [path for path, _, value in survey.properties("until") if value]
    for memory in find_memories(survey.index, survey.settings, paths=paths):
        if memory.active and not memory.until and memory.text_of("until").lower() != "never":
            message = "`until` is no day such as 2027-03-05, so the memory never expires"
            line, _ = _written(survey, memory.path, "until")
            yield Problem(memory.path, line, "ignored-date", message, subject="until", cause="until:")


def _written(survey: Survey, path: str, name: str) -> tuple[int, str]:
    """Return a property's line number, and its text with that of its list."""
    text = quotable_body(split_note(survey.raw_text(path))[0])
    found = re.search(rf"""(?m)^["']?{re.escape(name)}["']? *:.*(?:\n *- .*)*""", text)
    return (text.count("\n", 0, found.start()) + 1, found[0]) if found else (1, "")
