"""Which language a file is in."""


def language_of(on_disk: str) -> str | None:
    return None
