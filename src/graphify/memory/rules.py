"""Choose the memories for an agent's prompt: a project's rules, and what is nearest to the work at hand."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from graphify.index.queries.text import Phrase
from graphify.memory.doubts import HOW_TO_SETTLE, Pair, label_of, pair_remarks, unsettled_pairs
from graphify.memory.memories import Memory, by_priority, memories_of, warn_of_copies
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text, one_line
from graphify.recall.rank import Question, recall
from graphify.recall.scope import Scope
from graphify.support.words import estimate_tokens, words

_HEADINGS = {"correction": "Corrections", "devops": "DevOps", "preference": "Preferences", "failure": "Failures"}
_MAX_MISSES = 20  # rules in a row that are too long for what is left, before the rest are not even read
_HEADING_TOKENS = 5
_LAST_LINE_TOKENS = 15  # tokens kept for saying how many were left out
_UNSETTLED = f"## Unsettled\nThese may contradict each other, newest first. {HOW_TO_SETTLE}"
_UNSETTLED_SHARE = 0.4  # of the budget, at most
_MAX_UNSETTLED = 400  # characters of each memory of a pair
_GENERIC = {"src", "lib", "app", "test", "tests", "main", "index", "init", "feature", "feat", "fix", "docs", "readme"}
_MAX_QUERY_WORDS = 24


@dataclass(frozen=True)
class Rule:
    """A memory that an agent is to follow."""

    id: str
    type: str
    project: str
    path: str
    text: str  # on one line
    created: str | None = None
    until: str | None = None  # its last day
    doubt: str = ""  # why it may not hold

    @property
    def label(self) -> str:
        """Its id and dates."""
        return label_of(self.id, self.created, self.until)

    def line(self) -> str:
        """Return its text with its id, its dates and any doubt."""
        return f"{self.text} ({self.label})" + (f" [{self.doubt}]" if self.doubt else "")


@dataclass(frozen=True)
class UnsettledPair:
    """Two memories, of any type, of which the newer may reverse the older."""

    newer: Rule
    older: Rule

    def markdown(self) -> str:
        """Return it as an item of a list."""
        return f"- Newer: {self.newer.line()}\n  Older: {self.older.line()}"


@dataclass(frozen=True)
class Rules:
    """A project's rules that fit the budget, and how many more there are."""

    project: str
    rules: list[Rule]
    left_out: int
    unsettled: list[UnsettledPair] = field(default_factory=list)  # those that are rules are among `rules` too

    @property
    def paired(self) -> set[str]:
        """The paths of the memories in `unsettled`."""
        return {rule.path for pair in self.unsettled for rule in (pair.newer, pair.older)}

    def markdown(self) -> str:
        """Return the rules as lists, under a heading for each type. Those of an unsettled pair stand apart."""
        lines = [_UNSETTLED, *(pair.markdown() for pair in self.unsettled), ""] if self.unsettled else []
        paired = self.paired
        for kind, heading in _HEADINGS.items():
            if items := [f"- {rule.line()}" for rule in self.rules if rule.type == kind and rule.path not in paired]:
                lines += [f"## {heading}", *items, ""]
        if self.left_out:
            lines.append(f"{self.left_out:,} more left out for lack of room.")
        return "\n".join(lines).strip()


