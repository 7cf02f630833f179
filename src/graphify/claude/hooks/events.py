"""From an event's JSON to the hook's answer. What goes wrong is logged, and the answer is then empty."""

import json
import sys
from collections.abc import Callable

from graphify import feedback
from graphify.agent.session import Call
from graphify.errors import GraphifyError

# Each module has `handle(call)`, and is loaded only for its own event.
EVENTS = {
    "SessionStart": "claude.hooks.session_start",
    "UserPromptSubmit": "agent.prompts",
    "PreToolUse": "agent.injections",
    "PostToolUse": "agent.tool_calls",
    "PostToolUseFailure": "agent.tool_calls",
    "Stop": "claude.hooks.pause",
    "PreCompact": "claude.hooks.pause",
    "SessionEnd": "claude.hooks.pause",
}
MAX_INPUT = 64 << 20  # bytes; an edit's event holds the whole file


class Log(feedback.Listener):
    def __init__(self, event: str) -> None:
        self._event = event

    def warn(self, message: str) -> None:
        from contextlib import suppress

        from graphify.hook_log import log

        with suppress(OSError):  # there is nowhere left to say it
            log(self._event, message)

    def failure(self, error: Exception) -> None:
        self.warn(str(error) if isinstance(error, GraphifyError) else f"{type(error).__name__}: {error}")


def answer(event: str, read: Callable[[int], bytes], vault: str | None, guardrails: bool) -> str:
    feedback.listener.set(log := Log(event))
    try:
        if event not in EVENTS:
            raise GraphifyError(f"`{event}` is no event that graphify has a hook for; run `graphify setup` again")
        call = Call(event, _payload(read(MAX_INPUT + 1)), vault, guardrails)
        module = f"graphify.{EVENTS[event]}"
        __import__(module)  # importlib would be one more import
        try:
            reply = sys.modules[module].handle(call)
            if event in ("SessionStart", "UserPromptSubmit"):
                from graphify.claude.hooks.failed_jobs import with_failure_notice

                reply = with_failure_notice(call, reply)
        finally:
            call.close()
        return json.dumps(reply) + "\n" if reply else ""
    except Exception as error:
        log.failure(error)
        return ""


def _payload(raw: bytes) -> dict[str, object]:
    if len(raw) > MAX_INPUT:
        raise GraphifyError(f"standard input: is over {MAX_INPUT >> 20} MB")
    try:
        payload = json.loads(raw)
    except (ValueError, RecursionError) as error:
        raise GraphifyError(f"standard input: is not JSON ({error})") from error
    if not isinstance(payload, dict):
        raise GraphifyError("standard input: is not a JSON object")
    return payload
