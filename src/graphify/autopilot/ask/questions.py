"""The log of what was asked, which shows what people need and what the vault lacks."""

import json
import time
from dataclasses import dataclass
from pathlib import Path

from graphify import feedback
from graphify.buffer import Buffer, using_buffer
from graphify.errors import GraphifyError
from graphify.memory.duplicates import stemmed_words
from graphify.secret_filter import redact
from graphify.settings import vault_settings

_KEPT_DAYS = 90
_LONGEST = 300  # characters
_MOST_READ = 5000
_INCIDENTAL = {"a", "an", "the", "my", "our", "i", "we", "you", "do", "does", "please"}


@dataclass
class Asked:
    """One question, in its latest wording and with the notes that its latest answer cited."""

    question: str
    cited: list[str]
    times: list[float]  # newest first


def log_question(root: Path, question: str, cited: list[str]) -> None:
    text = " ".join(redact(question, contacts=vault_settings(root).redact_contacts)[0].split())[:_LONGEST]
    try:
        with using_buffer(root, patience=5) as buffer:
            buffer.execute("INSERT INTO questions VALUES (?, ?, ?)", [time.time(), text, json.dumps(cited)])
            buffer.execute("DELETE FROM questions WHERE time < ?", [time.time() - _KEPT_DAYS * 86400])
    except (GraphifyError, OSError) as error:
        feedback.warn(f"the question is not logged: {error}")


def question_key(question: str) -> tuple[str, ...]:
    """Equal for questions that differ only in case, punctuation, word endings, articles and who is asking."""
    return tuple(stemmed_words(question, without=_INCIDENTAL)) or (question,)


def asked_lately(buffer: Buffer, days: float) -> list[Asked]:
    """Most often first. Questions with the same `question_key` count together."""
    rows = buffer.execute(
        "SELECT time, question, cited FROM questions WHERE time > ? ORDER BY time DESC, rowid DESC LIMIT ?",
        [time.time() - days * 86400, _MOST_READ],
    )
    groups: dict[tuple[str, ...], list[tuple[float, str, str]]] = {}
    for when, question, cited in rows:
        groups.setdefault(question_key(question), []).append((when, question, cited))
    found = [Asked(same[0][1], json.loads(same[0][2]), [when for when, _, _ in same]) for same in groups.values()]
    return sorted(found, key=lambda asked: -len(asked.times))
