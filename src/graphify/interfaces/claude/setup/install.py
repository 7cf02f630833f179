"""Set Claude Code up, and take that back."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.interfaces.claude.setup.entries import add_server, remove_server
from graphify.interfaces.claude.setup.hook_entries import add_hooks, our_hooks, remove_hooks
from graphify.interfaces.claude.setup.json_file import JsonFile
from graphify.interfaces.claude.setup.moves import follow, lost_projects, set_aside_former
from graphify.interfaces.claude.setup.places import SetupScope, git_folders
from graphify.interfaces.claude.setup.plan import Change, Plan, setup_lock
from graphify.interfaces.claude.setup.shipped import add_shipped, remove_shipped
from graphify.interfaces.claude.setup.stand_ins import add_stand_ins, leave_stand_ins_for, share_receipts
from graphify.settings import find_vault, vault_settings
from graphify.support import feedback
from graphify.support.git import tracked_files, untrack_command, without_our_lines
from graphify.support.project_bindings import Binding, binding_for, bindings_file, bindings_text, load_bindings
from graphify.support.projects import find_checkout
from graphify.support.repository_identity import RepositoryIdentity
from graphify.vault import Vault

_COMMENT = "# Added by graphify setup"


class SetupResult(NamedTuple):
    """The vault, and the files that `install` or `uninstall` changed."""

    vault: Path | None
    changes: list[Change]
    vault_created: bool = False
    guardrails: bool = False


def install(
    place: SetupScope,
    given: str | None,
    guardrails: bool | None,
    force: bool,
    dry_run: bool,
    same_as: str | None = None,
) -> SetupResult:
    """Add the hooks, the server and the skills.

    The vault and the guardrails stay as they are unless given. A worktree or a clone takes its repository's, and
    a folder that is the `same_as` another takes that one's, with its project.
    """
    with _planning(place, force, dry_run) as plan:
        settings = JsonFile(plan, place.settings)
        bindings = load_bindings()
        earlier = _joined(same_as, given, bindings) if same_as else _earlier_binding(place, bindings)
        previous = earlier.vault or None
        vault, is_new = _choose_vault(given, previous)
        if place.root and not (previous or given):
            _check_not_lost(place.root, is_new_vault=is_new)
        if guardrails is None:
            hooks = our_hooks(settings)
            guardrails = any(hook.guardrails for hook in hooks) if hooks else earlier.guardrails
        keys = RepositoryIdentity(place.root).keys_to_store() if place.root else []
        bindings[place.binding_key] = Binding(str(vault), keys, guardrails, earlier.inherited)
        plan.is_first = not is_set_up(plan)
        for file in _generated_files(plan) if plan.is_first else ():
            plan.receipt.note(file)
        plan.write(bindings_file(), bindings_text(bindings))
        # No exclusion helps with a file that git already tracks.
        if place.root and not force and tracked_files(place.settings.parent, place.settings.name):
            raise GraphifyError(
                f"{place.settings}: is tracked by git, and the hooks would put this machine's paths in it;"
                f" run `{untrack_command([place.settings.relative_to(place.root)])}` first, or add --force"
            )
        add_exclusion(plan)
        share_receipts(plan, bindings)
        add_hooks(settings, guardrails=guardrails)
        add_stand_ins(plan)
        add_server(plan, settings)
        add_shipped(plan)
        plan.check()
        if overruled := other_vault_warning(vault, place):
            feedback.warn(overruled)
        for problem, remedy in place.vault(vault).agent.tracked_files() if place.root else ():
            feedback.warn(f"{problem}. {remedy}")
        if not dry_run:
            if is_new:
                Vault.init(vault, model=False)
            plan.save_receipt()  # first, so that a setup that is cut short can be taken back
            plan.apply()
            Vault(vault).agent.bind(place.binding_key, previous=previous)
            Vault(vault).run_jobs()
            if place.root:
                place.vault(vault).agent.refresh_generated_files()  # an earlier release left them for git to stage
        return SetupResult(vault, plan.changes(), is_new, guardrails)


def uninstall(place: SetupScope, given: str | None, force: bool, dry_run: bool) -> SetupResult:
    """Undo `install`. Where that never ran, what looks like ours is the repository's, and only `force` removes it."""
    with _planning(place, force, dry_run) as plan:
        settings = JsonFile(plan, place.settings)
        bindings = load_bindings()
        vault = find_vault(given if place.root else _earlier_binding(place, bindings).vault, folder=place.root)
        vault = vault and Vault(vault).root
        if not (is_set_up(plan) or place.binding_key in bindings or force):
            return SetupResult(None, [])
        remove_shipped(plan)
        remove_server(plan, settings)
        remove_hooks(settings)
        for exclusion in _exclusions(plan):
            if old := plan.read(exclusion.file):
                plan.write(exclusion.file, exclusion.pattern.sub("", old) or plan.receipt.text_of(exclusion.file))
        _remove_generated(plan, vault, dry_run=dry_run)
        if bindings.pop(place.binding_key, None):
            plan.write(bindings_file(), bindings_text(bindings) if bindings else None)
        leave_stand_ins_for(plan, bindings)
        plan.check()
        if not dry_run:
            plan.apply()
            plan.receipt.file.unlink(missing_ok=True)
        return SetupResult(vault, plan.changes())


def is_set_up(plan: Plan) -> bool:
    """Return whether `setup` ran for the plan's project or user."""
    return bool(our_hooks(JsonFile(plan, plan.place.settings))) or plan.receipt.exists


