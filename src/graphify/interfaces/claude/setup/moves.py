"""Bring what `setup` recorded up to date with a project that has moved, or has a new remote."""

import os
from pathlib import Path
from typing import NamedTuple

from graphify.interfaces.claude.setup.entries import ServerEntry, servers
from graphify.interfaces.claude.setup.places import NAME, SetupScope
from graphify.interfaces.claude.setup.plan import Plan, SetupReceipt, setup_lock
from graphify.settings import find_vault
from graphify.support.project_bindings import (
    REPLACED,
    Binding,
    Match,
    binding_for,
    is_in_place,
    load_bindings,
    write_bindings,
)
from graphify.support.repository_identity import RepositoryIdentity, has_key, names_a_checkout, path_key


class Move(NamedTuple):
    """Where a project was, and whether the client's entry for the MCP server had to follow it."""

    old: Path
    with_server: bool


def follow(root: Path) -> Move | None:
    """Update the binding of the project at `root`. If it has moved, its receipt and its server's entry follow."""
    with setup_lock():
        find_vault(folder=root)  # first, since it finds a vault that has moved with the project
        bindings = load_bindings()
        match = binding_for(root, bindings)
        if not match or not (match.kinship == "moved" or match.project == str(root)):
            return None
        updated = _with_current_keys(match)
        if match.project == str(root):
            if updated != match.binding:
                write_bindings(bindings | {match.project: updated})
            return None
        del bindings[match.project]
        _make_way(root, bindings)
        with_server = _move_server(match.bound_at, root, keep_old=str(match.bound_at) in bindings)
        SetupReceipt(SetupScope(Path(match.project))).move_to(SetupScope(root))
        write_bindings(bindings | {str(root): updated})
        return Move(match.bound_at, with_server)


def _with_current_keys(match: Match) -> Binding:
    """Return a project's binding with the keys that it has today. Its note may know it only by the earlier ones."""
    binding = match.binding
    identity = RepositoryIdentity(match.root)
    inherited = binding.inherited
    if match.kinship == "moved" or (names_a_checkout(binding.keys) and not identity.is_recorded_in(binding.keys)):
        inherited = sorted({*inherited, *binding.keys})
    root_commit = [key for key in binding.keys if key.startswith("root-")]
    return Binding(binding.vault, identity.keys_to_store(root_commit), match.guardrails, inherited)


def set_aside_former(root: Path) -> None:
    """Set aside the binding and receipt of another repository that was at `root`, since that may turn up elsewhere."""
    bindings = load_bindings()
    if str(root) in bindings and not is_in_place(str(root), bindings[str(root)]):
        _make_way(root, bindings)
        write_bindings(bindings)


def _make_way(root: Path, bindings: dict[str, Binding]) -> None:
    if former := bindings.pop(str(root), None):
        aside = f"{root}{REPLACED}{(former.keys or [path_key(root)])[0][-6:]}"
        bindings[aside] = former
        SetupReceipt(SetupScope(root)).move_to(SetupScope(Path(aside)))


def lost_projects(root: Path) -> list[str]:
    """Return the missing projects that an unbound folder with our hooks may be, though nothing proves it."""
    identity = RepositoryIdentity(root)

    def may_be(project: str, binding: Binding) -> bool:
        if not project or REPLACED in project or (os.path.isdir(project) and is_in_place(project, binding)):
            return False
        if has_key(binding.keys, "remote"):  # which would have told
            return False
        if has_key(binding.keys, "root"):
            return identity.root_commit_key in binding.keys
        was_repository = has_key(binding.keys, "git") or has_key(binding.keys, "clone")
        return bool(identity.git) or not was_repository

    bindings = load_bindings() if identity.has_our_hooks else {}
    return [project for project, binding in bindings.items() if may_be(project, binding)]


def _move_server(old: Path, new: Path, *, keep_old: bool) -> bool:
    """The client keeps a project's personal servers under its path. Return whether ours was among them."""
    plan = Plan(SetupScope(new))
    here = servers(plan)[0]
    there = ServerEntry(here.file, ("projects", old.as_posix(), "mcpServers"))
    if there.state not in ("ours", "edited") or there.keys == here.keys:
        return False
    if is_missing := here.state == "missing":
        here.file.add(here.parent, NAME, there.entry)
    if not keep_old:
        there.file.remove(there.keys)
    plan.apply()
    return is_missing
