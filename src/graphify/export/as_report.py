"""GRAPH_REPORT.md: what a reader should know about the vault, on two screens."""

import re
from collections.abc import Iterator, Sequence

from graphify.export.contents import Contents
from graphify.graph import insights
from graphify.notes.scan import SIGNATURE
from graphify.words import counted

_COMMUNITIES = 12
_IN_A_LIST = 4
_IN_A_LINE = 8
_MARKUP = re.compile(r"[\\`*\[\]<>|#$~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|%(?=%)|=(?==)")
_LIST_OR_RULE = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[-+]))")
_BLANKS = re.compile(r"[\s\0-\x1f\x7f-\x9f]+")


def render(contents: Contents) -> Iterator[bytes]:
    graph, between = contents.graph, insights.ties_between(contents.graph)
    names = {community.id: _text(community.name) for community in graph.communities}

    def label(node: str) -> str:
        return _text(graph.nodes[node]["label"], 48)

    def placed(node: str) -> str:
        return f"**{label(node)}** ({names[graph.nodes[node]['community']]})"

    table = ["| Community | Nodes | Main notes |", "| --- | ---: | --- |"]
    for community in graph.communities[:_COMMUNITIES]:
        notes = " · ".join(map(label, graph.top_notes(community, 3)))
        table.append(f"| {names[community.id]} | {len(community.members):,} | {notes} |")
    if rest := graph.communities[_COMMUNITIES:]:
        table.append(f"| and {len(rest):,} more | {sum(len(community.members) for community in rest):,} | |")
    sections = {
        "Communities": table,
        "Hubs": _line([f"{label(node)} ({count:,})" for node, count in insights.hubs(graph, _IN_A_LINE)]),
        "Bridges": [
            f"- {placed(node)} leads to {' · '.join(names[other] for other in joined[1:])}"
            for node, joined in insights.bridges(graph, between, _IN_A_LIST)
        ],
        "Surprising links": [
            f"- {placed(link['source'])} → {placed(link['target'])}, line {link['source_location'][1:]}:"
            f" “{_text(link['context'], 140)}”"
            for link in insights.surprises(graph, between, _IN_A_LIST)
        ],
        "Most wanted missing notes": _line(
            [f"{label(node)} ({count:,})" for node, count in insights.most_wanted(graph)]
        ),
        "Orphans": _line([label(node) for node in insights.orphans(graph)]),
        "Skipped files": _skipped(contents.problems),
    }
    lines = [f"<!-- {SIGNATURE} -->", f"# {_text(contents.vault_name)}", "", contents.summary()]
    for heading, body in sections.items():
        lines += ["", f"## {heading}", "", *(body or ["None."])]
    yield "\n".join([*lines, ""]).encode()


def _line(items: Sequence[str]) -> list[str]:
    more = [f"and {len(items) - _IN_A_LINE:,} more"] if len(items) > _IN_A_LINE else []
    return [_plain_start(" · ".join([*items[:_IN_A_LINE], *more]))] if items else []


def _skipped(problems: dict[str, str]) -> list[str]:
    # Files that lost all their content come before those that lost only their properties.
    paths = sorted(problems, key=lambda path: (problems[path].startswith("invalid YAML"), path))
    lines = [f"- {_plain_start(_text(path))}: {_text(problems[path], 120)}" for path in paths[: _IN_A_LIST + 2]]
    if more := len(paths) - len(lines):
        lines.append(f"- and {counted(more, 'more file')}, which `graphify lint` lists")
    return lines


def _text(text: str, limit: int = 200) -> str:
    text = _BLANKS.sub(" ", text).strip()
    return _MARKUP.sub(r"\\\g<0>", text if len(text) <= limit else text[: limit - 1].rstrip() + "…")


def _plain_start(line: str) -> str:
    """A title such as `1. Setup` must not start a list."""
    return _LIST_OR_RULE.sub(r"\1\\", line)
