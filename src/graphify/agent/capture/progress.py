"""How far the agent's work got: what is done, what remains, what is in the way, and what a failure taught."""

import os
import re
from typing import NamedTuple

from graphify.agent.capture.conversation import ContentBlock, TranscriptEntry, text_in
from graphify.agent.capture.sentences import sentences_of
from graphify.agent.observations.paths import file_in_project, is_in_project
from graphify.agent.observations.screen import is_withheld, screened
from graphify.agent.session import text_of
from graphify.support.secret_filter import redact

_MAX_MESSAGE = 20_000  # characters
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)  # markers are /save-learnings' work
_BOLD_HEADING = re.compile(r"^\*\*((?:[^\s*.]+ ){0,3}[^\s*.]+)\*\* *$", re.MULTILINE)
_LIST_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)]) +(?P<box>\[.\] +)?")

# A summary of finished work has these words too: an API remains available, and blocked users get a 403.
_REMAINS = re.compile(
    r"(?i)\b(?:^remaining|remaining(?=[:.]|$| (?:work|tasks?|steps?|issues?|failures?)\b)|what remains"
    r"|remains?(?=[:.]|$| to\b| open)|still (?:need|needs|have to|has to|to do|fail\w*|missing|open)|next steps?"
    r"|not yet|^todo|left to do|what's left|haven't (?:yet|finished|run|tested|[^.]{0,200}? yet)"
    r"|next,? (?:i|we)(?:'ll| will| need)"
    r"|(?:r[aă]m[aâ]ne|a r[aă]mas)(?= s[aă]\b| de\b|:|$)|mai trebuie|pa[sș]ii urm[aă]tori"
    r"|kalan\w*(?=:|$| i[sş]ler| ad[ıi]m)|kald[ıi]|sonraki ad[ıi]m\w*|hen[üu]z)\b"
    r"|还需要|剩[下余]的?(?:工作|任务|问题|[:：]|$)|下一步|尚未|待办"
)
# Said of the agent or its work, and now. Code blocks and waits too, and yesterday's blocker is none.
_BLOCKS = re.compile(
    r"(?i)^(?:\w+ )?(?:blockers?|blocked|blocaje|engeller)(?::|$)|\bblockers? (?:is|are|remains?)\b"
    r"|(?:^|\b(?:is|are|still) )blocked on\b|^(?:still )?waiting (?:on|for)\b"
    r"|\b(?:i'm|i am|we're|we are) (?:still )?(?:blocked|waiting (?:on|for))\b"
    r"|(?:^|\b(?:i|we|i'm|i am|i was) (?:still )?)(?:can't|cannot|couldn't|could not|unable to)"
    r" (?:proceed|continue|run|finish)\b"
    r"|\bsunt(?:em)? bloca[tț]|\bbekliyor(?:um|uz)\b|阻塞(?:项|问题|[:：]|$)|卡在|无法继续"
)
_NOTHING = re.compile(
    r"(?i)\b(?:no|nothing|not|none|nimic)\b(?: \w+){0,2} (?:remain|left|block|next|todo)|: ?(?:none|nothing|n/a)\b"
    r"|\boptional|kalmad|没有剩"
)
_OVERCOME = re.compile(r"(?i)\b(?:at first|initially|but (?:now|after))\b")
_ONLY_OFFERS = re.compile(r"(?i)\b(?:possible|potential|suggest\w+|ideas?|could|might|if you|test plan)\b")  # a heading
_EMPTY_ITEM = re.compile(r"(?i)(?:none|nothing|n/a)\b(?! of\b)|~~")
_TICKED = re.compile(r"(?i)[✅✓✔]|\(done\)")
_MAX_LESSON = 500
_CAUSE = re.compile(
    r"(?i)\b(?:root cause(?=:)|the (?:real |actual |root )?(?:cause|problem|issue|bug|culprit) (?:was|is)\b"
    r"(?! (?:now |already |fully )?(?:fixed|solved|resolved|gone))"
    r"|(?:fail|crash|broke|hang|hung|timed out)\w* (?:\w+ ){0,3}because|was caused by|cauza (?:era|a fost)"
    r"|problema era|e[sș]ua (?:pentru c|din cauza)|hatan[ıi]n (?:nedeni|sebebi)|k[öo]k neden)|根本原因|原因是|是因为"
)
_FIX = re.compile(
    r"(?i)\b(?:(?<!\ba )(?<!\bthe )fixed|the fix (?:was|is)|solved|resolved (?:it|this|by)|the solution (?:was|is)"
    r"|am (?:rezolvat|reparat|corectat)|d[üu]zelttim|[çc][öo]zd[üu]m)\b|已修复|修复了|解决了"
)
_UNSURE = re.compile(r"(?i)\b(?:might|maybe|probably|likely|could be|not (?:yet )?fixed|let me|i'll|i will)\b|\?$|可能")
_MEMORY_ID = re.compile(r"\(m[0-9a-f]{10}[,)]")
OPEN_STATUSES = ("pending", "in_progress")  # on the agent's list
_EDIT_TOOLS = ("Edit", "Write", "MultiEdit")
_MAX_ITEMS = 8
_MAX_ITEM_LENGTH = 300
_MAX_EXCLAMATION = 9  # characters, as in `All done!`


