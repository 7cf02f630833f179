"""What a learning is, whether it came as a marker or as JSON."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

from graphify.memory.filenames import kebab

KINDS = ("bug-fix", "decision", "pattern", "anti-pattern", "discovery", "convention")
IMPACTS = ("none", "readme", "docs", "both", "breaking")
CHANGES = ("new-skill", "new-rule", "new-agent", "agent-identity", "skill-core")
FIELDS = ("topic", "kind", "doc_impact", "body", "agent", "skill", "summary", "change")
NOTE = "note"  # the kind of a marker that is only free text
STAMP = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z"

_SPELLINGS = {name.replace("_", ""): name for name in FIELDS} | {"knowledgebasesummary": "summary"}


class Origin(NamedTuple):
    file: str
    line: int
    time: datetime
    dated: bool  # if not, `time` is only when the file was last written or the JSON was read

    @property
    def stamp(self) -> str:
        """It sorts as time does."""
        return self.time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    @property
    def day(self) -> str:
        return self.time.astimezone().date().isoformat()


class Learning(NamedTuple):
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
        """The same each time that this is said."""
        return digest(self.topic, self.kind, self.body, self.agent, self.skill, self.change)

    @property
    def hash(self) -> str:
        """Of this one time that it was said: going back to an earlier decision is news."""
        return digest(self.content, self.origin.stamp if self.origin.dated else "")


class Problem(NamedTuple):
    file: str
    line: int | None
    message: str
    fatal: bool = False  # more than a bad marker: something that was asked for could not be read or written


@dataclass
class Found:
    learnings: list[Learning] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def digest(*parts: str) -> str:
    return sha256("\0".join(" ".join(part.split()) for part in parts).encode(errors="replace")).hexdigest()[:16]


def field_name(key: str) -> str | None:
    return _SPELLINGS.get(re.sub("[-_ ]", "", key.lower()))


def from_fields(fields: Mapping[str, str], origin: Origin) -> Learning:
    """A ValueError says what is wrong. It quotes no value, since none has been through the secret filter."""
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
    return Learning(origin, body, topic, kind, impact, given["agent"], given["skill"], given["summary"], change)


def _one_of(name: str, value: str, allowed: tuple[str, ...]) -> str:
    for one in allowed:
        if one.replace("-", "") == re.sub("[-_ ]", "", value.lower()):
            return one
    raise ValueError(f"its {name} must be one of {', '.join(allowed)}")
