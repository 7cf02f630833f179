import os
import subprocess
import sys
from pathlib import Path

import loky
import pytest

from graphify.index import workers
from graphify.index.database import check_index, peek
from graphify.index.queries.text import Phrase
from notes.edge_rows import edges

NOTES = 2 * workers._NOTES_PER_WORKER
COUNT_EDGES = "import sys, graphify; print(graphify.Vault(sys.argv[1]).graph().number_of_edges())"


def chain(count):
    return {f"n{number}.md": f"[[n{number + 1}]]" for number in range(count)}


def start(*arguments):
    return subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def script(tmp_path, source):
    (tmp_path / "script.py").write_text(source)
    return tmp_path / "script.py"


def test_several_processes_fill_one_index_at_once(make_vault):
    vault = make_vault(chain(200))
    processes = [start("-c", COUNT_EDGES, vault.root) for _ in range(4)]
    assert [process.communicate() for process in processes] == [("200\n", "")] * 4


def test_workers_run_neither_an_unguarded_script_nor_modules_in_the_current_folder(make_vault, tmp_path):
    Path("random.py").write_text("raise SystemExit('this was imported')")
    source = f"print('body'); {COUNT_EDGES}; import os; print(os.environ.get('PYTHONSAFEPATH'))"
    process = start(script(tmp_path, source), make_vault(chain(NOTES)).root)
    assert process.communicate() == (f"body\n{NOTES}\n{os.environ.get('PYTHONSAFEPATH')}\n", "")


def test_a_vault_can_be_read_in_the_callers_own_worker(make_vault, tmp_path):
    source = f"""import multiprocessing
if __name__ == "__main__":
    child = multiprocessing.Process(target=exec, args=[{COUNT_EDGES!r}], daemon=True)
    child.start()
    child.join()
"""
    assert start(script(tmp_path, source), make_vault(chain(NOTES)).root).communicate() == (f"{NOTES}\n", "")


@pytest.fixture
def small_teams(monkeypatch):
    monkeypatch.setattr(workers, "_NOTES_PER_WORKER", 10)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)


def test_workers_find_what_one_process_finds(example_vault, request, monkeypatch):
    keys = "relation", "source_location", "context", "weight", "confidence_score"
    alone = edges(example_vault, *keys)
    request.getfixturevalue("small_teams")
    monkeypatch.setenv("GRAPHIFY_HOME", "another-home")
    assert edges(example_vault, *keys) == alone


def test_one_core_does_the_work_where_no_process_can_start(make_vault, small_teams, monkeypatch):
    def no_semaphores(*_, **__):
        raise OSError("Function not implemented")

    monkeypatch.setattr(loky, "ProcessPoolExecutor", no_semaphores)
    assert len(edges(make_vault(chain(20)))) == 20


def test_a_build_with_workers_leaves_the_search_tables_filled(make_vault, monkeypatch):
    vault = make_vault(chain(NOTES) | {"Rent.md": "The rent is due."})
    if loky.cpu_count() > 1:  # then a worker has to do it, and this process must not
        monkeypatch.setattr("graphify.index.search.catch_up", None)
    vault.build(formats=["json"])
    assert peek(vault.root, lambda index: (index.note_count(), index.count_matches(Phrase("due")))) == (NOTES + 1, 1)
    assert check_index(vault.root)
