"""Check all that `setup` made, as the client would see it from here. It mends the index, and does waiting jobs."""

import os
import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from graphify.errors import GraphifyError
from graphify.interfaces.claude.setup.entries import servers
from graphify.interfaces.claude.setup.hook_entries import TIMEOUTS, Hook, our_hooks
from graphify.interfaces.claude.setup.install import add_exclusion, is_set_up, other_vault_warning
from graphify.interfaces.claude.setup.json_file import JsonFile
from graphify.interfaces.claude.setup.moves import follow
from graphify.interfaces.claude.setup.places import NAME, USER, SetupScope, is_this, project_here
from graphify.interfaces.claude.setup.plan import Plan
from graphify.interfaces.claude.setup.shipped import RULE, SHIPPED, SKILLS, state_of
from graphify.interfaces.claude.setup.stand_ins import needs_stand_ins
from graphify.settings import find_vault, user_settings, vault_settings
from graphify.support.hook_log import log_file
from graphify.support.project_bindings import EVERYWHERE, binding_for, load_bindings
from graphify.support.repository_identity import RepositoryIdentity
from graphify.support.sqlite_version import REMEDY, sqlite_problem
from graphify.support.vault_identity.recognise import folder_name
from graphify.support.vault_identity.records import all_records
from graphify.support.words import counted
from graphify.vault import Vault


class Diagnosis(NamedTuple):
    """The result of a check, and how to mend what it found."""

    status: Literal["ok", "warning", "fault"]
    message: str
    mend: str = ""


_fault = partial(Diagnosis, "fault")
_warning = partial(Diagnosis, "warning")


def examine(given_vault: str | None) -> list[tuple[str, Diagnosis]]:
    """Run every check, and return the findings, each with its check's name."""
    if problem := sqlite_problem():
        return [("sqlite", _fault(problem, REMEDY))]
    plans = [Plan(place) for place in (_project_in_force(), USER) if place]
    if broken := _guarded(partial(_settings, plans)):
        return [("settings", finding) for finding in broken]
    checks: list[tuple[str, Callable[[], Iterator[Diagnosis]]]]
    if active := [plan for plan in plans if is_set_up(plan)]:
        checks = [
            ("vault", partial(_vault, active[0], given_vault)),
            ("hooks", partial(_hooks, plans, active)),
            ("mcp", partial(_server, plans, active[0])),
            ("skills", partial(_skills, plans[-1], active)),
            ("git", partial(_git, active[0])),
        ]
    else:
        not_set_up = _fault("graphify is not set up here", f"Run `{plans[0].place.command}`.")
        checks = [("setup", partial(iter, [not_set_up]))]
    findings = [(name, finding) for name, check in checks for finding in _guarded(check)]

    vault = _present_vault(given_vault)
    checks = [("git", partial(_tracked_files, vault, plans[0])), ("state", partial(_missing_vaults, vault))]
    if vault:
        checks += [("index", partial(_index, vault)), ("jobs", partial(_jobs, vault))]
        checks.append(("timers", partial(_timers, vault)))
    return findings + [(name, finding) for name, check in checks for finding in _guarded(check)]


def _project_in_force() -> SetupScope | None:
    """Return the project whose setup holds here. The client gives a worktree that of its main checkout."""
    place = project_here()
    if not place or not place.root:
        return None
    with suppress(GraphifyError):  # the checks report it
        if load_bindings():
            follow(place.root)
        main = SetupScope(RepositoryIdentity(place.root).main)
        if not is_set_up(Plan(place)) and is_set_up(Plan(main)):
            return main
    return place


def _present_vault(given: str | None) -> Path | None:
    with suppress(GraphifyError):
        found = find_vault(given)
        if found and os.path.isdir(root := Vault(found).root):
            folder_name(root)  # finds out whether it has moved
            return root
    return None


def _guarded(check: Callable[[], Iterator[Diagnosis]]) -> list[Diagnosis]:
    findings: list[Diagnosis] = []
    try:
        findings.extend(check())
    except GraphifyError as error:
        findings.append(_fault(str(error), "Mend that file, and run `graphify doctor` again."))
    return findings


def _settings_files(plans: list[Plan]) -> list[JsonFile]:
    """Return the client's settings files. The first that sets a key decides it."""
    paths = {path: plan for plan in plans for path in (plan.place.settings, plan.place.folder / "settings.json")}
    return [JsonFile(plan, path) for path, plan in paths.items()]