def other_vault_warning(bound: Path, place: SetupScope) -> str:
    """Return a warning if another vault is used in place of the bound one, or else nothing."""
    first = find_vault(use_default=False, folder=place.root or Path.home())
    if not first or Vault(first).root == bound:
        return ""
    why = "GRAPHIFY_VAULT names it" if os.environ.get("GRAPHIFY_VAULT") else "a vault at or above a folder comes first"
    return f"{first} is used and not {bound}, since {why}"


@contextmanager
def _planning(place: SetupScope, force: bool, dry_run: bool) -> Iterator[Plan]:
    """Yield a plan under the lock, once all that is recorded for its path is about the project that is there."""
    if dry_run:
        yield Plan(place, force)
        return
    if place.root:
        follow(place.root)
    with setup_lock():
        if place.root:
            set_aside_former(place.root)
        yield Plan(place, force)


def _earlier_binding(place: SetupScope, bindings: dict[str, Binding]) -> Binding:
    """Return what was chosen for this project, here or in another checkout of it. The vault is "" if nothing was."""
    if not place.root:
        return Binding(bindings[place.binding_key].vault if place.binding_key in bindings else "")
    if not (match := binding_for(place.root, bindings)):
        return Binding("")
    return match.binding._replace(guardrails=match.guardrails)


def _joined(folder: str, given: str | None, bindings: dict[str, Binding]) -> Binding:
    """Return the choices of the project that is or was in `folder`, with its keys as inherited ones."""
    other = Path(os.path.realpath(os.path.expanduser(folder)))
    binding = bindings.get(str(other)) or _earlier_binding(SetupScope(other), bindings)
    if not (vault := binding.vault or find_vault(given, folder=other)):
        raise GraphifyError(f"{other}: no project was set up there")
    checkout = find_checkout(other, Vault(vault).root)
    keys = binding.keys or (checkout.identity.quick_keys() if checkout else [])
    return Binding(str(vault), guardrails=binding.guardrails, inherited=sorted({*keys, *binding.inherited}))


def _check_not_lost(root: Path, *, is_new_vault: bool) -> None:
    """Do not start a new vault for what may be a missing project, whose memories would seem lost."""
    if not (lost := lost_projects(root)):
        return
    doubt = f"{root}: was set up in another place; if that was {' or '.join(lost[-3:])}, give that path as --same-as"
    if is_new_vault:
        raise GraphifyError(f"{doubt}, and otherwise name a vault with --vault")
    feedback.warn(doubt)


def _choose_vault(given: str | None, bound: str | None) -> tuple[Path, bool]:
    """Return the vault, and whether it is new. A folder with anything in it is left as its owner has it."""
    found = given or bound or find_vault()
    vault = Vault(found or "~/graphify-vault").root
    if vault.is_dir():
        vault_settings(vault)  # the hooks could not say that these are damaged
        return vault, not any(vault.iterdir())
    if vault.exists():
        raise GraphifyError(f"{vault}: is not a folder")
    if found and not given and found != Path(os.environ.get("GRAPHIFY_VAULT", "")):  # its disk may be unplugged
        raise GraphifyError(f"{vault}: the vault is missing; give its new place, or that one to start anew, as --vault")
    return vault, True


def _generated_files(plan: Plan) -> dict[Path, str]:
    return plan.place.vault().agent.generated_files(plan.read) if plan.place.root else {}


def _remove_generated(plan: Plan, vault: Path | None, *, dry_run: bool) -> None:
    """Remove the rule files and skills that were generated since `setup`, where nothing is lost."""
    files = {file: line for file, line in _generated_files(plan).items() if not plan.receipt.has(file)}
    try:
        removable = plan.place.vault(vault).agent.stop_generating(dry_run=dry_run) if vault and files else set()
    except GraphifyError as error:  # a broken vault must not keep the hooks in
        feedback.warn(str(error))
        removable = set()
    for file in files:
        if file in removable:
            plan.write(file, None)
        else:
            feedback.warn(f"{file}: stays, since it may hold what the vault does not")
    still_needed = {file.parent for file in _generated_files(plan)}
    for file, line in files.items():
        ignore_file = file.with_name(".gitignore")
        if file.parent not in still_needed and (text := plan.read(ignore_file)):
            plan.write(ignore_file, without_our_lines(text, [line]) or None)


class _Exclusion(NamedTuple):
    file: Path
    lines: list[str]

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile("".join(rf"{re.escape(line)}\r?\n" for line in self.lines))


def add_exclusion(plan: Plan) -> None:
    """Keep the personal settings out of git. The lines go on top, so the file's end stays as it is."""
    exclusions = _exclusions(plan)
    if exclusions and not any(known.pattern.search(plan.read(known.file) or "") for known in exclusions):
        file, lines = exclusions[0]
        if (old := plan.read(file)) == "":
            plan.receipt.note(file, (), old)
        text = old or ""
        bom = "\ufeff" if text.startswith("\ufeff") else ""
        plan.write(file, bom + "\n".join([*lines, text.removeprefix(bom)]))


def _exclusions(plan: Plan) -> list[_Exclusion]:
    """Return where to exclude them, best first. Without a repository, a `.gitignore` holds after `git init`."""
    if not plan.place.root:
        return []
    beside = _Exclusion(plan.place.folder / ".gitignore", [_COMMENT, "/settings.local.json", "/.gitignore"])
    if not (folders := git_folders(plan.place.root)):
        return [beside]
    own, common = folders
    where = "" if own == common else f" in the worktree {own.name}"  # they share the file, so each has its own lines
    return [_Exclusion(common / "info" / "exclude", [_COMMENT + where, "/.claude/settings.local.json"]), beside]
