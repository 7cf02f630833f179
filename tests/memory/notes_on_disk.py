"""What the tests of the writer have in common."""

from datetime import date, timedelta

from graphify.notes.properties import read_frontmatter

TODAY = date.today().isoformat()


def days_ago(days):
    return (date.today() - timedelta(days)).isoformat()


def text_of(vault, path):
    return (vault.root / path).read_bytes().decode()


def properties(vault, path):
    return read_frontmatter(text_of(vault, path)).properties


def snapshot(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def files_holding(text, *folders):
    wanted = text.lower().encode()
    files = [pair for folder in folders for pair in snapshot(folder).items()]
    return [path for path, content in files if wanted in content.lower() or wanted in path.lower().encode()]


def links_from(vault, path):
    edges = vault.graph().out_edges(path, data="relation")
    return {target for _, target, relation in edges if relation in ("links_to", "property")}
