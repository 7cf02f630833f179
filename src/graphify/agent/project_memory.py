"""The project that the server was started for, and its vault."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.index.reading import read_index
from graphify.memory.filenames import kebab
from graphify.memory.projects import find_checkout
from graphify.memory.reader import Reader
from graphify.memory.visibility import seen_from
from graphify.memory.writer import Writer
from graphify.settings import find_vault
from graphify.vault import Vault
from graphify.views.refresh import write_memories

T = TypeVar("T")

_MEND = "Ask the user to run `graphify setup` in the project's folder, then call again; no restart is needed"


class Place(NamedTuple):
    folder: Path
    vault: str | None = None  # as given by `--vault`

    def root(self) -> Path:
        """Looked for at each call, since the client does not restart a server."""
        if (found := find_vault(self.vault, folder=self.folder)) is None:
            raise GraphifyError(f"{self.folder}: has no vault. {_MEND}")
        if not (root := Vault(found).root).is_dir():
            raise GraphifyError(f"{root}: the vault is not there. {_MEND}. `graphify doctor` says more")
        return root

    def read(self, question: Callable[[Reader], T], project_id: str = "", text: bool = False) -> T:
        """`text` says whether the question needs the full-text tables."""
        root = self.root()
        project = self._other_project(root, project_id)

        def ask(db: Index) -> T:
            reader = Reader(root, db, self.folder)
            if project:
                reader.project = kebab(project)
            return question(reader)

        with seen_from(root, self.folder, project):
            return read_index(root, ask, text)

    def look(self, question: Callable[[Path], T]) -> T:
        """For a question that is given the vault's root, and opens the index by itself."""
        root = self.root()
        with seen_from(root, self.folder):
            return question(root)

    def write(self, work: Callable[[Writer], T], project_id: str = "") -> T:
        root = self.root()
        return write_memories(root, work, self._other_project(root, project_id), self.folder)

    def write_memories(self, work: Callable[[Writer], T], project: str | None = None) -> T:
        return self.look(lambda root: write_memories(root, work, project, self.folder))

    def _other_project(self, root: Path, project_id: str) -> str | None:
        """To claude-recall a project's id is its folder's name, to which we may have added a suffix."""
        if not project_id:
            return None
        if not (name := kebab(project_id)):
            raise GraphifyError(f"{project_id[:80]!r} is no name for a project")
        checkout = find_checkout(self.folder, root)
        return None if checkout and kebab(checkout.name) == name else project_id
