"""A conversation leaves one journal note, through the real hooks and worker."""

from itertools import count

import pytest

from agent import talks
from agent.talks import claude, edit, you
from graphify.agent.conversations.reading import read_conversation
from graphify.agent.conversations.saving import save_conversation
from graphify.memory.writer import write
from interfaces.claude.hooking import Client


class Talker(Client):
    """Writes the transcript as the client does, and fires the hooks of each turn."""

    uuids = count()

    def talk(self, *steps, hooks=True):
        for step, following in zip(steps, [*steps[1:], ("user",)], strict=True):
            if step[0] == "user" and hooks:
                self.hook("UserPromptSubmit", prompt=step[1], prompt_id=str(next(self.uuids)))
            if step[0] in ("user", "assistant"):
                own = {"uuid": f"u{next(self.uuids)}", "cwd": str(self.project), "gitBranch": "main"}
                self.said(*step, sessionId=self.session, **own)
            else:
                name, given, result = step
                given = {
                    key: str(self.project / value) if key == "file_path" else value for key, value in given.items()
                }
                self.used(name, result, **given)
            if following[0] == "user" and hooks:
                self.hook("Stop")

    def begin(self, session, *, fork=False):
        earlier = self.transcript
        self.session, self.transcript = session, earlier.with_name(f"{session}.jsonl")
        self.transcript.write_bytes(earlier.read_bytes() if fork else b"")

    def save(self, **options):
        conversation = read_conversation(self.transcript)
        return write(self.vault.root, lambda writer: save_conversation(writer, conversation, **options))

    @property
    def files(self):
        return sorted(self.vault.root.glob("20-JOURNAL/*/conversations/*.md"))

    @property
    def note(self):
        (file,) = self.files
        return file.read_text(encoding="utf-8")


@pytest.fixture
def talker(make_vault, tmp_path, monkeypatch):
    client = Talker(make_vault({}), tmp_path, monkeypatch)
    yield client
    assert client.log == ""


def test_an_old_transcript_is_saved_once_under_its_own_date(talker):
    talker.talk(*talks.QUEUE, hooks=False)
    assert talker.save(dry_run=True) == (None, "created")
    assert not talker.files
    path, status = talker.save()
    assert status == "created"
    assert path.startswith("20-JOURNAL/shop/conversations/2026-01-0")
    assert "would deadlock the pool" in talker.note
    assert talker.save() == (path, "unchanged")
