"""The tests that use the most SQL, run again on a real SQLite 3.34."""

import os
import sqlite3
import subprocess
import sys

import psutil
import pytest

pytestmark = pytest.mark.integration

TESTS = [
    "index/test_concepts.py",
    "recall/test_filters.py",
    "recall/test_path_and_explain.py",
    "recall/test_related.py",
    "recall/test_typos.py",
    "recall/test_vectors.py",
    "memory/test_restoring.py",
    "memory/test_rules_and_cleanup.py",
    "interfaces/claude/test_hook_sessions.py",
    "promises/test_releases.py",
]


def test_graphify_works_on_the_oldest_sqlite(request):
    root = request.config.rootpath
    old = root / ".cache/sqlite/programs/lib/libsqlite3.so.0"
    assert old.exists(), "SQLite 3.34 has not been fetched; run `make .cache/sqlite/fetched`"
    # Python does not start without the functions that later releases added, so its own library comes second.
    own = [mapped.path for mapped in psutil.Process().memory_maps() if "libsqlite3" in mapped.path]
    assert own, f"this Python has SQLite {sqlite3.sqlite_version} built in, so no other can take its place"
    environment = os.environ | {"LD_PRELOAD": f"{old}:{own[0]}"}

    def python(*arguments):
        return subprocess.run([sys.executable, *arguments], cwd=root, env=environment, capture_output=True, text=True)

    assert python("-c", "import sqlite3; print(sqlite3.sqlite_version)").stdout.startswith("3.34.")
    run = python("-m", "pytest", "--quiet", "--exitfirst", "--tb=short", *(f"tests/{name}" for name in TESTS))
    assert run.returncode == 0, run.stdout[-4000:]
