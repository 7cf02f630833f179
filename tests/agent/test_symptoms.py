"""Which memories are about an error, and which only look so."""

import pytest

from graphify.agent.observations.error_lines import errors_in
from graphify.agent.observations.outputs import error_signature
from graphify.agent.observations.symptoms import match_of_repair, match_of_text

CLIENTS = 'E   psycopg2.OperationalError: server at "db" (10.0.0.2), port 5432 failed: FATAL:  too many connections'
NO_YAML = """Traceback (most recent call last):
  File "shop/cli.py", line 3
    import yaml
ModuleNotFoundError: No module named 'yaml'
"""
IN_USE = "Error: listen EADDRINUSE: address already in use :::3000\n    at Server.listen (node:net:1:2)"
HEAP = "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory"
REFUSED = "E   ConnectionRefusedError: [Errno 111] Connection refused"
PUBLIC_KEY = "git@example.com: Permission denied (publickey).\nfatal: Could not read from remote repository."
LIMITED = "requests.exceptions.HTTPError: 429 Client Error: Too Many Requests for url: https://example.com/api/a"
WRONG = """    def test_total():
>       assert total() == 4
E       assert 3 == 4
FAILED tests/test_cart.py::test_total - assert 3 == 4
1 failed"""


def explains(memory, output, command="pytest"):
    return bool(match_of_text(memory, errors_in(f"Exit code 1\n{output}"), command))


@pytest.mark.parametrize(
    ("memory", "output"),
    [
        ("if pytest says 'too many connections', restart the db container", CLIENTS),
        ("When the tests fail with too many connections against the local postgres, restart it", CLIENTS),
        ("Dacă apare „too many connections”, repornește baza de date", CLIENTS),
        ("遇到「too many connections」就重启数据库", CLIENTS),
        ("## Problem\n```\nFATAL: too many connections\n```\n## Solution\nRestart it", CLIENTS),
        ("when postgres complains about too many clients, restart it", "FATAL: sorry, too many clients already"),
        ("`No module named 'yaml'` means that pyyaml is missing", NO_YAML),
        ("ModuleNotFoundError for yaml: run uv sync", NO_YAML),
        ("If yaml can't be imported, install pyyaml", NO_YAML),
        ("If you get a ModuleNotFoundError, activate the venv", NO_YAML),
        ("If jq is missing, install it with brew", "bash: line 1: jq: command not found"),
        ("If you see 'no such table', run the migrations", "sqlite3.OperationalError: no such table: cart"),
        ("EADDRINUSE on the dev server: kill the old vite", IN_USE),
        ("If the port is already in use, kill the old vite", IN_USE),
        ("The build runs out of heap memory unless NODE_OPTIONS is set", HEAP),
        ("When the db refuses connections, run docker compose up", REFUSED),
        ("database is locked means the dev server has it open", "sqlite3.OperationalError: database is locked"),
        ("If you get permission denied, run ssh-add", PUBLIC_KEY),
        ("If the API returns 429, wait a minute", LIMITED),
        ("Exit code 137 means that Docker needs more memory", "Exit code 137\nKilled"),
        (
            "StaleDataError comes from the shared session fixture",
            "E   sqlalchemy.orm.exc.StaleDataError: 0 rows matched",
        ),
        ("On ExpiredToken run aws sso login", "An error occurred (ExpiredToken) when calling ListBuckets"),
        ("externally-managed-environment: use the venv", "error: externally-managed-environment"),
        ("When git says index.lock exists, delete it", "fatal: Unable to create '/a/.git/index.lock': File exists."),
        ("relation does not exist errors mean that a migration is due", 'ERROR: relation "orders" does not exist'),
        ("pg_config not found when installing: get libpq-dev", "Error: pg_config executable not found."),
        ("P1001 from prisma: start the tunnel", "Error: P1001: Can't reach database server at `localhost:6543`"),
        (
            "If it says 'Torch not compiled with CUDA', use --cpu",
            "AssertionError: Torch not compiled with CUDA enabled",
        ),
    ],
)
def test_a_memory_that_quotes_or_describes_the_error(memory, output):
    assert explains(memory, output)


