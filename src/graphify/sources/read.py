"""Read one file with its reader, or take what an engine made of the same content before."""

import json
import unicodedata
from contextlib import suppress
from importlib import import_module
from itertools import islice
from pathlib import Path

from graphify.atomic import write_atomically
from graphify.encoding import valid_unicode
from graphify.errors import GraphifyError
from graphify.notes.note import Block
from graphify.notes.quotable import quotable_source
from graphify.sources.reading import BadFile, Reading, TakesLong

UNREAD = "is not read yet; `graphify build` reads it"
_CACHE_VERSION = 1


def cached_file(cache: Path, digest: str) -> Path:
    return cache / f"{digest}-v{_CACHE_VERSION}.json"


def read_quickly(reader: str, file: Path, cached: Path) -> Reading:
    with suppress(OSError, ValueError, TypeError):
        return Reading(**json.loads(cached.read_bytes()))
    try:
        return _read(reader, file, patient=False)
    except TakesLong:
        return Reading([], problem=UNREAD)
    except GraphifyError as error:
        return Reading([], problem=f"is not read: {error}")


def read_patiently(reader: str, file: Path, cached: Path) -> None:
    reading = _read(reader, file, patient=True)
    cached.parent.mkdir(exist_ok=True)
    write_atomically(cached, [json.dumps(reading._asdict()).encode()])


def _read(reader: str, file: Path, patient: bool) -> Reading:
    try:
        reading: Reading = import_module(f"graphify.sources.{reader}").read(file, patient)
    except BadFile as error:
        return Reading([], problem=str(error))
    except UnicodeDecodeError:
        return Reading([], problem="is not UTF-8 text; save it as UTF-8")
    except (TakesLong, GraphifyError):
        raise
    except Exception as error:  # whatever one file does to a library, the other files are still wanted
        return Reading([], problem=f"could not be read ({type(error).__name__})")
    return reading._replace(blocks=_filtered(reading.blocks), title=_clean(reading.title))


def _filtered(blocks: list[Block]) -> list[Block]:
    """All at once, since a key or a private span may run over several, and since most files have neither."""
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
