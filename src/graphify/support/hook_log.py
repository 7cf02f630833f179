"""Where a hook's errors go, since a hook must not fail. `doctor` and `serve` show them."""

import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graphify.support.file_access import read_text, replace_now
from graphify.support.folders import user_folder

_MAX_BYTES = 200_000
_MAX_MESSAGE = 600


class HookError(NamedTuple):
    """One line of the log."""

    time: str
    event: str
    message: str


def log_file() -> Path:
    """Return the log's path. Each line has the local time in ISO form, the event and the message, between tabs."""
    return user_folder("state") / "hooks.log"


def log(event: str, message: str) -> None:
    """Append an error without its secrets, and rotate the log when it is full."""
    from graphify.support.secret_filter import redact

    file = log_file()
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    event, message = (" ".join(redact(text[: 4 * _MAX_MESSAGE])[0].split()) for text in (event, message))
    with file.open("a", encoding="utf-8", errors="replace", newline="\n") as lines:
        lines.write(f"{time.strftime('%Y-%m-%dT%H:%M:%S')}\t{event[:40]}\t{message[:_MAX_MESSAGE]}\n")
        full = lines.tell() > _MAX_BYTES
    if full:
        with suppress(OSError):  # another hook is writing to it, or has rotated it; a hook does not wait
            replace_now(file, file.with_suffix(".old"))


def recent_errors() -> list[HookError]:
    """Return the last five errors of the past week."""
    since = time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(time.time() - 7 * 86_400))
    files = [file for file in (log_file().with_suffix(".old"), log_file()) if file.is_file()]
    rows = [line.split("\t", 2) for file in files for line in read_text(file, errors="replace").split("\n")]
    return [HookError(*row) for row in rows if len(row) == 3 and row[0] >= since][-5:]
