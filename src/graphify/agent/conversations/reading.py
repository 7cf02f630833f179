"""Read a transcript of any size into its turns: what was said and which files changed, less what is off the record."""

import os
import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from graphify.agent.capture.conversation import ContentBlock, text_in, time_of
from graphify.agent.conversations.lines import DAMAGED, Bookmark, Record, read_messages
from graphify.agent.conversations.unquotable import Unquotable
from graphify.agent.frame import TAG
from graphify.agent.jobs import digest_of
from graphify.agent.observations import EDIT_TOOLS
from graphify.agent.observations.screen import is_withheld, screened
from graphify.agent.session import text_of
from graphify.memory.off_record import off_record, withheld_subject
from graphify.support.credentials import is_credential_file
from graphify.support.decisions import SHELL_TOOLS
from graphify.support.secret_filter import private_spans

_LONGEST = 20_000  # characters that are kept of one message
_MOST_REPLIES = 12  # of one turn; the last ones have its conclusions
_CLIENT_BLOCK = re.compile(r"\A(?:\s*<([a-z]+[-_][a-z_-]+)>.*?(?:</\1>|\Z))+", re.DOTALL)  # as `<system-reminder>`
_COMMAND = re.compile(r"<command-(name|args)>(.*?)</command-\1>", re.DOTALL)
_OWN_COMMANDS = ("/graphify", "/save-learnings")  # their replies repeat the vault
_PRINTS_VARIABLES = re.compile(
    r"\bprintenv\b|(?:^|[;&|] *)(?:env|set|export -p) *(?:$|[;&|])|\becho [^|;&]*\$\{?[A-Z]"
    r"|(?i:(?<!\w)env:(?!\w+ *=)|GetEnvironmentVariable)"
)
_ANSWER = re.compile(r'"([^"]+)"="([^"]+)"')
_FOUND_IN_ENV = re.compile(r"\.env[\w.-]*:(?:\d+:)?(.*)")
_MEMORY_ID = re.compile(r"\bm[0-9a-f]{10}\b")
# Asking git about every source file that was read would take most of the time, and libraries are ignored but public.
_DATA = ("", ".md", ".txt", ".csv", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".xml")
_LIBRARIES = ("/node_modules/", "/site-packages/")


@dataclass
class Turn:
    """A prompt and all that the agent did about it. Its texts have not been through the secret filter."""

    id: str
    time: datetime | None  # local, without a zone
    prompt: str
    replies: list[str] = field(default_factory=list)  # the agent's messages, in order
    edits: dict[str, str] = field(default_factory=dict)  # the file of each edit that worked, by the call's id
    memory_ids: list[str] = field(default_factory=list)  # what the agent stored
    choices: list[tuple[str, str]] = field(default_factory=list)  # the questions in its forms, and the answers
    is_private: bool = False  # it dealt with a withheld file, so anything said in it may be that file's content
    number: int = 0  # of its prompt in the transcript

    @property
    def reply(self) -> str:
        """The agent's last message."""
        return self.replies[-1] if self.replies else ""

    @property
    def files(self) -> list[str]:
        """The files that were changed, as the agent named them."""
        return list(dict.fromkeys(self.edits.values()))


class Conversation(NamedTuple):
    """What a transcript holds. One that is off the record has no turns."""

    id: str  # the client's session id
    origin: str  # the same for a conversation and its forks
    transcript: Path
    folder: str  # where it began
    branch: str
    started: datetime | None  # local, without a zone
    turns: list[Turn]
    off_record: bool
    ends_off_record: bool  # its last prompt is off the record
    taken_back: list[str]  # the ids of turns that the user asked to forget
    unquotable: Unquotable
    bookmark: Bookmark
    is_headless: bool = False  # it was run by `claude -p` or a program
    damaged: int = 0  # lines that are no JSON

    @property
    def note_id(self) -> str:
        """The id of the note that it shares with its forks."""
        return f"c{self.origin[:10]}"


def read_conversation(transcript: Path, *, size: int | None = None, bookmark: Bookmark | None = None) -> Conversation:
    """Read a transcript's first `size` bytes, or all. The `bookmark` of an earlier reading spares most of the work."""
    reading = _Reading()
    bookmark = read_messages(
        transcript, reading.take, awaited=reading.awaited, bookmark=bookmark or Bookmark(), size=size
    )
    return Conversation(
        id=reading.session or transcript.stem,
        origin=reading.origin or digest_of(str(transcript)),
        transcript=transcript,
        folder=reading.folder,
        branch=reading.branch,
        started=reading.started,
        turns=[] if reading.off_record else [turn for turn in reading.turns if turn.replies or turn.prompt[:1] != "/"],
        off_record=reading.off_record,
        ends_off_record=reading.ends_off_record,
        taken_back=reading.taken_back,
        unquotable=reading.unquotable,
        bookmark=bookmark,
        is_headless=reading.is_headless,
        damaged=reading.damaged,
    )


