"""What the nightly run asks of a store, of SQLite and of Postgres alike."""

import time
from contextlib import closing
from typing import NamedTuple

import pytest

from automation.nightly.observing import MORNING, ran
from graphify.agent.observations import Observation
from graphify.automation.nightly.local_store import LocalStore
from graphify.automation.nightly.store import NightlyStore, Result, Summary
from graphify.support.buffer import open_buffer

pytestmark = pytest.mark.integration


class Filled(NamedTuple):
    store: NightlyStore
    observe: object


@pytest.fixture(params=["sqlite", "postgres"])
def filled(request, machine):
    here = machine("here")
    with closing(open_buffer(here.root)) as buffer, here.store() as shared:
        local = LocalStore(buffer, lambda folder: "shop")
        store = shared if request.param == "postgres" else local

        def observe(*arguments, **when):
            ids = here.observe(*arguments, **when)
            if store is shared:
                shared.flush(local, buffer)
            return ids

        yield Filled(store, observe)


def result(own_id, outcome="note", observations=(), project="shop", time=MORNING):
    summary = Summary("Țară", 'It\'s "done" \\ 100%\0', ["猫"], ["a"], 0.7) if outcome in ("note", "digest") else None
    return Result(own_id, project, time, list(observations), outcome, summary and summary._replace(earlier=[]))


def ids(found):
    return [one.id for one in found]


def test_an_observation_comes_back_as_it_was(filled):
    subject, detail = "echo 'a'; DROP TABLE x; -- %s %(space)s $1", '{"a": "\\u0000"}\r\n\tȘ猫🙂\\'
    [own_id] = filled.observe([ran(subject, detail, failed=True)], start=MORNING + 0.123456)
    expected = Observation(own_id, "one", MORNING + 0.123456, "shop", "Bash", subject, detail, True)
    assert list(filled.store.waiting()) == [expected]


def test_they_wait_by_conversation_time_and_arrival(filled):
    late = filled.observe([ran("late")], "a", start=MORNING + 9)
    tied = filled.observe([ran(str(number)) for number in range(30)], "a", every=0)
    others = [filled.observe([ran("ls")], session) for session in ("é", "B", "")]
    assert ids(filled.store.waiting()) == others[2] + others[1] + tied + late + others[0]


def test_settling_while_reading_skips_none(filled):
    store, all_ids, seen = filled.store, filled.observe([ran("ls")] * 4100, every=0), []
    for one in store.waiting():
        seen.append(one.id)
        if len(seen) % 1000 == 0:
            store.settle([result(one.id, "dropped", seen[-1000:])])
    assert (seen, store.count_waiting(), ids(store.waiting())) == (all_ids, 100, all_ids[4000:])


def test_a_settling_that_fails_changes_nothing(filled):
    store, (first, second) = filled.store, filled.observe([ran("a"), ran("b")])
    store.settle([result("m1", observations=[first])])
    with pytest.raises(Exception, match=r"(?i)unique"):
        store.settle([result("m2", observations=[second]), result("m1")])
    assert (ids(store.waiting()), ids(store.unwritten(9))) == ([second], ["m1"])


def test_recent_are_the_projects_last_kept(filled):
    filled.store.settle([])
    kept = [result("m3"), result("m2", "digest"), result("m1")]
    filled.store.settle([*kept, result("m4", "duplicate"), result("m5", project="other")])
    assert filled.store.recent("shop", 2) == kept[1:]


def test_a_result_is_written_and_then_reported_on_one_day(filled):
    store = filled.store
    store.settle([result("m1", time=MORNING + 2), result("m2", "digest", time=MORNING + 1), result("m3", "dropped")])
    assert (ids(store.unwritten(9)), ids(store.unwritten(1))) == (["m2", "m1"], ["m2"])
    store.written([written := store.unwritten(1)[0]._replace(path='It\'s "ș".md')])
    assert ids(store.unwritten(9)) == ["m1"]
    assert store.for_report("2026-03-10") == store.for_report("2026-03-10") == [result("m3", "dropped"), written]
    store.written([result("m1")._replace(path="b.md")])
    assert ids(store.for_report("2026-03-11")) == ["m1"]


def test_pruning_leaves_what_is_new_or_not_done(filled):
    store, (first, second) = filled.store, filled.observe([ran("a"), ran("b")])
    store.settle([result("m1", "dropped", [first]), result("m2")])
    store.for_report("2026-03-10")
    store.prune(time.time() - 60)
    assert ids(store.for_report("2026-03-10")) == ["m1"]
    store.prune(time.time() + 60)
    assert (store.for_report("2026-03-10"), ids(store.waiting()), ids(store.unwritten(9))) == ([], [second], ["m2"])
