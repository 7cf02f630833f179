"""`graphify tasks`."""

import sys
from argparse import ArgumentParser, Namespace
from itertools import groupby

from graphify.autopilot.tasks import take_task
from graphify.autopilot.webhook import send_new_tasks
from graphify.cli.console import plain, print_json, styled
from graphify.cli.options import add_project, chosen_vault, given_text, vault_to_write
from graphify.index.reading import read_index
from graphify.memory.filenames import kebab
from graphify.memory.reader import Reader
from graphify.memory.tasks import Task, all_tasks, complete_tasks, warn_of_copied_notes
from graphify.memory.writer import write

EXAMPLE = 'graphify tasks add "Rotate the staging certificate"'
_BOXES = {"open": "[ ]", "done": "[x]", "cancelled": "[-]"}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", choices=("list", "add", "done"), default="list", help="(default: list)")
    add("words", nargs="*", metavar="TEXT|ID", help="the task to add; or the ids, or a few words, of those done")
    add("--category", default="", metavar="C", help="list only this one, or add to it (default: chosen by the words)")
    add("--blocked", action="store_true", help="list only the blocked tasks, or add one as blocked")
    add("--all", action="store_true", help="also list those that are done or cancelled")
    add_project(parser)


def run(options: Namespace) -> None:
    if bool(options.words) == (options.action == "list"):
        options.refuse("`list` takes no text" if options.words else f"`{options.action}` needs a task")
    {"list": _list, "add": _add, "done": _done}[options.action](options)


def _list(options: Namespace) -> None:
    root = chosen_vault(options).root
    known = read_index(root, lambda db: all_tasks(Reader(root, db)), text=False)
    warn_of_copied_notes(known)
    tasks = [
        task
        for task in known
        if (options.all or task.status == "open")
        and (task.blocked or not options.blocked)
        and kebab(options.category) in ("", task.category)
        and kebab(options.project or "") in ("", task.project)
    ]
    if options.json:
        print_json({"tasks": [task._asdict() for task in tasks]})
    elif not tasks:
        print("No tasks." if options.all else "No open tasks.", file=sys.stderr)
    else:
        for path, some in groupby(tasks, lambda task: task.path):
            print(styled(path, "bold"), *map(_shown, some), sep="\n  ")


def _add(options: Namespace) -> None:
    root, text = vault_to_write(options), given_text(options.words)
    task, added = write(
        root, lambda writer: take_task(writer, text, options.category, options.blocked), options.project
    )
    if options.json:
        print_json({"task": task._asdict(), "status": "created" if added else "unchanged"})
    else:
        print(plain(f"{'Added to' if added else 'Already in'} {task.path}"), _shown(task), sep="\n  ")
    send_new_tasks(root)


def _done(options: Namespace) -> None:
    done = write(vault_to_write(options), lambda writer: complete_tasks(writer, options.words), options.project)
    if options.json:
        print_json({"tasks": [task._asdict() for task in done]})
    else:
        print(*map(_shown, done), sep="\n")


def _shown(task: Task) -> str:
    parts = [styled(task.id, "faint"), _BOXES[task.status], plain(task.text)]
    if task.category:
        parts.append(styled(f"#{task.category}", "cyan"))
    if task.blocked:
        parts.append(styled("#blocked", "yellow"))
    return " ".join(parts)
