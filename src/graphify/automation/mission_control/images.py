"""The vault's images, for the notes that embed them."""

from base64 import b64encode
from contextlib import suppress

from graphify.automation.mission_control.outside import ServedReader
from graphify.errors import GraphifyError
from graphify.notes.paths import IMAGES, extension, normalise
from graphify.support.file_access import read_bytes

MAX_IMAGE = 20_000_000  # bytes
_SUBTYPES = {"jpg": "jpeg", "svg": "svg+xml"}


def image_url(reader: ServedReader, path: str) -> str | None:
    """Return an image as a `data:` URL, in which not even an SVG can run or load anything. None if it is not served."""
    kind = extension(path)
    if kind not in IMAGES or not reader.serves(path):
        return None
    with suppress(GraphifyError, OSError):
        file = reader.files.locate(reader.on_disk(path))
        real_path = normalise(file.relative_to(reader.files.root).as_posix())
        is_image = extension(real_path) in IMAGES and reader.serves(real_path)  # a link may lead to a note
        if is_image and file.is_file() and file.stat().st_size <= MAX_IMAGE:
            return f"data:image/{_SUBTYPES.get(kind, kind)};base64,{b64encode(read_bytes(file)).decode()}"
    return None
