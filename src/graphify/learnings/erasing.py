"""Take an erased memory's text out of the queue."""

from collections.abc import Iterator

from graphify.learnings.state import Proposal, read_state, write_state
from graphify.memory.duplicates import stems, subject_words
from graphify.memory.memories import Memory
from graphify.memory.reading import said_in
from graphify.memory.writer import Writer

_SHARED = 0.6  # of the shorter text's words, since the review cuts what it quotes


def erase_from_queue(writer: Writer, memory: Memory) -> None:
    """Call it while the note is there. One that was decided keeps its id, so that it does not return."""
    state, said = read_state(writer.root), said_in(writer, memory)
    if not state.projects:
        return
    words, sources = stems(f"{memory.title} {said}"), str(memory.properties.get("observations"))

    def is_made_of_it(text: str) -> bool:
        own = stems(text)
        return bool(own & words) and len(own & words) >= _SHARED * min(len(own), len(words))

    def scrubbed(proposals: list[Proposal]) -> Iterator[Proposal]:
        for one in proposals:
            cites = any(
                item.path == memory.path
                or (item.observation and item.observation in sources)
                or is_made_of_it(item.quote)
                for item in one.evidence
            )
            if one.subject:  # in doubt it goes, since the next review finds whatever still has evidence
                holds = cites or any(map(is_made_of_it, [one.subject, one.name, *one.text.split("\n")]))
            else:
                is_reworded = bool(subject_words(said)) and subject_words(said) == subject_words(one.text)
                holds = bool(said) and (said in one.text or is_reworded)
            if cites:
                one.evidence = []
            if not holds:
                yield one
            elif one.status != "waiting":
                yield Proposal(one.id, one.change, "", "", "", one.status, marks=one.marks)

    for progress in state.projects.values():
        progress.proposals = list(scrubbed(progress.proposals))
    write_state(writer.root, state)
