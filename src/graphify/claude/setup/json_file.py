"""One of the client's JSON files, in which some entries are ours."""

import json
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from graphify.claude.setup import json_text
from graphify.claude.setup.json_text import Keys
from graphify.claude.setup.plan import Plan
from graphify.errors import GraphifyError

Container = TypeVar("Container", dict[str, Any], list[Any])

_BLANK = "\ufeff \t\r\n"


class JsonFile:
    def __init__(self, plan: Plan, path: Path) -> None:
        self.plan, self.path = plan, path

    @property
    def text(self) -> str:
        text = self.plan.read(self.path) or ""
        return text if text.strip(_BLANK) else "{}\n"

    def get(self, keys: Keys, default: Container) -> Container:
        """The object or list there. Anything else on the way to it is refused."""
        value = self._parsed()
        for depth, key in enumerate(keys):
            self._require(value, {} if isinstance(key, str) else [], keys[:depth])
            if isinstance(key, str) and key not in value:
                return default
            value = value[key]
        self._require(value, default, keys)
        found: Container = value
        return found

    def add(self, keys: Keys, name: str | None, value: Any) -> None:
        """A member to an object or, with no name, an item to a list. What leads to it is made if need be."""
        if keys and keys[-1] not in self.get(keys[:-1], {}):
            self.add(keys[:-1], str(keys[-1]), [value] if name is None else {name: value})
            return
        if not (self.get(keys, []) if name is None else self.get(keys, {})):
            was = json_text.text_at(self.text, keys) if keys else self.plan.read(self.path)
            if was is not None:
                self.plan.receipt.note(self.path, keys, was)
        self.plan.write(self.path, json_text.appended(self.text, keys, name, value))

    def set(self, keys: Keys, value: Any) -> None:
        self.set_text(keys, json_text.spelled_for(self.text, keys, value))

    def set_text(self, keys: Keys, text: str) -> None:
        self.plan.write(self.path, json_text.replaced(self.text, keys, text))

    def remove(self, keys: Keys) -> None:
        """What this leaves empty goes too, unless it was there, and empty, before."""
        text, parent = json_text.without(self.text, keys), keys[:-1]
        self.plan.write(self.path, text)
        if json_text.text_at(text, parent) not in ("{}", "[]"):
            return
        was = self.plan.receipt.text_of(self.path, parent)
        if parent and was:
            self.set_text(parent, was)
        elif parent:
            self.remove(parent)
        elif self.plan.receipt.exists or not self.path.is_symlink():
            self.plan.write(self.path, was)

    def _parsed(self) -> Any:
        try:
            return json.loads(self.text.removeprefix("\ufeff").encode().decode(), parse_constant=_refuse)
        except UnicodeError as error:
            raise GraphifyError(f"{self.path}: is not UTF-8 text; save it as UTF-8") from error
        except (ValueError, RecursionError) as error:
            raise GraphifyError(f"{self.path}: is not valid JSON: {error}") from error

    def _require(self, value: object, like: object, keys: Keys) -> None:
        if type(value) is not type(like):
            what = f"`{'.'.join(map(str, keys))}`" if keys else "all of it"
            raise GraphifyError(f"{self.path}: {what} must be {'a list' if like == [] else 'an object'}")


def _refuse(word: str) -> NoReturn:
    raise ValueError(f"{word} is no JSON value")
