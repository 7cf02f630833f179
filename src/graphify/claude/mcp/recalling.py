"""The tools that recall: `load_rules` and `search_memory`."""

from collections import Counter
from typing import Annotated, NamedTuple

from pydantic import Field

from graphify import feedback
from graphify.agent.project_memory import Place
from graphify.claude.mcp.results import UNTRUSTED, ProjectId, Result, cut, recalled
from graphify.claude.mcp.storing import type_named
from graphify.errors import GraphifyError
from graphify.index.database import EACH, each
from graphify.memory.checkpoint import load_checkpoint
from graphify.memory.memories import find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import said_in
from graphify.memory.research import RESEARCH, research_notes
from graphify.memory.rules import active_rules, one_line
from graphify.recall.hit import Hit
from graphify.recall.meaning import meaning_of
from graphify.recall.rank import Question, recall
from graphify.recall.scope import Scope, several
from graphify.words import counted

_COUNTS = {"preferences": "preference", "corrections": "correction", "failures": "failure", "devops": "devops"}
_MAX_RESULTS = 25
_MAX_COUNTED = 100
_MAX_LINE = 400


class Recalling(NamedTuple):
    place: Place

    def load_rules(self, projectId: ProjectId = "") -> Result:
        """Load the corrections, preferences, DevOps rules and past failures that hold in this project.

        Call it before a task if the conversation does not show them yet. The weightiest come first, within a budget;
        `counts.dropped` says how many more there are, which search_memory still finds.
        """
        return self.place.read(_rules, projectId)

    def search_memory(
        self,
        query: Annotated[str, Field(description="Plain words: a topic, a question, a file or a module")],
        limit: Annotated[int, Field(description=f"From 1 to {_MAX_RESULTS}")] = 10,
        type: Annotated[str, Field(description="Only this type, such as correction, decision or wiki")] = "",
        projectId: ProjectId = "",
    ) -> Result:
        """Search the memories, wiki, journal and other notes, by their words and by the links between them.

        Use it before a decision, or before work in a new area. It leaves out what other projects stored. Each line has
        an id for read_note, and at most 400 characters of text.
        """
        if not query.strip():
            raise GraphifyError("the query is empty")

        def search(reader: Reader) -> Result:
            scope = Scope(types=several(type_named(type) or None), archive=reader.settings.archive_folder)
            question = Question(query, _MAX_COUNTED, near=None, use_graph=True, scope=scope, budget=None).checked()
            hits = recall(reader.db, question, meaning_of(reader.db, reader.root, question.query))
            lines = _lines(reader, hits[: min(max(limit, 1), _MAX_RESULTS)])
            results = "\n".join(lines) or "Nothing found."
            return recalled(results=results, count=len(lines), totalMatches=len(hits), query=cut(query, _MAX_LINE))

        return self.place.read(search, projectId, text=True)


def _rules(reader: Reader) -> Result:
    found = active_rules(reader, None)
    kinds = Counter(rule.memory.type for rule in found.rules)
    counts = {name: kinds[kind] for name, kind in _COUNTS.items()} | {"total": kinds.total(), "dropped": found.left_out}
    summary = f"{counted(kinds.total(), 'rule')} for {found.project}."
    try:
        if checkpoint := load_checkpoint(reader):
            summary += f" Work was left unfinished on {checkpoint.saved.date()}; load_checkpoint says what."
    except GraphifyError as error:
        feedback.warn(str(error))
    return recalled(rules=found.markdown() or "No rules yet.", counts=counts, summary=summary)


def _lines(reader: Reader, hits: list[Hit]) -> list[str]:
    paths = [each(hit.path for hit in hits)]
    memories = {one.path: one for one in find_memories(reader.db, reader.settings, f"path IN {EACH}", paths)}
    kinds = dict(reader.db.execute(f"SELECT path, coalesce(type, kind) FROM files WHERE path IN {EACH}", paths))
    lines, research = [], research_notes(reader.db, reader.settings)
    for hit in hits:
        kind, key, text = cut(kinds[hit.path], 40), hit.path, hit.snippet
        if hit.path in research:
            kind = f"{RESEARCH}, {UNTRUSTED}"
        elif memory := memories.get(hit.path):
            kind, key = memory.type, cut(memory.id, _MAX_LINE)
            if 0 < len(whole := one_line(said_in(reader, memory))) <= _MAX_LINE:
                text = whole
        outdated = f"[superseded by {hit.superseded_by}] " if hit.superseded_by else ""
        line = f"- [{kind}] (id: {key}) {outdated}{cut(one_line(text) or hit.title, _MAX_LINE)}"
        lines.append(" ".join(line.splitlines()))
    return lines
