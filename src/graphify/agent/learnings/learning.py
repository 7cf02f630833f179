"""What a learning is, and how it is read from the `<!-- learning -->` markers in transcripts, or from JSON."""

import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from itertools import islice
from pathlib import Path
from textwrap import dedent
from typing import Any, BinaryIO, NamedTuple

from graphify.memory.filenames import kebab
from graphify.memory.reading import outside_code
from graphify.support.file_access import open_to_read
from graphify.support.projects import find_checkout

KINDS = ("bug-fix", "decision", "pattern", "anti-pattern", "discovery", "convention")
IMPACTS = ("none", "readme", "docs", "both", "breaking")
CHANGES = ("new-skill", "new-rule", "new-agent", "agent-identity", "skill-core")
FIELDS = ("topic", "kind", "doc_impact", "body", "agent", "skill", "summary", "change")
NOTE = "note"  # the kind of a marker that is only free text
STAMP = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z"
_SPELLINGS = {name.replace("_", ""): name for name in FIELDS} | {"knowledgebasesummary": "summary"}
# Not `<!-- learning rate -->`, which is a comment like any other.
_OPENING = r"<!--\s*learning(?:[ \t]*:|(?=[ \t]*(?:\n|-->|\Z)|[ \t]+[\w-]+:))"
_EDGE = "<!--|-->"
_FIELD = r"^[ \t]*(?P<key>[a-z][\w -]{0,30}?)[ \t]*:(?P<value>.*)$"
_STDIN = "standard input"
_MAX_FAULTS = 100
_NEXT_VALUE = re.compile(r"\S")
_NEXT_LINE = re.compile(r"(?m)^\{")  # of some JSON lines, after one that is bad
_MAX_LINE_MB = 32
_MAX_SLUG = 200  # the client cuts a longer one, and adds a hash


class Origin(NamedTuple):
    """Where and when a learning was said."""

    file: str
    line: int
    time: datetime
    dated: bool  # if not, `time` is only when the file was last written or the JSON was read

    @property
    def stamp(self) -> str:
        """The time in UTC, as text that sorts in time order."""
        return self.time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    @property
    def day(self) -> str:
        """The local date, in ISO form."""
        return self.time.astimezone().date().isoformat()


class Learning(NamedTuple):
    """Something that an agent marked as learned."""

    origin: Origin
    body: str
    topic: str = ""
    kind: str = NOTE
    doc_impact: str = "none"
    agent: str = ""
    skill: str = ""
    summary: str = ""
    change: str = ""

    @property
    def owners(self) -> list[tuple[str, str]]:
        """The agent and the skill that it names."""
        return [(role, name) for role, name in (("agent", self.agent), ("skill", self.skill)) if name]

    @property
    def content(self) -> str:
        """A digest that is the same each time that this is said."""
        return digest(self.topic, self.kind, self.body, self.agent, self.skill, self.change)

    @property
    def hash(self) -> str:
        """A digest of this one occurrence, since going back to an earlier decision is news."""
        return digest(self.content, self.origin.stamp if self.origin.dated else "")


class Problem(NamedTuple):
    """Something that could not be read or saved, and where it is."""

    file: str
    line: int | None
    message: str
    fatal: bool = False  # more than a bad marker: something that was asked for could not be read or written


@dataclass
class FoundLearnings:
    """The learnings and the problems in some transcripts or JSON."""

    learnings: list[Learning] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def digest(*parts: str) -> str:
    """Return a short hash of the texts that ignores differences in white space."""
    return sha256("\0".join(" ".join(part.split()) for part in parts).encode(errors="replace")).hexdigest()[:16]


def _field_name(key: str) -> str | None:
    return _SPELLINGS.get(re.sub("[-_ ]", "", key.lower()))


def _from_fields(fields: Mapping[str, str], origin: Origin) -> Learning:
    """Validate the fields. A ValueError quotes no value, since none has been through the secret filter."""
    given = {name: unicodedata.normalize("NFC", fields.get(name, "").strip().strip("\"'`")) for name in FIELDS}
    if not (body := fields.get("body", "").strip()):
        raise ValueError("it has no body")
    if set(fields) == {"body"}:
        return Learning(origin, body)
    if not (topic := given["topic"]) or kebab(topic).replace("_", "") != topic.replace(".", "-"):
        raise ValueError("its topic must be lower-case words joined by - or . (70 characters at most)")
    change = _one_of("change", given["change"], CHANGES) if given["change"] else ""
    for name, needed_by in (("agent", "agent-identity"), ("skill", "skill-core")):
        if (given[name] or change == needed_by) and not kebab(given[name]):
            raise ValueError(f"it needs `{name}:` with a name")
    kind = _one_of("kind", given["kind"], KINDS)
    impact = _one_of("doc-impact", given["doc_impact"] or "none", IMPACTS)
    return Learning(origin, **given | {"body": body, "kind": kind, "doc_impact": impact, "change": change})


