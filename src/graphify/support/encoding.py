"""Make outside text safe to store and send."""


def valid_unicode(text: str) -> str:
    """Replace each lone surrogate with `?`. JSON and file names can hold them, but UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()
