"""`recall --shared`."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from automation.nightly.observing import MORNING
from integration.server.machine import memory
from meanings import NOTES, QUERY

pytestmark = pytest.mark.integration


def crowd():
    """The small project's memories are all worse answers than the 400 of the large one."""
    large = [memory(f"l{at}", f"Gearbox {at}: the gearbox leaks.", "large") for at in range(400)]
    text = "On Monday we painted the fence, swept the yard, fed the hens and saw gearbox {}."
    return large + [memory(f"s{at}", text.format(at), "Small App") for at in range(10)]


def test_a_project_filter_gives_the_full_top_eight(machine):
    laptop = machine("laptop")
    laptop.share(*crowd())
    assert [path[:8] for path in laptop.recall("gearbox", "-k", 8)] == ["shared:l"] * 8
    assert [path[:8] for path in laptop.recall("gearbox", "-k", 8, "--project", "small-app")] == ["shared:s"] * 8


def test_memories_that_version_1_stored_are_still_found(machine, postgres):
    laptop = machine("laptop")
    laptop.share(memory("m1", "Køb smør hver uge.", "køkken"), memory("m2", "Oil the gearbox.", "garage"))
    postgres.sql("UPDATE graphify.version SET version = 1")
    postgres.sql(
        "UPDATE graphify.memories SET project = 'køkken', words = 'køb:1 smør:2 hver:3 uge:4' WHERE project = 'kokken'"
    )
    assert laptop.recall("smør", "--project", "køkken") == ["shared:m1"]
    assert laptop.recall("gearboxes") == ["shared:m2"]
    assert postgres.sql("SELECT version FROM graphify.version") == [(2,)]


def test_an_agent_gets_only_its_projects_memories(machine, monkeypatch, tmp_path):
    laptop = machine("laptop")
    laptop.share(*crowd(), memory("g1", "Every gearbox needs oil.", "global"))
    (tmp_path / "small-app").mkdir()
    monkeypatch.chdir(tmp_path / "small-app")
    monkeypatch.setenv("CLAUDECODE", "1")
    assert sorted(path[:8] for path in laptop.recall("gearbox", "-k", 50)) == ["shared:g"] + ["shared:s"] * 10


def test_vectors_find_what_words_cannot_and_keep_the_top_eight(machine, postgres, real_model):
    desk, laptop = machine("desk"), machine("laptop")
    desk.share(*(memory(name.removesuffix(".md"), text) for name, text in NOTES.items()))
    by_words = laptop("recall", QUERY, "--shared", "--json")
    assert (by_words.json["hits"], "without vectors" in by_words.err) == ([], True)
    assert desk("embed").status == 0
    assert desk("nightly", "--json").json["problems"] == []
    assert laptop.recall(QUERY) == ["shared:Vehicle"]
    assert laptop.recall("medieval poetry in Iceland") == []

    desk.share(*crowd())
    assert "without vectors for 410 memories" in laptop("recall", "gearbox", "--shared").err
    postgres.sql("UPDATE graphify.results SET path = 'Elsewhere.md' WHERE path IS NULL")
    postgres.sql("UPDATE graphify.vectors SET embedding = '[1,0]'")  # as if another model had had this name
    assert "making them again" in desk("nightly").err
    assert postgres.count("vectors WHERE vector_dims(embedding) = 384") == 414
    assert [path[:8] for path in laptop.recall("gearbox", "-k", 8, "--project", "small-app")] == ["shared:s"] * 8


def test_the_other_filters(machine):
    laptop = machine("laptop")
    laptop.share(
        memory("old", "The cache is cold.", tags=["Redis"]),
        memory("new", "The cache is warm.", time=MORNING + 9 * 86400, type="gotcha"),
    )
    filters = {"--tag=#redis": "old", "--type=Gotcha": "new", "--since=2026-03-10": "new"}
    for option, found in (filters | {"--until=2026-03-09": "old", "--as-of=2026-03-10": "old"}).items():
        assert laptop.recall("cache", option) == [f"shared:{found}"], option


def test_a_shared_memory_leads_to_notes_through_the_graph(machine):
    laptop = machine("laptop")
    (laptop.root / "Redis.md").write_text("We run it on port 6380.\n")
    laptop.share(memory("m1", "Evictions signed everyone out.", tags=["redis"]))
    hits = laptop("recall", "evictions", "--shared", "--json").json["hits"]
    assert [hit["via"] for hit in hits] == [["shared:m1"], ["shared:m1", "Redis.md"]]
    assert laptop.recall("evictions", "--no-graph") == ["shared:m1"]
    assert "Evictions signed everyone out." in laptop("recall", "evictions", "--shared", "--budget", 200).out


def test_only_the_first_words_of_a_long_memory_are_searched(machine, capped):
    laptop = machine("laptop")
    laptop.share(memory("long", "filler " * 4999 + "walrus otter " + "filler " * 9000))
    runs = [capped("recall", word, "--shared", "--json", "--vault", laptop.root) for word in ("walrus", "otter")]
    assert [len(run.json["hits"]) for run in runs] == [1, 0]


def test_words_are_found_as_in_a_vault(machine):
    laptop = machine("laptop")
    texts = {"en": "The deployments are failing.", "ro": "Ședința de mâine e amânată.", "zh": "数据库连接超时"}
    laptop.share(*(memory(*pair) for pair in texts.items()))
    for query, found in {"failed deployment": "en", "SEDINTA": "ro", "连接": "zh"}.items():
        assert laptop.recall(query) == [f"shared:{found}"], query


def test_syntax_stays_text(machine):
    laptop = machine("laptop")
    laptop.share(memory("m1", "O'Reilly's\0 \"zebra\" \\ '); DROP TABLE graphify.memories; -- %s " + "x" * 5000))
    for query in ["!zebra", "zebra & | (", "'zebra':* <->", "zebra\\", "zebra\0", "%(space)s zebra", "O'Reilly"]:
        assert laptop.recall(query) == ["shared:m1"], query
    for option in ("--project", "--tag", "--type"):
        assert laptop.recall("zebra", option, "' OR true -- \0\udcff%") == []


def test_any_text_can_be_kept_and_asked_for(machine):
    laptop, made = machine("laptop"), []

    @given(st.text(st.characters() | st.sampled_from("'\"\\\0:*&|!()<->%＇＼ab "), max_size=30))
    @example("ŉ ＇a＇ ＼ \ud800")
    @example("猫" * 9000)
    def check(text):
        made.append(own_id := f"m{len(made)}")
        laptop.share(memory(own_id, f"zebra{own_id} {text}", own_id, tags=[text]))
        laptop.recall(f"{text} a")
        assert laptop.recall(f"zebra{own_id}", "--project", own_id) == [f"shared:{own_id}"]

    check()
