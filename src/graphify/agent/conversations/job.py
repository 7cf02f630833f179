"""The worker's job after each turn: bring the conversation's note up to date. Most turns change nothing in it."""

from pathlib import Path

from graphify.agent.conversations.account import Account, account_of
from graphify.agent.conversations.conclusions import Conclusions
from graphify.agent.conversations.ledger import Erased, read_entry, read_on
from graphify.agent.jobs import Job
from graphify.settings import vault_settings
from graphify.support.buffer import Buffer


def update_note(root: Path, buffer: Buffer, job: Job) -> bool:
    """Write what the conversation has come to, and tell whether the vault changed. A model is asked only at its end."""
    settings = vault_settings(root)
    transcript = Path(job.payload["transcript"])
    event = job.payload["event"]
    takes_back = event == "UserPromptSubmit"
    if not (settings.conversation_notes or takes_back) or not transcript.is_file():
        return False
    # The client writes a moment behind, so all of it is read, unless a later turn could pass for the one meant.
    conversation = read_on(buffer, transcript, job.payload["size"] if takes_back else None)
    conversation = conversation._replace(id=job.session, folder=str(job.folder))
    if job.payload["off_record"]:
        conversation = conversation._replace(off_record=True)
    elif takes_back and not conversation.ends_off_record:  # the client has yet to write the prompt down
        conversation = conversation._replace(turns=conversation.turns[:-1])
    account = account_of(conversation, buffer, settings)
    if not account.entry.path and (takes_back or not account.conclusions) and not conversation.off_record:
        return False
    if event != "SessionEnd" and account.entry.told == account.digest:
        return False
    wrote = _save(root, buffer, job, account)
    if event == "SessionEnd" and account.conclusions:
        from graphify.agent.conversations.summary import summarised

        entry = read_entry(buffer, account.id)
        is_due = not entry.summarised and (root / entry.path).is_file()
        if is_due and (summary := summarised(account.exchanges, account.conclusions, is_erased=Erased(buffer).is_in)):
            wrote |= _save(root, buffer, job, account._replace(entry=entry), summary)
    return wrote


def _save(root: Path, buffer: Buffer, job: Job, account: Account, summary: Conclusions | None = None) -> bool:
    from graphify.agent.conversations.saving import save_account
    from graphify.memory.writer import write

    saved = write(root, lambda writer: save_account(writer, buffer, account, summary=summary), folder=job.folder)
    return saved.status in ("created", "updated", "removed")