class WorkReport(NamedTuple):
    """The sentences of an agent's message, by what they say of its work."""

    done: list[str]
    left: list[str]
    blockers: list[str]


def report_in(message: str) -> WorkReport:
    """Sort a message's sentences. A heading decides for the list or line under it, any other sentence for itself."""
    report = WorkReport([], [], [])
    section = report.done
    for line in prose_lines(message.replace("’", "'")):
        item = _LIST_ITEM.match(line)
        text = line[item.end() if item else 0 :].strip("# ")
        if not text or text.startswith("|"):
            continue
        if not item and (text.endswith((":", "：")) or line.startswith("#")):
            section = [] if _ONLY_OFFERS.search(text) else _section_for(text, report)
        elif item and _TICKED.search(text):
            report.done.append(text)
        elif item and item["box"] and any(section is part for part in report):
            (report.left if item["box"].startswith("[ ]") else report.done).append(text)
        elif section is not report.done and (item or not section):
            if not _EMPTY_ITEM.match(text):
                section.append(text)
        else:
            section = report.done
            for sentence in sentences_of(text):
                _section_for(sentence, report).append(sentence)
    return report


def prose_lines(message: str) -> list[str]:
    """Return the lines without code, comments and bold type. A few bold words alone on a line become a heading."""
    prose = "\n".join(_NOT_PROSE.sub("", message[:_MAX_MESSAGE]).splitlines())
    return _BOLD_HEADING.sub(r"# \1", prose).replace("**", "").split("\n")


def _section_for(text: str, report: WorkReport) -> list[str]:
    """Return the list that a sentence belongs in: a throwaway one if it only says that nothing is left."""
    if _NOTHING.search(text):
        return []
    if _BLOCKS.search(text) and not _OVERCOME.search(text):
        return report.blockers
    return report.left if _REMAINS.search(text) else report.done


def lesson_in(message: str) -> str | None:
    """Return the cause and the fix of a failure, if the message is sure of both."""
    lines = (line.strip().lstrip("#>-* ") for line in prose_lines(message))
    said = [sentence for line in lines if not _MEMORY_ID.search(line) for sentence in sentences_of(line)]
    sure = [sentence for sentence in said if len(sentence) > 15 and not _UNSURE.search(sentence)]
    cause, fix = (next(filter(pattern.search, sure), None) for pattern in (_CAUSE, _FIX))
    lesson = " ".join(dict.fromkeys([cause, fix])) if cause and fix else ""
    return lesson if 0 < len(lesson) <= _MAX_LESSON else None


class Progress(NamedTuple):
    """What a checkpoint is written from."""

    completed: list[str]
    remaining: list[str]
    blockers: list[str]
    files: list[str]  # that were changed

    @property
    def is_unfinished(self) -> bool:
        """Whether something remains or blocks."""
        return bool(self.remaining or self.blockers)


