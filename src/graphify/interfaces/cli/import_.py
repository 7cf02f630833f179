"""`graphify import`."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import vault_to_write
from graphify.support import feedback
from graphify.support.claude_folders import claude_folder
from graphify.support.paths import shell_word
from graphify.support.words import counted

if TYPE_CHECKING:
    from graphify import Imported

EXAMPLE = "graphify import --dry-run"
_NOUNS = {"memories": "memory", "journal_entries": "journal entry", "wiki_pages": "wiki page"}
_MAX_LISTED = 30


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "path",
        metavar="PATH",
        nargs="?",
        help="~/.claude/projects or a folder in it, a project, its .claude or .atl, ~/.claude-recall, or one file"
        " (default: Claude Code's history of this project)",
    )
    add("--project", metavar="P", help="the project, or `global` (default: the one that PATH is in or about)")
    add("--dry-run", action="store_true", help="only show what would be imported")


def run(options: Namespace) -> None:
    result = vault_to_write(options).import_from(options.path, project=options.project, dry_run=options.dry_run)
    if options.path is None and not result.projects and not options.json:
        print(f"Nothing to import: {claude_folder() / 'projects'} has no history of this project.")
        print("If it was in another folder then, give its folder there as PATH, with --project.")
        return
    print_imported(result, as_json=options.json)


def print_imported(result: "Imported", *, as_json: bool) -> None:
    """Print what was imported, by project and in all, and warn of what could not be read."""
    for unread in result.unread[:_MAX_LISTED]:
        feedback.warn(f"{unread.path}: {unread.problem}")
    if len(result.unread) > _MAX_LISTED:
        feedback.warn(f"and {len(result.unread) - _MAX_LISTED:,} more, which --json lists")
    print_result(result, *_by_project(result), *_left_out(result), *_summary(result), as_json=as_json)


def describe_history(conversations: int, auto_memory_files: int) -> str:
    """Return, for example, `3 conversations and 1 auto memory file`."""
    return _counts({"conversation": conversations, "auto memory file": auto_memory_files}, joined_by=" and ")


def _counts(by_noun: dict[str, int], joined_by: str = ", ") -> str:
    return joined_by.join(counted(number, noun) for noun, number in by_noun.items() if number)


def _by_project(result: "Imported") -> list[str]:
    lines = []
    for project in result.projects:
        made = [_counts({"memory": project.memories, "conversation note": project.notes})]
        made.append(f"{project.retired:,} retired by a later prompt" if project.retired else "")
        made.append(f"{project.updated:,} updated" if project.updated else "")
        found = describe_history(project.conversations, project.auto_memory_files)
        lines.append(f"{project.name}: {', '.join(filter(None, made)) or 'nothing new'} (from {found})")
    if unsettled := sum(project.unsettled for project in result.projects):
        lines.append(f"{counted(unsettled, 'pair')} of memories may conflict; `graphify lint` shows them.")
    return lines


def _left_out(result: "Imported") -> list[str]:
    if not result.left_out:
        return []
    lines = ["Left out, since they do not use this vault. Run `graphify setup` there, or take one all the same:"]
    for other in result.left_out[:_MAX_LISTED]:
        found = counted(other.conversations, "conversation") if other.conversations else "auto memory"
        lines.append(f"  {other.folder} ({found}): graphify import {shell_word(other.path)}")
    if len(result.left_out) > _MAX_LISTED:
        lines.append(f"  and {len(result.left_out) - _MAX_LISTED:,} more, which --json lists")
    return lines


def _summary(result: "Imported") -> list[str]:
    counts = _counts({_NOUNS[kind]: number for kind, number in result.added.items()})
    known = f"; {result.known:,} already in the vault" if result.known else ""
    if not result.dry_run:
        return [f"Imported {counts or 'nothing new'}{known}"]
    lines = [f"Would read {file}" for file in result.files]
    if result.projects:
        lines.append(f"Would import {f'about {counts}' if counts else 'nothing new'}{known}")
    return [*lines, "This was a dry run, and nothing was changed."]
