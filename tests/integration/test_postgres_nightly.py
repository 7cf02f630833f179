"""`flush` and `nightly` on machines that share a server."""

import io
import json
import shutil
import time
from contextvars import copy_context

import pytest

from automation.nightly.observing import MORNING, edited, ran, repair
from graphify.automation.nightly import run
from graphify.interfaces.claude.hooks import answer

pytestmark = pytest.mark.integration


def test_a_flush_moves_each_once_even_from_a_restored_buffer(machine, postgres, tmp_path):
    laptop = machine("laptop")
    laptop.observe(repair())
    shutil.copytree(laptop.folder / "graphify/state", tmp_path / "backup")
    assert laptop("flush").out == "Moved 4 observations to Postgres.\n"
    assert laptop("flush", "--json").json == {"status": "flushed", "moved": 0}
    assert (laptop.buffered(), postgres.count("observations")) == (0, 4)

    laptop("nightly")
    postgres.sql("UPDATE graphify.observations SET processed = processed - 31 * 86400")
    laptop("nightly")
    assert (postgres.count("observations"), postgres.count("memories")) == (0, 1)
    shutil.copytree(tmp_path / "backup", laptop.folder / "graphify/state", dirs_exist_ok=True)
    assert laptop.buffered() == 4
    laptop("flush")
    assert (laptop.buffered(), postgres.count("observations")) == (0, 0)


@pytest.mark.parametrize(("words", "times"), [("CREATE TABLE", 1), ("INSERT INTO graphify.observations", 2)])
def test_a_killed_flush_loses_and_doubles_nothing(machine, postgres, words, times):
    laptop = machine("laptop")
    ids = laptop.observe([ran("ls")] * 1200)
    laptop.die_after(words, times, "flush")
    assert laptop.buffered() == 1200 - 500 * (times - 1)
    assert laptop("flush").status == 0
    assert [own_id for (own_id,) in postgres.sql("SELECT id FROM graphify.observations ORDER BY number")] == ids
    assert laptop.buffered() == 0


def test_one_machine_processes_all_and_the_other_recalls_it(machine, postgres):
    laptop, desk = machine("laptop"), machine("desk")
    ids = laptop.observe(repair()) + desk.observe(repair("cart", "KeyError: coupon"), "two")
    laptop("flush")
    night = desk("nightly", "--json").json
    assert (night["observations"], night["waiting"], night["problems"]) == (8, 0, [])
    assert [desk.notes().count(one) for one in ids] == [1] * 8
    assert laptop("nightly", "--json").json["chunks"] == 0
    assert "token expired" not in laptop.notes()
    [made] = [one for one in night["memories"] if "token expired" in one["summary"]]
    assert laptop.recall("expired token")[0] == f"shared:{made['id']}"
    assert (found := desk.recall("expired token"))[0] == made["path"]
    assert not any(path.startswith("shared:") for path in found)

    laptop.observe(repair(), "three")
    assert laptop("nightly", "--json").json["duplicates"] == 1


def test_machines_that_start_together_on_an_empty_database_double_nothing(machine, postgres):
    machines = [machine(name) for name in ("laptop", "desk", "spare")]
    ids = [own_id for at, one in enumerate(machines) for own_id in one.observe(repair(f"part{at}"), str(at))]
    for process in [one.start("nightly", "--json") for one in machines]:
        problems = json.loads(process.communicate()[0])["problems"]
        assert [problem for problem in problems if "another machine's nightly run" not in problem] == []
    machines[0]("nightly")
    assert ["".join(one.notes() for one in machines).count(own_id) for own_id in ids] == [1] * 12
    assert postgres.count("version") == 1


def test_runs_do_not_overlap_but_flushes_go_on(machine, postgres):
    laptop, desk = machine("laptop"), machine("desk")
    laptop.observe(repair())
    with desk.store() as store:
        assert store.take_turn()
        night = laptop("nightly", "--json").json
    assert (night["chunks"], night["waiting"], laptop.buffered()) == (0, 4, 0)
    assert "another machine's nightly run" in night["problems"][0]
    assert laptop("nightly", "--json").json["observations"] == 4


