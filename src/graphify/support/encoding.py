"""Make outside text safe to store and send."""


def valid_unicode(text: str) -> str:
    """Replace each lone surrogate with `?`. JSON and file names can hold them, but UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def losslessly_decoded(content: bytes) -> str:
    """Decode what should be UTF-8, and keep any other bytes. `os.fsdecode` does that too, but not on Windows."""
    return content.decode(errors="surrogateescape")


def losslessly_encoded(text: str) -> bytes:
    """Undo `losslessly_decoded`."""
    return text.encode(errors="surrogateescape")
