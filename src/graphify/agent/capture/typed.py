"""Tell the lines that the user typed from those that were pasted."""

import re

MAX_PROMPT = 4000  # characters; a longer one was pasted
COLONS = (":", "：")
_TYPED_LINES = 12  # more prose than this was pasted
_FENCES = ("```", "~~~")
_MACHINE_LINE = re.compile(
    r"\s{2}|\t|[>$#\[{|<]|//|/\*|---|===|\d{4}-\d\d|\d\d:\d\d:|Traceback|FAIL|npm (?:ERR|WARN|warn|error)|E  "
    r"|(?:error|warning|fatal|hint|remote|panic)[:\[]|\S+:\d+[: ]"
    r"|[\w.]*(?:WARN|ERROR|FATAL|INFO|UYARI|HATA|EROARE)\w*\b"
    r"|[\w.]*(?:Error|Exception|Warning|TODO)\w*(?:[:(]| \d| in |$)"
)


class Line:
    """A line of `prose`, an `item` of a list without its mark, or a whole `block` of code or pasted text."""

    def __init__(self, kind: str, start: int, end: int, *, follows_gap: bool, mark: str = "") -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.follows_gap = follows_gap
        self.mark = mark  # of an item, as `-` or `1.`


def typed_text(prompt: str) -> str:
    """Return the prompt with plain line ends, or "" if it is a command, a machine's turn or all pasted."""
    prompt = prompt.strip().removeprefix("\ufeff").replace("\r\n", "\n")
    while prompt.startswith(("[Image #", "[Pasted text #")) and len(prompt) <= MAX_PROMPT:  # the client's stand-ins
        prompt = prompt.partition("]")[2].lstrip()
    return "" if len(prompt) > MAX_PROMPT or prompt.startswith(("<", "/", "{", "[", "!")) else prompt


def lines_in(text: str) -> list[Line]:
    """Return the lines of a prompt's `typed_text`. Where a paste ends is unclear, so only its last words get out."""
    lines = _sorted_lines(text)
    first = next((at for at in range(len(lines)) if _starts_paste(text, lines, at)), None)
    if first is not None:
        end = _end_of_paste(text, lines, first)
        pasted = Line("block", lines[first].start, lines[end - 1].end, follows_gap=lines[first].follows_gap)
        lines[first:end] = [pasted]
    return lines if sum(line.kind == "prose" for line in lines) <= _TYPED_LINES else lines[:1]


def typed_lines(prompt: str) -> list[str]:
    """Return the lines that the user wrote: no command, no machine's turn, no code, and nothing pasted."""
    text = typed_text(prompt)
    typed: list[str] = []
    for line in lines_in(text):
        is_announced = bool(typed) and typed[-1].endswith(COLONS)
        if line.kind == "prose" or (line.kind == "item" and not is_announced):
            typed.append(text[line.start : line.end])
    return typed


def _sorted_lines(text: str) -> list[Line]:
    """Give each line the kind that it has by its own looks. One that a program wrote is `machine` here."""
    lines: list[Line] = []
    start = 0
    in_fence = follows_gap = False
    for row in text.split("\n"):
        end = start + len(row.rstrip())
        mark, _, item = row.strip().partition(" ")
        is_item = item and (mark in ("-", "*", "•") or (mark.endswith((".", ")")) and mark[:-1].isdecimal()))
        fences = sum(map(row.count, _FENCES))
        if in_fence or (row.startswith("  ") and row.strip() and lines and lines[-1].kind == "item" and not is_item):
            lines[-1].end = end
        elif fences % 2 or mark.startswith(_FENCES):
            before = row.replace("~~~", "```").partition("```")[0]
            if before.strip():
                lines.append(Line("prose", start, start + len(before.rstrip()), follows_gap=follows_gap))
            lines.append(Line("block", start + len(before), end, follows_gap=follows_gap))
        elif is_item:
            lines.append(Line("item", end - len(item.lstrip()), end, follows_gap=follows_gap, mark=mark))
        elif mark:
            lines.append(Line("machine" if _MACHINE_LINE.match(row) else "prose", start, end, follows_gap=follows_gap))
        in_fence ^= bool(fences % 2)
        follows_gap = not mark
        start += len(row) + 1
    return lines


def _starts_paste(text: str, lines: list[Line], at: int) -> bool:
    is_announced = at > 0 and lines[at - 1].kind == "prose" and text.endswith(COLONS, 0, lines[at - 1].end)
    return lines[at].kind == "machine" or (lines[at].kind == "prose" and is_announced)


def _end_of_paste(text: str, lines: list[Line], first: int) -> int:
    """Return the index of the line where the user speaks again: the last paragraph, or after a log the last line."""
    last = len(lines) - 1
    paragraph = max((at for at in range(first + 1, len(lines)) if lines[at].follows_gap), default=last)
    is_log = any(line.kind == "machine" and text[line.start] not in "#-" for line in lines[first:])
    for at in (paragraph, last):
        if at == first or lines[at].kind != "prose" or any(line.kind == "machine" for line in lines[at:]):
            continue
        signs = [is_log, lines[at].follows_gap, text[lines[at].start].islower()]
        if sum(signs) >= 2:
            return at
    return len(lines)
