"""Choose the memories for an agent's prompt: a project's rules, and what is nearest to the work at hand."""

import re
from dataclasses import dataclass

from graphify.index.queries.text import Phrase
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


@dataclass(frozen=True)
class Rules:
    """A project's rules that fit the budget, and how many more there are."""

    project: str
    rules: list[Rule]
    left_out: int

    def markdown(self) -> str:
        """Return the rules as lists, under a heading for each type."""
        lines = []
        for kind, heading in _HEADINGS.items():
            if items := [_item(rule) for rule in self.rules if rule.type == kind]:
                lines += [f"## {heading}", *items, ""]
        if self.left_out:
            lines.append(f"{self.left_out:,} more left out for lack of room.")
        return "\n".join(lines).strip()


def active_rules(reader: Reader, budget: int | None, memories: list[Memory] | None = None) -> Rules:
    """Return the project's rules that fit a budget, weightiest first. Pass its `memories` if they are at hand."""
    if budget is not None and budget < 0:
        raise ValueError("budget cannot be negative")
    if memories is None:
        memories = memories_of(reader.index, reader.settings, reader.project)
        warn_of_copies(reader.index, reader.settings)
    own = [memory for memory in memories if memory.is_rule]
    total = budget or reader.settings.rules_budget
    room = total - _LAST_LINE_TOKENS
    rules: list[Rule] = []
    misses = 0
    overflowed_type = None  # no lighter type takes the place of a rule that did not fit
    for memory in by_priority(own):
        if misses == _MAX_MISSES or overflowed_type not in (None, memory.type):
            break
        text = one_line(memory_text(reader, memory)) or memory.title
        rule = Rule(id=memory.id, type=memory.type, project=memory.project, path=memory.path, text=text)
        has_heading = rules and rules[-1].type == memory.type
        cost = estimate_tokens(_item(rule)) + 1 + (0 if has_heading else _HEADING_TOKENS)
        if cost <= room:
            rules.append(rule)
            room -= cost
            misses = 0
        else:
            misses += 1
            if cost <= total / 2:  # one that is merely huge blocks nothing
                overflowed_type = memory.type
    return Rules(reader.project, rules, len(own) - len(rules))


def _item(rule: Rule) -> str:
    return f"- {rule.text} ({rule.id})"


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
