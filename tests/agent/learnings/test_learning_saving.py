import json
import os
from datetime import datetime

import pytest
from learning_setup import DAY, JOURNAL, marker, said, shop_fixture  # noqa: F401

AGENT = "---\nname: api\ndescription: The API\n---\n\nYou own the API.\n"
SESSION = [
    said(marker("auth", "Tokens last a day.", doc_impact="readme"), time="11:00:00"),
    marker("auth", "Tokens last a week.\n\n```\nTTL=7d\n```"),
    marker("crash", "A null price crashed the cart.", "bug-fix"),
    marker("paging", "Page by cursor.", "pattern", agent="api"),
    marker("logs", "Never log tokens.", "convention"),
    "<!-- learning: The staging box is slow. -->",
]


def test_each_kind_goes_to_its_place(shop):
    shop.put(".claude/agents/api.md", AGENT)
    run = shop.save(*SESSION)
    assert [one["paths"] for one in run.json["learnings"]] == [
        [JOURNAL, "10-WIKI/shop/auth.md"],
        [JOURNAL, "10-WIKI/shop/auth.md"],
        [JOURNAL],
        [JOURNAL, ".claude/agents/api/children/paging.md"],
        [JOURNAL, "10-WIKI/shop/logs.md"],
        [JOURNAL],
    ]
    assert shop.state_of("auth") == "Tokens last a week.\n\n```\nTTL=7d\n```"
    journal = shop.note(JOURNAL)
    assert "tags: [learning, decision, bug-fix, pattern, convention]" in journal
    assert "- `crash` (bug-fix): A null price crashed the cart. ^" in journal
    assert "- The staging box is slow. ^" in journal
    assert "`.claude/agents/api/children/paging.md`" in journal.split("## Auto-Created")[1]
    assert shop.cli("lint", "--vault", shop.vault, "--json").out.count("broken") == 0


def test_scan_changes_nothing_and_both_show_the_doc_impact(shop):
    file = shop.transcript(*SESSION)
    assert "Doc impact: auth (readme)" in shop.run("scan", file).out
    assert not shop.files()
    assert not list(shop.top.rglob("learnings.json"))
    assert "Doc impact: auth (readme)" in shop.run("save", file).out
    assert shop.run("scan", file).out.startswith("No new learnings (6 saved before).")


def test_a_second_run_changes_no_byte(shop, monkeypatch):
    shop.put(".claude/agents/api.md", AGENT)
    file = shop.transcript(*SESSION)
    piped = [json.dumps({"topic": "db", "kind": "decision", "body": body}) for body in ("MySQL.", "Postgres.")]
    shop.run("save", file)
    shop.pipe("\n".join(piped))
    before, state = shop.files(), shop.state_file.read_bytes()
    shop.run("save", file)
    assert (shop.files(), shop.state_file.read_bytes()) == (before, state)

    class Later(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2099, 1, 1, tzinfo=tz)

    monkeypatch.setattr("graphify.memory.reader.datetime", Later)
    monkeypatch.setattr("graphify.agent.learnings.learning.datetime", Later)
    shop.lose_state()
    run = shop.run("save", file, "--agent", "another", "--json")
    assert (run.json["learnings"], run.json["known"], len(run.json["proposals"])) == ([], 6, 1)
    assert shop.pipe(piped[0]).json["learnings"] == []
    assert shop.files() == before


def test_a_kill_at_any_write_loses_and_doubles_nothing(shop, monkeypatch):
    file, fsync, left = shop.transcript(*SESSION), os.fsync, -1

    def dying(descriptor):
        nonlocal left
        if (left := left - 1) == -1:
            raise KeyboardInterrupt
        fsync(descriptor)

    def afresh():
        for note in shop.files():
            note.unlink()
        shop.put(".claude/agents/api.md", AGENT)
        shop.lose_state()

    monkeypatch.setattr(os, "fsync", dying)
    afresh()
    shop.run("save", file)
    whole, writes = (shop.files(), shop.state_file.read_bytes()), -left - 1
    assert writes > 15
    for left in range(writes):  # noqa: B007 - `dying` counts it down
        afresh()
        assert shop.run("save", file).status == 130
        shop.run("save", file)
        assert (shop.files(), shop.state_file.read_bytes()) == whole


