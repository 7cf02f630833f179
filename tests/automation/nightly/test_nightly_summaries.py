"""Chunks, and what the rules make of them."""

import re
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from automation.nightly.observing import edited, ran, repair
from graphify.agent.observations import Observation
from graphify.automation.nightly.compress import summarise_by_rules
from graphify.automation.nightly.store import stretches
from graphify.support.escaping import escape_markdown, inline_code


def observations(calls, every=5, session="one"):
    return [Observation(f"o{at}", session, at * every, "shop", *call) for at, call in enumerate(calls)]


def summaries(*calls, every=5):
    [stretch] = stretches(observations(calls, every), inf)
    return [part.summary for part in summarise_by_rules(stretch)]


def sizes(found):
    return [([len(chunk) for chunk in stretch.chunks], stretch.growing) for stretch in found]


def test_chunks():
    calls = [ran("ls")] * 45
    assert sizes(stretches(observations(calls, 60), inf)) == [([20, 20, 5], 0)]
    assert sizes(stretches(observations(calls[:2], 61), inf)) == [([1, 1], 0)]
    assert sizes(stretches(observations(calls[:2]) + observations(calls[:3], 5, "two"), inf)) == [([2], 0), ([3], 0)]
    assert sizes(stretches(observations(calls), 0)) == [([20, 20], 5)]
    assert sizes(stretches(observations(calls[:20]), 0)) == [([20], 0)]


def test_a_repair_says_what_broke_what_changed_and_where():
    [summary] = summaries(*repair())
    assert summary.text == (
        "`python -m pytest -q tests/test_auth.py` failed with `AssertionError: token expired`."
        " It passed after changing `src/auth.py`."
    )
    assert summary.facts == [
        "Failing: `tests/test_auth.py::test_refresh`",
        "In `src/auth.py`, `return token` became `return retry(token, times=1)`",
    ]
    assert (summary.title, summary.tags) == ("pytest AssertionError fixed in auth.py", ["pytest", "auth"])


def test_a_repair_over_several_chunks_is_one_summary():
    [stretch] = stretches(observations(repair(), every=100), inf)
    looking, mended = summarise_by_rules(stretch)
    assert looking.summary is None
    assert ([call.id for call in mended.calls], mended.summary.importance) == (["o0", "o2", "o3"], 0.7)


def test_a_repair_that_is_under_way_waits():
    [stretch] = stretches(observations(repair()[:3], 100), 150)
    assert summarise_by_rules(stretch) is None


def test_routine_is_nothing():
    commands = [
        "ls -la",
        "git status && git diff",
        "cat a | grep b",
        "npm test",
        "npm install",
        "git add .",
        "docker ps",
    ]
    assert summaries(*map(ran, commands), ran("grep x y", "Exit code 2", True), ran("ls no", "", True)) == [None]


@pytest.mark.parametrize(
    ("calls", "text", "importance"),
    [
        (
            [
                ran("python app.py", "ModuleNotFoundError: No module named 'yaml'", True),
                ran("pip install pyyaml"),
                ran("python3 app.py"),
            ],
            "`python app.py` failed with `ModuleNotFoundError: No module named 'yaml'`."
            " It passed after running `pip install pyyaml`.",
            0.7,
        ),
        (
            [
                ran("npx tsc | tail", "\x1b[31msrc/a.ts(3,1): error TS2304: no 'x'\x1b[0m\nFound 1 error"),
                edited("src/a.ts"),
                ran("npx tsc"),
            ],
            "`npx tsc` failed with `src/a.ts(3,1): error TS2304: no 'x'`. It passed after changing `src/a.ts`.",
            0.7,
        ),
        (
            [ran("make build", "Exit code 2\nld: boom", True), ran("make test")],
            "`make build` failed with `ld: boom`. It was not seen to pass.",
            0.4,
        ),
        (
            [ran("go test ./...", "", True), ran("go test ./...")],
            "`go test ./...` failed. It passed on another try.",
            0.3,
        ),
        (
            [
                edited("a.py"),
                ran("git add -A && git commit -qm \"$(cat <<'EOF'\nAdd refunds; fix #3\n\nMore\nEOF\n)\""),
            ],
            'Committed "Add refunds; fix \\#3". Changed `a.py`.',
            0.4,
        ),
        ([ran("pnpm add -D zod")], "Installed `zod`.", 0.4),
    ],
)
def test_other_work(calls, text, importance):
    [summary] = summaries(*calls)
    assert (summary.text, summary.importance) == (text, importance)


def test_another_test_passing_is_no_repair():
    [summary] = summaries(ran("pytest tests/a.py", "", True), edited("b.py"), ran("pytest tests/b.py"))
    assert "not seen to pass" in summary.text


def test_outside_text_links_to_nothing(make_vault):
    text = "[[A]] ![x](http://x/y.png) #tag <img src=x> `[[B]]` ``[[C]]` \\`[[D]]` %% \n# H"
    graph = make_vault({"Note.md": f"{escape_markdown(text)}\n\n{inline_code(text)}"}).graph()
    assert list(graph) == ["Note.md"]
    assert inline_code("$= dv.pages()") == "`…$= dv.pages()`"


PARTS = [
    "pytest",
    "git",
    "commit",
    "-m",
    "npm",
    "run",
    "add",
    "'",
    '"',
    "|",
    "&&",
    "\n",
    "<<",
    ">",
    "x=1",
    "Error: x",
    "- ",
]
TEXT = st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=6).map(" ".join)


@settings(max_examples=200)
@given(
    st.lists(
        st.tuples(st.sampled_from(["Bash", "Edit", "mcp__a__b"]), TEXT, TEXT, st.booleans()), min_size=1, max_size=6
    )
)
def test_no_observation_stops_the_run(calls):
    texts = [one.text for one in (*summaries(*calls), *summaries(*calls, edited("src/auth.py"))) if one]
    assert texts
    assert re.findall(r"[\x00-\x1f\x7f]", "".join(texts)) == []
