"""What the commands' options have in common."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.settings import find_vault
from graphify.support.vault_identity.recognise import folder_name
from graphify.support.vault_identity.records import arrivals
from graphify.vault import OUTPUT_FOLDER, Vault

_MAX_INPUT = 16 << 20  # bytes


def chosen_vault(options: Namespace, reading: bool = True) -> Vault:
    """Return the command's vault. With none, a built repository or a folder of notes will do for reading."""
    if (root := find_vault(options.vault) or (_folder_to_read() if reading else None)) is None:
        raise GraphifyError(
            "no vault here; pass --vault DIR, set GRAPHIFY_VAULT, or make one with `graphify init`;"
            " for Claude Code, run `graphify setup` in the project"
        )
    vault = Vault(root)
    if vault.root.is_dir():
        folder_name(vault.root)  # finds out whether it has moved
        deliver_to_moved_vaults()
    if "this_project" in options and (options.this_project or os.environ.get("CLAUDECODE")):
        vault = vault.for_agent(Path.cwd(), project=getattr(options, "project", None))
    return vault.in_repository(Path.cwd()) if reading and not options.vault else vault


def _folder_to_read() -> Path | None:
    from graphify.support.paths import repository_top

    top = repository_top(Path.cwd())
    if top and (top / OUTPUT_FOLDER).is_dir():
        return top
    return Path.cwd() if any(Path.cwd().glob("*.md")) else None


def deliver_to_moved_vaults() -> None:
    """Run the jobs that the hooks queued while a vault was missing, once a command has seen its new place."""
    while arrivals:
        Vault(arrivals.pop()).run_jobs()


def vault_to_write(options: Namespace) -> Vault:
    """Return the command's vault, which must be a real one and not just a folder of notes."""
    return chosen_vault(options, reading=False)


def add_project(parser: ArgumentParser) -> None:
    """Add `--project` and `--global`."""
    parser.add_argument("--project", metavar="P", help="the project (default: the one whose folder you are in)")
    parser.add_argument("--global", dest="project", action="store_const", const="global", help="of no one project")


def add_agent(parser: ArgumentParser) -> None:
    """Add `--agent`."""
    usual = "claude" if os.environ.get("CLAUDECODE") else "user"
    parser.add_argument("--agent", default=usual, metavar="A", help="whose journal it goes in (default: %(default)s)")


def given_text(words: list[str]) -> str:
    """Join the words into a text, or for a lone dash read standard input."""
    if words != ["-"]:
        return " ".join(words)
    given = sys.stdin.buffer.read(_MAX_INPUT + 1)
    if len(given) > _MAX_INPUT:
        raise GraphifyError(f"standard input: is over {_MAX_INPUT >> 20} MB")
    try:
        return given.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise GraphifyError("standard input: is not UTF-8 text") from error


def count(text: str) -> int:
    """Parse an option's value as a whole number above 0."""
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"must be a whole number above 0, not {text!r}")
    return int(text)
