"""Take a purged memory out of the notes of conversations, and keep it from coming back from their transcripts."""

from collections.abc import Callable, Iterable, Sequence

from graphify.agent.conversations.ledger import read_entry, record_erased, write_entry
from graphify.agent.conversations.naming import DAY_LENGTH, UNTITLED, rename
from graphify.agent.conversations.saving import TYPE
from graphify.errors import GraphifyError
from graphify.memory import editing
from graphify.memory.duplicates import subject_words
from graphify.memory.writer import Writer
from graphify.notes.paths import title_of
from graphify.support import feedback
from graphify.support.buffer import Buffer, using_buffer


def erase_from_conversations(
    writer: Writer, has_words: Callable[[str], bool], *, phrases: Iterable[Sequence[str]], memory: str
) -> None:
    """Remove our lines that have the memory's words or link to its path, and rename a note that is named after them."""
    link = f"- {writer.link(memory)}"
    with using_buffer(writer.root) as buffer:
        record_erased(buffer, phrases)
        for path, note_id in writer.index.property_values("id", ids=writer.index.with_value("type", TYPE)).items():
            try:
                _erase_in_note(writer, buffer, path, str(note_id), lambda text: link in text or has_words(text))
            except (GraphifyError, ValueError) as error:
                feedback.warn(f"{path}: may still have words of the erased memory: {error}")


def _erase_in_note(writer: Writer, buffer: Buffer, path: str, note_id: str, is_erased: Callable[[str], bool]) -> None:
    note = writer.read_note(path)
    if editing.LINE_DIGESTS not in note or not is_erased(note):
        return
    writer.edit_note(path, lambda note: editing.without_generated(note, is_erased))
    request = (editing.section(note, "Asked") or editing.section(note, "Outcome")).partition("\n")[0]
    if is_erased(request) and subject_words(title_of(path)[DAY_LENGTH:]) & subject_words(request):
        entry = read_entry(buffer, note_id)
        write_entry(buffer, note_id, entry._replace(path=rename(writer, path, UNTITLED)))
