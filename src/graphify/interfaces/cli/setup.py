"""`graphify setup`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from graphify.errors import GraphifyError
from graphify.interfaces.claude.setup.install import SetupResult, install, uninstall
from graphify.interfaces.claude.setup.places import USER, SetupScope, project_here
from graphify.interfaces.cli.console import confirmed, print_result
from graphify.interfaces.cli.import_ import describe_history, print_imported
from graphify.support import feedback
from graphify.support.claude_folders import claude_folder
from graphify.support.paths import shell_word
from graphify.vault import Vault

if TYPE_CHECKING:
    from graphify import History

EXAMPLE = "graphify setup --vault ~/notes"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--user", action="store_true", help="for all your projects, and not just this one")
    add("--guardrails", action=BooleanOptionalAction, help="stop destructive commands (default: as before, or off)")
    add("--same-as", metavar="DIR", help="share the memory of the project that is or was in DIR, as a copy of it")
    add("--force", action="store_true", help="replace skills, a rule or a server that have our names but are not ours")
    add("--uninstall", action="store_true", help="take out what setup added; the vault stays")
    add("--no-model", action="store_true", help="do not fetch the models for recall by meaning and for changes of mind")
    add("--dry-run", action="store_true", help="only show which files would change")


def run(options: Namespace) -> None:
    if options.uninstall and options.guardrails is not None:
        options.refuse("--uninstall takes out everything; to turn off just the guardrails, use --no-guardrails alone")
    if options.same_as and (options.user or options.uninstall):
        options.refuse("--same-as sets up one project, so it goes with neither --user nor --uninstall")
    if not (place := USER if options.user else project_here()):
        raise GraphifyError("this folder is no project; run this in one, or add --user for all of them")
    if options.uninstall:
        done = uninstall(place, options.vault, force=options.force, dry_run=options.dry_run)
    else:
        done = install(
            place,
            options.vault,
            options.guardrails,
            force=options.force,
            dry_run=options.dry_run,
            same_as=options.same_as,
        )
    changes = [change._asdict() for change in done.changes]
    vault = place.vault(done.vault) if done.vault and not options.uninstall else None
    history = _waiting_history(vault) if vault else None
    result = {"project": place.root, **done._asdict(), "changes": changes, "dry_run": options.dry_run}
    result["history"] = history
    files = [f"{status:9}{_short(path, place)}" for path, status in done.changes]
    print_result(result, *files, *_summary(done, place, options), as_json=options.json)
    if done.vault and not (options.uninstall or options.dry_run or options.no_model):
        Vault(done.vault).fetch_model(for_hooks=True)
    if vault and history and history.bytes and not options.json:
        _offer_import(vault, history, place, may_ask=bool(done.changes) and not options.dry_run)


def _waiting_history(vault: Vault) -> "History | None":
    try:
        return vault.waiting_history()
    except GraphifyError as error:  # setup itself has worked
        feedback.warn(str(error))
        return None


def _offer_import(vault: Vault, history: "History", place: SetupScope, *, may_ask: bool) -> None:
    """Say what Claude Code has kept. Only someone at a terminal is asked, and only a yes imports it."""
    found = describe_history(history.conversations, history.auto_memory_files)
    whose = "this project" if place.root else "your projects"
    print(f"Claude Code has kept {found} of {whose} ({max(history.bytes / 1e6, 0.1):,.1f} MB).")
    if may_ask and confirmed("Import what is worth keeping now?"):
        print_imported(vault.import_from(), as_json=False)
    else:
        command = "graphify import" if place.root else f"graphify import {shell_word(claude_folder() / 'projects')}"
        print(f"`{command}` brings in what is worth keeping; add --dry-run to look first.")


def _short(path: Path, place: SetupScope) -> Path:
    return path.relative_to(place.root) if place.root and path.is_relative_to(place.root) else path


def _summary(done: SetupResult, place: SetupScope, options: Namespace) -> list[str]:
    where = place.root or "all your projects"
    if options.uninstall and not done.changes:
        return [f"Nothing to take out: graphify is not set up for {where}."]
    if options.uninstall:
        lines = [f"Your notes stay in {done.vault}."] if done.vault else []
    else:
        lines = [f"Vault: {done.vault}{' (new)' if done.vault_created else ''}"]
        lines.append(f"Guardrails: {'on' if done.guardrails else 'off'}")
    if options.dry_run:
        return [*lines, "This was a dry run, and nothing was changed."]
    if options.uninstall:
        return [*lines, f"graphify is no longer set up for {where}."]
    if not done.changes:
        return [*lines, f"Already set up for {where}."]
    return [*lines, f"Set up for {where}. Start a new Claude Code conversation; `graphify doctor` checks it all."]
