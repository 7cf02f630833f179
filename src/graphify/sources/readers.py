"""Choose a file's reader. Every scan does this, so it loads none of them.

A reader is a module with `read(file: Path, blocking: bool) -> Reading`. Unless `blocking`, it raises `WouldBlock` in
place of starting an engine. It raises `BadFile` for a fault of the file, and `GraphifyError` for one of the engine.
"""

from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

from graphify.notes.paths import IMAGES, RECORDINGS, extension
from graphify.sources.code.languages import language_of
from graphify.support.extras import MODULES

# What each extra's files are called.
EXTRAS = {"code": "code file", "docs": "document", "ocr": "image", "media": "recording"}


class Reader(NamedTuple):
    """What a reader needs, and which files it takes."""

    extra: str
    max_mb: float
    suffixes: frozenset[str]
    settings: tuple[str, ...] = ()  # the user's settings that change what it yields
    helped_by: tuple[str, ...] = ()  # other extras that do


READERS = {
    "code": Reader("code", 2, frozenset()),
    "notebook": Reader("code", 100, frozenset({"ipynb"})),  # most of a large one is outputs, which are not read
    "mdx": Reader("", 10, frozenset({"mdx"}), helped_by=("code",)),
    "pdf": Reader("docs", 200, frozenset({"pdf"}), helped_by=("ocr",)),
    "docx": Reader("docs", 50, frozenset({"docx"})),
    "html": Reader("docs", 10, frozenset({"html", "htm", "xhtml"})),
    "text": Reader("docs", 10, frozenset({"txt", "text", "rst", "adoc"})),
    "markdown": Reader("", 10, frozenset()),  # a joined folder's, which are no notes of the vault
    "image": Reader("ocr", 50, IMAGES - {"svg"} | {"tif", "tiff"}, ("vision_model",)),
    "recording": Reader("media", 4000, RECORDINGS, ("whisper_model",)),
}
_BY_SUFFIX = {suffix: name for name, reader in READERS.items() for suffix in reader.suffixes}


def reader_of(on_disk: str) -> str | None:
    """Return the name of the file's reader, or None if it has none."""
    return _BY_SUFFIX.get(extension(on_disk)) or ("code" if language_of(on_disk) else None)


@cache
def is_installed(extra: str) -> bool:
    """Tell whether an extra is installed. The empty name always is."""
    return not extra or find_spec(MODULES[extra]) is not None
