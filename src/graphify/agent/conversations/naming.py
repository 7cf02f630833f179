"""Name a conversation's note after its first request."""

import re
from itertools import count

from graphify.agent.conversations import cues
from graphify.agent.conversations.conclusions import Conclusions
from graphify.memory.duplicates import subject_words
from graphify.memory.filenames import file_name
from graphify.memory.writer import Writer
from graphify.support import feedback
from graphify.support.named_secrets import MARKER

UNTITLED = "Conversation"
DAY_LENGTH = len("2000-01-01")  # a name starts with the day

_LONGEST = 59  # with the day, the most that a file name takes
_SHORTEST = 20
_ADDRESS_OR_FOLDERS = re.compile(r"https?://\S+|[\w.~-]*/(?=[\w./-]*\.\w)|^/")
_SENTENCE_END = re.compile(r"(?<=[.?!;…]) |(?<=[。？！])")
_CLAUSE_END = re.compile(r"[,:，]| (?:[—–(-]|and |but |because |so |when )")
_LOOSE_END = re.compile(r"(?: (?:an?|the|of|to|in|on|for|with|and|or|is|that|from|by|at|our|my))+$")
_POINTS_BACK = re.compile(r"(?i)\b(?:it|this|that|them|why)\b")


def title_for(conclusions: Conclusions) -> str:
    """Return the first request's question if that stands alone, or else its opening.

    A conversation that only says "continue" is named after what came of it.
    """
    request = next((part[0][0].text for part in (conclusions.asked, conclusions.outcome) if part), "")
    request = _ADDRESS_OR_FOLDERS.sub("", request.replace(MARKER, "")).replace("`", "")
    sentences = [cues.OPENING.sub("", sentence) for sentence in _SENTENCE_END.split(request)]
    last = sentences[-1]
    if last.endswith("?") and len(subject_words(last)) > 2 and not _POINTS_BACK.search(last):
        title = last
    else:
        title = sentences[0] if len(sentences[0]) > _SHORTEST else " ".join(sentences)
    title = _shortened(title.rstrip(".?!;…。？！ "))
    is_word = title.partition(" ")[0].isalpha()  # unlike `pool.py`
    return file_name(title[:1].upper() + title[1:] if is_word else title, UNTITLED)


def _shortened(title: str) -> str:
    if len(title) <= _LONGEST:
        return title
    start = title[: _LONGEST + 1]
    clause_ends = [end.start() for end in _CLAUSE_END.finditer(start) if end.start() > _LONGEST * 0.6]
    return _LOOSE_END.sub("", start[: clause_ends[-1]] if clause_ends else start.rpartition(" ")[0] or start)


def rename(writer: Writer, path: str, title: str) -> str:
    """Give a note another title after its day, unless a link would break. Return its path."""
    folder, slash, old = path.rpartition("/")
    stem = folder + slash + file_name(f"{old[:DAY_LENGTH]} {title}")
    paths = (f"{stem}.md" if number == 1 else f"{stem} {number}.md" for number in count(1))
    new = next(new for new in paths if new == path or not writer.files.exists(new))
    if new == path or writer.move_note(path, new):
        return new
    feedback.warn(f"{path}: keeps its name, since a note links to it")
    return path
