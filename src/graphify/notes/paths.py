"""Node ids of files, tags and missing notes, the kinds of files, and how a place in one is cited."""

import unicodedata

TAG = "tag:"
UNRESOLVED = "unresolved:"
CONCEPT = "concept:"
SHARED = "shared:"  # with its id, the path of a shared memory that has no note in this vault
TAG_FOLDER = "tags/"  # where `[[auth]]` would lead to an unrelated note, the tag is written `[[tags/auth|auth]]`
ATTACHMENT = "attachment"  # in place of the stamp of a file that is not read

IMAGES = frozenset({"avif", "bmp", "gif", "jpeg", "jpg", "png", "svg", "webp"})
_PLAYED = frozenset({"flac", "m4a", "mp3", "ogg", "wav", "webm", "3gp", "mkv", "mov", "mp4", "ogv"})  # by Obsidian
RECORDINGS = _PLAYED | {"aac", "oga", "opus", "avi", "m4v"}
_UNITS = {"L": "line", "p": "page", "c": "cell"}
_KINDS = {"md": "note", "canvas": "canvas"} | dict.fromkeys(IMAGES | _PLAYED | {"base", "pdf"}, "attachment")


def normalise(path: str) -> str:
    """Spell a path as Obsidian lists it."""
    if path.isascii():
        return path
    # A name that is not UTF-8 arrives with surrogates, which no export could hold.
    readable = path.encode(errors="backslashreplace").decode()
    return unicodedata.normalize("NFC", readable).replace("\u00a0", " ").replace("\u202f", " ")


def extension(path: str) -> str:
    """Return the extension in lower case, without its dot."""
    _, dot, suffix = path.rpartition(".")
    return suffix.lower() if dot and "/" not in suffix else ""


def kind_of(path: str) -> str | None:
    """Return `note`, `canvas` or `attachment`, or None for a type that Obsidian does not know."""
    return _KINDS.get(extension(path))


def unit_of(path: str) -> str:
    """Return the unit of places in the file: `L` for lines, `p` for pages, `c` for cells, `s` for seconds."""
    suffix = extension(path)
    return "s" if suffix in RECORDINGS else {"pdf": "p", "ipynb": "c"}.get(suffix, "L")


def is_shared_only(path: str) -> bool:
    """Whether this is the path of a shared memory that has no note in this vault."""
    return path.startswith(SHARED) and "." not in path


def place_in(path: str, line: int) -> str:
    """Describe a place in a file, as in `line 3`, `page 3`, `cell 3` or `at 0:03`."""
    if is_shared_only(path):
        return "not in this vault"
    if (unit := unit_of(path)) == "s":
        minutes, seconds = divmod(line, 60)
        return f"at {minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"at {minutes}:{seconds:02}"
    return f"{_UNITS[unit]} {line}"


def cited(path: str, line: int) -> str:
    """Return the path with the place in it. A line is given as `path:line`, which editors and terminals know."""
    return f"{path}:{line}" if unit_of(path) == "L" and not is_shared_only(path) else f"{path}, {place_in(path, line)}"


def without_md(name: str) -> str:
    """Remove a final `.md`, in any case."""
    return name[:-3] if name[-3:].lower() == ".md" and len(name) > 3 else name


def title_of(node: str) -> str:
    """Return what Obsidian calls a node: the file name less `.md`, or the tag with its hash. See also `titles.py`."""
    if node.startswith(TAG):
        return "#" + node.removeprefix(TAG)
    if node.startswith(UNRESOLVED):
        return node.removeprefix(UNRESOLVED)
    if node.startswith(CONCEPT):
        return node.removeprefix(CONCEPT)
    return without_md(node.rpartition("/")[2])


def title_after(path: str, title: str) -> str:
    """Return what follows a path that is shown: ` (Kyoto in May)`, or "" if the title only repeats the file name."""
    return "" if is_shared_only(path) or title.casefold() == title_of(path).casefold() else f" ({title})"


def tag_id(name: str) -> str:
    """Return the node id of a tag."""
    return TAG + name.lower()


def unresolved_id(target: str) -> str:
    """Return the node id of a link target that has no file."""
    return UNRESOLVED + without_md(target).casefold()


def is_file(node: str) -> bool:
    """Whether a node is a file, and not a tag, a missing note or a concept."""
    return not node.startswith((TAG, UNRESOLVED, CONCEPT))


def tag_named_by(node: str) -> str | None:
    """Return the id of the tag that a missing note may stand for, as `[[auth]]` may for `#auth`."""
    return TAG + node.removeprefix(UNRESOLVED).removeprefix(TAG_FOLDER) if node.startswith(UNRESOLVED) else None
