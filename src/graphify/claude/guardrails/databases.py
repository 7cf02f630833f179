"""`DROP DATABASE`, given to a database's client."""

import re

from graphify.claude.guardrails.shell import Command

_MYSQL = ("mysql", "mariadb", "mycli", "mysqlsh")  # where a schema is a database
_MONGO = ("mongo", "mongosh")
_ADMIN = ("mysqladmin", "mariadb-admin")
_OTHERS = ("psql", "pgcli", "sqlcmd", "sqlite3", "duckdb", "usql", "cockroach", "clickhouse", "clickhouse-client")
CLIENTS = frozenset({*_MYSQL, *_MONGO, *_ADMIN, *_OTHERS, "cypher-shell", "snowsql", "influx", "dropdb"})

# Compiled only when a client is met.
_OPTION = r"\A(?:--[\w-]+=|-[A-Za-z])"
_MENTION = r"""(?s)'[^']*+'|"[^"]*+"|--[^\n]*+|/\*(?!!).*?(?:\*/|\Z)"""  # strings and comments


def drop_refusal(name: str, arguments: list[str], command: Command) -> str | None:
    if name in CLIENTS and _drops(name, arguments, command):
        return (
            "this drops a database, which cannot be undone. Use a migration, or a new database of another name."
            " If it must go, give the user the command to run."
        )
    return None


def _drops(name: str, arguments: list[str], command: Command) -> bool:
    if name == "dropdb":
        return "--help" not in arguments and "--version" not in arguments
    if name in _ADMIN:
        return "drop" in arguments
    what = "(?:database|schema)" if name in _MYSQL else "database"
    statement = r"\.dropDatabase\s*\(" if name in _MONGO else rf"(?i)\bdrop\s+{what}\b"
    texts = [command.input(), *(re.sub(_OPTION, "", word) for word in arguments)]
    return any(re.search(statement, re.sub(_MENTION, " ", text)) for text in texts)
