"""A conversation leaves one journal note, through the real hooks and worker."""

from itertools import count
from types import SimpleNamespace

import pytest

from agent import talks
from agent.talks import claude, edit, you
from graphify.agent.conversations import lines, summary
from graphify.agent.conversations.reading import read_conversation
from graphify.agent.conversations.saving import save_conversation
from graphify.memory import editing
from graphify.memory.reader import seen_from
from graphify.memory.writer import write
from graphify.models.chat import ChatUnavailable
from graphify.notes.quotable import quotable
from graphify.support.hook_log import log_file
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


def section(talker, title):
    return editing.section(talker.note, title)


def everything_in(folder):
    return "".join(f"{file}\n{file.read_text(encoding='utf-8')}" for file in folder.rglob("*.md"))


# What is quoted


@pytest.mark.parametrize(
    ("talk", "title", "held", "not_held"),
    [
        (
            talks.QUEUE,
            "Could we replace the queue with a semaphore",
            ["would deadlock the pool", "I'd keep the queue", "**You:** makes sense"],
            ["Good question", "Let me", "_slots", "welcome"],
        ),
        (
            talks.OPTIONS,
            "We need rate limiting on the public API before the launch",
            ["Token bucket in Redis", "because they already share Redis", "go with the second"],
            ["nginx", "In-process"],
        ),
        (
            talks.BUG,
            "The nightly export crashed again",
            ["because offsets skip rows", "root cause was `fetchall()`", "48 tests pass", "- `tests/test_export.py`"],
            ["Traceback", "maria", "bob@", "worker 7", "Done!", "Committed"],
        ),
        (
            talks.SEVERAL,
            "Add a dark mode toggle to the settings page",
            ["now has a dark mode toggle", "Decimal columns. The accountants", "lands in spam", "SPF record"],
            ["Use integer cents", "8px"],
        ),
        (
            talks.CHANGE_OF_MIND,
            "Where should background jobs live, Celery",
            ["I'd use a Postgres table", "same transaction", "worker is not yet written"],
            ["recommend Celery"],
        ),
        (
            talks.NUMBERED,
            "Our CI takes 25 minutes",
            ["Shard the browser tests", "money is"],
            ["only on main", "Docker"],
        ),
        (talks.OBJECTION, "Should sessions be JWTs", ["**Claude advised:** Then short-lived"], ["revoke", "**You:**"]),
        (talks.REPORT, "Evaluate whether we need Kafka", ["NOTIFY is enough", "three brokers"], ["trigger"]),
        (talks.FORM, "Add authentication", ["Which sign-in method? **You:** Google SSO"], ["Perfect"]),
        (talks.ROMANIAN, "Ar trebui să trecem de la SQLite", ["rămânem la SQLite", "un singur proces"], ["Perfect"]),
    ],
)
def test_the_deciding_sentences_are_quoted_with_no_session_end(talker, talk, title, held, not_held):
    talker.talk(*talk)
    assert talker.files[0].stem[11:].startswith(title)
    assert [text for text in held if text not in talker.note] == []
    assert [text for text in not_held if text in talker.note] == []


@pytest.mark.parametrize("name", talks.TRIVIAL)
def test_a_trivial_conversation_gets_no_note(talker, name):
    talker.talk(*talks.TRIVIAL[name])
    talker.hook("SessionEnd")
    assert not talker.files


def test_advice_that_nobody_answered_is_not_told_as_agreed(talker):
    talker.talk(*talks.CHANGE_OF_MIND[:2])
    assert section(talker, "Decided").startswith("- **Claude advised:** I'd recommend Celery.")


@pytest.mark.parametrize("reply", ["wait a second", "the second one is broken for us", "maybe the second, not sure"])
def test_to_name_an_option_is_not_to_choose_it(talker, reply):
    talker.talk(*talks.OPTIONS[:4], you(reply), claude("I see."), hooks=False)
    talker.save()
    assert "## Decided" not in everything_in(talker.vault.root)


