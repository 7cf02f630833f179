"""The ids of purged memories, so that an import does not bring one back. Only digests are kept."""

from hashlib import blake2b
from pathlib import Path

from graphify.folders import vault_folder
from graphify.state_files import write_state_file

PURGED_VERSION = 1


def note_purged(root: Path, memory_id: str) -> None:
    file = _file(root, memory_id)
    file.parent.mkdir(mode=0o700, exist_ok=True)
    write_state_file(file, PURGED_VERSION, {})


def was_purged(root: Path, memory_id: str) -> bool:
    return _file(root, memory_id).exists()


def _file(root: Path, memory_id: str) -> Path:
    digest = blake2b(memory_id.encode(errors="replace"), digest_size=12).hexdigest()
    return vault_folder("state", root) / "purged" / f"{digest}.json"
