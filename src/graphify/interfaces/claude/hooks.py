"""From an event's JSON to the hook's answer. What goes wrong is logged, and the answer is then empty.

The process exits with 0, and soon, whatever happens: any other end shows in the user's conversation.
Each handler imports what it needs. Those that run at every prompt or tool call go round `Vault`, to stay quick.
"""

import _thread
import gc
import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from graphify.agent.session import HookLog, Session, text_of
from graphify.errors import GraphifyError
from graphify.settings import UserSettings, find_vault, user_settings
from graphify.support import feedback
from graphify.support.decisions import Decision, strictest
from graphify.support.folders import user_folder
from graphify.support.project_bindings import load_bindings, nearest_binding

if TYPE_CHECKING:
    from graphify.vault import Vault

MAX_INPUT = 64 << 20  # bytes; an edit's event holds the whole file
_OWN_TOOLS = ("mcp__graphify__", "mcp__plugin_graphify_")
_DEADLINE = 4.0  # seconds, and within the timeouts that `setup` gives
_START_DEADLINE = 9.0
Reply = dict[str, object]


class NoVaultError(GraphifyError):
    """No vault could be found for the project."""


class HookEvent:
    """What the client sent to a hook, and the options that the hook was installed with."""

    def __init__(self, name: str, payload: dict[str, object], *, vault: str | None, guardrails: bool) -> None:
        self.name = name
        self.payload = payload
        self.guardrails = guardrails
        self._vault = vault
        # Where the conversation began, since `cwd` follows the agent's `cd`.
        folder = Path(os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR") or self.text("cwd") or "."))
        timeout = 1 if name == "SessionEnd" else 3
        self.session = Session(self._root, folder, self.id("session_id"), subagent=self.id("agent_id"), timeout=timeout)
        tool = self.id("tool_name")
        self.tool = "" if tool.startswith(_OWN_TOOLS) else tool  # the hooks ignore graphify's own
        self.own_tool = "" if self.tool else tool  # unless it would lift a rule

    def text(self, key: str) -> str:
        """Return a field of the event, or "" if it is not text."""
        return text_of(self.payload.get(key))

    def id(self, key: str) -> str:
        """Return a field that is an id or a name, cut to a safe length."""
        return self.text(key)[:100]

    def vault(self) -> "Vault":
        """Open the vault as the project sees it."""
        from graphify.vault import Vault

        return Vault(self.session.root).seen_from(self.session.folder)

    def reply(self, *messages: tuple[str, str] | None) -> Reply:
        """Join messages into a reply. Each is a pair: context for the agent, and a notice for the user."""
        reply: Reply = {}
        if context := "\n\n".join(text for text, _ in filter(None, messages) if text):
            reply["hookSpecificOutput"] = {"hookEventName": self.name, "additionalContext": context}
        if notice := "\n".join(text for _, text in filter(None, messages) if text):
            reply["systemMessage"] = notice
        return reply

    def _root(self) -> Path:
        """Find the vault. It need not be there just now: what is buffered waits for a drive to be mounted."""
        try:
            vault = find_vault(self._vault, folder=self.session.start)
        except GraphifyError as error:
            raise NoVaultError(str(error)) from error
        if vault is None:
            raise NoVaultError(f"{self.session.folder}: has no vault; run `graphify setup` there")
        return Path(os.path.realpath(os.path.expanduser(vault)))


def run_and_exit(arguments: list[str]) -> None:
    """Run a hook, without argparse: that is slow to import, and exits with 2 on a mistake, which blocks the prompt."""
    gc.disable()
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    event = words[0] if words else ""
    vault = words[words.index("--vault") + 1] if "--vault" in words[:-1] else None
    try:
        _thread.start_new_thread(_exit_at_deadline, (event,))
        sys.stdout.write(answer(event, lambda size: sys.stdin.buffer.read(size), vault, "--guardrails" in words))
        sys.stdout.flush()
    finally:
        os._exit(0)  # also leaves behind a thread that is still waiting for the index


def _exit_at_deadline(event: str) -> None:
    time.sleep(seconds := _START_DEADLINE if event == "SessionStart" else _DEADLINE)
    try:
        from graphify.support.hook_log import log

        log(event, f"gave up after {seconds:.0f} seconds")
    finally:
        os._exit(0)


def answer(name: str, read: Callable[[int], bytes], vault: str | None, guardrails: bool) -> str:
    """Read an event with `read`, handle it, and return what the hook prints."""
    log = HookLog(name)
    feedback.listener.set(log)
    try:
        if name not in EVENTS:
            raise GraphifyError(f"`{name}` is no event that graphify has a hook for; run `graphify setup` again")
        event = HookEvent(name, _payload(read(MAX_INPUT + 1)), vault=vault, guardrails=guardrails)
        with closing(event.session):
            reply = _handle(event)
        return json.dumps(reply) + "\n" if reply else ""
    except Exception as error:
        log.failure(error)
        return ""


def _handle(event: HookEvent) -> Reply | None:
    """Run the event's handler. Without a vault, the user is told at the first event that can tell them."""
    try:
        return EVENTS[event.name](event)
    except NoVaultError as error:
        if event.name not in ("SessionStart", "UserPromptSubmit"):
            raise
        from graphify.interfaces.claude.notices import memory_is_off

        feedback.warn(str(error))
        return event.reply(("", memory_is_off(event.session.folder, str(error))))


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


def _session_start(event: HookEvent) -> Reply:
    from graphify.agent.jobs import retry_failed
    from graphify.interfaces.claude.agent_shells import offer_command
    from graphify.interfaces.claude.notices import follow_project, memory_is_on

    how_to_run = offer_command()
    vault = event.vault()
    moved = ""
    try:
        memory_is_on(event.session.folder)
        moved = follow_project(event.session.folder)
    except (GraphifyError, OSError) as error:  # the vault was found all the same
        feedback.warn(str(error))
    if vault.root.is_dir():
        event.session.record_folder(event.session.buffer)  # its remote may have changed
        message = vault.agent.briefing(session=event.session.id, source=event.text("source")), ""
    else:
        advice = "Bring it back, or run `graphify setup --vault DIR` with its new place."
        message = "", f"graphify: the vault {vault.root} is missing, so new notes are waiting. {advice}"
    return event.reply(message, (how_to_run, moved), ("", retry_failed(event.session)))


def _prompt(event: HookEvent) -> Reply | None:
    from graphify.agent.jobs import retry_failed
    from graphify.agent.prompt_offers import offer_notes
    from graphify.agent.prompts import capture_prompt
    from graphify.agent.untold import tell_untold

    if event.session.subagent:
        return None
    started = time.monotonic()
    prompt, prompt_id = event.text("prompt"), event.id("prompt_id")
    noted = capture_prompt(event.session, prompt, prompt_id=prompt_id, transcript=event.text("transcript_path"))
    told = noted[0] if noted else ""
    offered = offer_notes(event.session, prompt, prompt_id=prompt_id, told=told, started=started)
    has_bot = (user_folder("state") / "telegram").exists()  # all that those who have none pay for it
    messages = event.vault().take_messages() if has_bot else None
    return event.reply(noted, offered, tell_untold(event.session), messages, ("", retry_failed(event.session)))


def _before_tool(event: HookEvent) -> Reply | None:
    if not event.tool and not event.own_tool.endswith("_memory"):
        return None
    given = event.payload.get("tool_input")
    arguments = given if isinstance(given, dict) else {}
    decision = _guardrails_decision(event, arguments) if event.tool else None
    if not decision or decision.action != "deny":
        decision = strictest([decision, _rules_decision(event, arguments)])
    if decision:
        fields = {"permissionDecision": decision.action, "permissionDecisionReason": decision.reason}
        return {"hookSpecificOutput": {"hookEventName": event.name, **fields}}
    if not event.tool:
        return None
    from graphify.agent.injections import rules_for

    rules = rules_for(event.session, event.tool, arguments, tool_use=event.id("tool_use_id"), cwd=event.text("cwd"))
    return event.reply((rules, ""))


def _rules_decision(event: HookEvent, arguments: dict[str, object]) -> Decision | None:
    """Ask the vault's rules. If that fails, the guardrails' decision still stands."""
    from graphify.agent.forbidden_calls import decide

    tool = event.tool or event.own_tool
    try:
        return decide(event.session, tool, arguments, cwd=event.text("cwd"), tool_use=event.id("tool_use_id"))
    except GraphifyError:  # as without a vault, which is logged when the reminders are looked for
        return None
    except Exception as error:
        HookLog(event.name).failure(error)
        return None


def _inherits_guardrails(folder: Path) -> bool:
    """Whether this is a clone, worktree or subfolder, reached by shared hooks, of a project that has guardrails."""
    with suppress(GraphifyError):
        match = nearest_binding(folder, load_bindings())
        return bool(match and match.project != str(folder) and match.guardrails)
    return False


def _guardrails_decision(event: HookEvent, arguments: dict[str, object]) -> Decision | None:
    """Ask the guardrails, if they are on. They need no vault, and hold even when the settings cannot be read."""
    if not (event.guardrails or _inherits_guardrails(event.session.start)):
        return None
    from graphify.interfaces.claude.guardrails import Context, judge

    try:
        settings = user_settings()
    except GraphifyError as error:
        feedback.warn(str(error))
        settings = UserSettings()

    def vault() -> Path | None:
        with suppress(GraphifyError):
            return event.session.root
        return None

    project = str(event.session.folder)
    cwd = event.text("cwd") or str(event.session.start)
    context = Context(cwd=cwd, project=project, find_vault=vault, services=settings.protected_services)
    return judge(event.tool, arguments, context)


def _after_tool(event: HookEvent) -> Reply | None:
    from graphify.agent.fixes import fixes_for
    from graphify.agent.tool_calls import record_tool_call

    if not event.tool or event.payload.get("is_interrupt"):
        return None
    failed = event.name == "PostToolUseFailure"
    record_tool_call(event.session, event.payload, failed=failed)
    return event.reply((fixes_for(event.session, event.payload, failed=failed), ""))


def _end_of_turn(event: HookEvent) -> None:
    """Queue the transcript, and print nothing: output would force a turn, or end up in the summary."""
    from graphify.agent.jobs import queue_transcript

    if not (path := event.text("transcript_path")):
        raise GraphifyError("standard input: has no `transcript_path`")
    queue_transcript(event.session, path, event=event.name)


EVENTS: dict[str, Callable[[HookEvent], Reply | None]] = {
    "SessionStart": _session_start,
    "UserPromptSubmit": _prompt,
    "PreToolUse": _before_tool,
    "PostToolUse": _after_tool,
    "PostToolUseFailure": _after_tool,
    "Stop": _end_of_turn,
    "PreCompact": _end_of_turn,
    "SessionEnd": _end_of_turn,
}
