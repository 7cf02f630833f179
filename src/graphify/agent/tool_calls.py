"""Buffer a finished tool call as an observation, and record its outcome for the rules that were shown with it."""

import json
import os
import re
import time

from graphify.agent.observations import EDIT_TOOLS
from graphify.agent.observations.generated_secrets import without_generated_secrets
from graphify.agent.observations.screen import has_hidden_text, screened
from graphify.agent.session import Session, text_of
from graphify.support.decisions import SHELL_TOOLS
from graphify.support.secret_filter import redact

MAX_OBSERVATION = 2000  # characters of subject and detail together
_MAX_SUBJECT = 500
_MARGIN = 4000  # beyond what is kept, the filter sees enough to know a private key that the cut goes through
_CUT = "\n[…]\n"
_PRIME = (1 << 64) - 59
_IGNORED_TOOLS = {
    *("Read", "Glob", "Grep", "LS", "NotebookRead", "ToolSearch", "Skill", "SlashCommand", "AskUserQuestion"),
    *("TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "TaskOutput", "BashOutput"),
    *("EnterPlanMode", "ExitPlanMode", "ListMcpResourcesTool", "ReadMcpResourceTool"),
}


def record_tool_call(session: Session, call: dict[str, object], *, failed: bool) -> None:
    """Buffer what may be kept of `call`, which has the fields of the client's PostToolUse event."""
    tool, tool_use, prompt_id = (text_of(call.get(key))[:100] for key in ("tool_name", "tool_use_id", "prompt_id"))
    is_skipped = tool in _IGNORED_TOOLS or session.is_off_record(prompt_id)
    observation = None if is_skipped else _observation(tool, call, str(session.folder), failed=failed)
    with session.buffer as buffer:
        buffer.execute("BEGIN IMMEDIATE")
        if tool_use:
            update = "UPDATE injections SET outcome = ? WHERE session = ? AND tool_use = ? AND outcome IS NULL"
            buffer.execute(update, ["failed" if failed else "succeeded", session.id, tool_use])
        if observation:
            # One id for one call, which a hook that is installed twice sees twice. hashlib is slow to import.
            identity = " ".join([session.id, tool_use, *observation]).encode() if tool_use else os.urandom(16)
            key = f"o{int.from_bytes(identity) % _PRIME:016x}"
            buffer.execute(
                "INSERT OR IGNORE INTO observations (id, session, time, folder, tool, subject, detail, failed)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [key, session.id, time.time(), str(session.folder), tool, *observation, failed],
            )


def output_of(call: dict[str, object], *, failed: bool) -> str:
    """Return what a call gave, unfiltered: its error, or the text of its result."""
    return text_of(call.get("error")) if failed else _text_in(call.get("tool_response"))


def _observation(tool: str, call: dict[str, object], project: str, *, failed: bool) -> tuple[str, str] | None:
    """Return the subject and the detail, as far as they may be stored."""
    arguments = call.get("tool_input")
    arguments = arguments if isinstance(arguments, dict) else {}
    if tool in EDIT_TOOLS:
        file = text_of(arguments.get("file_path")) or text_of(arguments.get("notebook_path"))
        subject = file.replace(os.sep, "/").removeprefix(project.replace(os.sep, "/") + "/")
        folder = project
        detail = "" if failed else _diff(file, arguments, call.get("tool_response"))
    else:
        subject = text_of(arguments.get("command")) or text_of(arguments.get("url"))
        folder = text_of(call.get("cwd")) or project
        detail = "" if tool == "Monitor" and not failed else output_of(call, failed=failed)  # it gives a task's id
        if "<private" in detail.lower() or "PRIVATE KEY" in detail:  # these run over lines, of which some may be kept
            detail = redact(_plain(detail))[0]
    if not (kept := screened(tool, subject, detail, failed=failed, folder=folder, project=project)):
        return None
    subject, detail = kept
    if tool in SHELL_TOOLS:
        subject, detail = without_generated_secrets(subject, _plain(detail))
        detached = tool == "Monitor" or bool(arguments.get("run_in_background"))
        subject = subject and _as_it_ran(subject, tool, folder=folder, project=project, detached=detached)
    subject = _shortened(subject, _MAX_SUBJECT)
    return subject, _shortened(detail, MAX_OBSERVATION - len(subject))


def _as_it_ran(command: str, tool: str, *, folder: str, project: str, detached: bool) -> str:
    """Add what the command does not say: where an earlier `cd` left the shell, and a run in the background."""
    folder = os.path.realpath(folder.replace("\0", ""))
    if folder != project and not re.search(r"\b(?:cd|Set-Location|Push-Location) ", command):
        place = folder.removeprefix(project + os.sep)
        place = place.replace(os.sep, "/")
        joiner = "; " if tool == "PowerShell" else " && "
        command = joiner.join([f'cd "{place}"' if " " in place else f"cd {place}", command])
    return f"{command} &" if detached else command


def _diff(file: str, arguments: dict[str, object], response: object) -> str:
    """Return an edit's diff, or "" if the file had or gets hidden text: any changed line may be part of that."""
    before = text_of(response.get("originalFile")) if isinstance(response, dict) else ""
    if has_hidden_text(file, before) or has_hidden_text(file, json.dumps(arguments)):
        return ""
    edits = arguments.get("edits")
    return "\n".join(map(_changed_lines, edits if isinstance(edits, list) else [arguments]))


def _changed_lines(edit: object) -> str:
    """Return the lines that differ. The text is filtered first, while a key's lines are still together."""
    if not isinstance(edit, dict):
        return ""
    new = edit.get("new_string") or edit.get("content") or edit.get("new_source")
    old, new = (_shortened(text_of(text), MAX_OBSERVATION).split("\n") for text in (edit.get("old_string"), new))
    removed = [f"- {line}" for line in old if line and line not in new]
    added = [f"+ {line}" for line in new if line and line not in old]
    return "\n".join(removed + added)


def _text_in(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text_in, value)))
    if not isinstance(value, dict):
        return text_of(value)
    if "stdout" in value:
        return _text_in([value["stdout"], value.get("stderr")])
    if value.get("type") in ("text", "image", "audio"):
        return text_of(value.get("text"))
    return text_of(json.dumps(value, ensure_ascii=False))


def _shortened(text: str, room: int) -> str:
    """Filter the text, then cut its middle out: a run says how it went at its end."""
    if len(text) > 2 * (room + _MARGIN) and "<private" not in text.lower():
        text = text[: room + _MARGIN] + _CUT + text[-room - _MARGIN :]
    text = redact(_plain(text))[0].strip()
    return text if len(text) <= room else text[: room // 3] + _CUT + text[room // 3 + len(_CUT) - room :]


def _plain(text: str) -> str:
    """Take out colour codes and set off JSON's line ends, which would run into a key and hide it from the filter."""
    if "\x1b" in text or "\\u001b" in text:
        text = re.sub(r"(?:\x1b|\\u001b)\[[0-9;?]*[A-Za-z]", "", text)
    if "\\" in text:
        text = re.sub(r"\\[nrt](?=[\w-]{16})", r"\g<0> ", text)
    return text.replace("\0", "")
