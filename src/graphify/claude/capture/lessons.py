"""What an agent learned from a failure: a message of its own that gives both the cause and the fix."""

import re

from graphify.claude.capture.prompts import sentences_of
from graphify.claude.capture.report import prose_lines

_LONGEST = 500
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
_MEMORY_ID = re.compile(r"\(m[0-9a-f]{10}\)")


def lesson_in(message: str) -> str | None:
    lines = (line.strip().lstrip("#>-* ") for line in prose_lines(message))
    said = [one for line in lines if not _MEMORY_ID.search(line) for one in sentences_of(line)]
    sure = [one for one in said if len(one) > 15 and not _UNSURE.search(one)]
    cause, fix = (next(filter(pattern.search, sure), None) for pattern in (_CAUSE, _FIX))
    lesson = " ".join(dict.fromkeys([cause, fix])) if cause and fix else ""
    return lesson if 0 < len(lesson) <= _LONGEST else None
