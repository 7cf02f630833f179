"""The rules that hold in a project, the most important first, for an agent's prompt."""

import re
from dataclasses import dataclass

from graphify.index.queries.text import Phrase
from graphify.memory.memories import Memory, by_priority, memories_of, warn_of_copies
from graphify.memory.reader import Reader
from graphify.memory.reading import one_line, said_in
from graphify.recall.rank import Question, recall
from graphify.recall.scope import Scope
from graphify.words import tokens, words

_HEADINGS = {"correction": "Corrections", "devops": "DevOps", "preference": "Preferences", "failure": "Failures"}
_MISSES = 20  # rules in a row that are too long for what is left, before the rest are not even read
_HEADING = 5  # tokens
_LAST_LINE = 15  # tokens kept for saying how many were left out
_GENERIC = {"src", "lib", "app", "test", "tests", "main", "index", "init", "feature", "feat", "fix", "docs", "readme"}
_WORDS = 24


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
        lines = []
        for kind, heading in _HEADINGS.items():
            if items := [_item(rule) for rule in self.rules if rule.type == kind]:
                lines += [f"## {heading}", *items, ""]
        if self.left_out:
            lines.append(f"{self.left_out:,} more left out for lack of room.")
        return "\n".join(lines).strip()


def active_rules(reader: Reader, budget: int | None, memories: list[Memory] | None = None) -> Rules:
    """`memories` are the project's, if the caller has read them already."""
    if memories is None:
        memories = memories_of(reader.index, reader.settings, reader.project)
        warn_of_copies(reader.index, reader.settings)
    own = [one for one in memories if one.is_rule]
    whole = budget or reader.settings.rules_budget
    room = whole - _LAST_LINE
    rules: list[Rule] = []
    misses, blocked = 0, None
    for memory in by_priority(own):
        if misses == _MISSES or blocked not in (None, memory.type):  # nothing takes the place of a weightier type
            break
        text = one_line(said_in(reader, memory)) or memory.title
        rule = Rule(id=memory.id, type=memory.type, project=memory.project, path=memory.path, text=text)
        has_heading = rules and rules[-1].type == memory.type
        cost = tokens(_item(rule)) + 1 + (0 if has_heading else _HEADING)
        if cost <= room:
            rules.append(rule)
            room, misses = room - cost, 0
        else:
            misses += 1
            if cost <= whole / 2:  # one that is merely huge blocks nothing
                blocked = memory.type
    return Rules(reader.project, rules, len(own) - len(rules))


def _item(rule: Rule) -> str:
    return f"- {rule.text} ({rule.id})"


def past_context(reader: Reader, memories: list[Memory], topics: list[str], most: int) -> list[Memory]:
    """Those that recall finds for each topic; then the project's own, the most proven first."""
    by_path, scores = {one.path: one for one in memories}, dict[str, float]()
    among = reader.index.paths(paths=by_path)
    scope = Scope(archive=reader.settings.archive_folder, among=among)
    # One at a time, or the topic that the vault says most about would drown the others.
    for query in filter(None, dict.fromkeys(_query(reader, topic) for topic in topics if memories)):
        for hit in recall(
            reader.index, Question(query, 2 * most, near=None, use_graph=True, scope=scope, budget=None), None
        ):
            if hit.score >= reader.settings.injection_similarity:
                scores[hit.path] = scores.get(hit.path, 0) + hit.score
    near = [by_path[path] for path in sorted(scores, key=lambda path: -scores[path])]
    own = [one for one in memories if one.project == reader.project and not one.is_rule and one not in near]
    own.sort(key=lambda one: (one.reinforced, one.importance, one.created or ""), reverse=True)
    return near + own[:most]


def _query(reader: Reader, text: str) -> str:
    """Only words that the vault has, since recall takes a query of mostly unknown words to be about something else."""
    spelled = dict.fromkeys(words(f"{text} {re.sub('(?<=[a-z])(?=[A-Z])', ' ', text)}"))
    telling = [word for word in spelled if word not in _GENERIC and word != reader.project and not word.isdecimal()]
    return " ".join([word for word in telling if reader.index.notes_with(Phrase(word), limit=1)][:_WORDS])
