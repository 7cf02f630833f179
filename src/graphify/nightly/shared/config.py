"""Which server a vault uses, and which space on it.

An address may hold a password, so no message quotes it. Spaces keep one vault's observations out of another's notes.
"""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from graphify.errors import GraphifyError
from graphify.folders import user_folder, vault_folder
from graphify.memory.filenames import kebab
from graphify.settings import user_settings, vault_settings

VARIABLE = "GRAPHIFY_POSTGRES_URL"
NOT_CONFIGURED = f"no Postgres is configured; set {VARIABLE}, or the user setting `postgres_url`"
# With a bare @, / or ? around the password, libpq may take a part of it for the host or the database, and quote that.
_URL = re.compile(r"postgres(?:ql)?://(?:[^@/?:]*(?P<password>:[^@/?]*)?@)?[^@]*")
OFF = "off"
_DEFAULT = "default"
_MARK = "shared"  # an empty file in the state folder of a vault that has used the server


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    source: str

    def malformed(self) -> GraphifyError:
        return GraphifyError(
            f"{self.source}: must be like postgresql://user@host:5432/database,"
            " with any other @, /, ? or % written as %40, %2F, %3F or %25"
        )


def has_address() -> bool:
    return bool(os.environ.get(VARIABLE, "").strip() or user_settings().postgres_url.strip())


def server_address() -> Address:
    address = Address(os.environ.get(VARIABLE, "").strip(), VARIABLE)
    if not address.url:
        source = f"{user_folder('config') / 'config.toml'}: `postgres_url`"
        address = Address(user_settings().postgres_url.strip(), source)
    if not address.url:
        raise GraphifyError(NOT_CONFIGURED)
    if not (found := _URL.fullmatch(address.url)) or not address.url.isprintable():
        raise address.malformed()
    if address.source != VARIABLE and (found["password"] or re.search(r"[?&]\w*password=", unquote(address.url))):
        raise GraphifyError(f"{address.source}: must hold no password; put that in ~/.pgpass or PGPASSWORD")
    return address


def space_of(root: Path) -> str:
    given = vault_settings(root).shared_space
    if given and not kebab(given):
        raise GraphifyError(f"{_settings_file(root)}: `shared_space` must have a letter or a digit")
    return kebab(given) or _DEFAULT


def usable_space(root: Path) -> str:
    if (space := space_of(root)) == OFF:
        raise GraphifyError(f'{_settings_file(root)}: `shared_space = "{OFF}"` keeps this vault off Postgres')
    return space


def space_to_join(root: Path) -> str:
    """A vault that names no space gets the default one, unless that is a guess among several vaults."""
    own = vault_folder("state", root)
    others = {file.parent for name in ("buffer.sqlite", _MARK) for file in own.parent.glob(f"*/{name}")} - {own}
    if others and not vault_settings(root).shared_space and not has_joined(root):
        raise GraphifyError(
            f"{_settings_file(root)}: this machine has several vaults, so say whom this one shares with:"
            f' set `shared_space` to "{_DEFAULT}", to a name of its own, or to "{OFF}"'
        )
    return usable_space(root)


def has_joined(root: Path) -> bool:
    return (vault_folder("state", root) / _MARK).exists()


def record_joining(root: Path) -> None:
    (vault_folder("state", root) / _MARK).touch()


def _settings_file(root: Path) -> Path:
    return root / ".graphify" / "config.toml"