def progress_in(entries: list[TranscriptEntry], folder: str) -> Progress:
    """Return how far a conversation got. Its task is finished if nothing remains and nothing blocks."""
    calls = _calls_with_results(entries)
    files = _changed_files(calls, folder)
    tasks = agent_todos(entries)
    completed = [task for task, status in tasks if status == "completed"]
    remaining = [task for task, status in tasks if status in OPEN_STATUSES]

    said = [entry for entry in entries if entry.calls or entry.results or entry.is_message]
    blockers: list[str] = []
    if said and said[-1].is_reply:
        done, left, blockers = report_in(said[-1].text)
        told = [text for text in done if len(text) > _MAX_EXCLAMATION and not text.endswith(("?", "？"))]
        completed = completed or told[:3]
        remaining = remaining or left
    elif calls:  # it was cut short in the middle of a turn
        asked = [entry.text for entry in said if entry.is_prompt and not entry.text.startswith("[")]
        remaining = remaining or [f"Finish what was asked: {text}" for text in asked[-1:]]
        call, result = calls[-1]
        if result.get("is_error") and (command := text_of(call["input"].get("command"))):
            blockers = _failure(text_of(call.get("name")), command, text_in(result.get("content")), folder)
    if files:
        completed.append("Changed " + ", ".join(f"`{file}`" for file in files[-_MAX_ITEMS:]))
    return Progress(_short(completed[-_MAX_ITEMS:]), _short(remaining), _short(blockers), files)


def agent_todos(entries: list[TranscriptEntry]) -> list[tuple[str, str]]:
    """Return each text and status on the agent's own list, which TodoWrite or the Task tools keep."""
    tasks: dict[str, tuple[str, str]] = {}
    for call, result in _calls_with_results(entries):
        name = call.get("name")
        arguments = call["input"]
        if name == "TodoWrite" and isinstance(arguments.get("todos"), list):
            todos = enumerate((todo for todo in arguments["todos"] if isinstance(todo, dict)), 1)
            tasks = {str(place): (text_of(todo.get("content")), text_of(todo.get("status"))) for place, todo in todos}
        elif name == "TaskCreate":
            number = re.search(r"#(\d+)", text_in(result.get("content")))
            tasks[number[1] if number else str(len(tasks) + 1)] = (text_of(arguments.get("subject")), "pending")
        elif name == "TaskUpdate" and (key := str(arguments.get("taskId"))) in tasks:
            subject, status = tasks[key]
            tasks[key] = (text_of(arguments.get("subject")) or subject, text_of(arguments.get("status")) or status)
    return [(subject, status) for subject, status in tasks.values() if subject]


def _calls_with_results(entries: list[TranscriptEntry]) -> list[tuple[ContentBlock, ContentBlock]]:
    results = {str(result.get("tool_use_id")): result for entry in entries for result in entry.results}
    return [(call, results.get(str(call.get("id")), {})) for entry in entries for call in entry.calls]


def _changed_files(calls: list[tuple[ContentBlock, ContentBlock]], folder: str) -> list[str]:
    worked = [call for call, result in calls if not result.get("is_error")]
    edited = [text_of(call["input"].get("file_path")) for call in worked if call.get("name") in _EDIT_TOOLS]
    files = [file for file in dict.fromkeys(edited) if file and is_in_project(file, folder)]
    return [file_in_project(file, folder) for file in files if not is_withheld(os.path.join(folder, file))]


def _failure(tool: str, command: str, output: str, folder: str) -> list[str]:
    """A line about a failed command, with no more of it than an observation would keep."""
    if not (kept := screened(tool, command, output, failed=True, folder=folder)) or not kept.subject:
        return []
    last_line = kept.detail.strip().rpartition("\n")[2]
    return [f"`{kept.subject}` failed: {last_line}" if last_line else f"`{kept.subject}` failed"]


def _short(items: list[str]) -> list[str]:
    """Redact and shorten the items, in that order, since half a secret may not be recognised."""
    lines = (" ".join(redact(item, contacts=False)[0].split()) for item in items[:_MAX_ITEMS])
    return [line if len(line) <= _MAX_ITEM_LENGTH else line[: _MAX_ITEM_LENGTH - 1].rstrip() + "…" for line in lines]
