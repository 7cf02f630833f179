"""Tell which earlier memories a new statement reverses.

There are two judges. `judging` is exact and quick enough for a hook, but needs every word understood: it parses both
texts into claims (`statements`, `claims`) and compares those (`clashes`, `subjects`). `learned` asks a model, in the
worker. This module finds the memories to judge, and says which of them may be retired.
"""

from collections.abc import Container
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.queries.memories import STANDS_WITH
from graphify.index.queries.text import Phrase
from graphify.memory.expiry import until_in
from graphify.memory.memories import Memory, find_memories, spellings_of
from graphify.memory.neighbours import OVERVIEWS, find_nearby_notes
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text
from graphify.memory.reversals.judging import LONGEST, Judgement, judge
from graphify.memory.reversals.phrasing import UNTIL
from graphify.memory.reversals.statements import read_statement
from graphify.memory.reversals.terms import alternatives_to, purposes_of, spellings_to_search
from graphify.notes.quotable import quotable_body
from graphify.support.words import words

_CANDIDATES = (20, 400)  # from each search: at first, and once one of those clashes
_MOST_TO_WEIGH = 200  # by a model, which takes 4 ms to embed each
_MOST_NEAREST = 5
_SHORTEST_PREFIX = 3  # letters


class Verdict(NamedTuple):
    """What a new statement means for the active memories."""

    duplicate: Memory | None  # says the same
    retires: list[Memory]  # are surely reversed
    unsure: list[Memory]  # may be reversed, or are so only in part
    nearest: list[Memory]  # on the same subject, the closest first; those above are among them


def weigh(
    reader: Reader,
    text: str,
    *,
    said: str = "",
    is_retraction: bool = False,
    is_new: bool = False,
    by_model: Judgement | None = None,
    is_tentative: bool = False,
    project: str | None = None,
) -> Verdict:
    """Compare a statement with the memories of `project`, by default the reader's. Nothing is written.

    A retraction, such as "forget what I said about tabs", is no memory, and so has no duplicate. `said` is the
    text with any lead-in that was cut off, such as "scratch that". `by_model` has the paths that the model found.
    A text that `is_tentative` may be mere news, so that only the model's word counts. A caller that has looked for a
    duplicate, and found none, says that the text `is_new`.
    """
    project = project or reader.project
    duplicate = None if is_retraction or is_new else find_nearby_notes(reader, text, project).duplicate
    text = quotable_body(text)
    settled = _standing_with(reader, duplicate) if duplicate else set()
    is_for_a_while = until_in(text, said_on=reader.now.date()) is not None or bool(UNTIL.search(text))
    terms = frozenset(term for claim in read_statement(text[:LONGEST]).claims for term in claim.terms)
    for limit in _CANDIDATES:  # the rule that is meant may rank below many that are like it
        found = _on_the_subject(reader, terms, project, limit)
        memories = {memory.path: memory for memory in found if memory.path not in settled}
        texts = {path: memory_text(reader, memory) for path, memory in memories.items()}
        # What holds for a while is an exception to a lasting rule, and no reversal of it.
        reversible = {path: texts[path] for path in texts if memories[path].until or not is_for_a_while}
        judgement = judge(text, {} if is_tentative else reversible, trigger=said)
        if not judgement.retires and not judgement.unsure:
            break
    if by_model:
        found = find_memories(reader.index, reader.settings, paths={*by_model.retires, *by_model.unsure} - settled)
        suspects = {memory.path: memory for memory in found if memory.active and (memory.until or not is_for_a_while)}
        memories |= suspects
        judgement = _joined(judgement, _sparing_vouched_for(reader, by_model), among=suspects)
    retires = [path for path in judgement.retires if _may_retire(memories[path], project)]
    unsure = [path for path in judgement.retires + judgement.unsure if path not in retires]
    clashing = retires + unsure
    nearest = clashing + [path for path in _sharing_terms(text, texts) if path not in clashing]
    return Verdict(
        duplicate=duplicate,
        retires=[memories[path] for path in retires],
        unsure=[memories[path] for path in unsure],
        nearest=[memories[path] for path in nearest[: max(_MOST_NEAREST, len(clashing))]],
    )