def _settings(plans: list[Plan]) -> Iterator[Diagnosis]:
    for file in _settings_files(plans):
        try:
            our_hooks(file)
        except GraphifyError as error:
            yield _fault(str(error), "Mend that file. JSON has no comments, and no comma after the last item.")


def _vault(plan: Plan, given: str | None) -> Iterator[Diagnosis]:
    user_settings()
    _present_vault(given)  # first, since a move mends the bindings
    again = f"`{plan.place.command} --vault DIR`"
    if not (found := find_vault(given)):
        yield _fault("no vault is tied to this folder", f"Run {again}.")
    elif not (vault := Path(os.path.expanduser(found))).is_dir():
        waiting = Vault(vault).agent.waiting_jobs()
        backlog = f", with {counted(waiting, 'job')} of the hooks waiting for it" if waiting else ""
        yield _fault(f"{vault} is missing{backlog}", f"Bring it back, or run {again}.")
    elif not os.access(vault, os.R_OK | os.W_OK):
        yield _fault(f"{vault} cannot be both read and written", f"Change its permissions, or run {again}.")
    else:
        vault_settings(vault)
        yield Diagnosis("ok", str(vault))
    bindings = load_bindings()
    match = plan.place.root and binding_for(plan.place.root, bindings)
    bound = (match and match.binding) if plan.place.root else bindings.get(EVERYWHERE)
    if bound and (overruled := other_vault_warning(Path(bound.vault), plan.place)):
        yield _warning(overruled, f"If that is the one you mean, name it in {again}.")


def _hooks(plans: list[Plan], active: list[Plan]) -> Iterator[Diagnosis]:
    for plan in active:
        file = plan.place.settings
        again = f"Run `{plan.place.command}`."
        hooks = our_hooks(JsonFile(plan, file))
        programs = sorted({hook.program[0] for hook in hooks})
        findings = [finding for program in programs for finding in _program(program, file, again)]
        if missing := [event for event in TIMEOUTS if all(hook.event != event for hook in hooks)]:
            findings.append(_fault(f"{file} has no hook for {', '.join(missing)}", again))
        findings += _form(hooks, file, again)
        if hooks and needs_stand_ins(plan):
            findings += _stand_ins(plan, again)
        guardrails = "on" if any(hook.guardrails for hook in hooks) else "off"
        yield from findings or [Diagnosis("ok", f"{len(TIMEOUTS)} events in {file}, with guardrails {guardrails}")]

    files = _settings_files(plans)
    deciding = next((file for file in files if "disableAllHooks" in file.get((), {})), None)
    if deciding and deciding.get((), {})["disableAllHooks"]:
        yield _fault(f"{deciding.path} turns all hooks off", "Remove `disableAllHooks` from it.")
    if len(holders := [file for file in files if our_hooks(file)]) > 1:
        where = " and ".join(str(file.path) for file in holders)
        mend = "Keep one: run `graphify setup --uninstall`, with `--user` for the user's, or edit a shared file."
        # The client runs a command only once if it is the same in both.
        if len({(shlex.join(hook.program), hook.needs_shell) for file in holders for hook in our_hooks(file)}) > 1:
            yield _fault(f"hooks run twice, from {where}", mend)
        else:
            yield _warning(f"hooks are in {where}", mend)


def _form(hooks: list[Hook], file: Path, again: str) -> Iterator[Diagnosis]:
    missed = " and ".join(dict.fromkeys(tool for hook in hooks for tool in hook.missed_shells))
    if any(hook.is_outdated for hook in hooks):
        gap = f", which miss {missed}" if missed else ""
        yield _warning(f"{file} has an earlier release's hooks{gap}", again)
    elif missed:
        yield _warning(f"the hooks in {file} match Bash, but not {missed}", "Add that to their `matcher`.")


def _stand_ins(plan: Plan, again: str) -> Iterator[Diagnosis]:
    hooks = our_hooks(JsonFile(plan, USER.settings), stand_ins=True)
    if {hook.event for hook in hooks} != TIMEOUTS.keys():
        yield _warning("the hooks do not run when Claude Code starts in a subfolder", again)
    for program in sorted({hook.program[0] for hook in hooks}):
        yield from _program(program, USER.settings, again)