def _one_of(name: str, value: str, allowed: tuple[str, ...]) -> str:
    for choice in allowed:
        if choice.replace("-", "") == re.sub("[-_ ]", "", value.lower()):
            return choice
    raise ValueError(f"its {name} must be one of {', '.join(allowed)}")


def markers_in(text: str, origin: Origin) -> Iterator[Learning | Problem]:
    """Yield a learning for each marker in an assistant's text, or a problem for one that is malformed."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    at = 0
    while opening := next(outside_code(_OPENING, text, at), None):
        at = opening.end()
        try:
            at = _end_of(text, at)
            inside = text[opening.end() : at]
            is_free = opening[0].endswith(":") and not re.search(r"(?im)^\s*topic\s*:", inside)
            yield _from_fields({"body": _unindented(inside)} if is_free else _marker_fields(inside), origin)
        except ValueError as error:
            yield Problem(origin.file, origin.line, f"a marker is skipped: {error}")


def _end_of(text: str, start: int) -> int:
    """Find a marker's end. A body may hold an arrow, so a `-->` that ends its line beats an earlier one."""
    # The second search is for a body that leaves a fence open.
    for edges in (outside_code(_EDGE, text, start), re.compile(_EDGE).finditer(text, start)):
        ends = []
        for edge in edges:
            if edge[0] == "<!--":
                break
            if re.compile(r"[ \t]*(?:\n|<!--|\Z)").match(text, edge.end()):
                return edge.start()
            ends.append(edge.start())
        if ends:
            return ends[0]
    raise ValueError("it is not closed with -->")


def _marker_fields(inside: str) -> dict[str, str]:
    """Split a marker into fields. Lines after `body:` are body, unless they are plainly a missing field."""
    starts: dict[str, re.Match[str]] = {}
    for line in outside_code(_FIELD, inside):
        name = _field_name(line["key"])
        is_plain = "body" not in starts or name == "summary" or len(line["value"].split()) == 1
        if name and name not in starts and is_plain:
            starts[name] = line
    fields = {name: line["value"] for name, line in starts.items()}
    if body := starts.get("body"):
        end = min((line.start() for line in starts.values() if line.start() > body.start()), default=len(inside))
        fields["body"] = _unindented(re.sub(r"\A\s*[|>]-?[ \t]*(?=\n)", "", inside[body.start("value") : end]))
    return fields


def _unindented(text: str) -> str:
    first, _, rest = text.partition("\n")
    return f"{first.strip()}\n{dedent(rest)}".strip()


def read_json(text: str) -> FoundLearnings:
    """Read learnings from one object, a list, `{"learnings": [...]}`, or any number of those in a row."""
    found = FoundLearnings()
    now = datetime.now(UTC)
    for line, value in _json_values(text, found.problems):
        value = value.get("learnings", value) if isinstance(value, dict) else value
        for number, item in enumerate(value if isinstance(value, list) else [value], 1):
            try:
                found.learnings.append(_from_fields(_json_fields(item), Origin(_STDIN, line, now, dated=False)))
            except ValueError as error:
                which = f"item {number}" if isinstance(value, list) else "a learning"
                found.problems.append(Problem(_STDIN, line, f"{which} is skipped: {error}"))
    return found


def _json_values(text: str, problems: list[Problem]) -> Iterator[tuple[int, object]]:
    """Yield each JSON value in the text, after its line number."""
    line = 1
    at = faults = 0
    found = _NEXT_VALUE.search(text)
    while found:
        line += text.count("\n", at, found.start())
        at = found.start()
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            cause = f": {error.msg} (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
            problems.append(Problem(_STDIN, line, f"is not JSON{cause}", fatal=True))
            faults += 1
            if faults == _MAX_FAULTS:
                problems.append(Problem(_STDIN, line, f"the rest is not read, after {faults} faults", fatal=True))
                return
            found = _NEXT_LINE.search(text, at + 1)
        else:
            yield line, value
            found = _NEXT_VALUE.search(text, end)


