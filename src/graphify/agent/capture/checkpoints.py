"""When a conversation ends, save or close the checkpoint of each branch that it worked on. The latest word wins."""

from datetime import datetime
from pathlib import Path

from graphify.agent.capture.branch_work import (
    BranchWork,
    entries_since,
    has_edits,
    has_work,
    says_done,
    takes_up,
    without_closing_talk,
    work_by_branch,
)
from graphify.agent.capture.conversation import TranscriptEntry
from graphify.agent.capture.progress import Progress, progress_in
from graphify.agent.jobs import digest_of
from graphify.agent.observations.paths import without_local_paths
from graphify.memory.checkpoint import Checkpoint, close_checkpoint, last_saved, load_checkpoint, save_checkpoint
from graphify.memory.checkpoint_places import branch_of
from graphify.memory.writer import Writer, write
from graphify.support.branches import DETACHED, detached_name, rebased_branch
from graphify.support.buffer import Buffer
from graphify.support.sql import read_meta, write_meta


def update_checkpoints(root: Path, buffer: Buffer, folder: Path, entries: list[TranscriptEntry]) -> bool:
    """Bring the checkpoints up to date with a conversation that has ended. Tell whether a note changed."""
    telling = []
    for work in work_by_branch(entries):
        told = without_closing_talk(work.turns)
        progress = progress_in(told, str(folder))
        if progress.is_unfinished or has_work(told) or says_done(told):
            telling.append((work, told, progress))

    def update(writer: Writer) -> bool:
        for work, told, progress in telling:
            _update(writer, buffer, folder, work=work, told=told, progress=progress)
        return bool(writer.changed)

    return bool(telling) and write(root, update, folder=folder)


def _update(
    writer: Writer, buffer: Buffer, folder: Path, *, work: BranchWork, told: list[TranscriptEntry], progress: Progress
) -> None:
    branch = _branch_named(writer, work.branch)
    old = load_checkpoint(writer, branch)
    # Finished work leaves no note, and must still outrank an older conversation that was left open.
    finished_key = f"finished {digest_of(f'{writer.project} {branch}')}"
    finished = datetime.fromtimestamp(float(read_meta(buffer, finished_key) or 86400))
    news = entries_since(told, max(finished, old.saved if old else last_saved(writer, branch) or finished))
    is_overtaken = len(news) < len(told)  # a checkpoint was saved or closed since it began
    if is_overtaken and not any(entry.calls or entry.is_prompt for entry in news):
        return
    ended = min(writer.now, max((entry.time for entry in news if entry.time), default=writer.now))
    is_taken_up = bool(old and _takes_up(news, folder, old))

    if progress.is_unfinished:
        is_same_turn = is_overtaken and not any(entry.is_prompt for entry in news)
        if old and ((old.manual and is_same_turn) or not _replaces(news, is_taken_up=is_taken_up)):
            return
        completed, remaining, blockers = (_as_list(writer, items, folder) for items in progress[:3])
        new = save_checkpoint(writer, completed, remaining, blockers, manual=False, saved=ended, branch=branch)
        if old and old.path != new.path and is_taken_up:
            close_checkpoint(writer, old)
    elif _finishes(news, old, is_taken_up=is_taken_up):
        write_meta(buffer, finished_key, ended.replace(microsecond=0).timestamp())
        if old:
            close_checkpoint(writer, old)

    left_behind = load_checkpoint(writer, _branch_named(writer, work.started_from)) if work.started_from else None
    if left_behind and has_edits(news) and _takes_up(entries_since(told, left_behind.saved), folder, left_behind):
        close_checkpoint(writer, left_behind)  # its work has moved to the new branch


def _replaces(news: list[TranscriptEntry], *, is_taken_up: bool) -> bool:
    """Whether unfinished work takes an open checkpoint's place. An answer that ends in advice does not."""
    return has_edits(news) or ((is_taken_up or has_work(news)) and not _only_asks(news))


def _finishes(news: list[TranscriptEntry], old: Checkpoint | None, *, is_taken_up: bool) -> bool:
    """Whether work that leaves nothing open ends the checkpoint. One that was asked for outlasts other work."""
    if is_taken_up:
        return has_edits(news) or says_done(news) or (has_work(news) and not _only_asks(news))
    return has_edits(news) and not (old and old.manual)


def _only_asks(entries: list[TranscriptEntry]) -> bool:
    prompts = [entry.text for entry in entries if entry.is_prompt]
    return bool(prompts) and all(prompt.endswith(("?", "？")) for prompt in prompts)


def _takes_up(entries: list[TranscriptEntry], folder: Path, old: Checkpoint) -> bool:
    files = progress_in(entries, str(folder)).files
    return takes_up(entries, files, completed=old.completed, remaining=f"{old.remaining}\n{old.blockers}")


def _branch_named(writer: Writer, recorded: str) -> str:
    """Return the branch that a transcript means. It says `HEAD` while detached, in a rebase, and without git."""
    current = branch_of(writer)
    if not recorded or not current or not writer.checkout:
        return current
    if recorded != DETACHED:
        return recorded
    return rebased_branch(writer.checkout.root) or detached_name(writer.checkout.root)


def _as_list(writer: Writer, items: list[str], folder: Path) -> str:
    """Return a Markdown list, without contact details and this machine's paths: nobody asked to keep it."""
    return writer.clean(without_local_paths("\n".join(f"- {item}" for item in items), str(folder)), passive=True)
