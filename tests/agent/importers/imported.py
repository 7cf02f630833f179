"""What the tests of `import` have in common."""

from graphify.notes.properties import read_frontmatter


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def memories(vault):
    """By title: the properties, with the body and the folder."""
    notes = {file: read_frontmatter(file.read_text()) for file in vault.glob("40-MEMORY/*/*.md")}
    return {file.stem: {**note.properties, "body": note.body, "in": file.parent.name} for file, note in notes.items()}


def has(memory, **wanted):
    assert {name: memory.get(name) for name in wanted} == wanted