def _program(command: str, file: Path, mend: str) -> Iterator[Diagnosis]:
    if not shutil.which(command):
        yield _fault(f"{file} runs {command}, which is {'gone' if os.path.isabs(command) else 'not on PATH'}", mend)
    elif not is_this(command):
        yield _warning(f"{file} runs {shutil.which(command)}, which is not this graphify", mend)


def _server(plans: list[Plan], nearest: Plan) -> Iterator[Diagnosis]:
    entered = [(plan, server) for plan in plans for server in servers(plan) if server.state != "missing"]
    if not entered:
        yield _fault(f"no server is called `{NAME}`", f"Run `{nearest.place.command}`.")
        return
    plan, server = entered[0]
    force = "" if server.state == "ours" else " --force"
    file = server.file.path
    again = f"Run `{plan.place.command}{force}`."
    if server.state == "foreign":
        yield _fault(f"the server `{NAME}` in {file} is not ours", again)
    elif server.state == "edited" and shutil.which(server.words[0]):
        yield Diagnosis("ok", f"{NAME} in {file}, as you edited it")
    else:
        yield from list(_program(server.words[0], file, again)) or [Diagnosis("ok", f"{NAME} in {file}")]
    for settings in _settings_files(plans) if file.name == ".mcp.json" else ():
        if NAME in settings.get(("disabledMcpjsonServers",), []):
            yield _fault(f"{settings.path} turns the server off", f"Remove `{NAME}` from `disabledMcpjsonServers`.")


def _skills(user: Plan, active: list[Plan]) -> Iterator[Diagnosis]:
    for plan in active:
        findings = []
        command = plan.place.command
        for name in SHIPPED:
            state, path = state_of(plan, name)
            if state in ("missing", "outdated"):
                findings.append(_fault(f"{path} is {state}", f"Run `{command}`."))
            elif state == "foreign":
                findings.append(_fault(f"{path} is not ours", f"Rename it and run `{command}`, or add `--force`."))
            elif state == "edited":
                findings.append(_warning(f"{path} was edited, so it gets no updates", f"Run `{command} --force`."))
            theirs, above = state_of(user, name)
            if user not in active and name != RULE and theirs == "foreign" and above.name.lower() == "skill.md":
                findings.append(_fault(f"{above} is used in place of the project's", "Rename or remove its folder."))
        names = ", ".join(f"/{name}" for name in SKILLS)
        yield from findings or [Diagnosis("ok", f"{names} and the rule on markers, in {plan.place.folder}")]


def _git(plan: Plan) -> Iterator[Diagnosis]:
    add_exclusion(plan)
    for path, _ in plan.changes():
        yield _warning(f"{path} does not keep {plan.place.settings.name} out of git", f"Run `{plan.place.command}`.")


def _tracked_files(vault: Path | None, plan: Plan) -> Iterator[Diagnosis]:
    for problem, remedy in plan.place.vault(vault).agent.tracked_files(instructions=True) if plan.place.root else ():
        yield _warning(problem, remedy)


def _jobs(vault: Path) -> Iterator[Diagnosis]:
    """Run the jobs that the hooks left once more, and report only what still fails."""
    if report := Vault(vault).run_jobs():
        yield _fault(f"the hooks {report}", "Mend that, and run `graphify doctor` again to save it.")
    elif waiting := Vault(vault).agent.waiting_jobs():
        yield _warning(f"{counted(waiting, 'job')} of the hooks waiting", f"If that lasts, read {log_file()}.")


def _missing_vaults(vault: Path | None) -> Iterator[Diagnosis]:
    """Report other vaults that are missing while jobs wait for them. `_vault` reports this folder's own."""
    for record in all_records() if vault else ():
        if not os.path.isdir(record.path) and (waiting := Vault(record.path).agent.waiting_jobs()):
            problem = f"{record.path} is missing, with {counted(waiting, 'job')} of the hooks waiting for it"
            yield _warning(problem, "Bring it back, or run `graphify doctor --vault DIR` with its new place.")


def _index(vault: Path) -> Iterator[Diagnosis]:
    if Vault(vault).repair_index():
        yield _warning("the index was damaged, and has been rebuilt from the notes", "If it recurs, check the disk.")


def _timers(vault: Path) -> Iterator[Diagnosis]:
    for former in Vault(vault).stale_timers():
        yield _warning(f"the timers name {former}, where the vault was before", "Run `graphify schedule install`.")
    if problem := Vault(vault).timer_problem():
        yield _fault(*problem)
