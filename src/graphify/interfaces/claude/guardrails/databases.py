"""Ask before a database's own client drops it."""

import re

from graphify.support.decisions import Decision
from graphify.support.shell import ADMIN_CLIENTS, MONGO_CLIENTS, MYSQL_CLIENTS, REDIS_CLIENTS, Program

_OPTION = r"\A(?:--[\w-]+=|-[A-Za-z])"
_MENTION = r"""(?s)'[^']*+'|"[^"]*+"|--[^\n]*+|/\*(?!!).*?(?:\*/|\Z)"""  # strings and comments


def drop_decision(program: Program) -> Decision | None:
    """Ask if a client is told to drop a database, and quote what it is told."""
    if not (statement := _dropping(program)):
        return None
    return Decision("ask", f"`{' '.join(statement.split())[:100]}` drops a database, with all the data in it.")


def _dropping(program: Program) -> str | None:
    name, arguments = program.name, program.arguments
    if "--help" in arguments or "--version" in arguments:
        return None
    if name == "dropdb" or (name in ADMIN_CLIENTS and "drop" in arguments):
        return " ".join([name, *arguments[-1:]])  # the others may hold a password
    if name in MONGO_CLIENTS:
        statement = r"\w*\.dropDatabase\s*\(\)?"
    elif name in REDIS_CLIENTS:
        statement = r"(?im)^flush(?:all|db)(?!\S)"
    elif name in MYSQL_CLIENTS:
        statement = r"(?i)\bdrop\s+(?:database|schema)\b[\w\s`]{0,80}"
    else:
        statement = r"(?i)\bdrop\s+(?:database\b[\w\s]{0,80}|schema\b[\w\s,]{0,80}\bcascade\b)"
    texts = [program.command.input(), *(re.sub(_OPTION, "", word) for word in arguments)]
    found = (re.search(statement, re.sub(_MENTION, " ", text)) for text in texts)
    return next((match[0] for match in found if match), None)
