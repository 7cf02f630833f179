"""Whatever is said or stands in a transcript, the readers end, and they invent nothing."""

import json

from hypothesis import given
from hypothesis import strategies as st

from graphify.claude.capture.conversation import began, last_entries
from graphify.claude.capture.left_open import left_open
from graphify.claude.capture.lessons import lesson_in
from graphify.claude.capture.progress import progress_in
from graphify.claude.capture.prompts import captures_in
from graphify.claude.capture.put_off import put_off

PIECES = [
    *" \n\r.,:?!\"'’`#*-<[：。\u0301İ½\0",
    *("No, ", "always use tabs", "remember", "that", "from now on", "记住", "提醒我", "hatırlat", "later", "TODO: "),
    *("remind me to ", "we should ", "update the docs", "\nNext steps:\n", "- ", "[ ] ", "I'm blocked on ", "```"),
]
SAID = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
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


@given(SAID)
def test_a_memory_quotes_the_prompt_whatever_its_line_ends(prompt):
    heard = captures_in(prompt.replace("\r", ""))
    assert all(one.text and set(letters(one.trigger)) <= set(prompt) for one in heard)
    as_on_windows = captures_in("\ufeff" + prompt.replace("\r", "").replace("\n", "\r\n"))
    assert list(map(vars, as_on_windows)) == list(map(vars, heard))


@given(SAID)
def test_a_task_or_a_lesson_is_made_of_what_was_said(text):
    for item in [*put_off(text), *left_open(text)]:
        assert letters(item.text[1:]) in letters(item.said) and len(item.text) <= 300
    assert lesson_in(text) is None


@given(records=st.lists(RECORDS, max_size=5), newline=st.sampled_from(["\n", "\r\n", " \n\n"]))
def test_a_transcript_of_any_shape_gives_text_that_can_be_stored(tmp_path, records, newline):
    def read(text):
        size = (file := tmp_path / "transcript.jsonl").write_bytes(text.encode())
        return began(file), progress_in(last_entries(file, size, 9), "/shop")

    clean = read("\n".join(map(json.dumps, records)))
    assert read("\ufeff" + newline.join([*map(json.dumps, records), '{"type": "us'])) == clean
    assert all(line.encode() for lines in clean[1] for line in lines)
