"""The briefing that a conversation starts with: rules, checkpoint, context and notices, within a token budget."""

import json
import os
import subprocess
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Thread

from graphify.agent.briefing_doubts import GONE_NOTICE, expiry_notices, gone_remarks
from graphify.agent.frame import MAX_CHARACTERS, framed
from graphify.agent.indexing import read_memories
from graphify.agent.jobs import count_jobs, enqueue, is_queued, start_worker
from graphify.agent.learnings.learning import project_transcripts, read_transcripts
from graphify.agent.learnings.state import read_state
from graphify.agent.session import Session, text_of
from graphify.agent.shown import record_shown
from graphify.errors import GraphifyError
from graphify.index.refresh import check_folder
from graphify.memory.checkpoint import SECTIONS, load_checkpoint, open_elsewhere
from graphify.memory.doubts import pair_remarks, unsettled_pairs
from graphify.memory.memories import Memory, memories_of
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text, one_line
from graphify.memory.rules import active_rules, past_context
from graphify.settings import user_settings
from graphify.support import feedback
from graphify.support.buffer import Buffer
from graphify.support.escaping import inline_code
from graphify.support.programs import run_briefly
from graphify.support.sql import read_meta
from graphify.support.words import counted, estimate_tokens

_CHECKPOINT_SHARE = 0.25  # of the budget, at most
_CONTEXT_SHARE = 0.4  # kept from the rules, if there is that much context
_MAX_MEMORY = 320  # characters of a memory in the context
_WORKER_TIMEOUT = 3.0  # for what the last conversation left to the worker, as after /clear
_RECENT_FILES = 20
_OTHER_BRANCHES = 3
_TRUNKS = ("main", "master", "develop", "trunk", "HEAD")


def briefing(session: Session, source: str) -> str:
    """Return the briefing, and queue the upkeep that is due when a conversation starts."""
    check_folder(session.root)
    topics: list[str] = []
    git = Thread(target=lambda: topics.extend(_recent_work(session.folder)))  # runs while the index catches up
    git.start()
    if source in ("compact", "clear"):
        session.buffer.execute("UPDATE injections SET in_view = 0 WHERE session = ? AND agent = ''", [session.id])
    if count_jobs(session.buffer):
        start_worker(str(session.root))  # the last one may have been killed
        end = time.monotonic() + _WORKER_TIMEOUT
        while is_queued(session, "prompt", "scan", "checkpoint", within=60) and time.monotonic() < end:
            time.sleep(0.03)

    def brief(reader: Reader) -> str:
        if reader.checkout and (reader.checkout.root / ".claude").is_dir():
            enqueue(session, "views")  # notes may have been edited or made private by hand
        git.join()
        return _compose(session, reader, topics)

    context = read_memories(session, brief, timeout=4.0, scan=True)
    if user_settings().pull_vault and source != "compact":
        enqueue(session, "pull")
    return context or ""


def _compose(session: Session, reader: Reader, topics: list[str]) -> str:
    notices = _notices(session, reader.project) + expiry_notices(session, reader)
    memories = memories_of(reader.index, reader.settings, reader.project)
    related = past_context(reader, memories, topics, int(reader.settings.injection_top_k))
    text, shown = _fit(reader, memories, related, notices, gone={})
    # Only what is shown is checked against the repository, and the remarks then need room of their own.
    checked = [memory for memory in memories if memory.path in shown]
    if gone := gone_remarks(session, reader, checked):
        left_out = sum(memory.is_rule and memory.path not in shown for memory in memories)
        related = [memory for memory in related if memory.path in shown]
        text, shown = _fit(reader, checked, related, [*notices, GONE_NOTICE], gone=gone, left_out=left_out)
    record_shown(session, {memory.id: "briefing" for memory in checked if memory.path in shown})
    return text


def _fit(
    reader: Reader,
    memories: list[Memory],
    related: list[Memory],
    notices: list[str],
    gone: dict[str, str],
    left_out: int = 0,
) -> tuple[str, set[str]]:
    """Return as much as fits the budget, and the paths of the memories in it. `left_out` rules are not given."""
    room = int(min(reader.settings.injection_budget, MAX_CHARACTERS / 4 - 100)) - estimate_tokens(framed("")) - 5
    notice = "\n".join(["## Waiting", *(f"- {line}" for line in notices)]) if notices else ""
    checkpoint = _checkpoint(reader, int(room * _CHECKPOINT_SHARE))
    room -= estimate_tokens(notice) + estimate_tokens(checkpoint)

    remarks = pair_remarks(unsettled_pairs(reader, reader.project)) | gone
    no_rules = [memory for memory in related if not memory.is_rule]
    reserved, _ = _context(reader, no_rules, remarks, int(room * _CONTEXT_SHARE))
    rules = active_rules(reader, max(1, room - estimate_tokens(reserved)), memories, doubts=gone)
    rules = replace(rules, left_out=rules.left_out + left_out)
    listed = rules.markdown() if rules.rules or rules.unsettled else ""
    shown = {rule.path for rule in rules.rules} | rules.paired
    others = [memory for memory in related if memory.path not in shown]
    context, in_context = _context(reader, others, remarks, room - estimate_tokens(listed))

    parts = [part for part in (listed, checkpoint, context, notice) if part]
    return framed("\n\n".join(parts)) if parts else "", shown | in_context