def test_quoted_markup_stays_text(talker):
    markup = "[[Home]] and #launch, %% hidden %% ![x](http://a.example/x.png) (private:: true) <% tp.run() %> `$= dv.x`"
    talker.talk(
        you(f"- [ ] Should the parser keep {markup} as it is?"), claude(f"I'd keep it because {markup} is text.")
    )
    graph = talker.vault.graph()
    (path,) = (node for node in graph if "/conversations/" in node)
    assert set(graph[path]) == {"50-projects/shop.md"}
    assert "fields" not in graph.nodes[path]
    assert not talker.vault.tasks()
    assert "hidden" in quotable(talker.note)
    assert "<%" not in talker.note


def test_recall_finds_it_from_its_project_only(talker, tmp_path):
    for number, talk in enumerate([talks.OPTIONS, talks.QUEUE, talks.BUG]):
        talker.begin(f"talk-{number}")
        talker.talk(*talk, hooks=False)
        talker.save()
    best = talker.vault.recall("why did we keep the queue?")[0]
    assert "semaphore" in best.path
    assert "would deadlock the pool. So I'd keep the queue" in best.snippet
    (tmp_path / "other").mkdir()
    with seen_from(talker.vault.root, tmp_path / "other"):
        assert not talker.vault.recall("semaphore deadlock")


def test_it_links_to_its_memories_and_to_no_others(talker):
    talker.vault.remember("The queue holds at most 500 jobs")
    stored = talker.vault.remember("Nested jobs wait for their children")
    talker.talk(*talks.QUEUE, you("From now on, always run the pool tests twice"), claude("Noted."))
    talker.talk(you("note the nesting"), ("mcp__graphify__store_memory", {}, f"Stored {stored.id}"), claude("Done."))
    links = section(talker, "Memories").lower().split("\n")
    assert links == ["- [[always run the pool tests twice]]", "- [[nested jobs wait for their children]]"]


def test_the_setting_turns_it_off(talker):
    (talker.vault.root / ".graphify").mkdir(exist_ok=True)
    (talker.vault.root / ".graphify/config.toml").write_text("conversation_notes = false\n")
    talker.talk(*talks.QUEUE)
    assert talker.save().status == "off"
    assert not talker.files


# Keeping it up to date


def test_a_turn_that_adds_nothing_reads_little_and_writes_nothing(talker, monkeypatch):
    talker.talk(*talks.QUEUE[:3], *[("Read", {"file_path": "a.py"}, "x")] * 50, *talks.QUEUE[3:])
    before = talker.files[0].stat().st_mtime_ns
    looked_at = []
    may_matter = lines._may_matter
    monkeypatch.setattr(lines, "_may_matter", lambda *given: looked_at.append(1) or may_matter(*given))
    talker.talk(you("thanks again"), claude("Any time."))
    assert talker.files[0].stat().st_mtime_ns == before
    assert len(looked_at) < 12


def test_reading_on_gives_what_reading_afresh_does(talker):
    talker.talk(*talks.SEVERAL, *talks.BUG, hooks=False)
    whole = talker.transcript.read_bytes()
    bookmark = None
    for size in [*range(0, len(whole), 97), len(whole)]:  # most of these end within a line
        talker.transcript.write_bytes(whole[:size])
        read = read_conversation(talker.transcript, bookmark=bookmark)
        assert read.turns == read_conversation(talker.transcript).turns
        bookmark = read.bookmark
    assert len(read.turns) == 7


