"""Read configuration files from disk, and remember what was seen, so that a later run can tell if any has changed.

They are no part of the graph. One may lie in a dot folder, be ignored by git, or stand above the folder that is built.
"""

import json
import os
import posixpath
import re
import unicodedata
from hashlib import blake2b
from typing import Any

from graphify.notes.paths import normalise
from graphify.support.file_access import open_to_read

MAX_MB = 1
_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)")
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*+[\]}}])")

Config = dict[str, Any]


class ConfigFiles:
    """Reads each file once. Paths are absolute, with forward slashes."""

    def __init__(self) -> None:
        self.seen: dict[str, str] = {}  # a digest for each path that was looked at; a folder's ends with a slash
        self.problems: dict[str, str] = {}
        self._parsed: dict[str, tuple[Config | None, str]] = {}

    def read(self, path: str, *, quietly: bool = False) -> Config | None:
        """Return a JSON or YAML file's object: None if there is no such file, and an empty one if it is damaged."""
        if path not in self._parsed:
            content = _content(path)
            self.seen[path] = _digest(content)
            self._parsed[path] = _parse(path, content)
        config, problem = self._parsed[path]
        if problem and not quietly:
            self.problems[path] = f"{problem}; imports are resolved without it"
        return config

    def is_repository(self, folder: str) -> bool:
        """Return whether the folder is the top of a git repository."""
        path = posixpath.join(folder, ".git")
        self.seen[path] = _digest(_content(path))
        return bool(self.seen[path])

    def subfolders(self, folder: str) -> list[str]:
        """Return the names of the folders in a folder, but for dot folders and `node_modules`."""
        content = _content(f"{folder}/")
        self.seen[f"{folder}/"] = _digest(content)
        return content.decode().split("/") if isinstance(content, bytes) and content else []


def have_changed(seen: dict[str, str]) -> bool:
    """Return whether any file or folder that `ConfigFiles` looked at has come, gone or changed."""
    return any(_digest(_content(path)) != digest for path, digest in seen.items())


def mapping(value: object) -> Config:
    """Return the value if it is an object, and otherwise an empty one."""
    return value if isinstance(value, dict) else {}


def texts(value: object) -> list[str]:
    """Return the strings of a list. One string is a list of one."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _content(path: str) -> bytes | str | None:
    """Return a file's bytes or a folder's subfolders; or else why they cannot be read, or None if it is not there."""
    if not path.isascii() and not os.path.exists(path):  # the graph spells names in NFC, and the disk may not
        path = unicodedata.normalize("NFD", path)
    if path.endswith("/.git"):  # only whether it is there matters
        return b"" if os.path.exists(path) else None
    try:
        if path.endswith("/") and os.path.isdir(path):
            names = [entry.name for entry in os.scandir(path) if entry.is_dir() and entry.name != "node_modules"]
            return "/".join(sorted(normalise(name) for name in names if not name.startswith("."))).encode()
        if not os.path.isfile(path):  # opening a pipe would wait for ever
            return None
        if os.path.getsize(path) > MAX_MB * 1_000_000:
            return f"is over the size limit of {MAX_MB} MB"
        with open_to_read(path) as file:
            return file.read()
    except OSError as error:
        return f"cannot be read: {error.strerror}"


def _digest(content: bytes | str | None) -> str:
    return blake2b(content, digest_size=8).hexdigest() if isinstance(content, bytes) else content or ""


def _parse(path: str, content: bytes | str | None) -> tuple[Config | None, str]:
    if content is None:
        return None, ""
    if isinstance(content, str):
        return {}, content
    try:
        text = unicodedata.normalize("NFC", content.decode(json.detect_encoding(content)))
        config = _parse_yaml(text) if path.endswith(".yaml") else _parse_json(text)
    except json.JSONDecodeError as error:
        return {}, f"is not valid JSON (line {error.lineno})"
    except (ValueError, RecursionError):
        return {}, f"is not valid {'YAML' if path.endswith('.yaml') else 'JSON'}"
    return (config, "") if isinstance(config, dict) else ({}, "does not hold an object")


def _parse_json(text: str) -> object:
    """Parse JSON that may have comments and trailing commas, or be empty, as TypeScript allows."""
    text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    text = _TRAILING_COMMA.sub(lambda found: found[1] or "", text)
    return json.loads(text) if text.strip() else {}


def _parse_yaml(text: str) -> object:
    import yaml  # slow to import, and every refresh loads this module

    try:
        return yaml.load(text, yaml.BaseLoader) or {}
    except yaml.YAMLError as error:
        raise ValueError from error
