"""PostToolUse and PostToolUseFailure: buffer what happened, and how the call went for the rules shown with it."""

import json
import os
import re
import time

from graphify.claude.capture.unsaved import is_unsaved
from graphify.agent.session import Call, text_of
from graphify.observations import EDITS
from graphify.observations.arguments import without_generated_secrets
from graphify.observations.screen import has_hidden_text, screened
from graphify.secret_filter import redact

MAX_OBSERVATION = 2000  # characters of subject and detail together
_MAX_SUBJECT = 500
_MARGIN = 4000  # beyond what is kept, the filter sees enough to know a private key that the cut goes through
_CUT = "\n[…]\n"
_PRIME = (1 << 64) - 59
_NOISY = {
    *("Read", "Glob", "Grep", "LS", "NotebookRead", "ToolSearch", "Skill", "SlashCommand", "AskUserQuestion"),
    *("TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "TaskOutput", "BashOutput"),
    *("EnterPlanMode", "ExitPlanMode", "ListMcpResourcesTool", "ReadMcpResourceTool"),
}


def handle(call: Call) -> None:
    if not call.tool or call.is_own_tool or call.payload.get("is_interrupt"):
        return
    failed = call.event == "PostToolUseFailure"
    is_skipped = call.tool in _NOISY or is_unsaved(call.buffer, call.session, call.prompt_id)
    observation = None if is_skipped else _observation(call, failed)
    with call.buffer as buffer:
        buffer.execute("BEGIN IMMEDIATE")
        if call.tool_use:
            buffer.execute(
                "UPDATE injections SET outcome = ? WHERE session = ? AND tool_use = ? AND outcome IS NULL",
                ["failed" if failed else "succeeded", call.session, call.tool_use],
            )
        if observation:
            buffer.execute(
                "INSERT OR IGNORE INTO observations (id, session, time, folder, tool, subject, detail, failed)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [_id(call, observation), call.session, time.time(), str(call.folder), call.tool, *observation, failed],
            )


def _id(call: Call, observation: tuple[str, str]) -> str:
    """The same if the hook is installed twice, and so sees a call twice. hashlib is slow to import."""
    key = " ".join([call.session, call.tool_use, *observation]).encode() if call.tool_use else os.urandom(16)
    return f"o{int.from_bytes(key) % _PRIME:016x}"


def _observation(call: Call, failed: bool) -> tuple[str, str] | None:
    """The subject and the detail, as far as they may be stored."""
    given = {key: text_of(value) for key, value in call.tool_input.items()}
    if call.tool in EDITS:
        file = given.get("file_path") or given.get("notebook_path") or ""
        subject, folder = file.removeprefix(f"{call.folder}{os.sep}"), str(call.folder)
        detail = "" if failed else _changes(call, file)
    else:
        subject, folder = given.get("command") or given.get("url") or "", call.text("cwd") or str(call.folder)
        detail = call.text("error") if failed else _text_in(call.payload.get("tool_response"))
        if "<private" in detail.lower() or "PRIVATE KEY" in detail:  # these run over lines, of which some may be kept
            detail = redact(_plain(detail))[0]
    if not (kept := screened(call.tool, subject, detail, failed=failed, folder=folder, project=str(call.folder))):
        return None
    subject, detail = kept
    if call.tool == "Bash":
        subject, detail = without_generated_secrets(subject, _plain(detail))
    subject = _shortened(subject, _MAX_SUBJECT)
    return subject, _shortened(detail, MAX_OBSERVATION - len(subject))


def _changes(call: Call, file: str) -> str:
    """Nothing if the file had hidden text before the edit, or gets some: any of the changed lines may be part of it."""
    response, edits = call.payload.get("tool_response"), call.tool_input.get("edits")
    before = text_of(response.get("originalFile")) if isinstance(response, dict) else ""
    if has_hidden_text(file, before) or has_hidden_text(file, json.dumps(call.tool_input)):
        return ""
    return "\n".join(map(_change, edits if isinstance(edits, list) else [call.tool_input]))


def _change(edit: object) -> str:
    """As a diff of the lines that differ. It is filtered first, while a key's lines are still together."""
    if not isinstance(edit, dict):
        return ""
    new = edit.get("new_string") or edit.get("content") or edit.get("new_source")
    old, new = (_shortened(text_of(text), MAX_OBSERVATION).split("\n") for text in (edit.get("old_string"), new))
    removed, added = [line for line in old if line not in new], [line for line in new if line not in old]
    return "\n".join([*(f"- {line}" for line in removed if line), *(f"+ {line}" for line in added if line)])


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
    """Filtered, and then cut in the middle: a run says how it went at its end."""
    if len(text) > 2 * (room + _MARGIN) and "<private" not in text.lower():
        text = text[: room + _MARGIN] + _CUT + text[-room - _MARGIN :]
    text = redact(_plain(text))[0].strip()
    return text if len(text) <= room else text[: room // 3] + _CUT + text[room // 3 + len(_CUT) - room :]


def _plain(text: str) -> str:
    """A terminal's colour code, or a line end as JSON spells it, would run into a key and hide it from the filter."""
    if "\x1b" in text or "\\u001b" in text:
        text = re.sub(r"(?:\x1b|\\u001b)\[[0-9;?]*[A-Za-z]", "", text)
    if "\\" in text:
        text = re.sub(r"\\[nrt](?=[\w-]{16})", r"\g<0> ", text)
    return text.replace("\0", "")