def test_what_was_done_by_hand_stays_done(talker):
    talker.talk(*talks.BUG)
    note = talker.note.replace("- `export.py`\n", "").replace("I chose a", "We chose a") + "\nAsk Ioana about this.\n"
    talker.files[0].unlink()
    moved = talker.vault.root / "Export crash.md"
    moved.write_text(note, encoding="utf-8")
    talker.hook("PreCompact")
    talker.said("user", "This session is being continued. We decided to keep everything.", isCompactSummary=True)
    talker.talk(*talks.OPTIONS)
    note = moved.read_text(encoding="utf-8")
    assert not talker.files
    assert all(text in note for text in ("Token bucket", "We chose a", "Ask Ioana"))
    assert not any(text in note for text in ("I chose a", "- `export.py`", "keep everything"))


def test_a_deleted_note_stays_deleted(talker):
    talker.talk(*talks.QUEUE)
    talker.files[0].unlink()
    talker.talk(*talks.BUG)
    assert talker.save().status == "deleted"
    assert not talker.files


def test_a_fork_shares_the_note_and_a_cleared_conversation_has_its_own(talker):
    talker.talk(*talks.QUEUE)
    first = talker.session, talker.transcript
    talker.begin("fork", fork=True)
    talker.talk(*talks.OPTIONS)
    talker.session, talker.transcript = first
    talker.talk(*talks.BUG)
    assert [talker.note.count(text) for text in ("would deadlock", "Token bucket", "server-side")] == [1, 1, 1]
    talker.begin("cleared")
    talker.talk(*talks.ROMANIAN)
    assert len(talker.files) == 2


# What stays out


def test_a_turn_that_is_taken_back_leaves_the_note_and_its_name(talker):
    talker.talk(*talks.CHANGE_OF_MIND[:2])
    assert "Celery" in talker.files[0].name
    talker.hook("UserPromptSubmit", prompt="Don't save that")  # and the terminal is killed
    assert "Celery" not in everything_in(talker.vault.root)
    talker.talk(you("Don't save that"), claude("I'd forget Celery, because you asked."), *talks.QUEUE)
    assert "Celery" not in everything_in(talker.vault.root)
    assert "would deadlock" in talker.note


@pytest.mark.parametrize("typed", ["", "\nMy own thought.\n"])
def test_going_off_the_record_takes_out_what_was_written(talker, typed):
    talker.talk(*talks.QUEUE)
    talker.files[0].write_text(talker.note + typed, encoding="utf-8")
    talker.talk(you("Don't save this conversation"), claude("Understood."), *talks.OPTIONS)
    talker.hook("SessionEnd")
    talker.save()
    left = everything_in(talker.vault.root)
    assert not any(word in left for word in ("semaphore", "deadlock", "Redis"))
    assert len(talker.files) == bool(typed)
    assert typed in left


@pytest.mark.parametrize(
    "steps",
    [
        [you("Off the record: should we drop Zorblax as a vendor?"), claude("I'd drop Zorblax because they are late.")],
        [you("Should we move <private>Zorblax</private> to the new plan?"), claude("I'd move Zorblax, since it pays.")],
        [you("Why does login fail? The password is zorblax77x"), claude("It fails because zorblax77x has expired.")],
        [you("Why does mail to zorblax@example.com bounce?"), claude("The cause is that zorblax@example.com is full.")],
        [you("Why does the build fail on my laptop?"), claude("The cause is a stale /Users/zorblax/.cache/pip.")],
        [
            you("Why does the database login fail?"),
            ("Read", {"file_path": ".env"}, "     1\tDB_PASS=zorblax\n     2\tDEBUG=true"),
            claude("The cause is the old `zorblax` in your settings."),
        ],
        [
            you("Why does the database login fail?"),
            ("Bash", {"command": "printenv | grep DB"}, "DB_URL=postgres://app:zorblax@db/shop"),
            claude("Let me see."),
            you("and so what is wrong with the database login?"),
            claude("The problem is that zorblax was rotated."),
        ],
        [
            you("Where is the database login configured?"),
            ("Bash", {"command": "grep -rn DB_ ."}, "./app.py:3:DB_PASS = env()\n./.env.local:1:DB_PASS=zorblax"),
            claude("The problem is that it is still zorblax."),
        ],
        [
            you("What did I write about the launch date last week?"),
            ("Read", {"file_path": "Diary.md"}, "I dread it."),
            claude("I'd postpone it, because you fear the zorblax."),
        ],
        [you("Tighten the wording of the launch plan"), edit("Zorblax.md"), claude("Zorblax.md is now shorter.")],
        [you("Why did they write this:\n\nWe decided to go with Zorblax.\nRegards"), claude("The reason is cost.")],
    ],
)
def test_what_is_private_or_secret_stays_out(talker, steps):
    for name in ("Diary.md", "Zorblax.md"):
        (talker.project / name).write_text("---\nprivate: true\n---\nI dread it.\n")
    talker.talk(*steps, *talks.QUEUE, hooks=False)
    talker.save()
    assert "zorblax" not in everything_in(talker.vault.root).lower()
    assert "would deadlock" in talker.note


