"""What the commands' options have in common."""

from argparse import ArgumentTypeError, Namespace

from graphify.errors import GraphifyError
from graphify.settings import find_vault
from graphify.vault import Vault


def chosen_vault(options: Namespace) -> Vault:
    if (root := find_vault(options.vault)) is None:
        raise GraphifyError("no vault here; run this inside one, pass --vault DIR, or set GRAPHIFY_VAULT")
    return Vault(root)


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"must be a whole number above 0, not {text!r}")
    return int(text)
