"""Where the server is. An address may hold a password, so no message quotes it."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from graphify.errors import GraphifyError
from graphify.folders import user_folder
from graphify.settings import user_settings

VARIABLE = "GRAPHIFY_POSTGRES_URL"
NOT_CONFIGURED = f"no Postgres is configured; set {VARIABLE}, or the user setting `postgres_url`"
# With a bare @, / or ? around the password, libpq may take a part of it for the host or the database, and quote that.
_URL = re.compile(r"postgres(?:ql)?://(?:[^@/?:]*(?P<password>:[^@/?]*)?@)?[^@]*")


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
