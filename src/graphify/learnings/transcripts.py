"""Claude Code's transcripts: where a project's are, and the markers in them."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from graphify.learnings.learning import FoundLearnings, Learning, Origin, Problem, markers_in
from graphify.memory.projects import find_checkout

_MAX_LINE_MB = 32
_MAX_SLUG = 200  # the client cuts a longer one, and adds a hash
_OPENING_LINES = 50  # among which a transcript says where its session began


def project_transcripts(vault: Path, folder: Path | None = None) -> list[Path]:
    """Return the transcripts of sessions begun in or below this project's folder, subagents' too."""
    here = Path(os.path.realpath(folder or "."))
    checkout = find_checkout(here, vault)
    root = checkout.root if checkout else here
    slug = _slug(root)

    def is_ours(file: Path, folder: Path) -> bool:
        # `shop/api`, `shop-api` and `shop.api` have one slug, so only the transcript can tell them apart.
        began = _first_folder(file)
        if began is None or (folder.name == slug and _slug(began) != slug):
            return folder.name == slug
        other = find_checkout(began, vault)
        return began == root or bool(checkout and other and set(checkout.keys) & set(other.keys))

    projects = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser() / "projects"
    folders = sorted(projects.glob(f"{slug[:_MAX_SLUG]}*"))
    return [file for folder in folders for file in sorted(folder.rglob("*.jsonl")) if is_ours(file, folder)]


def read_transcripts(paths: Iterable[Path]) -> FoundLearnings:
    """Return the learnings in these transcripts. A folder stands for the transcripts in it."""
    found = FoundLearnings()
    files = (file for path in paths for file in (sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]))
    for file in dict.fromkeys(files):
        try:
            for item in _read(file):
                if isinstance(item, Learning):
                    found.learnings.append(item)
                else:
                    found.problems.append(item)
        except OSError as error:
            found.problems.append(Problem(str(file), None, f"cannot be read: {error.strerror}", fatal=True))
    return found


def _read(file: Path) -> Iterator[Learning | Problem]:
    written = datetime.fromtimestamp(file.stat().st_mtime, UTC)
    bad = []
    with file.open("rb") as stream:
        for number, line in enumerate(_lines(stream), 1):
            if line is None:
                yield Problem(str(file), number, f"this line is skipped: it is over {_MAX_LINE_MB} MB")
                continue
            # Transcripts are large, and nearly all of their lines need no parsing.
            if not line or (line.startswith(b'{"') and line.endswith(b"}") and b"learning" not in line.lower()):
                continue
            if (record := _record(line)) is None:
                bad.append(number)
                continue
            time = None
            with suppress(ValueError, OverflowError, OSError):
                time = datetime.fromisoformat(str(record.get("timestamp"))).astimezone()
            for text in _assistant_texts(record):
                yield from markers_in(text, Origin(str(file), number, time or written, dated=bool(time)))
    if bad:
        more = f", like {len(bad) - 1:,} more" if len(bad) > 1 else ""
        yield Problem(str(file), bad[0], f"this line is skipped{more}: it is not a JSON object in UTF-8")


def _lines(stream: BinaryIO) -> Iterator[bytes | None]:
    """Yield each line, or None for one that is too long to hold."""
    most = _MAX_LINE_MB << 20
    while line := stream.readline(most):
        is_whole = True
        while len(line) == most and not line.endswith(b"\n"):
            line, is_whole = stream.readline(most), False
        yield line.strip() if is_whole else None


def _record(line: bytes) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        if isinstance(record := json.loads(line.decode("utf-8-sig")), dict):
            return record
    return None


def _assistant_texts(record: dict[str, Any]) -> list[str]:
    """Return what the assistant said in a line. Other types of line repeat messages, prompts and hook output."""
    message = record.get("message")
    if not isinstance(message, dict) or record.get("type", message.get("role")) != "assistant":
        return []
    content = message.get("content")
    blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
    texts = [block.get("text") for block in blocks if isinstance(block, dict) and block.get("type") == "text"]
    return [text for text in texts if isinstance(text, str)]


def _slug(folder: Path) -> str:
    """Return the client's name for a project's folder. It counts in UTF-16, where an emoji is two characters."""
    return re.sub("[^A-Za-z0-9]", lambda other: "--" if other[0] > "\uffff" else "-", str(folder))


def _first_folder(file: Path) -> Path | None:
    with suppress(OSError), file.open("rb") as stream:
        for line in filter(None, islice(_lines(stream), _OPENING_LINES)):
            if b'"cwd"' in line and isinstance(folder := (_record(line) or {}).get("cwd"), str):
                return Path(folder)
    return None
