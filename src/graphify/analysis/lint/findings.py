"""What `lint` reports, and how it is grouped by cause and ranked."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal, NamedTuple

# Most useful first: what hides a note's text or properties, then links, then what is a matter of taste.
KINDS = (
    "unclosed-mark",
    "invalid-frontmatter",
    "copied-note",
    "unsettled-pair",
    "gone-from-code",
    "ignored-link",
    "ignored-alias",
    "ignored-tag",
    "ignored-date",
    "ignored-cssclass",
    "broken-link",
    "missing-heading",
    "missing-block",
    "unreadable",
    "stale-page",
    "duplicate-topic",
    "ambiguous-name",
    "orphan",
)

Level = Literal["fault", "hint"]


@dataclass(frozen=True)
class Finding:
    """Something in a note that does not work as its writer meant or, if it is a hint, that may be meant."""

    path: str
    line: int
    kind: str
    message: str
    suggestion: str | None = None
    level: Level = "fault"
    cause: str = ""  # findings of one kind that have the same cause are one thing to mend
    fixable: bool = False
    fingerprint: str = ""  # what a baseline knows it by


@dataclass(frozen=True)
class Cause:
    """The findings that are one thing to mend, such as all links to one missing note."""

    kind: str
    name: str
    level: Level
    template: str | None  # a template that has the finding, and so hands it on to new notes
    findings: list[Finding]  # the template's first


@dataclass(frozen=True)
class Fix:
    """The change to one note, as a unified diff of the text that may be shown."""

    path: str
    diff: str


class Findings(list[Finding]):
    """The findings by path and line, and what else a run has to tell."""

    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        super().__init__(findings)
        self.causes: list[Cause] = []  # the same findings, most useful first
        self.fixes: list[Fix] = []  # made or, in a dry run, to be made
        self.known = 0  # how many findings the baseline hides
        self.baseline_written = False


class LinkRepair(NamedTuple):
    """Point the links that are written as `written` and `subpath` at another place."""

    written: str
    subpath: str
    path: str | None  # None where only the subpath is wrong
    new_subpath: str


class PropertyRepair(NamedTuple):
    """Spell a list property as Obsidian reads it."""

    name: str  # as it is written


class Problem(NamedTuple):
    """What a check yields. It becomes a `Finding` once it is known whether its repair can be made."""

    path: str
    line: int
    kind: str
    message: str
    suggestion: str | None = None
    subject: str = ""  # tells it from the note's other problems of its kind, wherever its line moves
    cause: str = ""  # by default the note itself
    is_hint: bool = False
    repair: LinkRepair | PropertyRepair | None = None

    @property
    def fingerprint(self) -> str:
        """A digest that outlives moved lines and reworded messages, and gives no text away."""
        identity = "\0".join((self.path, self.kind, self.subject))
        return blake2b(identity.encode(errors="backslashreplace"), digest_size=8).hexdigest()

    def finding(self, *, fixable: bool) -> Finding:
        """Return the problem as it is reported."""
        return Finding(
            self.path,
            self.line,
            self.kind,
            self.message,
            self.suggestion,
            level="hint" if self.is_hint else "fault",
            cause=self.cause or self.path,
            fixable=fixable,
            fingerprint=self.fingerprint,
        )


def by_cause(findings: Iterable[Finding], templates: Container[str]) -> list[Cause]:
    """Group findings by cause. Faults come before hints, then the order is that of `KINDS`, then the widest first."""
    groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.kind, finding.cause].append(finding)
    # The cause of a pair starts with its date, and the newest is to come first.
    pairs = sorted((key for key in groups if key[0] == "unsettled-pair"), reverse=True)
    causes = []
    for (kind, name), group in ({key: groups[key] for key in pairs} | groups).items():
        group.sort(key=lambda finding: (finding.path not in templates, finding.level == "hint"))
        level: Level = "fault" if any(finding.level == "fault" for finding in group) else "hint"
        template = group[0].path if group[0].path in templates else None
        causes.append(Cause(kind, name, level, template, group))
    return sorted(causes, key=_rank)


def _rank(cause: Cause) -> tuple[bool, int, bool, int]:
    has_no_advice = not any(finding.suggestion for finding in cause.findings)
    return cause.level == "hint", KINDS.index(cause.kind), has_no_advice, -len(cause.findings)
