"""The memories that are nearest to what is being worked on."""

import re

from graphify.index.queries.text import Phrase
from graphify.memory.memories import Memory
from graphify.memory.reader import Reader
from graphify.recall.rank import Question, recall
from graphify.recall.scope import Scope
from graphify.words import words

_GENERIC = {"src", "lib", "app", "test", "tests", "main", "index", "init", "feature", "feat", "fix", "docs", "readme"}
_WORDS = 24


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
