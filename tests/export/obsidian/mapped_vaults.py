"""A small vault with two clear subjects, and ways to read what `--obsidian` wrote."""

import json
import re
from pathlib import Path
from urllib.parse import quote, unquote

from graphify.notes.canvas import parse_canvas
from graphify.notes.parse import parse_note
from graphify.notes.resolve import Resolver

FOLDER = "60-graphify"
TEA, BIKES = f"{FOLDER}/communities/Tea (map).md", f"{FOLDER}/communities/Bikes (map).md"
INDEX, REPORT = f"{FOLDER}/Index (graphify).md", f"{FOLDER}/Report (graphify).md"
CANVAS, SETTINGS = f"{FOLDER}/Communities (graphify).canvas", ".obsidian/graph.json"
APP = {".obsidian/app.json": "{}"}


def subject(folder, tag, titles):
    """Notes that all link each other."""
    return {
        f"{folder}/{title}.md": f"---\ncreated: 2026-03-0{day}\ntags: [{tag}]\n---\n"
        f"# {title}\n\nThis is the opening line of note number {day}, and it is long enough. A second one.\n\n"
        + " ".join(f"[[{other}]]" for other in titles if other != title)
        + "\n"
        for day, title in enumerate(titles, 1)
    }


NOTES = subject("kitchen", "tea", ["Sencha", "Oolong", "Assam", "Matcha"])
NOTES |= subject("garage", "bikes", ["Chain", "Saddle", "Brakes", "Spokes"])
NOTES["garage/Chain.md"] += "\nAfter a long ride we always drink [[Assam]] together.\n"


def build(vault, **options):
    return vault.build(**{"formats": ["json"], "obsidian": True} | options)


def read(vault, path):
    return (vault.root / path).read_text(encoding="utf-8")


def edit(vault, path, old, new):
    assert old in read(vault, path)
    (vault.root / path).write_text(read(vault, path).replace(old, new, 1), encoding="utf-8")


def files_in(root):
    return {file.relative_to(root).as_posix(): file for file in sorted(root.rglob("*")) if file.is_file()}


def snapshot(root):
    return {path: (file.read_bytes(), file.stat().st_mtime_ns) for path, file in files_in(root).items()}


def map_titles(root):
    return sorted(file.stem for file in (root / FOLDER / "communities").iterdir())


def exported_names():
    graph = json.loads(Path("graphify-out/graph.json").read_bytes())["graph"]
    return sorted(community["name"] for community in graph["communities"])


def address(path, label=None):
    return f"[{label or Path(path).stem}](obsidian://open?file={quote(path, safe='')})"


def linked_files(root):
    """Where a click in the generated files leads. Fails on an address that opens no file."""
    files = files_in(root)
    text = "".join(file.read_text(encoding="utf-8") for path, file in files.items() if path.startswith(FOLDER))
    opened = set(map(unquote, re.findall(r"\]\(obsidian://open\?file=([\w%.~-]+)\)", text)))
    assert opened <= files.keys()
    return opened | {target for _, target in counted_links(root)}


def counted_links(root):
    """The links that Obsidian finds in the generated files. Fails on a tag, an embed in a note, or a partial path."""
    files = files_in(root)
    resolver, found = Resolver(files), []
    for path, file in files.items():
        if path.startswith(FOLDER):
            is_canvas = path.endswith(".canvas")
            note = (parse_canvas if is_canvas else parse_note)(file.read_text(encoding="utf-8"))
            assert not note.problem
            for link in note.links:
                assert link.relation == "links_to" or (is_canvas and link.relation == "embeds"), link
                target = resolver.resolve(link.target, path)
                assert target in (link.target, link.target + ".md"), link
                found.append((path, target))
    return found
