"""Import Claude Code's auto memory: `MEMORY.md`, which is an index or has bullets of its own, and a file a topic.

The agent wrote it, and Claude Code loads it anyway. So it becomes facts to recall, and never rules.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Literal, NamedTuple

from graphify.agent.capture.memories import is_overtaken
from graphify.agent.capture.prompts import Capture
from graphify.agent.conversations.ledger import Erased
from graphify.agent.importers.documents import LinkRewriter, items_in, outline_of, read_document
from graphify.agent.importers.history.layout import INDEX, Source
from graphify.agent.importers.history.receipts import Receipts, TopicReceipt
from graphify.agent.jobs import digest_of
from graphify.agent.observations.paths import without_local_paths
from graphify.agent.rule_files.entries import fenced, with_prose_changed
from graphify.memory.duplicates import subject_words
from graphify.memory.editing import fit_into_section, with_properties
from graphify.memory.expiry import LASTING, until_in
from graphify.memory.memories import Memory, find_memories, text_in
from graphify.memory.neighbours import find_nearby_notes
from graphify.memory.remember import Draft, remember
from graphify.memory.rewording import reword
from graphify.memory.writer import Writer
from graphify.support.buffer import Buffer

_ORIGIN = {"origin": "auto-memory"}
_ONE_STATEMENT = 600  # characters; a longer topic has more to say than what one reversal or date settles
_SAME_BULLET = 0.5  # the share of their words that a bullet has in common with its edited form
_POINTER = re.compile(r"(?i)[*_`]*(?:\[[^\]]*\]\([^)]*\.md\)|\[\[|[\w./-]+\.md[*_`]*\s*[-—–:]|see\b.*\.md\b)")
_CODE_OR_WIKILINK = re.compile(r"(`[^`]*`)|!?\[\[([^\[\]]+)\]\]")
_FIELD = re.compile(r"(?m)^\s*(name|description|modified|originSessionId): *[\"']?(.*?)[\"']?\s*$")

Outcome = Literal["created", "updated", "known"]


class Topic(NamedTuple):
    """A topic file, or a bullet of `MEMORY.md`. Its texts have been through the secret filter."""

    key: str
    title: str
    description: str
    text: str
    written: datetime
    session: str  # of the conversation that it came from, if it says so


def topics_in(writer: Writer, source: Source) -> Iterator[Topic]:
    """Yield what a file of auto memory says. Lines that only point to another file say nothing."""
    document = read_document(source.file)
    # Its frontmatter is often no valid YAML, as when a description has a colon, and may be nested under `metadata`.
    fields = dict(_FIELD.findall(document.text.removesuffix(document.body)))
    written = datetime.fromtimestamp(source.modified)
    with suppress(ValueError, OverflowError, OSError):
        written = datetime.fromisoformat(fields.get("modified", "")).astimezone().replace(tzinfo=None)
    written = min(written, datetime.now())

    def plain(text: str) -> str:
        """Its links would lead nowhere in the vault, or to a note that was not meant."""
        text = LinkRewriter({}, {}, source.file.parent).rewritten(text, source.file)
        text = with_prose_changed(text, lambda line: _CODE_OR_WIKILINK.sub(lambda found: found[1] or found[2], line))
        return without_local_paths(text, str(source.cwd))

    body = writer.clean(document.body, passive=True)
    title, opening, sections = outline_of(body)
    if source.file.name == INDEX:
        for heading, content in [("", opening), *sections]:
            for item in filter(None, map(_without_pointers, items_in(content))):
                text = plain(f"{heading}: {item}" if heading and item[0] != "#" else item)
                yield Topic(digest_of(f"{source.cwd} {item}"), "", "", text, written, "")
        return
    description = str(document.properties.get("description") or fields.get("description", ""))
    name = re.sub(r"[-_]+", " ", writer.clean(title or fields.get("name") or source.file.stem, passive=True))
    yield Topic(
        key=digest_of(f"{source.cwd} {source.file.parent.name} {source.file.name}"),
        title=name[:1].upper() + name[1:],
        description=plain(writer.clean(description, passive=True)),
        text=plain(re.sub(r"\A# .*\s*", "", body)),
        written=written,
        session=fields.get("originSessionId", ""),
    )


def _without_pointers(item: str) -> str:
    lines = [line for line in item.split("\n") if not _POINTER.match(line.lstrip("-*+ "))]
    return "\n".join(lines).strip() if any(line.strip() and line[0] != "#" for line in lines) else ""


def follow_edited_bullets(writer: Writer, receipts: Receipts, source: Source, topics: list[Topic]) -> None:
    """Hand the receipt of a bullet that has left `MEMORY.md` to the new one most like it, which then updates it."""
    if source.file.name != INDEX:
        return
    index_key = digest_of(f"{source.cwd} {INDEX}")
    keys = [topic.key for topic in topics]
    new = {topic.key: subject_words(topic.text) for topic in topics if topic.key not in receipts.topics}
    pairs = []
    for old_key in set(receipts.bullets.get(index_key, ())).difference(keys).intersection(receipts.topics):
        if memory := _untouched_memory(writer, receipts.topics[old_key]):
            old = subject_words(text_in(writer.read_note(memory.path)))
            pairs += [(len(old & said) / (len(old | said) or 1), old_key, key) for key, said in new.items()]
    for likeness, old_key, key in sorted(pairs, reverse=True):
        if likeness >= _SAME_BULLET and old_key in receipts.topics and key not in receipts.topics:
            receipts.topics[key] = receipts.topics.pop(old_key)
    receipts.bullets[index_key] = keys


def save_topic(writer: Writer, buffer: Buffer, receipts: Receipts, topic: Topic, *, dry_run: bool) -> Outcome:
    """Make a memory of a topic, or bring ours up to date. Once the user has changed that, only new blocks come in."""
    blocks = _blocks(topic.text if topic.description in topic.text else f"{topic.description}\n\n{topic.text}")
    digests = [_digest(block) for block in blocks]
    before = receipts.topics.get(topic.key, TopicReceipt("", "", [], []))
    if digests == before.blocks or digest_of(topic.session) in receipts.off_record:
        return "known"
    ours = _untouched_memory(writer, before)
    dropped = before.dropped if ours else sorted({*before.dropped, *before.blocks})
    erased = Erased(buffer)
    kept = [block for block in blocks if _digest(block) not in dropped and not erased.is_in(block)]
    text = "".join(kept).strip()
    is_whole = len(kept) == len(blocks)
    memory_id = path = ""
    outcome: Outcome = "known"
    if ours and text:
        memory_id, path, outcome = ours.id, ours.path, "updated"
    elif text and not _is_overtaken(writer, topic, topic.text if is_whole and topic.text else text):
        outcome = "created"
    if dry_run:
        return outcome

    if outcome == "updated" and ours and not topic.title:  # a bullet's note is named after its words
        path = reword(writer, ours, old=text_in(writer.read_note(path)), new=text)
        writer.catch_up()
    elif outcome == "updated":
        writer.edit_note(path, lambda note: _with_text(note, text))
    elif outcome == "created":
        until = until_in(text, said_on=topic.written.date()) if len(text) <= _ONE_STATEMENT else None
        title = topic.title if is_whole else ""  # it may have the words that were removed
        draft = Draft(text, "fact", title=title, source="inferred", confidence="medium", until=until or LASTING)
        with writer.writing_as(project=writer.project, now=topic.written):
            stored = remember(writer, draft, warn_of_conflicts=False)
        if stored.status == "created":
            memory_id, path = stored.id, stored.path
            writer.edit_note(path, lambda note: with_properties(note, _ORIGIN))
        else:
            outcome = "known"
        writer.catch_up()  # the next topic is weighed against this one
    written = digest_of(text_in(writer.read_note(path))) if path else ""
    receipts.topics[topic.key] = TopicReceipt(memory_id, written, digests, dropped)
    return outcome


def _is_overtaken(writer: Writer, topic: Topic, text: str) -> bool:
    """Tell whether the vault has it, or it has run out, or the user has since said otherwise."""
    if len(text) > _ONE_STATEMENT:
        return find_nearby_notes(writer, text, writer.project).duplicate is not None
    statement = text.partition("\n\n**Why")[0]
    return is_overtaken(
        writer, Capture("remember", statement, trigger=statement, everywhere=False), topic.written.date()
    )


def _untouched_memory(writer: Writer, receipt: TopicReceipt) -> Memory | None:
    for memory in find_memories(writer.index, writer.settings, memory_ids=[receipt.memory]) if receipt.memory else ():
        note = writer.read_note(memory.path)
        if memory.active and digest_of(text_in(note)) == receipt.written and text_in(note) in note:
            return memory
    return None


def _with_text(note: str, text: str) -> str:
    front, _, rest = note.rpartition(text_in(note))
    return front + fit_into_section(text) + rest


def _blocks(text: str) -> list[str]:
    """Split a text into paragraphs and bullets, which joined give it back. Code stays with what leads up to it."""
    lines = text.strip().split("\n")
    blocks: list[str] = []
    for line, is_code in zip(lines, fenced(lines), strict=True):
        follows_gap = bool(line.strip() and blocks and blocks[-1].endswith("\n\n"))
        if not blocks or (not is_code and (follows_gap or re.match(r"(?:[-*+]|\d+\.) ", line))):
            blocks.append("")
        blocks[-1] += f"{line}\n"
    return blocks


def _digest(block: str) -> str:
    return digest_of(" ".join(block.split()))
