"""Find the transcripts and the auto memory under `~/.claude/projects/`, and the folder that each is about."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from graphify.support.claude_folders import claude_folder
from graphify.support.file_access import open_to_read

INDEX = "MEMORY.md"
_FIRST_LINES = 200
_LINE_PART = 8 << 20  # bytes
_CWD = re.compile(rb'"cwd": ?("(?:[^"\\\n]|\\.){1,4096}")')
_LONGEST_NAME = 200  # the client cuts a longer one, and adds a hash


class Source(NamedTuple):
    """A transcript, or a file of auto memory."""

    kind: Literal["transcript", "auto memory"]
    file: Path
    cwd: Path  # where Claude Code was started; it may be gone
    size: int
    modified: float

    @property
    def stamp(self) -> str:
        """Differs when the file has changed. A transcript only grows."""
        return str(self.size) if self.kind == "transcript" else f"{self.size} {self.modified}"


def projects_folder() -> Path:
    """Return the folder in which Claude Code keeps a history folder for each project."""
    return claude_folder() / "projects"


def history_folders(projects: Path) -> list[Path]:
    """Return the folders in `projects`; none if it is missing."""
    return [folder for folder in _entries(projects) if os.path.isdir(folder)]


def is_history_folder(folder: Path) -> bool:
    """Tell whether a folder is one project's under `~/.claude/projects/`, or a copy of such a one."""
    if os.path.realpath(folder.parent) == os.path.realpath(projects_folder()):
        return True
    has_clients_name = re.match(r"-|[A-Za-z]--", folder.name)
    return bool(has_clients_name and _memory_files(folder / "memory")) or any(map(_cwd_of, _transcripts(folder)[:20]))


def sources_in(folder: Path, *, likely: Sequence[Path]) -> list[Source]:
    """Return all that a history folder holds. `likely` are projects that it may be named after."""
    cwds = {file: _cwd_of(file) for file in _transcripts(folder)}
    memory_files = _memory_files(folder / "memory")
    needs_name = memory_files or not all(cwds.values())
    named = _named_after(folder, list(dict.fromkeys(filter(None, cwds.values()))), likely) if needs_name else folder
    sources = [Source("transcript", file, cwd or named, *_size_and_time(file)) for file, cwd in cwds.items()]
    return sources + [Source("auto memory", file, named, *_size_and_time(file)) for file in memory_files]


def transcript_at(file: Path, *, default: Path) -> Source:
    """Return one transcript. If it does not say where it ran, that is `default`."""
    return Source("transcript", file, _cwd_of(file) or default, *_size_and_time(file))


def auto_memory_at(folder: Path, *, cwd: Path) -> list[Source]:
    """Return the files of an auto memory that is kept outside a history folder."""
    return [Source("auto memory", file, cwd, *_size_and_time(file)) for file in _memory_files(folder)]


def _entries(folder: Path) -> list[Path]:
    with suppress(OSError):
        return [folder / name for name in sorted(os.listdir(folder))]
    return []


def _transcripts(folder: Path) -> list[Path]:
    """A subagent's prompts were written by the agent. They are in a subfolder, or were once called `agent-*`."""
    return [file for file in _entries(folder) if file.suffix == ".jsonl" and not file.name.startswith("agent-")]


def _memory_files(folder: Path) -> list[Path]:
    return [file for file in sorted(folder.rglob("*.md")) if not file.name.startswith(".")]


def _size_and_time(file: Path) -> tuple[int, float]:
    with suppress(OSError):  # it is named when it is read
        status = file.stat()
        return status.st_size, status.st_mtime
    return 0, 0


def _cwd_of(transcript: Path) -> Path | None:
    """Return the first working folder in a transcript. Later ones follow the agent's `cd`."""
    if not os.path.isfile(transcript):  # opening a pipe would wait for ever
        return None
    with suppress(OSError, ValueError), open_to_read(transcript) as file:
        lines = islice(iter(lambda: file.readline(_LINE_PART), b""), _FIRST_LINES)
        if found := next(filter(None, map(_CWD.search, lines)), None):
            cwd = json.loads(found[1])
            # Another system's path must not be taken for one inside the current folder.
            return Path(os.path.realpath(cwd if os.path.isabs(cwd) else "/" + cwd.replace("\\", "/")))
    return None


def _named_after(folder: Path, cwds: list[Path], likely: Sequence[Path]) -> Path:
    """Return the folder that a history folder is named after. The name alone cannot tell `a-b` from `a/b`."""
    candidates = [*(path for cwd in cwds for path in (cwd, *cwd.parents)), *likely]
    name = os.path.normcase(folder.name)
    fitting = [path for path in candidates if os.path.normcase(_name_for(path))[:_LONGEST_NAME] == name[:_LONGEST_NAME]]
    if fitting:
        return next((path for path in likely if path in fitting), fitting[0])
    if cwds:
        return cwds[0]
    is_on_a_drive = os.name == "nt" and folder.name[1:3] == "--"  # as `D--code` for `D:\code`
    top = Path(f"{folder.name[0]}:/" if is_on_a_drive else folder.anchor)
    on_disk = list(islice(_folders_called(name, top), 2))
    return Path(os.path.realpath(on_disk[0])) if len(on_disk) == 1 else top / folder.name


def _folders_called(name: str, above: Path) -> Iterator[Path]:
    for path in _entries(above):
        own_name = os.path.normcase(_name_for(path))
        if own_name == name and os.path.isdir(path):
            yield path
        elif name.startswith(f"{own_name}-"):
            yield from _folders_called(name, path)


def _name_for(folder: Path) -> str:
    return re.sub(r"[^a-zA-Z0-9]", "-", str(folder))
