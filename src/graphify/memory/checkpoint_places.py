"""Where each branch's checkpoint is kept."""

from hashlib import blake2b

from graphify.memory.filenames import kebab
from graphify.memory.reader import Reader
from graphify.notes.paths import normalise, title_of
from graphify.support.branches import MAIN_BRANCHES, current_branch
from graphify.support.secret_filter import redact

_NAME = "checkpoint"
_MAX_LABEL = 40


def branch_of(reader: Reader) -> str:
    """Return the branch that the reader's folder is on; "" without git, or if another project is meant."""
    if not reader.checkout or reader.project != reader.own_project:
        return ""
    return current_branch(reader.checkout.root)


def usual_path(reader: Reader, project: str, branch: str) -> str:
    """Return `checkpoint.md` for the main branch or none, and a name of its own for any other branch."""
    folder = reader.folder_in(reader.settings.journal_folder, project)
    if not branch or branch in MAIN_BRANCHES:
        return f"{folder}/{_NAME}.md"
    label = kebab(redact(branch, contacts=False)[0])[:_MAX_LABEL]
    if label != branch:  # `fix/a` and `Fix-A` must not share a note
        label = f"{label} {blake2b(branch.encode(errors='replace'), digest_size=3).hexdigest()}".strip()
    return f"{folder}/{_NAME} {label}.md"


def checkpoint_path(reader: Reader, project: str, branch: str = "") -> str:
    """Return the path of a branch's checkpoint, spelled as in the vault if it exists."""
    path = usual_path(reader, project, branch)
    if other := reader.files.other_name(reader.on_disk(path)):
        return normalise(other)
    known = sorted(reader.index.paths(stems=[title_of(path)]).values())
    return path if path in known else next((found for found in known if found.casefold() == path.casefold()), path)
