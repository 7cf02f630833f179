"""Read one file with its reader, or take what an engine made of the same content before."""

import json
import unicodedata
from contextlib import suppress
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from graphify.errors import GraphifyError
from graphify.notes.note import Block
from graphify.notes.quotable import quotable_source
from graphify.support.atomic import write_atomically
from graphify.support.encoding import valid_unicode
from graphify.support.file_access import read_bytes

MAX_PARAGRAPHS = 200_000  # each costs as much as a long one, so the size of a file does not bound the work
NO_CAPTION = "has no caption"  # how a problem starts that the next build tries to mend
UNREAD = "is not read yet; `graphify build` reads it"
_CACHE_VERSION = 1


class Reading(NamedTuple):
    """What a reader made of a file, in plain values that cross between processes and into the index."""

    blocks: list[Block]  # a block's "line" is its page, second or cell where a file has those, and it is then one line
    title: str = ""  # what other texts would call it
    properties: dict[str, Any] = {}  # noqa: RUF012 - shown on its node
    facts: Any = None  # JSON for a linker, which makes edges of it
    problem: str = ""  # why a part of it was not read
    is_private: bool = False  # its author marked it so, and the graph leaves it out


class BadFile(Exception):
    """A file cannot be read. The message completes a sentence that starts with its path, as `is encrypted` does."""


class WouldBlock(Exception):
    """A file needs a slow engine, such as OCR, that only `build` waits for."""


def check_count(count: int, limit: int, things: str) -> None:
    """Raise `BadFile` if a count is over its limit."""
    if count > limit:
        raise BadFile(f"is over the limit of {limit:,} {things}")


def cached_file(cache: Path, digest: str) -> Path:
    """Return where the reading of the content with this digest is cached."""
    return cache / f"{digest}-v{_CACHE_VERSION}.json"


def read_quickly(reader: str, file: Path, cached: Path) -> Reading:
    """Return the cached reading, or else read the file if that needs no slow engine."""
    with suppress(OSError, ValueError, TypeError):
        return Reading(**json.loads(read_bytes(cached)))
    try:
        return _read(reader, file, blocking=False)
    except WouldBlock:
        return Reading([], problem=UNREAD)
    except GraphifyError as error:
        return Reading([], problem=f"is not read: {error}")


def read_blocking(reader: str, file: Path, cached: Path) -> None:
    """Read the file, with slow engines too, and cache the reading."""
    reading = _read(reader, file, blocking=True)
    cached.parent.mkdir(exist_ok=True)
    write_atomically(cached, [json.dumps(reading._asdict()).encode()])


def _read(reader: str, file: Path, blocking: bool) -> Reading:
    module = "code.reader" if reader == "code" else reader
    try:
        reading: Reading = import_module(f"graphify.sources.{module}").read(file, blocking)
    except BadFile as error:
        return Reading([], problem=str(error))
    except UnicodeDecodeError:
        return Reading([], problem="is not UTF-8 text; save it as UTF-8")
    except (WouldBlock, GraphifyError):
        raise
    except Exception as error:  # whatever one file does to a library, the other files are still wanted
        return Reading([], problem=f"could not be read ({type(error).__name__})")
    return reading._replace(blocks=_filtered(reading.blocks), title=_clean(reading.title))


def _filtered(blocks: list[Block]) -> list[Block]:
    """Hide secrets and private spans in all blocks at once: one may run over several, and most files have none."""
    lines = iter(_clean("\n".join(block[2] for block in blocks)).split("\n"))
    kept: list[Block] = []
    for line, kind, old, marked in blocks:
        new = "\n".join(islice(lines, old.count("\n") + 1))
        if new == old or new.strip():
            kept.append((line, kind, new, marked if new == old else []))
    return kept


def _clean(text: str) -> str:
    text = unicodedata.normalize("NFC", valid_unicode(text).replace("\0", ""))
    return quotable_source(text)
