"""What the briefing says of memories that have expired, or that name what is gone."""

import os
from datetime import date, timedelta

from graphify.agent.jobs import enqueue, is_queued
from graphify.agent.session import Session
from graphify.memory.code_names import code_names_in
from graphify.memory.memories import GLOBAL, Memory, find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text, one_line
from graphify.notes.last_day import REVIEW_DAYS
from graphify.recall.expired import expired_memories
from graphify.support.sql import read_meta, write_meta

GONE_NOTICE = (
    "A memory above names something that is gone, so check it before you rely on it. Reword it with"
    " revise_memory; or run `graphify forget ID`, or `graphify settle ID` if it holds as it is."
)
_GIT_SECONDS = 0.5  # the worker reads the commits that there is no time for
_NEWS_DAYS = 30  # an expiry longer ago is no news
_MAX_EXPIRED = 5
_MAX_QUOTED = 160  # characters


def gone_remarks(session: Session, reader: Reader, shown: list[Memory]) -> dict[str, str]:
    """Return, by path, what is gone of that which the shown memories name."""
    own = [memory for memory in shown if memory.project == reader.own_project]
    if not own or not reader.checkout or not reader.checkout.identity.git:
        return {}
    texts = [(memory, memory_text(reader, memory)) for memory in own]
    names = (name for _, text in texts for name in code_names_in(text))
    if all(os.path.lexists(reader.checkout.root / name) for name in names):
        return {}
    from graphify.memory.gone import find_gone  # slow to import
    from graphify.support.removals import Git

    git = Git(reader.checkout.root, seconds=_GIT_SECONDS)
    gone = find_gone(reader, git, texts)
    if git.was_late and not is_queued(session, "removals", within=300):
        enqueue(session, "removals")
    return {path: "; ".join(map(str, names)) for path, names in gone.items()}


def expiry_notices(session: Session, reader: Reader) -> list[str]:
    """Tell of the memories that have expired since a conversation in this project was last told of any."""
    if not (paths := expired_memories(reader.index, reader.settings.memory_folder).values()):
        return []
    key = f"expiry told {reader.project}"
    told = read_meta(session.buffer, key)
    since = date.fromisoformat(told) if told else reader.now.date() - timedelta(_NEWS_DAYS)
    news = [
        memory
        for memory in find_memories(reader.index, reader.settings, paths=paths)
        if memory.expired and memory.project in (reader.project, GLOBAL) and (memory.until or since) >= since
    ]
    if not news:
        return []
    write_meta(session.buffer, key, reader.today)
    listed = "; ".join(_expired(reader, memory) for memory in news[:_MAX_EXPIRED])
    more = f"; and {len(news) - _MAX_EXPIRED:,} more" if news[_MAX_EXPIRED:] else ""
    return [f"Expired, and no longer to be followed: {listed}{more}. `graphify restore ID` keeps one for good."]


def _expired(reader: Reader, memory: Memory) -> str:
    """Only one that waited for an event is quoted, since the event may be yet to come."""
    if memory.created and memory.until == date.fromisoformat(memory.created) + timedelta(REVIEW_DAYS):
        text = one_line(memory_text(reader, memory), _MAX_QUOTED)
        return f'{memory.id}, "{text}", of which you should ask the user whether it still holds'
    return f"{memory.id}, which held until {memory.until}"
