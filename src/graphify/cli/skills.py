"""`graphify skills`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from functools import partial

from graphify.cli.console import plain, print_json
from graphify.cli.options import vault_to_write
from graphify.memory.writer import Writer, write
from graphify.views.commands import clean_skills, generate_skills, list_skills
from graphify.views.folder import Outcome
from graphify.words import counted

EXAMPLE = "graphify skills generate"
_ACTIONS: dict[str, Callable[[Writer], list[Outcome]]] = {
    "list": list_skills,
    "generate": generate_skills,
    "clean": clean_skills,
}
_NONE_YET = "No skills yet: a topic needs three memories, and the preferences five."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", choices=_ACTIONS, default="list", help="show, write or remove .claude/skills/auto-*"
    )
    add_share(parser)


def add_share(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--share",
        action=BooleanOptionalAction,
        help="let git see the files, with only this project's memories in them (default: as before, or no)",
    )


def run(options: Namespace) -> None:
    action = _ACTIONS[options.action]
    if options.share is not None:
        if options.action != "generate":
            options.refuse("--share and --no-share go with `generate`")
        action = partial(generate_skills, share=options.share)
    report(options, action, "No skills to remove." if options.action == "clean" else _NONE_YET)


def report(options: Namespace, action: Callable[[Writer], list[Outcome]], if_none: str) -> None:
    project, outcomes = write(vault_to_write(options).root, lambda writer: (writer.own_project, action(writer)))
    if options.json:
        print_json({"project": project, "files": [outcome._asdict() for outcome in outcomes]})
        return
    for path, status, memories in outcomes:
        count = f" ({counted(memories, 'memory')})" if memories else ""
        print(plain(f"{status:10}{path}{count}"))
    if not outcomes:
        print(if_none)
