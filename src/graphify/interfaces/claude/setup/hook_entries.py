"""Our hooks in the client's settings files."""

import re
import shlex
from contextlib import suppress
from typing import Any, NamedTuple

from graphify.interfaces.claude.setup.json_file import JsonFile
from graphify.interfaces.claude.setup.places import is_graphify, this_program
from graphify.interfaces.claude.setup.plan import Keys
from graphify.support.decisions import SHELL_TOOLS
from graphify.support.project_hooks import GUARDRAILS, IF_MISSED

# In seconds.
TIMEOUTS = {
    "SessionStart": 15,
    "UserPromptSubmit": 5,
    "PreToolUse": 5,
    "PostToolUse": 5,
    "PostToolUseFailure": 5,
    "Stop": 10,
    "PreCompact": 10,
    "SessionEnd": 5,
}
TOOLS = "^(Bash|PowerShell|Monitor|Read|Write|Edit|MultiEdit|NotebookEdit|WebFetch|mcp__.*)$"
_EARLIER_TOOLS = "^(Bash|Read|Write|Edit|MultiEdit|NotebookEdit|WebFetch|mcp__.*)$"  # as earlier releases wrote it


class Hook(NamedTuple):
    """One of our hooks in a settings file."""

    event: str
    keys: Keys
    program: list[str]
    options: list[str]
    matcher: str
    needs_shell: bool  # as earlier releases wrote it

    @property
    def guardrails(self) -> bool:
        """Whether it asks the guardrails."""
        return GUARDRAILS in self.options

    @property
    def is_outdated(self) -> bool:
        """Whether `setup` would write it in another form."""
        return self.needs_shell or self.matcher == _EARLIER_TOOLS

    @property
    def missed_shells(self) -> list[str]:
        """The tools that run commands and that its matcher leaves out, although it takes Bash."""
        with suppress(re.error):  # the client's patterns are JavaScript's, and `*` is none
            find = re.fullmatch if re.fullmatch(r"[\w|]+", self.matcher) else re.search
            if "ToolUse" in self.event and find(self.matcher, "Bash"):
                return [tool for tool in SHELL_TOOLS if not find(self.matcher, tool)]
        return []


def our_hooks(settings: JsonFile, *, stand_ins: bool = False) -> list[Hook]:
    """Return our hooks in a settings file, or else its stand-ins. They are known by their words, so need no mark."""
    hooks = [hook for event in TIMEOUTS for hook in _hooks_of(settings, event)]
    return [hook for hook in hooks if (IF_MISSED in hook.options) == stand_ins]


def add_hooks(settings: JsonFile, *, guardrails: bool = False, stand_ins: bool = False) -> None:
    """Add our hooks. An existing one keeps its timeout, and a matcher that the user chose.

    They are started without a shell, since no one spelling suits both `sh` and Windows PowerShell. Only exit code 2
    blocks the user, and a program that is gone or cannot import its package ends with another.
    """
    for event, timeout in TIMEOUTS.items():
        command, *arguments = [*this_program(), "hook", event]
        if stand_ins:
            arguments.append(IF_MISSED)
        elif guardrails and event == "PreToolUse":
            arguments.append(GUARDRAILS)
        start = {"command": command, "args": arguments}
        hooks = _hooks_of(settings, event)
        for hook in reversed(hooks):
            _update(settings, hook, start)
        if not hooks:
            _add(settings, event, {"type": "command", **start, "timeout": timeout})


def remove_hooks(settings: JsonFile, *, stand_ins: bool = False) -> None:
    """Remove our hooks, or else the stand-ins, and any group that held nothing else."""
    for hook in reversed(our_hooks(settings, stand_ins=stand_ins)):
        settings.remove(hook.keys[:-2] if _is_alone(settings, hook) else hook.keys)


def _add(settings: JsonFile, event: str, handler: dict[str, Any]) -> None:
    matcher = {"matcher": TOOLS} if "ToolUse" in event else {}
    settings.add(("hooks", event), None, {**matcher, "hooks": [handler]})


def _update(settings: JsonFile, hook: Hook, start: dict[str, Any]) -> None:
    old = settings.get(hook.keys, {})
    handler = {"type": "command", **start} | old | start
    if handler != old:
        settings.set(hook.keys, handler)
    if hook.matcher != _EARLIER_TOOLS:
        return
    if _is_alone(settings, hook):
        settings.set((*hook.keys[:-2], "matcher"), TOOLS)
    else:  # the user's hooks in that group are not to get more tools
        settings.remove(hook.keys)
        _add(settings, hook.event, handler)


def _is_alone(settings: JsonFile, hook: Hook) -> bool:
    return len(settings.get(hook.keys[:-1], [])) == 1


def _hooks_of(settings: JsonFile, event: str) -> list[Hook]:
    hooks = []
    for number, group in enumerate(settings.get(("hooks", event), [])):
        handlers = group.get("hooks") if isinstance(group, dict) else None
        for at, handler in enumerate(handlers if isinstance(handlers, list) else []):
            with suppress(ValueError):  # a command that does anything more than ours is the user's
                words = _words_of(handler)
                program = words[: words.index("hook")]
                name, *options = words[len(program) + 1 :]
                if is_graphify(program) and name == event and options in ([], [GUARDRAILS], [IF_MISSED]):
                    keys = ("hooks", event, number, "hooks", at)
                    matcher = str(group.get("matcher", ""))
                    hooks.append(Hook(event, keys, program, options, matcher, needs_shell="args" not in handler))
    return hooks


def _words_of(handler: object) -> list[str]:
    if not isinstance(handler, dict) or not isinstance(command := handler.get("command"), str):
        return []
    if isinstance(arguments := handler.get("args"), list):
        return [command, *map(str, arguments)]
    return shlex.split(command.removesuffix("|| true"))
