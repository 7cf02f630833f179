"""`graphify tasks`."""

import sys
from argparse import ArgumentParser, Namespace
from itertools import groupby

from graphify import Task
from graphify.interfaces.cli.console import plain, print_json, styled
from graphify.interfaces.cli.options import add_project, chosen_vault, given_text, vault_to_write

EXAMPLE = 'graphify tasks add "Rotate the staging certificate"'
_BOXES = {"open": "[ ]", "done": "[x]", "cancelled": "[-]"}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", choices=("list", "add", "done", "edit", "delete"), default="list", help="(default: list)")
    words = "the task to add; the ids, or a few words, of those done; an id and its new text; or the id to delete"
    add("words", nargs="*", metavar="TEXT|ID", help=words)
    add("--category", default="", metavar="C", help="list only this one, or add to it (default: chosen by the words)")
    add("--blocked", action="store_true", help="list only the blocked tasks, or add one as blocked")
    add("--all", action="store_true", help="also list those that are done or cancelled")
    add_project(parser)


def run(options: Namespace) -> None:
    if bool(options.words) == (options.action == "list"):
        options.refuse("`list` takes no text" if options.words else f"`{options.action}` needs a task")
    {"list": _list, "add": _add, "done": _done, "edit": _edit, "delete": _delete}[options.action](options)


def _list(options: Namespace) -> None:
    vault = chosen_vault(options)
    tasks = vault.tasks(category=options.category, blocked=options.blocked, all=options.all, project=options.project)
    if options.json:
        print_json({"tasks": tasks})
    elif not tasks:
        print("No tasks." if options.all else "No open tasks.", file=sys.stderr)
    else:
        for path, some in groupby(tasks, lambda task: task.path):
            print(styled(path, "bold"), *map(_shown, some), sep="\n  ")


def _add(options: Namespace) -> None:
    added = vault_to_write(options).add_task(
        given_text(options.words), category=options.category, blocked=options.blocked, project=options.project
    )
    if options.json:
        print_json(added)
    else:
        where = f"{'Added to' if added.status == 'created' else 'Already in'} {added.task.path}"
        print(plain(where), _shown(added.task), sep="\n  ")


def _done(options: Namespace) -> None:
    _print(vault_to_write(options).complete_tasks(*options.words, project=options.project), options)


def _edit(options: Namespace) -> None:
    task_id, *words = options.words
    if not words:
        options.refuse("`edit` needs an id and the new text")
    _print([vault_to_write(options).edit_task(task_id, given_text(words))], options)


def _delete(options: Namespace) -> None:
    if len(options.words) > 1:
        options.refuse("`delete` takes one id")
    _print([vault_to_write(options).delete_task(options.words[0])], options, label="Deleted ")


def _print(tasks: list[Task], options: Namespace, label: str = "") -> None:
    if options.json:
        print_json({"tasks": tasks})
    else:
        print(*(label + _shown(task) for task in tasks), sep="\n")


def _shown(task: Task) -> str:
    parts = [styled(task.id, "faint"), _BOXES[task.status], plain(task.text)]
    if task.category:
        parts.append(styled(f"#{task.category}", "cyan"))
    if task.blocked:
        parts.append(styled("#blocked", "yellow"))
    return " ".join(parts)
