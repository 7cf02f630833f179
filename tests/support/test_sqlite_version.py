"""The oldest SQLite that is supported. `tests/integration/test_old_sqlite.py` runs the real one."""

import ast
import re
import sqlite3
from pathlib import Path

import pytest

import graphify
from graphify.errors import GraphifyError
from graphify.index.database import with_index
from graphify.support.sqlite_version import sqlite_problem

# What releases after 3.34 added. Our SQL has its keywords in capitals, and its functions in small letters.
TOO_NEW = re.compile(
    r"""\b(RETURNING|MATERIALIZED|DROP\ COLUMN|STRICT|(RIGHT|FULL)(\ OUTER)?\ JOIN|IS\ (NOT\ )?DISTINCT\ FROM)\b
    | \w\ ?->>?\ ?'\$ | \b(contentless_delete|contentless_unindexed|secure-delete|tokendata|sqlite_offset)\b
    | \b(unixepoch|timediff|format|concat|concat_ws|string_agg|octet_length|unhex|unistr|jsonb\w*|json_pretty|if)\(
    | \b(ceil|ceiling|floor|trunc|sign|exp|ln|log|log2|log10|pow|power|sqrt|mod|pi|sin|cos|tan)\(
    | ON\ CONFLICT\ DO\ UPDATE | \b(group_concat|json_group_array|json_group_object)\([^()]*ORDER\ BY""",
    re.VERBOSE,
)
IS_SQL = re.compile(r"\b(SELECT|FROM|WHERE|AND|INTO|UPDATE|TABLE|JOIN|ORDER BY|RETURNING)\b")


def texts_in(file):
    source = file.read_text(encoding="utf-8")
    if file.suffix == ".sql":
        return [source]
    if not IS_SQL.search(source):
        return []
    return [node.value for node in ast.walk(ast.parse(source)) if isinstance(getattr(node, "value", None), str)]


def test_no_sql_of_ours_is_too_new():
    package = Path(graphify.__file__).parent
    files = [file for file in (*package.rglob("*.py"), *package.rglob("*.sql")) if "postgres" not in file.parts]
    statements = [(file.name, text) for file in files for text in texts_in(file) if IS_SQL.search(text)]
    assert len(statements) > 200
    assert [(name, found[0]) for name, text in statements if (found := TOO_NEW.search(text))] == []


@pytest.mark.parametrize("statement", ["SELECT 1 FROM files SOME NEW CLAUSE", "SELECT some_new_function()"])
def test_a_statement_that_sqlite_does_not_know_is_no_damage(make_vault, caplog, statement):
    with pytest.raises(GraphifyError, match=r"syntax error|no such function"):
        with_index(make_vault({}).root, lambda index: index.execute(statement))
    assert caplog.text == ""


@pytest.fixture
def another_sqlite():
    sqlite_problem.cache_clear()
    yield
    sqlite_problem.cache_clear()


def as_too_old(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    return "has SQLite 3.31.1, and graphify needs 3.34 or later"


def as_without_fts5(monkeypatch):
    class WithoutFts5(sqlite3.Connection):
        def execute(self, statement, *values):
            return super().execute(statement.replace("USING fts5", "USING absent"), *values)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **more: connect(path, **{"factory": WithoutFts5} | more))
    return "lacks FTS5"


@pytest.mark.parametrize("become", [as_too_old, as_without_fts5])
def test_an_unfit_sqlite_is_named_and_the_index_is_kept(make_vault, cli, tmp_path, monkeypatch, another_sqlite, become):
    vault = make_vault({"Gears.md": "The gearbox whines."})
    vault.recall("gearbox")
    (index,) = (tmp_path / "graphify-home").rglob("index.sqlite")
    before = index.read_bytes()
    cause = become(monkeypatch)
    sqlite_problem.cache_clear()
    for command in (["recall", "gearbox"], ["remember", "Oil the gears weekly."], ["doctor"]):
        run = cli(*command, "--vault", vault.root)
        said = run.out + run.err
        assert (run.status, cause in said, "its own SQLite" in said, "damaged" in said) == (1, True, True, False), said
    assert index.read_bytes() == before