@pytest.mark.parametrize(
    "words",
    ["pg_try_advisory_lock", "INSERT INTO graphify.memories", "path IS NULL ORDER BY", "SET path", "SET reported"],
)
def test_a_killed_run_loses_and_doubles_nothing(machine, postgres, words):
    laptop = machine("laptop")
    ids = laptop.observe(repair()) + laptop.observe([edited("a.py")], "two")
    laptop.die_after(words, 1, "nightly")
    assert laptop("nightly", "--json").json["problems"] == []
    assert [laptop.notes().count(one) for one in ids] == [1] * 5
    assert "5 observations in 2 chunks gave 1 note and 1 digest line" in laptop.notes()
    assert postgres.count("memories") == 2


def test_a_connection_lost_after_the_notes_are_written_doubles_none(machine, postgres, monkeypatch):
    laptop, write_results = machine("laptop"), run.write_results
    ids = laptop.observe(repair()) + laptop.observe([edited("a.py")], "two")

    def cut_off(*arguments, **named):
        postgres.sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE application_name = 'graphify' AND datname = current_database()"
        )
        return write_results(*arguments, **named)

    with monkeypatch.context() as patch:
        patch.setattr(run, "write_results", cut_off)
        assert "the connection was lost" in laptop("nightly", "--json").json["problems"][0]
    assert laptop("nightly", "--json").json["problems"] == []
    assert [laptop.notes().count(one) for one in ids] == [1] * 5


def test_with_the_server_down_capture_goes_on_and_observations_wait(machine, postgres_server, monkeypatch):
    laptop = machine("laptop")
    laptop.observe(repair())
    monkeypatch.setenv("GRAPHIFY_VAULT", str(laptop.root))
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    call = {"session_id": "two", "cwd": str(laptop.folder), "tool_name": "Bash", "tool_input": {"command": "make"}}
    with postgres_server.down():
        copy_context().run(answer, "PostToolUse", io.BytesIO(json.dumps(call).encode()).read, None, False)
        for failed in (laptop("flush"), laptop("recall", "token", "--shared")):
            assert (failed.status, "cannot be reached" in failed.err) == (1, True)
        night = laptop("nightly", "--json", "--now").json
        assert (night["chunks"], night["waiting"], laptop.buffered()) == (0, 5, 5)
        assert "Observations wait for the next run" in (laptop.root / night["report"]).read_text(encoding="utf-8")
    assert laptop("nightly", "--json", "--now").json["observations"] == 5


def test_a_chunk_waits_for_other_flushes_and_a_preview_moves_nothing(machine, postgres):
    laptop = machine("laptop")
    laptop.observe(repair(), start=time.time() - 300)
    assert "token expired" in laptop("nightly", "--dry-run", "--now").out
    assert (laptop.buffered(), postgres.count("observations"), postgres.count("results")) == (4, 0, 0)
    assert laptop("nightly", "--json").json["waiting"] == 4
    assert laptop("nightly", "--json", "--now").json["observations"] == 4


def test_neither_local_paths_nor_nul_reach_the_server(machine, postgres, tmp_path):
    laptop = machine("laptop")
    laptop.observe([ran(f"pytest {laptop.folder}/shop/a.py {tmp_path}/home/.vimrc", "a\0b")], "x\0" * 3000)
    laptop("flush")
    rows = postgres.sql("SELECT subject, detail, time FROM graphify.observations")
    assert rows == [("pytest a.py ~/.vimrc", "a b", MORNING)]
    assert str(tmp_path) not in postgres.everything()


def test_spaces_keep_vaults_apart(machine):
    work, home = machine("work"), machine("home")
    work.configure('shared_space = "Work"')
    work.observe(repair())
    work("flush")
    assert home("nightly", "--json").json["chunks"] == 0
    [made] = work("nightly", "--json").json["memories"]
    assert home.recall("token expired") == []
    assert home("forget", "--purge", f"shared:{made['id']}").status == 1
    home.configure('shared_space = "work"')
    assert home.recall("token expired") == [f"shared:{made['id']}"]


def test_a_vault_that_is_kept_off_the_server_is_processed_here(machine, postgres):
    laptop = machine("laptop")
    laptop.configure('shared_space = "off"')
    laptop.observe(repair())
    night = laptop("nightly", "--json").json
    assert (night["observations"], night["problems"], postgres.everything()) == (4, [], "[]")
