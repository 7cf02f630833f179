"""GRAPH_REPORT.md: what a reader should know about the vault, on two screens."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence

from graphify.export.contents import ExportContents
from graphify.graph import insights
from graphify.graph.model import NOTES, Attributes, Nodes
from graphify.graph.surprises import surprises
from graphify.notes.exports import SIGNATURE
from graphify.notes.paths import cited, place_in
from graphify.support.words import counted

_COMMUNITIES = 12
_IN_A_LIST = 4
_IN_A_LINE = 8
_MARKUP = re.compile(r"[\\`*\[\]<>|#$~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|%(?=%)|=(?==)")
_LIST_OR_RULE = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[-+]))")
_BARE_PIPE = re.compile(r"(?<!\\)\|")
_BLANKS = re.compile(r"[\s\0-\x1f\x7f-\x9f]+")


def render(contents: ExportContents) -> Iterator[bytes]:
    """Yield the file in chunks."""
    names = {community.id: escaped(community.name) for community in contents.graph.communities}
    labels = distinct_labels(contents.graph.nodes)

    def label(node: str) -> str:
        return escaped(labels[node], 72 if contents.graph.nodes[node]["file_type"] == "code" else 48)

    body = report_lines(contents, label, names)
    yield "\n".join([f"<!-- {SIGNATURE} -->", f"# {escaped(contents.vault_name)}", "", *body, ""]).encode()


def distinct_labels(nodes: Nodes) -> dict[str, str]:
    """Return each node's label. Files and symbols that share a name also say where they are."""
    labels = {node: about["label"] for node, about in nodes.items()}
    counts = Counter(labels.values())
    for node, about in nodes.items():
        if counts[labels[node]] > 1 and about["kind"] in ("file", "symbol"):
            path = "/".join(about["source_file"].split("/")[-2:])
            labels[node] = path if about["kind"] == "file" else f"{labels[node]} in {path}"
    return labels


def report_lines(
    contents: ExportContents, label: Callable[[str], str], names: Mapping[int, str], not_missing: Container[str] = ()
) -> list[str]:
    """Return the report's lines. `label` and `names` give the Markdown, maybe a link, for a node and a community."""
    graph = contents.graph
    between = contents.links_between

    def with_community(node: str) -> str:
        return f"**{label(node)}** ({names[graph.nodes[node]['community']]})"

    def cite(link: Attributes) -> str:
        file, line = link["source_file"], int(link["source_location"][1:])
        return place_in(file, line) if file == link["source"] else escaped(cited(file, line))

    things = "files" if contents.counts["sources"] else "notes"
    table = [f"| Community | Nodes | Main {things} |", "| --- | ---: | --- |"]
    for community in graph.communities[:_COMMUNITIES]:
        notes = " · ".join(map(label, graph.top_notes(community, 3)))
        table.append(table_row(names[community.id], f"{len(community.members):,}", notes))
    if rest := graph.communities[_COMMUNITIES:]:
        table.append(f"| and {len(rest):,} more | {sum(len(community.members) for community in rest):,} | |")
    wanted = [(node, count) for node, count in insights.most_wanted(graph) if node not in not_missing]
    sections = {
        "Communities": table,
        "Hubs": _line([f"{label(node)} ({count:,})" for node, count in insights.hubs(graph, _IN_A_LINE)]),
        "Concepts": _line([f"{label(node)} ({count:,})" for node, count in insights.main_concepts(graph)]),
        "Bridges": [
            f"- {with_community(node)} leads to {' · '.join(names[other] for other in joined[1:])}"
            for node, joined in insights.bridges(graph, between, _IN_A_LIST)
        ],
        "Surprising links": [
            f"- {with_community(link['source'])} → {with_community(link['target'])}, {cite(link)}"
            + (f": “{escaped(link['context'], 140)}”" if link["context"] else "")
            for link in surprises(graph, between, _IN_A_LIST)
        ],
        "Most wanted missing notes": _line([f"{label(node)} ({count:,})" for node, count in wanted]),
        "Orphans": _line([label(node) for node in insights.orphans(graph)]),
        "Skipped files": _skipped(contents.problems),
    }
    has_notes = any(node["kind"] in NOTES for node in graph.nodes.values())
    shown_if_empty = {
        "Concepts": False,
        "Surprising links": contents.text,  # they are judged by their sentences
        "Most wanted missing notes": has_notes,
        "Orphans": has_notes,
    }
    lines = [contents.summary()]
    for heading, body in sections.items():
        if body or shown_if_empty.get(heading, True):
            lines += ["", f"## {heading}", "", *(body or ["None."])]
    return lines


def table_row(*cells: str) -> str:
    """Return a table row in which the pipe of a wiki-link does not end its cell."""
    return "| " + " | ".join(_BARE_PIPE.sub(r"\\|", cell) for cell in cells) + " |"


def _line(items: Sequence[str]) -> list[str]:
    more = [f"and {len(items) - _IN_A_LINE:,} more"] if len(items) > _IN_A_LINE else []
    return [plain_start(" · ".join([*items[:_IN_A_LINE], *more]))] if items else []


def _skipped(problems: dict[str, str]) -> list[str]:
    # Files that lost all their content come before those that lost only their properties.
    paths = sorted(problems, key=lambda path: (problems[path].startswith("invalid YAML"), path))
    lines = [f"- {plain_start(escaped(path))}: {escaped(problems[path], 120)}" for path in paths[: _IN_A_LIST + 2]]
    if more := len(paths) - len(lines):
        lines.append(f"- and {counted(more, 'more file')}, which `graphify lint` lists")
    return lines


def escaped(text: str, limit: int = 200) -> str:
    """Return the text as one line that Markdown shows literally."""
    text = _BLANKS.sub(" ", text).strip()
    return _MARKUP.sub(r"\\\g<0>", text if len(text) <= limit else text[: limit - 1].rstrip() + "…")


def plain_start(line: str) -> str:
    """Escape the start of a line, so that a title such as `1. Setup` starts no list."""
    return _LIST_OR_RULE.sub(r"\1\\", line)
