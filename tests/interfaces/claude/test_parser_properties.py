"""Whatever is said or stands in a transcript, the readers end, and they invent nothing."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphify.agent.capture.conversation import last_entries
from graphify.agent.capture.progress import lesson_in, progress_in
from graphify.agent.capture.prompts import captures_in
from graphify.agent.capture.tasks import tasks_in_prompt, tasks_in_reply

PIECES = [
    *" \n\r.,:?!\"'’`#*-<[：。\u0301İ½\0",
    *("No, ", "always use tabs", "remember", "that", "from now on", "记住", "提醒我", "hatırlat", "later", "TODO: "),
    *("remind me to ", "we should ", "update the docs", "\nNext steps:\n", "- ", "[ ] ", "I'm blocked on ", "```"),
]
SAID = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
# Random pieces seldom make a sentence, so they follow one that the readers are known to take up, with such a subject.
SUBJECTS = st.sampled_from(["the docs", "the İzmir page", "the café menu", "parser 2", "the 中文 guide"])
ANY = st.one_of(st.none(), st.integers(), st.just([]), st.just({}), SAID, st.sampled_from(["1", "pending", "\ud800"]))
ARGUMENTS = st.dictionaries(st.sampled_from(["file_path", "command", "subject", "taskId", "status", "todos"]), ANY)
BLOCKS = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["text", "tool_use", "tool_result"]),
        "name": st.sampled_from(["Edit", "Bash", "TodoWrite", "TaskCreate", "TaskUpdate", []]),
        "input": ARGUMENTS | ANY,
    },
    optional=dict.fromkeys(("id", "tool_use_id", "text", "content", "is_error"), ANY),
)
RECORDS = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["user", "assistant", "system"]),
        "timestamp": ANY | st.just("0001-01-01T00:00:00Z"),
        "message": st.fixed_dictionaries({"content": ANY | st.lists(BLOCKS, max_size=3)}),
    }
)


def letters(text):
    return "".join(filter(str.isalnum, text))


@given(st.sampled_from(["Always update {}.\n", "Remember that we translate {}.\n", ""]), SUBJECTS, SAID)
def test_a_memory_quotes_the_prompt_whatever_its_line_ends(rule, subject, rest):
    prompt = rule.format(subject) + rest
    heard = captures_in(prompt.replace("\r", ""))
    if rule:
        assert subject in heard[0].text
    for one in heard:
        assert one.text and letters(one.trigger) and letters(one.trigger) in letters(prompt)
    as_on_windows = captures_in("\ufeff" + prompt.replace("\r", "").replace("\n", "\r\n"))
    assert list(map(vars, as_on_windows)) == list(map(vars, heard))


@pytest.mark.parametrize(
    ("read", "opening"),
    [(tasks_in_prompt, "Remind me to update {}.\n"), (tasks_in_reply, "Next steps:\n- Update {}\n")],
)
@given(subject=SUBJECTS, rest=SAID)
def test_a_task_is_made_of_what_was_said(read, opening, subject, rest):
    text = opening.format(subject) + rest
    assert f"Update {subject}" in [item.text for item in read(text)]
    for item in [*read(text), *read(rest)]:
        assert letters(item.text[1:]) in letters(item.said) and len(item.text) <= 300
        assert letters(item.text[1:]) in letters(text)


@given(SUBJECTS, SAID)
def test_a_lesson_needs_a_cause_and_a_fix_and_holds_nothing_else(subject, rest):
    cause, fix = f"The cause was a stale copy of {subject}.", f"I fixed it by rebuilding {subject}."
    assert lesson_in(f"{cause}\n{fix}\n{rest}") == f"{cause} {fix}"
    assert [lesson_in(text) for text in (rest, f"{cause}\n{rest}", f"{fix}\n{rest}")] == [None] * 3


@given(records=st.lists(RECORDS, max_size=5), newline=st.sampled_from(["\n", "\r\n", " \n\n"]))
def test_a_transcript_of_any_shape_gives_text_that_can_be_stored(tmp_path, records, newline):
    def read(text):
        size = (file := tmp_path / "transcript.jsonl").write_bytes(text.encode())
        entries = last_entries(file, size, 9)
        return [entry.time for entry in entries], progress_in(entries, "/shop")

    reply = {"type": "assistant", "message": {"content": [{"type": "text", "text": "Next steps:\n- Mend \ud800 it"}]}}
    ending = read("\n".join(map(json.dumps, [*records, reply])))[1]
    assert any(line.startswith("Mend") for line in ending.remaining)
    clean = read("\n".join(map(json.dumps, records)))
    assert read("\ufeff" + newline.join([*map(json.dumps, records), '{"type": "us'])) == clean
    assert all(line.encode() for lines in (*clean[1], *ending) for line in lines)
