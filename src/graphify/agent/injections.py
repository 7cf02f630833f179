"""Show the rules that fit a tool call, each once for as long as the agent still has it in view."""

import os
import re
import time

from graphify.agent.frame import framed
from graphify.agent.indexing import read_memories
from graphify.agent.session import Session, text_of
from graphify.memory.reader import Reader
from graphify.memory.reminders import Reminder, matching_rules, memories_about, within_budget
from graphify.support.words import STOP_WORDS, words

_MAX_RULES = 3
_STRONG = 1.0
_WEAK = 0.5
_FAINT = 0.34
_MAX_TEXT = 4000  # characters of a command or of new text
_MAX_WORDS = 60
_GENERIC_WORDS = """always never use using new get set add run file files src lib app main index code line true false
none null self def return import const let var function class else try str int string value name data type make sure
cd ls cat echo head tail grep rg find sed awk wc sort pwd sudo env status diff show list help tmp home user usr bin
dev mcp http https www com org project page layout util utils helper helpers common time store"""
_GENERIC = STOP_WORDS | frozenset(_GENERIC_WORDS.split())
# So much is done with these that their name alone says little.
_BROAD = {"git", "gh", "python", "python3", "node", "bash", "sh", "go"}
# What these are given is only looked at, or is no subcommand.
_READ_ONLY = {"cd", "ls", "cat", "echo", "head", "tail", "grep", "rg", "find", "sed", "awk", "wc", "sort", "which"}
_GIT_READ_ONLY = {"log", "status", "diff", "show", "blame"}
_RUNNERS = {"sudo", "env", "time", "timeout", "nice", "nohup", "xargs", "npx", "run", "exec"}
_EVERYDAY_CALLS = {"open", "close", "map", "filter", "join", "split", "push", "pop", "len", "range", "read", "write"}
_LANGUAGES = {
    "py": "python", "js": "javascript", "jsx": "javascript react", "ts": "typescript", "tsx": "typescript react",
    "rs": "rust", "go": "golang", "rb": "ruby", "kt": "kotlin", "sh": "shell bash", "md": "markdown", "yml": "yaml",
    "tf": "terraform", "scss": "css",
}  # fmt: skip
_SYNONYMS = {
    "pytest": "test", "jest": "test", "vitest": "test", "rspec": "test", "spec": "test", "ruff": "lint linter",
    "eslint": "lint linter", "kubectl": "kubernetes", "psql": "postgres", "pip3": "pip", "dockerfile": "docker",
}  # fmt: skip


def rules_for(session: Session, tool: str, arguments: dict[str, object], tool_use: str) -> str:
    """Return the text to show with the call, and record which rules it holds."""
    weights = _weighted_words(tool, arguments, str(session.folder))
    shown = _in_view(session)
    file = text_of(arguments.get("file_path"))

    def fitting(reader: Reader) -> list[Reminder]:
        rules = matching_rules(reader, weights, shown, _MAX_RULES)
        if file and reader.index.has_sources():  # a repository is in the graph
            excluded = shown | {rule.memory.id for rule in rules}
            rules += memories_about(reader, str(session.folder / file), excluded, _MAX_RULES)
        return within_budget(rules, reader.settings.injection_budget)

    rules = read_memories(session, fitting, timeout=2.0, scan=False) if weights or file else None
    if not rules:
        return ""
    with session.buffer as buffer:  # an agent's calls may run side by side
        buffer.execute("BEGIN IMMEDIATE")
        shown = _in_view(session)
        rules = [rule for rule in rules if rule.memory.id not in shown]
        rows = [(session.id, session.subagent, time.time(), rule.memory.id, tool_use) for rule in rules]
        buffer.executemany("INSERT INTO injections (session, agent, time, memory, tool_use) VALUES (?,?,?,?,?)", rows)
    if not rules:
        return ""
    lines = [f"- {rule.memory.type}: {rule.text} ({rule.memory.id})" for rule in rules]
    return framed("\n".join(["## Memories that bear on this tool call", *lines]))


def _in_view(session: Session) -> set[str]:
    """Return the ids of the memories shown so far. A subagent sees nothing of what its parent was shown."""
    query = "SELECT memory FROM injections WHERE session = ? AND agent = ? AND in_view"
    return {memory for (memory,) in session.buffer.execute(query, [session.id, session.subagent])}


def _weighted_words(tool: str, arguments: dict[str, object], folder: str) -> dict[str, float]:
    """Return what a call is about. A rule fits when the weights of the words that they share add up to 1."""
    texts = {key: text_of(value)[:_MAX_TEXT] for key, value in arguments.items()}
    if command := texts.pop("command", "").replace(folder, ""):
        parts = _command_parts(command, texts.get("description", ""))
    elif file := texts.get("file_path") or texts.get("notebook_path"):
        new = texts.get("new_string") or texts.get("content") or texts.get("new_source") or ""
        parts = _file_parts(file.removeprefix(folder), new, only_read=tool == "Read")
    else:
        parts = [(tool if tool.startswith("mcp__") else "", _WEAK), (" ".join(texts.values()), _WEAK)]

    weights: dict[str, float] = {}
    for text, weight in parts:
        for word in _keywords(text):
            max_weight = _STRONG if word.isascii() else _FAINT  # one Chinese character says little
            if command and word in _BROAD:
                max_weight = _WEAK
            weights[word] = max(weights.get(word, 0), min(weight, max_weight))
    return dict(sorted(weights.items(), key=lambda pair: -pair[1])[:_MAX_WORDS])


def _keywords(text: str) -> list[str]:
    found = []
    for word in words(text):
        if word not in _GENERIC and not word.isdecimal() and (len(word) > 1 or not word.isascii()):
            found += [word, *_SYNONYMS.get(word, "").split()]
    return found


def _command_parts(command: str, description: str) -> list[tuple[str, float]]:
    # Several words in quotes are a message or a pattern, and say less about the call.
    bare = re.sub(r"""(["'])(.*?)\1""", lambda quote: "" if " " in quote[2] else quote[2], command.partition("<<")[0])
    programs = [name for part in re.split(r"[;&|\n()]+", bare) for name in _programs(part.split())]
    return [(" ".join(programs), _STRONG), (bare, _WEAK), (f"{command} {description}", _FAINT)]


def _file_parts(file: str, new: str, only_read: bool) -> list[tuple[str, float]]:
    stem, suffix = os.path.splitext(file)
    if only_read:
        return [(stem, _STRONG)]
    names = re.findall(r"\b[a-z]+[A-Z]\w+|\b[a-z]+(?=\()|(?<=import )\w+", new)  # what it calls and imports
    called = " ".join(name for name in names if name not in _EVERYDAY_CALLS)
    return [(stem, _STRONG), (_LANGUAGES.get(suffix[1:], suffix), _STRONG), (called, _STRONG), (new, _FAINT)]


def _programs(command: list[str]) -> list[str]:
    """Return the program and its subcommand, as in `git -C web commit`, and after each runner the next two."""
    given = [word for before, word in zip(["", *command], command, strict=False) if before != "-C"]
    plain = [os.path.basename(word) for word in given if "=" not in word and word[0] != "-" and not word[0].isdecimal()]
    starts = [0, *(position + 1 for position, word in enumerate(plain[:4]) if word in _RUNNERS)]
    pairs = [plain[position : position + 2] for position in starts if position < len(plain)]
    pairs = [pair for pair in pairs if pair[0] not in _READ_ONLY]
    return [word for pair in pairs if not (pair[0] == "git" and pair[-1] in _GIT_READ_ONLY) for word in pair]
