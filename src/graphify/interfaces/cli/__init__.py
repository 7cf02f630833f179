"""The command line. `commands.py` lists the commands.

It uses argparse and loads only the command asked for, since start-up is most of the time that a recall takes.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from graphify import __version__
from graphify.errors import GraphifyError
from graphify.interfaces.cli import console
from graphify.interfaces.cli.commands import COMMANDS, command_module, overview
from graphify.support import feedback
from graphify.support.vault_identity.records import arrivals

_LITERAL = "\0"
# The commands that quote or name notes. `build`, `nightly` and the like work on the whole vault, whoever starts them.
_NARROWED = (
    "recall",
    "related",
    "ask",
    "explain",
    "path",
    "tasks",
    "lint",
    "deep",
    "cleanup",
    "reinforce",
    "forget",
    "restore",
    "settle",
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code."""
    console.prepare_streams()
    options = _parse(list(sys.argv[1:] if arguments is None else arguments))
    feedback.listener.set(console.Terminal())
    try:
        status: int = options.run(options) or 0
        if arrivals:
            from graphify.interfaces.cli.options import deliver_to_moved_vaults

            deliver_to_moved_vaults()
        sys.stdout.flush()
    except (GraphifyError, OSError) as error:
        if not console.is_closed_pipe(error):
            return console.fail(error)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except UnicodeEncodeError as error:  # an argument that was typed in another encoding
        return console.fail(f"{error.object[:200]!r}: is not UTF-8 text")
    except KeyboardInterrupt:
        return 130
    return status


def _parse(arguments: list[str]) -> argparse.Namespace:
    if not arguments or arguments[0] == "help":
        arguments = [*arguments[1:2], "--help"]
    elif arguments[0] not in COMMANDS and _is_path(arguments[0]):
        arguments.insert(0, "build")
    if arguments[0] not in COMMANDS:
        _without_command(arguments[0])
    return _parse_options(parser_for(arguments[0]), arguments[1:])


def parser_for(name: str) -> argparse.ArgumentParser:
    """Return a command's parser, with the options that all commands share."""
    command = command_module(name)
    parser = argparse.ArgumentParser(
        f"graphify {name}",
        description=COMMANDS[name] + ".",
        epilog=f"Example: {command.EXAMPLE}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.add_arguments(parser)
    if name in _NARROWED:
        meaning = "leave out other projects' notes (the default when Claude Code runs the command)"
        parser.add_argument("--this-project", action="store_true", help=meaning)
    parser.add_argument("--vault", metavar="DIR", help="the vault (default: $GRAPHIFY_VAULT, or the one you are in)")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(run=command.run, refuse=parser.error)
    return parser


def _without_command(word: str) -> NoReturn:
    """Print the help, the version or an error."""
    parser = argparse.ArgumentParser(
        "graphify",
        usage="graphify COMMAND [options]",
        description="Turn an Obsidian vault into a graph, and recall notes by their place in it.\n\n"
        + (overview() if word in ("-h", "--help") else ""),
        epilog="`graphify COMMAND --help` shows a command's options and an example.\n"
        "`graphify PATH` is short for `graphify build PATH`.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"graphify {__version__}")
    parser.parse_known_args([word])
    if word.startswith("-"):
        parser.error(f"options follow the command, as in `graphify recall {word} ...`")
    meant = f"; did you mean `{like}`?" if (like := _command_like(word)) else ""
    parser.error(f"there is no command {word!r}{meant}")


def _parse_options(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    # Intermixed parsing forgets `--`, so each word after it stands behind a mark that no argument can hold.
    if "--" in arguments:
        at = arguments.index("--")
        arguments = arguments[:at] + [_LITERAL + word if word.startswith("-") else word for word in arguments[at + 1 :]]
    options, unknown = parser.parse_known_intermixed_args(arguments)
    for name, value in vars(options).items():
        setattr(options, name, [*map(_unmarked, value)] if isinstance(value, list) else _unmarked(value))
    if "query" in options and not any(word.startswith("--") for word in unknown):
        options.query += unknown  # `-redis` is a word to look for
    elif unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    return options


def _unmarked(value: object) -> object:
    return value.removeprefix(_LITERAL) if isinstance(value, str) else value


def _is_path(word: str) -> bool:
    """Anything but an option or a slip of the finger for a command."""
    return not word.startswith("-") and (os.path.exists(word) or not _command_like(word))


def _command_like(word: str) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word, COMMANDS, cutoff=0.7)), None)