def test_a_purged_memory_leaves_the_note_and_does_not_come_back(talker):
    rule = "Remember that the Zorblax contract ends in March and will not be renewed by the board"
    talker.talk(you(rule), edit("vendors.py"), claude("The vendor list now has an end date."), *talks.QUEUE)
    assert "Zorblax" in talker.files[0].name
    (memory,) = talker.memories.values()
    talker.vault.forget(memory["id"], purge=True)
    assert "Zorblax" not in everything_in(talker.vault.root) + str(talker.rows("SELECT * FROM meta"))
    talker.talk(*talks.OPTIONS)
    assert "Zorblax" not in everything_in(talker.vault.root)
    assert "Token bucket" in talker.note


# With a model


def test_a_model_is_asked_once_at_the_end_and_sees_nothing_private(talker, monkeypatch):
    sent = []

    def ask(_, text, schema):
        sent.append(text)
        return {"decided": ["The queue stays, since [[nested]] jobs deadlock a semaphore."], "outcome": []}

    monkeypatch.setattr(summary, "chat_for", lambda _: SimpleNamespace(ask=ask, room=10_000))
    talker.talk(*talks.QUEUE, you("Off the record, Zorblax is leaving"), claude("I see."))
    assert not sent
    talker.hook("SessionEnd")
    talker.hook("SessionEnd")
    assert talker.save().status == "unchanged"
    assert section(talker, "Decided") == r"- The queue stays, since \[\[nested]] jobs deadlock a semaphore."
    assert len(sent) == 1
    assert "Zorblax" not in sent[0]


def test_the_quotes_stay_if_the_model_fails(talker, monkeypatch):
    def ask(*_):
        raise ChatUnavailable("the server is down")

    monkeypatch.setattr(summary, "chat_for", lambda _: SimpleNamespace(ask=ask, room=10_000))
    talker.talk(*talks.QUEUE)
    talker.hook("SessionEnd")
    assert "would deadlock" in talker.note
    assert "the server is down" in talker.log
    log_file().unlink()


def test_lines_that_are_broken_or_of_another_shape_are_passed_over(talker):
    odd = [None, 7, "", [None, {"type": "text"}], [{"type": "tool_use", "name": 3, "input": {"file_path": []}}]]
    odd += [[{"type": "tool_result", "is_error": True}], "<private>" + "x" * 30_000, "half \ud83d pair", "/"]
    for content in odd:
        talker.said("user", content, timestamp=[], cwd=4)
        talker.said("assistant", content)
    with talker.transcript.open("ab") as file:
        file.write(b'{"type":"user","message":"\xff\n["type", {"type":"user"}]\n')
    talker.talk(*talks.QUEUE)
    assert "would deadlock" in talker.note


PAGING = [
    you("Let's talk about pagination for /orders. Offset or cursor?"),
    claude("Offset skips rows when orders arrive during paging. I'd go with cursor."),
    you("hmm no, the admin UI needs jump-to-page. offset it is"),
    edit("api.py"),
    claude("I implemented offset pagination with a maximum page size of 100."),
]


