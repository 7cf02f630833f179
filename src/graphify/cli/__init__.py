"""The command line. A command is a module with `add_arguments` and `run`, and a row here.

It uses argparse and loads only the command asked for, since start-up is most of the time that a recall takes.
"""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword

from graphify import __version__, feedback
from graphify.cli import console
from graphify.errors import GraphifyError

COMMANDS = {
    "build": "Turn a vault into a graph, and export it",
    "recall": "Find the notes that bear on a question, and show why",
    "ask": "Answer a question from the notes, and cite them",
    "path": "Show how two notes connect",
    "explain": "Show a note's community, its links, and close notes that it does not link yet",
    "lint": "Find broken links, orphans and frontmatter that Obsidian ignores",
    "deep": "Let an agent read the sources, and add the concepts and relations that it can quote",
    "embed": "Make vectors, so that recall also finds notes by meaning",
    "init": "Lay out a vault, adding only what is missing",
    "remember": "Write a memory, or reinforce the one that says the same",
    "journal": "Add an entry to today's journal",
    "wiki": "Set the current state of a wiki page",
    "tasks": "List, add and complete the tasks in the inbox",
    "telegram": "Take tasks, memories and links from a Telegram bot, and send alerts",
    "scout": "Read your feeds, and keep the items that bear on the vault",
    "rules": "Print the rules that hold in this project",
    "reinforce": "Record that a memory was of use",
    "forget": "Archive a memory, or erase it",
    "cleanup": "Score the memories, and archive those of no use",
    "learnings": "Save the learning markers in an agent's transcripts",
    "review": "Look over recent work, and propose skills, fixes, FAQ entries, insights and optimisations",
    "skills": "Make skills from the memories",
    "mcp": "Serve the vault to an agent, over MCP on standard input and output",
    "serve": "Open Mission Control: the graph, recall, tasks and proposals on one local page",
    "setup": "Give Claude Code its hooks, MCP server and skills, or take them out",
    "doctor": "Check the setup of Claude Code, and say how to mend it",
    "schedule": "Run flush and nightly on a timer",
    "hook": "Answer one of Claude Code's events; `setup` installs the calls",
    "nightly": "Turn the observations that the hooks buffered into notes",
    "flush": "Move the buffered observations to Postgres, if that is configured",
    "neo4j": "Push the graph to a Neo4j database",
    "import": "Bring in what claude-learn, claude-recall or atl stored",
}


def main(arguments: Sequence[str] | None = None) -> int:
    gc.set_threshold(100_000)  # a build makes millions of objects and almost no cycles
    console.prepare_streams()
    options = _parse(list(sys.argv[1:] if arguments is None else arguments))
    feedback.listener.set(console.Terminal())
    try:
        status: int = options.run(options) or 0
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except GraphifyError as error:
        return console.fail(str(error))
    except OSError as error:
        return console.fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return status


def _parse(arguments: list[str]) -> argparse.Namespace:
    if arguments and arguments[0] not in COMMANDS and _is_path(arguments[0]):
        arguments.insert(0, "build")
    if arguments and arguments[0] in COMMANDS:
        name = arguments.pop(0)
        command = import_module(f"graphify.cli.{name}{'_' * iskeyword(name)}")
        parser = argparse.ArgumentParser(
            f"graphify {name}",
            description=COMMANDS[name] + ".",
            epilog=f"Example: {command.EXAMPLE}",
            allow_abbrev=False,
        )
        command.add_arguments(parser)
        parser.add_argument(
            "--vault", metavar="DIR", help="the vault (default: $GRAPHIFY_VAULT, or the one you are in)"
        )
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        parser.set_defaults(run=command.run, refuse=parser.error)
        return _parse_options(parser, arguments)
    parser = argparse.ArgumentParser(
        "graphify",
        description="Turn an Obsidian vault into a graph, and recall notes by their place in it.",
        epilog="`graphify PATH` is short for `graphify build PATH`. Every command has --help.",
    )
    parser.add_argument("--version", action="version", version=f"graphify {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser.parse_args(arguments or ["--help"])  # it only ever prints help, the version or an error


def _parse_options(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    if "--" in arguments:  # intermixed parsing forgets it
        return parser.parse_args(arguments)
    options, unknown = parser.parse_known_intermixed_args(arguments)
    if "query" in options and not any(word.startswith("--") for word in unknown):
        options.query += unknown  # `-redis` is a word to look for
    elif unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    return options


def _is_path(word: str) -> bool:
    """Anything but an option or a slip of the finger for a command."""
    if word.startswith("-") or os.path.exists(word):
        return not word.startswith("-")
    from difflib import get_close_matches

    return not get_close_matches(word, COMMANDS, cutoff=0.7)