def _json_fields(item: object) -> dict[str, str]:
    if not isinstance(item, dict):
        raise ValueError("it is not an object")
    fields = {name: value for key, value in item.items() if (name := _field_name(key)) and value is not None}
    for name, value in fields.items():
        if not isinstance(value, str):
            raise ValueError(f"its {name} must be a string")
    return fields


def project_transcripts(vault: Path, folder: Path | None = None) -> list[Path]:
    """Return the transcripts of sessions begun in or below this project's folder, subagents' too."""
    here = Path(os.path.realpath(folder or "."))
    checkout = find_checkout(here, vault)
    root = checkout.root if checkout else here
    slug = _slug(root)

    def is_ours(file: Path, folder: Path) -> bool:
        # `shop/api`, `shop-api` and `shop.api` have one slug, so only the transcript can tell them apart.
        began = _first_folder(file)
        if began is None or (folder.name == slug and _slug(began) != slug):
            return folder.name == slug
        other = find_checkout(began, vault)
        return began == root or bool(checkout and other and set(checkout.keys) & set(other.keys))

    projects = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser() / "projects"
    folders = sorted(projects.glob(f"{slug[:_MAX_SLUG]}*"))
    return [file for folder in folders for file in sorted(folder.rglob("*.jsonl")) if is_ours(file, folder)]


def read_transcripts(paths: Iterable[Path]) -> FoundLearnings:
    """Return the learnings in these transcripts. A folder stands for the transcripts in it."""
    found = FoundLearnings()
    files = (file for path in paths for file in (sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]))
    for file in dict.fromkeys(files):
        try:
            for item in _read(file):
                if isinstance(item, Learning):
                    found.learnings.append(item)
                else:
                    found.problems.append(item)
        except OSError as error:
            found.problems.append(Problem(str(file), None, f"cannot be read: {error.strerror}", fatal=True))
    return found


def _read(file: Path) -> Iterator[Learning | Problem]:
    written = datetime.fromtimestamp(file.stat().st_mtime, UTC)
    bad = []
    with open_to_read(file) as stream:
        for number, line in enumerate(_lines(stream), 1):
            if line is None:
                yield Problem(str(file), number, f"this line is skipped: it is over {_MAX_LINE_MB} MB")
                continue
            # Transcripts are large, and nearly all of their lines need no parsing.
            if not line or (line.startswith(b'{"') and line.endswith(b"}") and b"learning" not in line.lower()):
                continue
            if (record := _record(line)) is None:
                bad.append(number)
                continue
            time = None
            with suppress(ValueError, OverflowError, OSError):
                time = datetime.fromisoformat(str(record.get("timestamp"))).astimezone()
            for text in _assistant_texts(record):
                yield from markers_in(text, Origin(str(file), number, time or written, dated=bool(time)))
    if bad:
        more = f", like {len(bad) - 1:,} more" if len(bad) > 1 else ""
        yield Problem(str(file), bad[0], f"this line is skipped{more}: it is not a JSON object in UTF-8")


def _lines(stream: BinaryIO) -> Iterator[bytes | None]:
    """Yield each line, or None for one that is too long to hold."""
    most = _MAX_LINE_MB << 20
    while line := stream.readline(most):
        is_whole = True
        while len(line) == most and not line.endswith(b"\n"):
            line = stream.readline(most)
            is_whole = False
        yield line.strip() if is_whole else None


def _record(line: bytes) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        if isinstance(record := json.loads(line.decode("utf-8-sig")), dict):
            return record
    return None


def _assistant_texts(record: dict[str, Any]) -> list[str]:
    """Return what the assistant said in a line. Other types of line repeat messages, prompts and hook output."""
    message = record.get("message")
    if not isinstance(message, dict) or record.get("type", message.get("role")) != "assistant":
        return []
    content = message.get("content")
    blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
    texts = [block.get("text") for block in blocks if isinstance(block, dict) and block.get("type") == "text"]
    return [text for text in texts if isinstance(text, str)]


def _slug(folder: Path) -> str:
    """Return the client's name for a project's folder. It counts in UTF-16, where an emoji is two characters."""
    return re.sub("[^A-Za-z0-9]", lambda other: "--" if other[0] > "\uffff" else "-", str(folder))


def _first_folder(file: Path) -> Path | None:
    with suppress(OSError), open_to_read(file) as stream:
        for line in filter(None, islice(_lines(stream), 50)):  # where the session began is said early
            if b'"cwd"' in line and isinstance(folder := (_record(line) or {}).get("cwd"), str):
                return Path(folder)
    return None
