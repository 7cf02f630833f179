"""Only `index/` knows the index's tables and its connection."""

import ast
import re
from pathlib import Path

import pytest

import graphify

SOURCE = Path(graphify.__file__).parent
SCHEMA = (SOURCE / "index" / "schema.sql").read_text(encoding="utf-8")
# The buffer has a `meta` too.
TABLES = {*re.findall(r"CREATE (?:VIRTUAL )?TABLE (\w+)", SCHEMA), "vectors"} - {"meta"}
SQL = re.compile(rf"\b(?:FROM|JOIN|INTO|UPDATE) (?:main\.)?(?:{'|'.join(TABLES)})\b|\w\(properties,")
CONNECTION = re.compile(r"index\.(?:execute(?:many)?|column)|graphify\.index\.database\.connect")
# It reads the indexes that graphify 0.1 left behind, which `Index` would start afresh.
READS_OLD_INDEXES = "moves.py"


def leaks(source):
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            found += SQL.findall(node.value)
        elif isinstance(node, ast.Attribute):
            found += CONNECTION.findall(ast.unparse(node))
        elif isinstance(node, ast.ImportFrom):
            found += CONNECTION.findall(" ".join(f"{node.module}.{one.name}" for one in node.names))
    return found


def test_no_other_package_has_sql_for_the_index():
    files = [file for file in SOURCE.rglob("*.py") if SOURCE / "index" not in file.parents]
    found = {file: leaks(file.read_text(encoding="utf-8")) for file in files if file.name != READS_OLD_INDEXES}
    assert len(found) > 100
    assert {file: texts for file, texts in found.items() if texts} == {}


@pytest.mark.parametrize(
    ("source", "leak"),
    [
        ('query = f"SELECT {column} FROM main.edges"', "FROM main.edges"),
        ("reader.index.execute(query)", "index.execute"),
        ("from graphify.index.database import Index, connect", "graphify.index.database.connect"),
    ],
)
def test_a_leak_is_noticed(source, leak):
    assert leaks(source) == [leak]
