"""What was there before `setup`. Whatever else is ours goes at `--uninstall`, so a lost receipt costs little."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphify.claude.setup.json_text import Keys
from graphify.claude.setup.places import Scope
from graphify.folders import user_folder
from graphify.state_files import DamagedError, read_state_file
from graphify.views.mark import digest

_VERSION = 1


class Receipt:
    """For a file, a folder or a value in a file: the text to put back, or None if it is just to be left."""

    def __init__(self, place: Scope) -> None:
        self.file = user_folder("state") / f"setup-{digest(place.settings)}.json"
        self.exists, self._place = False, place
        self._before: dict[tuple[str | int, ...], str | None] = {}
        with suppress(DamagedError):
            read_state_file(self.file, _VERSION, self._load)

    def _load(self, stored: dict[str, Any]) -> None:
        self._before = {tuple(row["at"]): row["text"] and str(row["text"]) for row in stored["before"]}
        self.exists = True

    def note(self, path: Path, keys: Keys = (), text: str | None = None) -> None:
        self._before.setdefault((str(path), *keys), text)

    def has(self, path: Path, keys: Keys = ()) -> bool:
        return (str(path), *keys) in self._before

    def text_of(self, path: Path, keys: Keys = ()) -> str | None:
        return self._before.get((str(path), *keys))

    def text(self) -> str:
        before = [{"at": at, "text": text} for at, text in self._before.items()]
        return json.dumps({"version": _VERSION, "settings": str(self._place.settings), "before": before}) + "\n"