def _context(reader: Reader, memories: list[Memory], remarks: dict[str, str], room: int) -> tuple[str, set[str]]:
    lines = ["## Relevant Past Context"]
    shown = set()
    for memory in memories[: int(reader.settings.injection_top_k)]:
        text = one_line(memory_text(reader, memory), _MAX_MEMORY) or memory.title
        about = ", ".join(filter(None, (memory.type, memory.created, f"until {memory.until}" if memory.until else "")))
        line = f"- {about}: {text} ({memory.id})" + (f" [{remarks[memory.path]}]" if memory.path in remarks else "")
        if estimate_tokens("\n".join([*lines, line])) <= room:
            lines.append(line)
            shown.add(memory.path)
    return "\n".join(lines) if shown else "", shown


def _checkpoint(reader: Reader, room: int) -> str:
    try:
        checkpoint = load_checkpoint(reader)
        elsewhere = {} if checkpoint else open_elsewhere(reader)
    except GraphifyError as error:
        feedback.warn(str(error))
        return ""
    if not checkpoint:  # another branch's work is only named, since it is not to be done here
        named = [f"- {inline_code(branch, 80)}, {other.saved:%Y-%m-%d}" for branch, other in elsewhere.items()]
        text = "\n".join(["## Other branches that have a checkpoint", *named[:_OTHER_BRANCHES]])
        return text if named and estimate_tokens(text) <= room else ""
    for longest in range(4 * room, 20, -20):
        parts = zip(SECTIONS, checkpoint, strict=False)
        lines = [f"- {title}: {one_line(str(text)[: 2 * longest], longest)}" for title, text in parts if text]
        text = "\n".join([f"## Last checkpoint, saved {checkpoint.saved:%Y-%m-%d %H:%M}", *lines])
        if estimate_tokens(text) <= room:
            return text
    return ""


def _recent_work(folder: Path) -> list[str]:
    """Return what is being worked on: the branch, and the names of the files changed and last committed."""
    head, *rows = _git(folder, "status", "--porcelain", "--branch", "--no-renames", "-z").split("\0")
    if not head:
        return []
    branch = head.removeprefix("## ").removeprefix("No commits yet on ").partition("...")[0].partition(" ")[0]
    committed = _git(folder, "log", "-3", "--format=", "--name-only", "--no-show-signature", "-z").split("\0")
    topics = ["" if branch in _TRUNKS else branch]
    for files in ([row[3:] for row in rows], committed):
        stems = [os.path.splitext(file)[0] for file in files if not file.startswith(".")]
        topics.append(" ".join(stems[:_RECENT_FILES]))
    return topics


def _git(folder: Path, *arguments: str) -> str:
    """Return git's output, or "" outside a repository. It takes no lock, and starts no program of the repository's."""
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
    with suppress(OSError, subprocess.TimeoutExpired):
        done = run_briefly(command, folder=folder, environment=os.environ, timeout=1.5)
        return done.stdout.decode(errors="replace")
    return ""


def _notices(session: Session, project: str) -> list[str]:
    """Return a count of unsaved learning markers, and the nightly report if no conversation has been shown it."""
    notices = []
    markers, is_complete = read_markers(session.buffer, session.root, session.folder, max_bytes=10 << 20)
    if not is_complete:
        enqueue(session, "markers")
    processed = set(read_state(session.root).of(project).processed) if markers else set()
    if unsaved := {content for marker, content in markers if marker not in processed}:
        notices.append(f"{counted(len(unsaved), 'unprocessed learning marker')}; /save-learnings saves them.")
    unshown = session.buffer.execute(
        "REPLACE INTO meta SELECT 'report_shown', value FROM meta WHERE key = 'report'"
        " AND value IS NOT (SELECT value FROM meta WHERE key = 'report_shown')"
    )
    if unshown.rowcount:
        notices.append(read_meta(session.buffer, "report_shown"))
    return notices


def read_markers(buffer: Buffer, root: Path, folder: Path, max_bytes: float) -> tuple[list[list[str]], bool]:
    """Return each marker's two hashes, and whether all changed transcripts fit `max_bytes`. The rest are cached."""
    markers = []
    is_complete = True
    for file in project_transcripts(root, folder):
        with suppress(OSError):  # the client deletes old ones
            status = file.stat()
            path = text_of(str(file))
            stamp = f"{status.st_size} {status.st_mtime_ns}"
            row = buffer.execute("SELECT stamp, markers FROM transcripts WHERE path = ?", [path]).fetchone()
            cached_stamp, hashes = row or ("", "[]")
            if cached_stamp != stamp and status.st_size <= max_bytes:
                max_bytes -= status.st_size
                learnings = read_transcripts([file]).learnings
                hashes = json.dumps([[learning.hash, learning.content] for learning in learnings])
                buffer.execute("REPLACE INTO transcripts VALUES (?, ?, ?, ?)", [path, stamp, time.time(), hashes])
            elif cached_stamp != stamp:
                is_complete = False
            markers += json.loads(hashes)
    return markers, is_complete
