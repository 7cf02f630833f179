"""Split a conversation into the work that it did on each branch, and tell what that work says of a checkpoint."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from graphify.agent.capture.conversation import TranscriptEntry
from graphify.agent.capture.progress import report_in
from graphify.agent.observations import EDIT_TOOLS
from graphify.agent.observations.runs import Command, commands_in, files_written_by
from graphify.agent.session import text_of
from graphify.support.branches import MAIN_BRANCHES
from graphify.support.decisions import SHELL_TOOLS

Turn = list[TranscriptEntry]

_TASK_TOOLS = ("TodoWrite", "TaskCreate", "TaskUpdate")
_NEW_BRANCH = re.compile(r"\bgit (?:checkout|switch)(?: -q)? (?:-[bBcC]|--create) |\bgit branch -[mM] ")
_RESUMES = re.compile(
    r"(?i)^\W*(?:(?:ok|okay|please|let's|now|can you)\W+)*(?:continue|resume|go on|carry on|keep going|proceed)\b"
    r"|\b(?:left off|(?:the|last) checkpoint|finish (?:it|up|that|the rest)|remaining (?:work|tasks|steps|items))\b"
    r"|^continu[aă]|\bdevam\b|继续"
)
_ALL_DONE = re.compile(
    r"(?i)\b(?:all done|nothing (?:else |more )?(?:is )?(?:remains|left)|no remaining|everything is (?:done|finished))"
)
_DONE = re.compile(
    r"(?i)^(?:done|finished)\b|(?:\b(?:is|are|was|were|been|i|we)|'s|'ve) (?:now |all |already )*"
    r"(?:done|finished|completed?|merged|shipped|dropped|abandoned)\b|\b(?:terminat|tamamland[ıi]|bitti)\b|已完成|完成了"
)
_CONDITION = re.compile(r"(?i)\b(?:when|once|until|if|after|before)\b|[?？]$")
_MIN_SHARED_WORDS = 2
_ANY_WORK = "add change fix write update run need still finish ask file make use work code src py next step remain"


@dataclass
class BranchWork:
    """The turns that a conversation spent on one branch. `branch` is "" if the transcript does not name it."""

    branch: str
    turns: list[Turn] = field(default_factory=list)
    started_from: str = ""  # the branch that the conversation was on when it made this one


def work_by_branch(entries: list[TranscriptEntry]) -> list[BranchWork]:
    """Group the turns by branch. What was begun on the main branch moves along to a branch that is made for it."""
    by_branch: dict[str, BranchWork] = {}
    for turn in _turns(entries):
        first = turn[0].branch
        last = turn[-1].branch
        makes_branch = first != last and any(_NEW_BRANCH.search(line) for line, _ in _command_lines(turn))
        edited_on = [entry.branch for entry in turn if has_edits([entry])]
        branch = edited_on[-1] if edited_on and not makes_branch else last
        work = by_branch.setdefault(branch, BranchWork(branch))
        if makes_branch:
            work.started_from = first
            if first in MAIN_BRANCHES and first in by_branch:
                work.turns += by_branch.pop(first).turns
        work.turns.append(turn)
    return list(by_branch.values())


def without_closing_talk(turns: list[Turn]) -> list[TranscriptEntry]:
    """Return the entries up to the last turn that bears on the work. A question or a commit after it undoes nothing."""
    last = max((number for number, turn in enumerate(turns) if _bears_on_work(turn)), default=len(turns))
    return [entry for turn in turns[: last + 1] for entry in turn]


def entries_since(entries: list[TranscriptEntry], time: datetime) -> list[TranscriptEntry]:
    """Return what was said from that time on, and after the agent last saved a checkpoint itself."""
    start = next((number for number, entry in enumerate(entries) if not entry.time or entry.time >= time), len(entries))
    saves = [number + 1 for number, entry in enumerate(entries) if any(map(_is_save, _tools([entry])))]
    return entries[max([start, *saves]) :]


def has_edits(entries: list[TranscriptEntry]) -> bool:
    """Tell whether the agent changed a file, with a tool or from the shell."""
    uses_edit_tool = any(tool in EDIT_TOOLS for tool in _tools(entries))
    return uses_edit_tool or any(files_written_by(line, tool) for line, tool in _command_lines(entries))


def has_work(entries: list[TranscriptEntry]) -> bool:
    """Tell whether the agent did more than look around and answer."""
    runs = [command for command in _commands(entries) if not command.name.startswith("git ")]
    return has_edits(entries) or bool(runs) or any(tool in _TASK_TOOLS for tool in _tools(entries))


def says_done(entries: list[TranscriptEntry]) -> bool:
    """Tell whether the last prompt or reply says that something is finished."""
    messages = [entry.text for entry in entries if entry.is_message][-2:]
    sentences = [sentence for text in messages for sentence in re.split(r"(?<=[.!?。？])\s+|\n", text[:4000])]
    claims = [sentence for sentence in sentences if _DONE.search(sentence) or _ALL_DONE.search(sentence)]
    return not all(map(_CONDITION.search, claims))


def takes_up(entries: list[TranscriptEntry], files: list[str], *, completed: str, remaining: str) -> bool:
    """Tell whether the entries go on with a checkpoint's work: by the user's word, its files or its subject."""
    from graphify.memory.duplicates import stems

    messages = [entry for entry in entries if entry.is_message]
    if any(_RESUMES.search(entry.text) for entry in messages if entry.is_prompt):
        return True
    if any(file in completed + remaining for file in files):
        return True
    if has_edits(entries) and messages and _ALL_DONE.search(messages[-1].text):
        return True
    subject = stems(remaining) - stems(_ANY_WORK)
    said = stems(" ".join([*(entry.text[:2000] for entry in messages), *files]))
    return bool(subject) and len(subject & said) >= min(_MIN_SHARED_WORDS, len(subject))


def _turns(entries: list[TranscriptEntry]) -> list[Turn]:
    """Split at each prompt. An entry that names no branch is on that of the one before, and time never runs back."""
    turns: list[Turn] = []
    time = None
    branch = next((entry.branch for entry in entries if entry.branch), "")
    for entry in entries:
        if not turns or (entry.is_prompt and not entry.text.startswith("[")):
            turns.append([])
        branch = entry.branch or branch
        time = max(filter(None, [time, entry.time]), default=None)
        turns[-1].append(entry._replace(branch=branch, time=time))
    return turns


def _bears_on_work(turn: Turn) -> bool:
    if has_work(turn) or says_done(turn):
        return True
    report = report_in(turn[-1].text if turn[-1].is_reply else "")
    return bool(report.left or report.blockers)


def _is_save(tool: str) -> bool:
    return tool.endswith("__save_checkpoint")


def _tools(entries: list[TranscriptEntry]) -> list[str]:
    return [text_of(call.get("name")) for entry in entries for call in entry.calls]


def _command_lines(entries: list[TranscriptEntry]) -> list[tuple[str, str]]:
    """Return each command line with the tool that ran it."""
    calls = [(call["input"], text_of(call.get("name"))) for entry in entries for call in entry.calls]
    return [(text_of(given.get("command"))[:2000], tool) for given, tool in calls if tool in SHELL_TOOLS]


def _commands(entries: list[TranscriptEntry]) -> list[Command]:
    return [command for line, tool in _command_lines(entries) for command in commands_in(line, tool)]
