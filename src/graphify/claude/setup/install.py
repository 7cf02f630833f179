"""Set Claude Code up, and take that back."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from graphify import feedback
from graphify.agent.moved_vault import follow_setup
from graphify.claude.setup.generated import generated_files, remove_generated
from graphify.claude.setup.git_exclude import add_exclusion, refuse_tracked_settings, remove_exclusion
from graphify.claude.setup.hook_entries import add_hooks, our_hooks, remove_hooks
from graphify.claude.setup.json_file import JsonFile
from graphify.claude.setup.places import Place
from graphify.claude.setup.plan import Change, Plan
from graphify.claude.setup.server_entries import add_server, remove_server
from graphify.claude.setup.shipped import add_shipped, remove_shipped
from graphify.errors import GraphifyError
from graphify.folders import user_folder
from graphify.memory.init import init
from graphify.settings import find_vault, vault_settings
from graphify.ties import own_tie, read_ties, ties_file, ties_text
from graphify.vault import Vault
from graphify.views.commands import tracked_unasked
from graphify.views.ledger import folders_with_views
from graphify.views.refresh import refresh_views

_NEW_VAULT = "~/graphify-vault"


class Done(NamedTuple):
    vault: Path | None
    changes: list[Change]
    vault_created: bool = False
    guardrails: bool = False


def install(place: Place, given: str | None, guardrails: bool | None, force: bool, dry_run: bool) -> Done:
    """Unless told, it keeps the vault and the guardrails as they are."""
    with _planning(place, force, dry_run) as plan:
        settings, ties = JsonFile(plan, place.settings), read_ties()
        previous = own_tie(place.tie, ties)
        vault, is_new = _choose_vault(given, previous)
        if guardrails is None:
            guardrails = any(hook.guardrails for hook in our_hooks(settings))
        plan.is_first = not is_set_up(plan)
        for file in generated_files(plan) if plan.is_first else ():
            plan.receipt.note(file)
        plan.write(ties_file(), ties_text(ties | {place.tie: str(vault)}, set_up=place.root))
        refuse_tracked_settings(plan)
        add_exclusion(plan)
        add_hooks(settings, guardrails)
        add_server(plan, settings)
        add_shipped(plan)
        plan.check()
        if overruled := overruling(vault, place):
            feedback.warn(overruled)
        for problem, remedy in tracked_unasked(vault, place.root) if place.root else ():
            feedback.warn(f"{problem}. {remedy}")
        if not dry_run:
            if is_new:
                init(vault)
            plan.save_receipt()  # first, so that a setup that is cut short can be taken back
            plan.apply()
            follow_setup(vault, project=place.tie, previous=previous)
            Vault(vault).run_jobs()
            if place.root and place.root in folders_with_views(vault):  # an earlier release left them for git to stage
                refresh_views(vault, place.root)
        return Done(vault, plan.changes(), is_new, guardrails)


def uninstall(place: Place, given: str | None, force: bool, dry_run: bool) -> Done:
    """Where `setup` never ran, what looks like ours came with the repository, and only `force` removes it."""
    with _planning(place, force, dry_run) as plan:
        settings, ties = JsonFile(plan, place.settings), read_ties()
        vault = find_vault(given if place.root else ties.get(place.tie), folder=place.root)
        vault = vault and _real(vault)
        if not (is_set_up(plan) or place.tie in ties or force):
            return Done(None, [])
        remove_shipped(plan)
        remove_server(plan, settings)
        remove_hooks(settings)
        remove_exclusion(plan)
        remove_generated(plan, vault, dry_run)
        if ties.pop(place.tie, None):
            plan.write(ties_file(), ties_text(ties) if ties else None)
        plan.check()
        if not dry_run:
            plan.apply()
            plan.receipt.file.unlink(missing_ok=True)
        return Done(vault, plan.changes())


def is_set_up(plan: Plan) -> bool:
    return bool(our_hooks(JsonFile(plan, plan.place.settings))) or plan.receipt.exists


def overruling(tied: Path, place: Place) -> str:
    """Says so if another vault comes before the tied one."""
    first = find_vault(use_default=False, folder=place.root or Path.home())
    if not first or _real(first) == tied:
        return ""
    why = "GRAPHIFY_VAULT names it" if os.environ.get("GRAPHIFY_VAULT") else "a vault at or above a folder comes first"
    return f"{first} is used and not {tied}, since {why}"


@contextmanager
def _planning(place: Place, force: bool, dry_run: bool) -> Iterator[Plan]:
    """Runs take turns, since all projects share the ties and the client's own file."""
    if dry_run:
        yield Plan(place, force)
        return
    user_folder("state").mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(user_folder("state") / "setup.lock"):
        yield Plan(place, force)


def _choose_vault(given: str | None, tied: str | None) -> tuple[Path, bool]:
    """And whether it has to be laid out. One that has anything in it is left as its owner has it."""
    found = given or tied or find_vault()
    vault = _real(found or _NEW_VAULT)
    if vault.is_dir():
        vault_settings(vault)  # the hooks could not say that these are damaged
        return vault, not any(vault.iterdir())
    if vault.exists():
        raise GraphifyError(f"{vault}: is not a folder")
    if found and not given and found != Path(os.environ.get("GRAPHIFY_VAULT", "")):  # its disk may be unplugged
        raise GraphifyError(f"{vault}: the vault is missing; give its new place, or that one to start anew, as --vault")
    return vault, True


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))
