"""Refusals by a real server. It is always our own, since wrong passwords can lock an account."""

import os
import random
import subprocess
import sys
import time

import pytest

from faults.dying import run_until

pytestmark = pytest.mark.integration


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"NEO4J_PASSWORD": "not-the-password"}, "wrong user or password for `neo4j`"),
        ({"NEO4J_DATABASE": "nowhere"}, "has no database `nowhere`"),  # its login also resets the count of failures
        ({"NEO4J_PASSWORD": ""}, "set NEO4J_PASSWORD"),
        ({"NEO4J_USERNAME": "", "NEO4J_USER": "nobody"}, "wrong user or password for `nobody`"),
    ],
)
def test_a_refusal_is_one_line_and_comes_at_once(own_neo4j, make_vault, scheme, wrong, message):
    variables = own_neo4j | {"NEO4J_URI": own_neo4j["NEO4J_URI"].replace("bolt", scheme)} | wrong
    command = [sys.executable, "-m", "graphify", "neo4j", "push", "--vault", make_vault({"a.md": ""}).root]
    start = time.monotonic()
    run = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert time.monotonic() - start < 15
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1), run.stderr
    assert message in run.stderr
    assert "not-the-password" not in run.stderr
    assert own_neo4j["NEO4J_PASSWORD"] not in run.stderr


def test_the_password_reaches_no_file(database, make_vault, tmp_path):
    database.push(make_vault({"a.md": "[[b]]"}, database.name))
    if len(password := os.environ["NEO4J_PASSWORD"].encode()) > 12:  # a short one may be there by chance
        assert [file for file in tmp_path.rglob("*") if file.is_file() and password in file.read_bytes()] == []


def test_a_push_that_is_killed_at_random_steps_is_made_up_for(database, make_vault):
    def rewritten(turn):
        notes = {f"n{at}.md": f"Turn {turn} links [[n{(at * turn) % 9}]]. #t{turn}" for at in range(9)}
        return make_vault(notes, database.name)

    vault = rewritten(1)
    database.push(vault)
    steps = run_until(0, "neo4j", "push", "--vault", rewritten(2).root)
    for turn, step in enumerate(random.Random(1).sample(range(steps - 40, steps), 4), 3):  # the server comes last
        run_until(step, "neo4j", "push", "--vault", rewritten(turn).root)
        database.push(vault)
        database.assert_holds(vault, rank_within=0.5)