def active_rules(
    reader: Reader, budget: int | None, memories: list[Memory] | None = None, doubts: Mapping[str, str] | None = None
) -> Rules:
    """Return the project's rules that fit a budget, weightiest first, and its unsettled pairs, newest first.

    Pass its `memories` if they are at hand, and by path any `doubts` to show beside them.
    """
    if budget is not None and budget < 0:
        raise ValueError("budget cannot be negative")
    if memories is None:
        memories = memories_of(reader.index, reader.settings, reader.project)
        warn_of_copies(reader.index, reader.settings)
    own = [memory for memory in memories if memory.is_rule]
    total = budget or reader.settings.rules_budget
    doubts = doubts or {}
    pairs = unsettled_pairs(reader, reader.project)
    unsettled, used = _fitting_pairs(reader, pairs, doubts, total * _UNSETTLED_SHARE)
    paired = {rule.path for pair in unsettled for rule in (pair.newer, pair.older)}
    remarks = pair_remarks(pairs)
    room = total - _LAST_LINE_TOKENS - used
    rules: list[Rule] = []
    headings = set()
    misses = 0
    overflowed_type = None  # no lighter type takes the place of a rule that did not fit
    for memory in by_priority(own):
        is_full = misses == _MAX_MISSES or overflowed_type not in (None, memory.type)
        if is_full and memory.path not in paired:
            continue
        doubt = "; ".join(filter(None, [remarks.get(memory.path), doubts.get(memory.path)]))
        rule = as_rule(reader, memory, doubt=doubt)
        cost = estimate_tokens(f"- {rule.line()}") + 1 + (0 if memory.type in headings else _HEADING_TOKENS)
        if memory.path in paired:  # it has its room already
            rules.append(rule)
        elif cost <= room:
            rules.append(rule)
            headings.add(memory.type)
            room -= cost
            misses = 0
        else:
            misses += 1
            if cost <= total / 2:  # one that is merely huge blocks nothing
                overflowed_type = memory.type
    return Rules(reader.project, rules, len(own) - len(rules), unsettled)


def as_rule(reader: Reader, memory: Memory, *, doubt: str = "", longest: int | None = None) -> Rule:
    """Return a memory as it is shown on one line."""
    return Rule(
        id=memory.id,
        type=memory.type,
        project=memory.project,
        path=memory.path,
        text=one_line(memory_text(reader, memory), longest) or memory.title,
        created=memory.created,
        until=memory.until.isoformat() if memory.until else None,
        doubt=doubt,
    )


def _fitting_pairs(
    reader: Reader, pairs: list[Pair], doubts: Mapping[str, str], room: float
) -> tuple[list[UnsettledPair], int]:
    """Return the first pairs that fit, and the tokens that they take with their heading."""
    fitting = []
    used = estimate_tokens(_UNSETTLED) + 1
    for pair in pairs:
        both = [as_rule(reader, memory, doubt=doubts.get(memory.path, ""), longest=_MAX_UNSETTLED) for memory in pair]
        shown = UnsettledPair(*both)
        cost = estimate_tokens(shown.markdown()) + 1
        if used + cost > room:
            break
        fitting.append(shown)
        used += cost
    return fitting, used if fitting else 0


def past_context(reader: Reader, memories: list[Memory], topics: list[str], most: int) -> list[Memory]:
    """Return the memories that recall finds for each topic; then the project's own, the most proven first."""
    by_path = {memory.path: memory for memory in memories}
    scores: dict[str, float] = {}
    scope = Scope(archive=reader.settings.archive_folder, among=reader.index.paths(paths=by_path))
    # One at a time, or the topic that the vault says most about would drown the others.
    for query in filter(None, dict.fromkeys(_query(reader, topic) for topic in topics if memories)):
        question = Question(query, 2 * most, near=None, use_graph=True, scope=scope, budget=None)
        for hit in recall(reader.index, question, None):
            if hit.score >= reader.settings.injection_similarity:
                scores[hit.path] = scores.get(hit.path, 0) + hit.score
    near = [by_path[path] for path in sorted(scores, key=lambda path: -scores[path])]
    own = [note for note in memories if note.project == reader.project and not note.is_rule and note not in near]
    own.sort(key=lambda memory: (memory.reinforced, memory.importance, memory.created or ""), reverse=True)
    return near + own[:most]


def _query(reader: Reader, text: str) -> str:
    """Keep only words that the vault has, since recall takes a mostly unknown query to be about something else."""
    spelled = dict.fromkeys(words(f"{text} {re.sub('(?<=[a-z])(?=[A-Z])', ' ', text)}"))
    specific = [word for word in spelled if word not in _GENERIC and word != reader.project and not word.isdecimal()]
    return " ".join([word for word in specific if reader.index.notes_with(Phrase(word), limit=1)][:_MAX_QUERY_WORDS])
