"""Read one file with its reader, or take what an engine made of the same content before."""

import json
import unicodedata
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from graphify.atomic import write_atomically
from graphify.errors import GraphifyError
from graphify.notes.note import Block
from graphify.secret_filter import redact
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
    """All at once, since a key may run over several, and since most files have no secret."""
    if not blocks:
        return []
    parts = _clean("\f".join(block[2].replace("\f", " ") for block in blocks)).split("\f")
    if len(parts) != len(blocks):  # what was taken out had some of them in it; the rest keep their places
        same = next((at for at, part in enumerate(parts) if part != blocks[at][2]), len(parts) - 1)
        blocks = blocks[: same + 1] + blocks[same + 1 + len(blocks) - len(parts) :]
    return [
        (line, kind, new, marked if new == old else [])
        for (line, kind, old, marked), new in zip(blocks, parts, strict=False)
    ]


def _clean(text: str) -> str:
    text = unicodedata.normalize("NFC", text.encode(errors="replace").decode().replace("\0", ""))
    return redact(text, contacts=False)[0]
