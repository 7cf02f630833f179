"""Our files in a folder that is full of other programs' files."""

from pathlib import Path

from graphify.atomic import write_atomically

_OURS = "Written by `graphify schedule install`"
MARK = f"{_OURS}, version 1. Installing again replaces it."


def is_ours(file: Path) -> bool:
    return file.is_file() and _OURS.encode() in file.read_bytes()


def is_foreign(file: Path) -> bool:
    """A link counts, even one that leads nowhere: that is how systemd masks a unit."""
    return (file.exists() or file.is_symlink()) and not is_ours(file)


def holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content


def write(file: Path, content: bytes) -> None:
    if not holds(file, content):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, [content])
        file.chmod(0o644)  # whatever the umask; launchd refuses a file that others may write
