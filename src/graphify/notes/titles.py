"""What a note is called where it is shown. Links know nothing of this: they go by the file name, `title_of`."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from graphify.notes.paths import title_of, without_md
from graphify.support.words import fold, words

MAX_TITLE = 120  # characters
_BLANKS = r"[\s\0-\x1f\x7f-\x9f]+"
_LINK = r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|!?\[([^\[\]]*)\]\([^()\s]*\)"
# What a template left unfilled, a Dataview expression, and the name that Obsidian gives a new note.
_PLACEHOLDER = r"(?i)<%|\{\{.*\}\}|\$\{.*\}|^`\$?=|^untitled(?: \d+)?$"


def title_property(path: str, properties: Mapping[str, Any]) -> str:
    """Return a note's `title` as one line, or "" if it has none that is fit to show in place of its file name."""
    value = next((value for name, value in properties.items() if name.lower() == "title"), None)
    if isinstance(value, list):
        value = next(iter(value), None)
    if type(value) is int and str(value) != title_of(path).lstrip("0"):  # YAML reads `007` as 7
        value = str(value)
    if not isinstance(value, str):
        return ""
    from graphify.support.named_secrets import MARKER  # recall loads this module, but never comes here

    text = re.sub(_LINK, lambda link: link[1] or link[2] or "", value[: 10 * MAX_TITLE])
    text = re.sub(_BLANKS, " ", text).strip()
    if MARKER in text or re.search(_PLACEHOLDER, text) or not any(map(str.isalnum, text)):
        return ""
    return text if len(text) <= MAX_TITLE else text[: MAX_TITLE - 1].rstrip() + "…"


def told_apart(titles: Mapping[str, str]) -> dict[str, str]:
    """Return each note's label, by path: its title, and its place if another has that title, as in `index (Kyoto)`."""
    namesakes = defaultdict(list)
    for path, title in titles.items():
        namesakes[fold(title)].append(path)
    labels = dict(titles)
    for paths in namesakes.values():
        if len(paths) > 1:
            labels.update(_distinct({path: titles[path] for path in paths}))
    return labels


def _distinct(titles: dict[str, str]) -> dict[str, str]:
    """Label notes that all have one title. Their file names may do it already, as `Heat` and `Heat (1986)` do."""
    names = {path: title_of(path) for path in titles}
    are_distinct = len(set(map(fold, names.values()))) == len(names)
    if are_distinct and all({*words(titles[path])} <= {*words(name)} for path, name in names.items()):
        return names
    places = _places([*titles])
    if "" not in places.values():  # one note may go without, and `index (index)` would say nothing
        plain = next((path for path, place in places.items() if place == titles[path] == names[path]), None)
        places |= {plain: ""} if plain else {}
    return {path: f"{titles[path]} ({place})" if place else titles[path] for path, place in places.items()}


def _places(paths: list[str]) -> dict[str, str]:
    """Return the shortest end of each note's folder that the others lack. In one folder, file names have to serve."""
    folders = {path: path.rpartition("/")[0] for path in paths}
    sizes = Counter(folders.values())
    endings = {path: _endings(folder if sizes[folder] == 1 else without_md(path)) for path, folder in folders.items()}
    uses = Counter(ending for own in endings.values() for ending in own)
    return {path: next((ending for ending in own if uses[ending] == 1), own[-1]) for path, own in endings.items()}


def _endings(path: str) -> list[str]:
    """Return `c`, `b/c` and `a/b/c` for `a/b/c`."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]