class _Reading:
    """Gathers the turns, one message at a time. Each `take` tells whether the message changed anything."""

    def __init__(self) -> None:
        self.session = self.origin = self.folder = self.branch = ""
        self.started: datetime | None = None
        self.turns: list[Turn] = []
        self.off_record = self.ends_off_record = self.is_headless = False
        self.damaged = 0
        self.taken_back: list[str] = []
        self.unquotable = Unquotable()
        self.awaited: dict[
            str, str
        ] = {}  # what the result of a call holds, by its id: values, prose, memories or choices
        self._turn = Turn("", None, "")  # one that is off the record is filled too, but is not among `turns`
        self._prompts = 0
        self._prompted_after: dict[
            str, tuple[int, Turn]
        ] = {}  # by a line's id: the next prompt's number, and the line's turn
        self._is_withheld = cache(_is_withheld_data)

    def take(self, record: Record) -> bool:
        if record["type"] == DAMAGED:
            return self._take_damaged(record["prompt"])
        content = record["message"].get("content")
        blocks = [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []
        text = text_in(content).strip()
        if results := [block for block in blocks if block.get("type") == "tool_result"]:
            return sum(map(self._take_result, results)) > 0
        if record["type"] == "user":
            return self._take_prompt(record, _typed(text))
        folder = text_of(record.get("cwd")) or self.folder
        calls = [block for block in blocks if block.get("type") == "tool_use" and isinstance(block.get("input"), dict)]
        return sum(self._take_call(call, folder) for call in calls) + self._take_reply(text) > 0

    def _take_damaged(self, prompt: str | None) -> bool:
        """A prompt that cannot be read may have been off the record, so the replies to it are not kept."""
        self.damaged += 1
        if prompt is not None:
            self.off_record |= off_record(prompt) == "conversation"
            self._turn = Turn("", None, self._turn.prompt)
        return True

    def _take_prompt(self, record: Record, prompt: str) -> bool:
        if not prompt:
            return False
        uuid = text_of(record.get("uuid"))
        time = time_of(record)
        if not self._turn.prompt:
            self.origin = uuid and digest_of(f"{uuid} {record.get('timestamp')} {prompt}")
            self.folder = text_of(record.get("cwd"))
            self.is_headless = text_of(record.get("entrypoint")).startswith("sdk")
        self.started = self.started or time
        self.session = text_of(record.get("sessionId")) or self.session
        self.branch = text_of(record.get("gitBranch")) or self.branch
        self.awaited.clear()
        self._prompts += 1
        self._rewind_to(text_of(record.get("parentUuid")))

        scope = off_record(prompt.partition(" ")[2] if prompt.startswith("/") else prompt)
        self.off_record |= scope == "conversation"
        self.ends_off_record = scope is not None
        if scope == "previous":
            self._take_back()
        self._turn = Turn(uuid, time, self._shortened(prompt), number=self._prompts)
        if scope and len(prompt.split()) > 3:  # or it is only the request
            self.unquotable.add_prose(prompt)
            self.unquotable.add_subject(withheld_subject(prompt))
        if not scope and not prompt.startswith(_OWN_COMMANDS):
            self.turns.append(self._turn)
        # No tool call shows that a file was attached with `@`.
        attached = [os.path.join(self.folder, name) for name in re.findall(r"(?<!\S)@([\w./~-]*\w)", prompt[:2000])]
        self._turn.is_private = any(is_credential_file(file) or self._is_withheld(file) for file in attached)
        return True

    def _rewind_to(self, parent: str) -> None:
        """A second prompt after the same line means that the user went back there, and gave up the turns since."""
        if parent in self._prompted_after:
            first_given_up, self._turn = self._prompted_after[parent]
            self.turns = [turn for turn in self.turns if turn.number < first_given_up]
        elif parent:
            self._prompted_after[parent] = (self._prompts, self._turn)

    def _take_back(self) -> None:
        """Drop the last thing that the user said, with any commands after it. It may be off the record already."""
        while self.turns and self.turns[-1] is self._turn:
            dropped = self.turns.pop()
            self.taken_back.append(dropped.id)
            self.unquotable.add_prose(dropped.prompt)
            if dropped.prompt.startswith("/") and not dropped.replies and self.turns:
                self._turn = self.turns[-1]

    def _take_reply(self, text: str) -> bool:
        if not text or TAG in text:
            return False
        self._turn.replies = [*self._turn.replies, self._shortened(text)][-_MOST_REPLIES:]
        return True

    def _take_call(self, call: ContentBlock, folder: str) -> bool:
        name, arguments, call_id = text_of(call.get("name")), call["input"], text_of(call.get("id"))
        file = text_of(arguments.get("file_path") or arguments.get("notebook_path") or arguments.get("path"))
        is_edit = bool(file) and name in EDIT_TOOLS
        if is_edit:
            self._turn.edits[call_id] = file
        holds = ""
        if name.endswith(("store_memory", "revise_memory")):
            holds = "memories"
        elif name == "AskUserQuestion":
            holds = "choices"
        elif name in SHELL_TOOLS:
            holds = self._printed_by(name, text_of(arguments.get("command")), folder)
        elif file and is_credential_file(file):
            holds = "values"
        elif file:
            holds = self._withheld_content(os.path.join(folder, file))
        if holds == "values" and is_edit:
            self.unquotable.add_values(text_of(arguments.get("content") or arguments.get("new_string")))
        if holds and call_id:
            self.awaited[call_id] = holds
        return is_edit or bool(holds)

    def _printed_by(self, tool: str, command: str, folder: str) -> str:
        """Return what a command's output may hold that must not be repeated, or ""."""
        contents = []

        def withheld(file: str) -> bool:
            contents.append(self._withheld_content(file))
            return bool(contents[-1])

        kept = screened(tool, command, "", failed=False, folder=folder, withheld=withheld)
        if "prose" in contents:
            return "prose"
        return "values" if (kept and kept.subject != command) or _PRINTS_VARIABLES.search(command) else ""

    def _withheld_content(self, file: str) -> str:
        """Return what a withheld file holds, or "" for any other. Prose can be retold, so it silences the turn."""
        if not self._is_withheld(file):
            return ""
        self.unquotable.add_name(os.path.basename(file))
        is_prose = file.lower().endswith((".md", ".txt", ".csv"))
        self._turn.is_private |= is_prose
        return "prose" if is_prose else "values"

    def _take_result(self, result: ContentBlock) -> bool:
        call_id = text_of(result.get("tool_use_id"))
        text = text_in(result.get("content"))
        holds = self.awaited.pop(call_id, "")
        if holds == "memories":
            self._turn.memory_ids += _MEMORY_ID.findall(text)[:1]
        elif holds == "choices":
            self._turn.choices += [pair for pair in _ANSWER.findall(text[:_LONGEST]) if not off_record(pair[1])]
        elif holds == "values":
            self.unquotable.add_values(text)
        elif holds == "prose":
            self.unquotable.add_prose(text)
        elif found := _FOUND_IN_ENV.findall(text):
            holds = "values"
            self.unquotable.add_values("\n".join(found))
        was_refused = bool(result.get("is_error") and self._turn.edits.pop(call_id, ""))
        return self._note_private_spans(text) or was_refused or bool(holds)

    def _note_private_spans(self, text: str) -> bool:
        spans = private_spans(text)
        for start, end in spans:
            self.unquotable.add_prose(re.sub(r"(?i)</?private[^<>]*>", " ", text[start:end]))
        return bool(spans)

    def _shortened(self, text: str) -> str:
        """Keep a long message's start. Its end stays too, unless that may be the rest of a private span or a key."""
        has_spans = self._note_private_spans(text)
        if len(text) <= _LONGEST:
            return text
        start = text[: _LONGEST // 2].rpartition("\n")[0] or text[: _LONGEST // 2].rpartition(" ")[0]
        if has_spans or "-----BEGIN" in text:
            return start
        closing = "\n```" * (start.count("```") % 2)
        return f"{start}{closing}\n\n{text[-_LONGEST // 2 :].rpartition('```')[2].partition(chr(10))[2]}"


def _typed(text: str) -> str:
    """Return what the user typed: a command as `/name arguments`, and "" for the client's own turns."""
    if text.startswith("<command-"):
        parts = dict(_COMMAND.findall(text))
        return f"/{parts.get('name', '').lstrip('/')} {parts.get('args', '')}".strip()
    text = _CLIENT_BLOCK.sub("", text).strip()
    return "" if text.startswith("[Request interrupted") or TAG in text else text


def _is_withheld_data(file: str) -> bool:
    is_data = os.path.splitext(file)[1].lower() in _DATA and not any(folder in file for folder in _LIBRARIES)
    return is_data and os.path.isabs(file) and is_withheld(file)
