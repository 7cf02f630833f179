"""Erase a memory's words from the lines that graphify wrote in other notes: digests, reports and checkpoints."""

import re
from functools import partial

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.memory.generated_sections import without_generated
from graphify.memory.writer import Writer
from graphify.purging.traces import Traces

_DIGEST_LINE = re.compile(r"^- .* <!-- [\w -]* --> \^[\w-]+$", re.MULTILINE)


def erase_in_notes(writer: Writer, traces: Traces) -> None:
    """What the user wrote stays, and a warning says where."""
    for path in sorted(writer.index.paths(kind="note").values()):
        try:
            if not traces.are_in(writer.read_note(path)):
                continue
        except GraphifyError:  # it is no text, so we wrote nothing in it
            continue
        try:
            writer.edit_note(path, partial(_without_ours, traces))
        except GraphifyError as error:
            feedback.warn(str(error))
        if traces.are_in(writer.read_note(path)):
            feedback.warn(f"{path}: still has words of the erased memory, in text that is yours to change")


def _without_ours(traces: Traces, note: str) -> str:
    note = _DIGEST_LINE.sub(lambda line: traces.erased_from(line[0]), note)
    return without_generated(note, traces.are_in)
