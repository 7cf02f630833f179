"""Every command, in the order of `--help`. Each is a module here with `EXAMPLE`, `add_arguments` and `run`."""

from importlib import import_module
from keyword import iskeyword
from types import ModuleType

GROUPS = {
    "Start here": {
        "init": "Lay out a vault, adding only what is missing",
        "remember": "Write a memory, or reinforce the one that says the same",
        "recall": "Find the notes that bear on a question, and show why",
        "build": "Turn a vault into a graph, and export it",
        "setup": "Give Claude Code its hooks, MCP server and skills, or take them out",
    },
    "Read": {
        "ask": "Answer a question from the notes, and cite them",
        "related": "Suggest notes that a note should link to, and say why",
        "path": "Show how two notes connect",
        "explain": "Show a note's community, its links, and related notes",
        "lint": "Find broken links, orphans and frontmatter that Obsidian ignores",
        "serve": "Open Mission Control: graph, recall, tasks and proposals on a page",
        "plugin": "Put the plugin into Obsidian, for a pane beside each note, or take it out",
    },
    "Write": {
        "journal": "Add an entry to today's journal",
        "wiki": "Set the current state of a wiki page",
        "tasks": "List, add and complete the tasks in the inbox",
        "import": "Bring in Claude Code's history, or other tools' memories",
        "telegram": "Take tasks, memories and links from a Telegram bot, and send alerts",
        "scout": "Read your feeds, and keep the items that bear on the vault",
    },
    "Keep memory useful": {
        "rules": "Print the rules that hold in this project",
        "offers": "Show what came with the last prompts and why, or try a prompt",
        "reinforce": "Record that a memory was of use",
        "forget": "Archive a memory, or erase it",
        "restore": "Bring back a retired memory",
        "settle": "List the memories that clash or name what is gone, and say which hold",
        "cleanup": "Score the memories, and archive those of no use",
        "learnings": "Save the learning markers in transcripts, and decide on proposals",
        "skills": "Make skills from the memories",
        "review": "Look over recent work, and propose improvements",
    },
    "Add to the graph": {
        "embed": "Fetch the model for recall by meaning, and embed every note now",
        "deep": "Add the concepts and relations that an agent can quote",
        "neo4j": "Push the graph to a Neo4j database",
    },
    "In the background": {
        "doctor": "Check the setup of Claude Code, and say how to mend it",
        "allow": "Let a command through the guardrails in this project",
        "nightly": "Turn the observations that the hooks buffered into notes",
        "flush": "Move the buffered observations to Postgres, if that is configured",
        "schedule": "Run flush and nightly on a timer",
        "mcp": "Serve the vault to an agent, over MCP on standard input and output",
        "hook": "Answer one of Claude Code's events; `setup` installs the calls",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}


def command_module(name: str) -> ModuleType:
    """Import the module of a command."""
    return import_module(f"graphify.interfaces.cli.{name}_" if iskeyword(name) else f"graphify.interfaces.cli.{name}")


def overview() -> str:
    """List the commands. Only the first group has examples, since loading every command takes a second."""
    lines = []
    for number, (title, group) in enumerate(GROUPS.items()):
        lines += ["", f"{title}:"]
        for name, summary in group.items():
            lines.append(f"  {name:<11}{summary}")
            if not number:
                lines.append(f"{'':13}$ {command_module(name).EXAMPLE}")
    return "\n".join(lines[1:])
