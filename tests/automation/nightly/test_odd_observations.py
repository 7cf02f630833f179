"""Whatever a command or its output holds, its summary is one line that does nothing in a note."""

import re

from hypothesis import given
from hypothesis import strategies as st

from graphify.agent.observations import Observation
from graphify.automation.nightly.compress import summarise_by_rules
from graphify.automation.nightly.store import Stretch

PIECES = ["git commit -m ", "npm install ", "pytest ", *"\"'|;(`\n\r", "<<", "2>&1", "[[a]]", "E   ", "\x1b[31m", "+ é"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
CALLS = st.lists(st.tuples(st.sampled_from(["Bash", "Edit"]), TEXT, TEXT, st.booleans()), max_size=4)


@given(CALLS, TEXT)
def test_any_repair_is_told_in_one_inert_line(between, output):
    calls = [("Bash", "make", output, True), *between, ("Bash", "make", "", False)]
    chunk = [Observation(f"o{at}", "session", at, "shop", *call) for at, call in enumerate(calls)]
    parts = summarise_by_rules(Stretch([chunk], growing=0))
    assert sorted(call.id for part in parts for call in part.calls) == [call.id for call in chunk]
    summaries = [part.summary for part in parts if part.summary]
    assert any("`make` failed" in summary.text for summary in summaries)
    for line in (line for summary in summaries for line in (summary.text, *summary.facts)):
        assert line.isprintable() and "[[" not in re.sub(r"\\.|`[^`]*`", "", line)
