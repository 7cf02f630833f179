"""Our hooks in a settings file. They are known by their command, so they need no mark."""

import shlex
from contextlib import suppress
from typing import NamedTuple

from graphify.claude.setup.json_file import JsonFile
from graphify.claude.setup.json_text import Keys
from graphify.claude.setup.program import is_graphify, this_program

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
TOOLS = "^(Bash|Read|Write|Edit|MultiEdit|NotebookEdit|WebFetch|mcp__.*)$"
_GUARDRAILS = "--guardrails"


class Hook(NamedTuple):
    event: str
    keys: Keys
    command: str
    program: list[str]
    guardrails: bool


def our_hooks(settings: JsonFile) -> list[Hook]:
    return [hook for event in TIMEOUTS for hook in _hooks_of(settings, event)]


def add_hooks(settings: JsonFile, guardrails: bool) -> None:
    """Of one that is there only the command is mended, since the user may have chosen its matcher or timeout."""
    for event, timeout in TIMEOUTS.items():
        words = [*this_program(), "hook", event]
        if guardrails and event == "PreToolUse":
            words.append(_GUARDRAILS)
        command = f"{shlex.join(words)} || true"  # Python exits with 2 if its script is gone, which blocks a prompt
        hooks = _hooks_of(settings, event)
        for hook in hooks:
            if hook.command != command:
                settings.set((*hook.keys, "command"), command)
        if not hooks:
            handler = {"type": "command", "command": command, "timeout": timeout}
            matcher = {"matcher": TOOLS} if "ToolUse" in event else {}
            settings.add(("hooks", event), None, {**matcher, "hooks": [handler]})


def remove_hooks(settings: JsonFile) -> None:
    for hook in reversed(our_hooks(settings)):
        is_alone = len(settings.get(hook.keys[:-1], [])) == 1
        settings.remove(hook.keys[:-2] if is_alone else hook.keys)


def _hooks_of(settings: JsonFile, event: str) -> list[Hook]:
    hooks = []
    for number, group in enumerate(settings.get(("hooks", event), [])):
        handlers = group.get("hooks") if isinstance(group, dict) else None
        for at, handler in enumerate(handlers if isinstance(handlers, list) else []):
            command = handler.get("command") if isinstance(handler, dict) else None
            if isinstance(command, str) and (hook := _known(event, ("hooks", event, number, "hooks", at), command)):
                hooks.append(hook)
    return hooks


def _known(event: str, keys: Keys, command: str) -> Hook | None:
    """A command that does anything more is the user's."""
    with suppress(ValueError):
        words = shlex.split(command.removesuffix("|| true"))
        at = words.index("hook")
        if is_graphify(words[:at]) and words[at + 1 :] in ([event], [event, _GUARDRAILS]):
            return Hook(event, keys, command, words[:at], _GUARDRAILS in words)
    return None
