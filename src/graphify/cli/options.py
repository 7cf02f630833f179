"""What the commands' options have in common."""

from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.settings import find_vault
from graphify.vault import Vault


def chosen_vault(options: Namespace) -> Vault:
    """With no vault to be found, a folder that has notes right in it will do for reading."""
    if (root := find_vault(options.vault)) is None and not any(Path.cwd().glob("*.md")):
        raise GraphifyError("no vault here; run this inside one, pass --vault DIR, or set GRAPHIFY_VAULT")
    return Vault(root or ".")


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"must be a whole number above 0, not {text!r}")
    return int(text)