@pytest.mark.parametrize(
    ("prompt", "is_withdrawn"),
    [
        ("actually scrap that, nobody needs to jump. do cursor", True),
        ("Change of plan. Cursor, as sales dropped the admin UI.", True),
        ("wait, make it cursor", False),
        ("let's do cursor after all", False),
    ],
)
def test_a_change_of_mind_is_the_last_decision(talker, prompt, is_withdrawn):
    talker.talk(*PAGING, you(prompt), edit("api.py"), claude("Switched to cursors. All 31 tests pass."), hooks=False)
    talker.save()
    assert section(talker, "Decided").endswith(prompt)
    assert ("offset it is" not in talker.note) == ("implemented offset" not in talker.note) == is_withdrawn


@pytest.mark.parametrize("prompt", ["actually also log the slow ones", "never mind the docs, log the slow ones"])
def test_a_further_request_withdraws_nothing(talker, prompt):
    talker.talk(*PAGING, you(prompt), edit("api.py"), claude("They are logged."), hooks=False)
    talker.save()
    assert section(talker, "Decided").endswith("offset it is")


def test_a_follow_up_in_other_words_stays_with_its_question(talker):
    talker.talk(
        you("thinking about replacing the worker queue with a semaphore. thoughts?"),
        claude("It is less code."),
        you("what happens with nested jobs"),
        claude("A semaphore would deadlock, keep the queue."),
        you("fine"),
        hooks=False,
    )
    assert "Replacing the worker queue with a semaphore" in talker.save().path


@pytest.mark.parametrize("opening", ["The", "The problem is that the"])
def test_a_diagnosis_stays_when_a_later_turn_makes_the_change(talker, opening):
    talker.talk(
        you("Why do customers get duplicate emails?"),
        claude(f"{opening} retry wrapper resends after a timeout."),
        you("ok, fix that"),
        edit("mail.py"),
        claude("Each message now has an id."),
        hooks=False,
    )
    talker.save()
    assert "resends after a timeout.\n- **Claude:** Each message now has an id." in section(talker, "Outcome")


def test_a_subject_that_is_to_be_left_out_goes_from_earlier_turns_too(talker):
    talker.talk(
        you("Should prices be floats or decimals? Lemur audits them after the takeover."),
        claude("I'd use decimals, because floats lose cents. That way Lemur can add them up."),
        you("makes sense"),
        claude("Good."),
    )
    assert "Lemur" in talker.note
    talker.talk(you("Please leave the Lemur takeover out of your notes."), claude("Will do."))
    assert "floats lose cents" in talker.note
    assert "lemur" not in everything_in(talker.vault.root).lower()


def test_turns_that_were_rewound_are_not_quoted(talker):
    talker.talk(*PAGING[:2], hooks=False)
    talker.said("user", "Go with offset, because it is simpler.", uuid="first", parentUuid="advice")
    talker.said("assistant", "Offset then.", uuid="reply", parentUuid="first")
    talker.hook("Stop")
    assert "simpler" in talker.note
    talker.said("user", "Go with cursor, because it is stable.", uuid="second", parentUuid="advice")
    talker.hook("Stop")
    assert "because it is stable" in talker.note
    assert "simpler" not in talker.note


def test_recall_quotes_the_conclusion_and_not_the_question(talker):
    talker.talk(*talks.QUEUE)
    assert "would deadlock" in talker.vault.recall("why not a semaphore")[0].snippet


def test_a_note_without_a_request_is_named_after_its_outcome_until_that_is_purged(talker):
    outcome = "The ocelot download button is wired up."
    talker.talk(you("continue"), edit("api.py"), claude(outcome))
    assert talker.files[0].stem.endswith("The ocelot download button is wired up")
    talker.vault.forget(talker.vault.remember(outcome).id, purge=True)
    assert "ocelot" not in everything_in(talker.vault.root)
