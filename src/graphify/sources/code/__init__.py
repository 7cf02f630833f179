"""Source code, through tree-sitter. Every scan loads this package, so the parser is imported only to read."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphify.sources.reading import Reading


def read(file: Path, patient: bool) -> "Reading":
    from graphify.sources.code.reader import read_code

    return read_code(file)