@pytest.mark.parametrize("older", [{"day": "2026-03-01"}, {"time": "11:59:59"}])
def test_an_older_transcript_does_not_overwrite_newer_truth(shop, older):
    shop.save(marker("db", "Postgres."))
    shop.lose_state()
    run = shop.save(said(marker("db", "MySQL."), **older))
    assert (shop.state_of("db"), "has something newer" in run.err) == ("Postgres.", True)
    assert "MySQL." in shop.journal()


def test_the_newest_wins_in_any_order_and_may_go_back(shop):
    shop.save(said(marker("db", "Postgres."), "2026-03-12"), marker("db", "MySQL."))
    assert shop.state_of("db") == "Postgres."
    shop.save(said(marker("db", "MySQL."), "2026-03-14"))
    assert shop.state_of("db") == "MySQL."
    assert shop.journal().count("(decision): MySQL.") == 1


def test_a_page_set_later_that_day_stays(shop):
    shop.save(marker("db", "MySQL."))
    shop.cli("wiki", "db", "Postgres.", "--vault", shop.vault)
    page = shop.vault / "10-WIKI/shop/db.md"
    page.write_text(page.read_text().replace(f"updated: {datetime.now().date()}", f"updated: {DAY}"))
    evening = datetime.fromisoformat(f"{DAY}T13:00Z").timestamp()
    os.utime(page, (evening, evening))
    shop.save(said(marker("db", "SQLite."), time="12:30:00"))
    assert shop.state_of("db") == "Postgres."
    shop.save(said(marker("db", "DuckDB."), time="13:30:00"))
    assert shop.state_of("db") == "DuckDB."


def test_what_could_not_be_saved_is_not_processed(shop):
    (page := shop.vault / "10-WIKI/shop/db.md").parent.mkdir(parents=True)
    page.write_text("---\ntags: [open\n---\n\n## Current state\n\nMySQL.\n")
    file = shop.transcript(marker("db", "Postgres."), marker("cache", "Redis."))
    assert (shop.run("save", file).status, shop.state_of("cache"), shop.state_of("db")) == (1, "Redis.", "MySQL.")
    page.write_text(page.read_text().replace("[open", "[]"))
    assert (shop.run("save", file).status, shop.state_of("db")) == (0, "Postgres.")
    assert shop.journal().count("Postgres.") == 1


def test_the_oldest_of_5000_hashes_goes_first(shop):
    first = shop.transcript(marker("a", "First."))
    shop.run("save", first)
    state = json.loads(shop.state_file.read_text())
    state["projects"]["shop"]["processed"] += [f"{number:016x}" for number in range(4999)]
    shop.state_file.write_text(json.dumps(state))
    shop.save(marker("b", "Second."))
    processed = json.loads(full := shop.state_file.read_bytes())["projects"]["shop"]["processed"]
    assert (len(processed), processed[0]) == (5000, "0" * 16)
    assert shop.run("save", first, "--json").json["learnings"] == []
    assert shop.state_file.read_bytes() == full


def test_state_that_is_damaged_or_from_a_later_version(shop):
    shop.run("save", file := shop.transcript(marker("a", "First.")))
    before = shop.files()
    shop.state_file.write_text('{"version": 1, "projects": {"shop": 3}}')
    assert ("is damaged" in shop.run("save", file).err, shop.files()) == (True, before)
    shop.state_file.write_text('{"version": 2}')
    run = shop.run("save", file)
    assert (run.status, "newer graphify" in run.err, shop.state_file.read_text()) == (1, True, '{"version": 2}')


def test_no_secret_is_stored_or_shown(shop):
    shop.put(".claude/agents/api.md", AGENT)
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    text = f"Always deploy with {key} <private>ask Ana</private>"
    lines = [marker("a", text, "convention"), marker("b", text, agent="api", summary=text), marker(f"X {key}", "x")]
    runs = [shop.scan(*lines), shop.save(*lines), shop.run("approve", "--all")]
    everything = b"".join([*shop.files().values(), shop.state_file.read_bytes()]).decode() + str(runs)
    assert ("Always deploy" in everything, key in everything, "ask Ana" in everything) == (True, False, False)


def test_another_project_has_its_own_notes_and_leaves_claude_md(shop):
    shop.run("save", file := shop.transcript(marker("a", "First.")), "--project", "blog", "--agent", "API Bot")
    assert "First." in shop.note(f"20-JOURNAL/blog/{DAY}_api-bot.md")
    assert not (shop.folder / "CLAUDE.md").exists()
    assert len(shop.run("save", file, "--json").json["learnings"]) == 1
