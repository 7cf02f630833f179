"""Colour groups in `.obsidian/graph.json`: for each community, a search that finds its notes."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from graphify.graph.model import Graph
from graphify.notes.paths import normalise

GRAPH_SETTINGS = ".obsidian/graph.json"
MAX_QUERY = 4000  # Obsidian runs every search on every note
_GROUPS = 60
# Obsidian drops keys that it does not know, so our groups are marked by a term that finds nothing.
_MARK = ' OR path:"(graphify group)"'
_REGEX_SIGNS = re.compile(r"[\\^$.*+?()\[\]{}|/]")


def color_groups(graph: Graph, notes: dict[int, list[str]], maps: dict[int, str]) -> list[dict[str, Any]]:
    """Return a colour group for each community that has a map."""
    communities_in = defaultdict(set)
    for number, members in notes.items():
        for folder in {folder for note in members for folder in _folders(note)}:
            communities_in[folder].add(number)
    files = [node for node, attributes in graph.nodes.items() if attributes["source_file"]]
    all_paths = "\n".join([*files, *map(normalise, maps.values())]).lower()
    groups = []
    for community in [group for group in graph.communities if group.id in maps and not group.loose][:_GROUPS]:
        # Each note, or the widest folder around it that this community has to itself.
        covers = Counter(
            next((folder for folder in _folders(note) if len(communities_in[folder]) == 1), note)
            for note in notes[community.id]
        )
        query = _term(normalise(maps[community.id]), all_paths)
        for path, _ in covers.most_common():
            longer = f"{query} OR {_term(path, all_paths)}"
            if len(longer) + len(_MARK) > MAX_QUERY:
                break
            query = longer
        groups.append({"query": query + _MARK, "color": {"a": 1, "rgb": int(community.color[1:], 16)}})
    return groups


def has_groups(text: str) -> bool:
    """Return whether these graph settings hold groups of ours."""
    return json.dumps(_MARK)[1:] in text


def with_groups(text: str, groups: list[dict[str, Any]]) -> str:
    """Replace our groups in the graph settings, and keep the user's."""
    try:
        settings = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not valid JSON ({error})") from error
    if not isinstance(settings, dict) or not isinstance(old := settings.get("colorGroups", []), list):
        raise ValueError("it does not hold graph settings")
    if list(filter(_is_ours, old)) == groups and text.strip():
        return text
    # The first group that finds a note colours it, so the user's come first.
    settings["colorGroups"] = [group for group in old if not _is_ours(group)] + groups
    return json.dumps(settings, ensure_ascii=False, indent=2).encode(errors="backslashreplace").decode()


def _is_ours(group: object) -> bool:
    return isinstance(group, dict) and str(group.get("query")).endswith(_MARK)


def _folders(path: str) -> Iterator[str]:
    """Yield a path's folders, outermost first, each with its slash."""
    return (path[: slash.end()] for slash in re.finditer("/", path))


def _term(path: str, all_paths: str) -> str:
    """Return a search for one path. `path:` matches anywhere in a path, so an ambiguous one needs a regex."""
    lower = path.lower()
    is_folder = path.endswith("/")
    if not re.search(r'["\\]', path):
        name = path[path.rfind("/") :]
        if not is_folder and "/" in path and all_paths.count(name.lower()) == 1:
            return f'path:"{name}"'
        at_start = all_paths.count("\n" + lower) + all_paths.startswith(lower)
        if all_paths.count(lower) == (at_start if is_folder else 1):
            return f'path:"{path}"'
    return "path:/^" + _REGEX_SIGNS.sub(r"\\\g<0>", path) + ("/" if is_folder else "$/")
