"""Write a conversation's note, bring it up to date, or take it out. What the user did to it by hand stays done."""

import re
from typing import Literal, NamedTuple

from graphify.agent.conversations.account import Account, account_of
from graphify.agent.conversations.conclusions import Conclusions, Quote
from graphify.agent.conversations.ledger import write_entry
from graphify.agent.conversations.naming import UNTITLED, rename, title_for
from graphify.agent.conversations.reading import Conversation
from graphify.agent.jobs import digest_of
from graphify.memory import editing
from graphify.memory.footer import with_project
from graphify.memory.memories import FOOTER_LINE, GLOBAL, project_named
from graphify.memory.writer import Writer
from graphify.notes.paths import title_of
from graphify.support.buffer import Buffer, using_buffer
from graphify.support.escaping import escape_markdown, inline_code
from graphify.support.frontmatter import split_note

TYPE = "conversation"
SECTIONS = ("Asked", "Decided", "Outcome", "Files", "Memories")
_MOST_MEMORIES = 12

Status = Literal["created", "updated", "unchanged", "slight", "deleted", "off", "removed"]


class SavedConversation(NamedTuple):
    """What became of a conversation's note. `deleted` means by the user, and `removed` by us."""

    path: str | None
    status: Status


def save_conversation(
    writer: Writer, conversation: Conversation, *, project: str | None = None, dry_run: bool = False
) -> SavedConversation:
    """Write or update a conversation's one note, in quotes. A slight conversation gets none."""
    if not writer.settings.conversation_notes:
        return SavedConversation(None, "off")
    with using_buffer(writer.root) as buffer:
        account = account_of(conversation, buffer, writer.settings)
        return save_account(writer, buffer, account, project=project, dry_run=dry_run)


def save_account(
    writer: Writer,
    buffer: Buffer,
    account: Account,
    *,
    summary: Conclusions | None = None,
    project: str | None = None,
    dry_run: bool = False,
) -> SavedConversation:
    """Make the note say what the account does, or a model's `summary` of it."""
    entry = account.entry
    path = _find_note(writer, account)
    if entry.path and not path:
        return SavedConversation(None, "deleted")
    if not account.conclusions:
        if not dry_run and (path or entry.off_record):
            left = _take_out(writer, path, is_ours=path == entry.path) if path else ""
            write_entry(buffer, account.id, entry._replace(path=left, title="", told=account.digest, summarised=False))
        return SavedConversation(None, "removed" if path else "slight")
    is_told = bool(path) and entry.told == account.digest
    if dry_run or (is_told and entry.summarised):
        return SavedConversation(path, "unchanged" if is_told else "updated" if path else "created")

    if path and editing.removed_lines(writer.read_note(path)):
        summary = None  # it could bring back in other words what was taken out
    project = project or writer.project
    sections = _sections(writer, account, summary or account.conclusions, project)
    title = title_for(account.conclusions)
    status: Status = "created"
    if not path:
        path = named = _create(writer, account, title, sections, project)
    else:
        status = "updated" if writer.edit_note(path, lambda note: _with_sections(note, sections)) else "unchanged"
        named = entry.path or path
        if path == entry.path and entry.title != digest_of(title):  # its words may have been taken back
            path = named = rename(writer, path, title)
    entry = entry._replace(path=named, title=digest_of(title), summarised=summary is not None)
    write_entry(buffer, account.id, entry._replace(told=account._replace(entry=entry).digest))
    return SavedConversation(path, status)


def _find_note(writer: Writer, account: Account) -> str | None:
    """Find the note where we left it, or wherever the user has moved it."""
    path = account.entry.path
    if path and account.id in split_note(writer.read_note(path))[0]:
        return path
    paths = writer.index.paths(ids=writer.index.with_value("id", account.id)).values()
    return min((path for path in paths if writer.files.exists(writer.on_disk(path))), key=len, default=None)


def _create(writer: Writer, account: Account, title: str, sections: dict[str, str], project: str) -> str:
    conversation = account.conversation
    day = (conversation.started or writer.now).date().isoformat()
    properties = {
        "type": TYPE,
        "id": account.id,
        "date": day,
        "project": project,
        "branch": writer.clean(conversation.branch[:200]) if conversation.branch not in ("", "HEAD") else None,
        "conversation": conversation.id[:200],
    }
    note = with_project(writer, _with_sections(editing.with_properties("", properties), sections), project)
    folder = f"{writer.folder_in(writer.settings.journal_folder, project)}/conversations"
    return writer.create_note(folder, f"{day} {title}", lambda _: note)


def _sections(writer: Writer, account: Account, conclusions: Conclusions, project: str) -> dict[str, str]:
    def item(line: list[Quote]) -> str:
        # Dataview would read `name:: value` as a field, and `private:: true` would hide the note.
        texts = [escape_markdown(writer.clean(quote.text, passive=True)) for quote in line]
        texts = [re.sub(r"(`[^`]*`)|(?<=:):", lambda found: found[1] or r"\:", text) for text in texts]
        labels = [f"**{quote.speaker}:** " if quote.speaker else "" for quote in line]
        return " ".join(label + text for label, text in zip(labels, texts, strict=True))

    ids = {note for name, value in account.memory_keys if value for note in writer.index.with_value(name, value)}
    memories = [
        file.path
        for file in writer.index.files(ids=ids)
        if file.type != TYPE and project_named(file.project) in (project, GLOBAL)
    ]
    items = [list(map(item, part)) for part in conclusions]
    items.append([inline_code(writer.clean(file, passive=True), 200) for file in account.files])
    items.append([writer.link(path) for path in sorted(memories, key=title_of)[:_MOST_MEMORIES]])
    lists = ("\n".join(f"- {text}" for text in dict.fromkeys(part)) for part in items)
    return dict(zip(SECTIONS, lists, strict=True))


def _with_sections(note: str, sections: dict[str, str]) -> str:
    """Write our lines. A section that has none is left out, and a new one goes in its place in the order."""
    for place, title in enumerate(SECTIONS):
        later = (re.search(rf"(?m)^## {other}$", note) for other in SECTIONS[place + 1 :])
        if not editing.find_section(note, title) and (found := next(filter(None, later), None)):
            note = f"{note[: found.start()]}## {title}\n\n{note[found.start() :]}"
    note = editing.with_generated(note, sections, restore=False)
    empty = rf"(?m)^## (?:{'|'.join(SECTIONS)})\s*+(?=^## |\Z)"
    return re.sub(empty, "", note).rstrip("\n") + "\n"


def _take_out(writer: Writer, path: str, *, is_ours: bool) -> str:
    """Erase a note, or only our lines if the user has written in it. Return the path of what is left, or ""."""
    nothing = dict.fromkeys(SECTIONS, "")
    if not FOOTER_LINE.sub("", split_note(_with_sections(writer.read_note(path), nothing))[1]).strip():
        writer.files.erase(writer.on_disk(path))
        return ""
    writer.edit_note(path, lambda note: _with_sections(note, nothing))
    return rename(writer, path, UNTITLED) if is_ours else path