@pytest.mark.parametrize(
    ("memory", "output"),
    [
        ("If pytest says \"No module named 'shop'\", set PYTHONPATH", NO_YAML),
        ("If pytest says 'No module named shop', set PYTHONPATH", NO_YAML),
        ("ModuleNotFoundError for shop: set PYTHONPATH", NO_YAML),
        ("Config files are yaml, and each module has one", NO_YAML),
        ("`cannot import name 'A' from 'pkg'` means it is stale", "ImportError: cannot import name 'B' from 'pkg'"),
        ("If you see 'no such table: users', seed it", "sqlite3.OperationalError: no such table: cart"),
        ("If rg is not found, install ripgrep", "bash: jq: command not found"),
        ("if pytest says 'too many connections', restart the db", "OSError: [Errno 24] Too many open files"),
        ("If it says too many open connections, restart the db", "OSError: [Errno 24] Too many open files"),
        ("if pytest says 'too many connections', restart the db", "E   assert 'too many connections' == 'ok'"),
        ("if pytest says 'too many connections', restart", "    raise Full('too many connections')\nE   KeyError: 'a'"),
        ("When redis refuses connections, start it", "psql: error: connection to port 5432 failed: Connection refused"),
        ("If docker says 'permission denied', join its group", PUBLIC_KEY),
        ("If the API returns 503, wait a minute", LIMITED),
        ("Do not open a database connection for each request", "Error: database connection failed"),
        ("When adding a database connection, use the pool", "Error: database connection failed"),
        ("Raise PaymentError for a bad card", "shop.PaymentError: amount too low"),
        ("It failed with `PaymentError: card declined` until we reset it", "shop.PaymentError: amount too low"),
        ("pytest fails with a TypeError if the fixture is async", "TypeError: can only concatenate str"),
        ("If `make deploy` fails, check the VPN", "make: *** [Makefile:3: test] Error 1"),
        ("If the tests fail with exit code 1, rerun them", WRONG),
        ("test_total fails with an AssertionError at midnight", WRONG),
    ],
)
def test_a_memory_about_something_else(memory, output):
    assert not explains(memory, output)


@pytest.mark.parametrize(
    ("then", "now", "is_same"),
    [
        (NO_YAML, "collecting\nE   ModuleNotFoundError: No module named 'yaml'\n1 error in 2s", True),
        (NO_YAML, NO_YAML.replace("yaml", "toml"), False),
        (NO_YAML, NO_YAML.replace("yaml", "yaml.cyaml"), False),
        (IN_USE, IN_USE.replace("3000", "3001"), True),
        (CLIENTS, CLIENTS.replace("5432", "55001").replace(".2)", ".9)"), True),
        ("Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED ::1:5433", True),
        ("Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED 127.0.0.1:6379", False),
        ("a/b.ts(3,4): error TS2307: Cannot find module 'x'", "c.ts(9,1): error TS2307: Cannot find module 'x'", True),
        ("a.py:3: error: Library stubs not installed", "src/b.py:71: error: Library stubs not installed", True),
        ("FileNotFoundError: No such file: '/a/x.json'", "FileNotFoundError: No such file: '/b/c/x.json'", True),
        ("FileNotFoundError: No such file: '/a/x.json'", "FileNotFoundError: No such file: '/a/y.json'", False),
        ("Error: ENOSPC: watchers reached, watch '/a/b.ts'", "Error: ENOSPC: watchers reached, watch '/c/d.ts'", True),
        ("TimeoutError: lock not taken after 3.2s", "TimeoutError: lock not taken after 30s", True),
        ("bash: python: command not found", "/bin/bash: line 4: python: command not found", True),
        ("KeyError: 'DATABASE_URL'", "KeyError: 'id'", False),
        (LIMITED, LIMITED.replace("429", "431"), False),
        (WRONG, WRONG, False),
        ("AssertionError: 3 != 4", "AssertionError: 3 != 4", False),
        ("Error: expect(received).toBe(expected)", "Error: expect(received).toBe(expected)", False),
        ("make: *** [Makefile:3: test] Error 1", "make: *** [Makefile:3: test] Error 1", False),
        ("error Command failed with exit code 1.", "error Command failed with exit code 1.", False),
        ("", "", False),
    ],
)
def test_a_repair_is_for_the_same_error_in_any_place(then, now, is_same):
    assert bool(match_of_repair(error_signature(f"Exit code 1\n{then}"), errors_in(f"Exit code 1\n{now}"))) == is_same
