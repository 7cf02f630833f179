"""`graphify skills`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from graphify import GeneratedFiles
from graphify.interfaces.cli.console import print_result
from graphify.interfaces.cli.options import vault_to_write
from graphify.support.words import counted

EXAMPLE = "graphify skills generate"
_ACTIONS = ("list", "generate", "clean")
_NONE_YET = "No skills yet: a topic needs three memories, and the preferences five."


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", choices=_ACTIONS, default="list", help="show, write or remove .claude/skills/auto-*")
    add_share(parser)


def add_share(parser: ArgumentParser) -> None:
    """Add `--share` and `--no-share`."""
    meaning = "let git see the files, with only this project's memories in them (default: as before, or no)"
    parser.add_argument("--share", action=BooleanOptionalAction, help=meaning)


def run(options: Namespace) -> None:
    if options.share is not None and options.action != "generate":
        options.refuse("--share and --no-share go with `generate`")
    skills = vault_to_write(options).skills
    if options.action == "clean":
        report(options, skills.clean(), "No skills to remove.")
    else:
        report(options, skills.list() if options.action == "list" else skills.generate(share=options.share), _NONE_YET)


def report(options: Namespace, result: GeneratedFiles, if_none: str) -> None:
    """Print the generated files, or `if_none` if there are none."""
    lines = []
    for file in result.files:
        count = f" ({counted(file.memories, 'memory')})" if file.memories else ""
        lines.append(f"{file.status:10}{file.path}{count}")
    print_result(result, *lines or [if_none], as_json=options.json)
