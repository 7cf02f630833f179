"""telegram.sqlite: what came in and is not handled, and what has yet to go out. The prompt hook loads this."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.support.buffer import prepare_store
from graphify.support.folders import user_folder, vault_folder

STORE_VERSION = 2
Store = sqlite3.Connection

_TABLES = """
-- `heard` is JSON, until the update is handled. The row stays, so that the update is known if it comes again.
CREATE TABLE IF NOT EXISTS updates (
    id INTEGER NOT NULL UNIQUE, time REAL NOT NULL, heard TEXT, tries INTEGER NOT NULL DEFAULT 0
);
-- A message with buttons. `card` is JSON, and is dropped on the answer unless the card takes replies.
CREATE TABLE IF NOT EXISTS cards (id TEXT PRIMARY KEY, card TEXT NOT NULL, answered REAL) WITHOUT ROWID;
-- Requests to be made, in order. `body` is JSON.
CREATE TABLE IF NOT EXISTS outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT, chat INTEGER NOT NULL, method TEXT NOT NULL, body TEXT NOT NULL, card TEXT
);
-- Which message shows which card.
CREATE TABLE IF NOT EXISTS shown (chat INTEGER, message INTEGER, card TEXT NOT NULL, PRIMARY KEY (chat, message));
-- The blocked tasks, nightly problems and groups in privacy mode that were told of.
CREATE TABLE IF NOT EXISTS told (key TEXT PRIMARY KEY) WITHOUT ROWID;
-- The groups that Telegram has given a new id.
CREATE TABLE IF NOT EXISTS upgraded (chat INTEGER PRIMARY KEY, supergroup INTEGER NOT NULL);
-- `project` is a JSON list of the name and keys of the project that it is for; it is empty for any.
CREATE TABLE IF NOT EXISTS for_agent (
    id INTEGER PRIMARY KEY, time REAL NOT NULL, text TEXT NOT NULL, project TEXT NOT NULL
);
"""


def store_file(root: Path) -> Path:
    """Return the path of the vault's Telegram store."""
    return vault_folder("state", root) / "telegram.sqlite"


@contextmanager
def open_store(root: Path, timeout: float = 60) -> Iterator[Store]:
    """Open the store; `with store:` commits. It has no write-ahead log, in which erased text would linger."""
    file = store_file(root)
    (user_folder("state") / "telegram").touch()  # without it, the prompt hook does not look for a vault
    try:
        with closing(sqlite3.connect(file, timeout=timeout)) as store:
            prepare_store(store, file, STORE_VERSION, _TABLES)
            if store.execute("PRAGMA user_version").fetchone() == (1,):  # it lacks only a table
                store.executescript(f"BEGIN IMMEDIATE; {_TABLES} PRAGMA user_version = {STORE_VERSION}; COMMIT;")
            yield store
    except sqlite3.Error as error:
        advice = "; delete it to begin a new one" if type(error) is sqlite3.DatabaseError else ""  # it is damaged
        raise GraphifyError(f"{file}: {error}{advice}") from error