def rules_to_weigh(reader: Reader, text: str) -> list[Memory]:
    """Return the active memories that hold in the reader's project. Of very many, only those with the text's terms."""
    index, settings = reader.index, reader.settings
    ours = index.paths(folder=settings.memory_folder, projects=spellings_of(index, reader.project))
    if len(ours) > _MOST_TO_WEIGH:
        return _on_the_subject(reader, read_statement(text[:LONGEST]).mentioned, reader.project, _MOST_TO_WEIGH // 2)
    memories = find_memories(index, settings, paths=ours.values())
    return [memory for memory in memories if memory.active and _is_someones_word(memory)]


def _joined(exact: Judgement, by_model: Judgement, *, among: Container[str]) -> Judgement:
    retires = exact.retires + [path for path in by_model.retires if path in among and path not in exact.retires]
    unsure = dict.fromkeys([*(path for path in by_model.unsure if path in among), *exact.unsure])
    return Judgement(retires, [path for path in unsure if path not in retires])


def _sparing_vouched_for(reader: Reader, by_model: Judgement) -> Judgement:
    """Only doubt a rule that someone restored, or kept beside another: the model may be making the same mistake."""
    vouched_for = {path for pair in reader.index.linked_by(STANDS_WITH) for path in pair}
    spared = [path for path in by_model.retires if path in vouched_for]
    return Judgement([path for path in by_model.retires if path not in spared], spared + by_model.unsure)


def _standing_with(reader: Reader, memory: Memory) -> set[str]:
    """Return a memory's path, and those of which someone said that they hold beside it."""
    return {memory.path}.union(*(pair for pair in reader.index.linked_by(STANDS_WITH) if memory.path in pair))


def _may_retire(memory: Memory, project: str) -> bool:
    """A project's word never retires a global rule. Nor does a sentence retire a note with an example or a solution."""
    return memory.project == project and memory.type not in ("pattern", "gotcha")


def _on_the_subject(reader: Reader, terms: frozenset[str], project: str, limit: int) -> list[Memory]:
    """Return the active memories that have the terms, their synonyms or their alternatives, the best first."""
    index, settings = reader.index, reader.settings
    ours = index.paths(folder=settings.memory_folder, projects=spellings_of(index, project))
    among = ours.keys() - index.paths(archived=settings.archive_folder).keys()
    # Two searches, or the many notes that name the new choice would crowd out the one that names the old.
    found = _search(index, terms, among, limit) + _search(index, alternatives_to(terms), among, limit)
    paths = [ours[note] for note in found]
    memories = sorted(find_memories(index, settings, paths=paths), key=lambda memory: paths.index(memory.path))
    return [memory for memory in memories if memory.active and _is_someones_word(memory)]


def _search(index: Index, terms: frozenset[str], among: set[int], limit: int) -> list[int]:
    spellings = sorted({" ".join(words(spelling)) for spelling in spellings_to_search(terms)} - {""})
    phrases = [Phrase(spelling, is_prefix=len(spelling) >= _SHORTEST_PREFIX) for spelling in spellings]
    return index.best_notes(phrases, templates=True, but=(), among=among, limit=limit) if phrases else []


def _is_someones_word(memory: Memory) -> bool:
    """Nothing contradicts the mere observation that something failed once."""
    return not memory.is_only_observed and memory.text_of("type").lower() not in OVERVIEWS


def _sharing_terms(text: str, texts: dict[str, str]) -> list[str]:
    """Return the keys of the texts that have two of a text's terms, or a third of its or their own, the most first."""

    def terms_in(said: str) -> frozenset[str]:
        return read_statement(said[:LONGEST]).mentioned

    def closeness(other: str) -> int:
        shared = len(terms_in(text) & terms_in(other))
        shared += len(purposes_of(terms_in(text)) & purposes_of(terms_in(other))) > 1
        return shared if shared > 1 or 3 * shared >= min(len(terms_in(text)), len(terms_in(other))) else 0

    return sorted((key for key in texts if closeness(texts[key])), key=lambda key: -closeness(texts[key]))
