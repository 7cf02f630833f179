"""Which project a folder in the buffer belongs to."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from graphify.memory.writer import Writer, write


def project_finder(root: Path, recording: bool = True) -> Callable[[str], str]:
    """With `recording`, the project's note is made at once, so that a second folder of that name gets another."""

    @cache
    def project_of(folder: str) -> str:
        def find(writer: Writer) -> str:
            if recording:
                writer.project_note(writer.project)
            return writer.project

        return write(root, find, folder=Path(folder))

    return project_of
