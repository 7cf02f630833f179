"""Find the clashes that no link records: among memories that were written by hand, imported, or stored long ago."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from graphify.index.queries.memories import STANDS_WITH
from graphify.memory.doubts import Pair
from graphify.memory.memories import GLOBAL, Memory
from graphify.memory.neighbours import OVERVIEWS
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text
from graphify.memory.reversals.judging import LONGEST, judge
from graphify.memory.reversals.statements import read_statement
from graphify.memory.reversals.terms import purposes_of
from graphify.support.paths import long_path

_MAX_COMPARED = 1000  # memories; reading what one claims takes a millisecond
_CANDIDATES = 8  # for each
_MAX_SHARING = 50  # of the earlier memories that have a term, the latest


def stored_clashes(reader: Reader, active: list[Memory]) -> Iterator[Pair]:
    """Judge each memory against the earlier ones on its subject, as if they were being stored in turn."""
    standing = set(map(frozenset, reader.index.linked_by(STANDS_WITH)))
    lasting = sorted(filter(_is_lasting_word, active), key=lambda memory: (memory.is_rule, memory.created or ""))
    memories = {memory.path: memory for memory in oldest_first(reader, lasting[-_MAX_COMPARED:])}
    texts = {path: memory_text(reader, memory)[:LONGEST] for path, memory in memories.items()}
    with_term: dict[str, list[str]] = defaultdict(list)
    for path, memory in memories.items():
        terms = read_statement(texts[path]).mentioned
        closeness: Counter[str] = Counter()
        for term in sorted(terms | purposes_of(terms)):  # `tabs` and `spaces` meet in `indent`
            closeness.update(dict.fromkeys(with_term[term][-_MAX_SHARING:], 1000 // (1 + len(with_term[term]))))
            with_term[term].append(path)
        rivals = [other for other, _ in closeness.most_common() if _hold_together(memory, memories[other])]
        judgement = judge(texts[path], {other: texts[other] for other in rivals[:_CANDIDATES]})
        for other in judgement.retires + judgement.unsure:
            if frozenset((path, other)) not in standing:
                yield Pair(memory, memories[other])


def oldest_first(reader: Reader, memories: list[Memory]) -> list[Memory]:
    """Sort memories by date. Within one day the files' times decide."""

    def age(memory: Memory) -> tuple[str, float, str]:
        modified = 0.0
        with suppress(OSError):
            modified = long_path(reader.root / reader.on_disk(memory.path)).stat().st_mtime
        return memory.created or "", modified, memory.path

    return sorted(memories, key=age)


def _is_lasting_word(memory: Memory) -> bool:
    """What holds for a while is an exception to a rule, and an observation or an overview claims nothing."""
    return not memory.until and not memory.is_only_observed and memory.text_of("type").lower() not in OVERVIEWS


def _hold_together(one: Memory, other: Memory) -> bool:
    """Tell whether two memories apply in one project, to the same files."""
    projects = {one.project, other.project} - {GLOBAL}
    return len(projects) < 2 and len({one.text_of("domain").lower(), other.text_of("domain").lower()} - {""}) < 2
