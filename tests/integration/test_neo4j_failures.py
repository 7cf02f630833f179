"""Refusals by a real server. It is always our own, since wrong passwords can lock an account."""

import os
import random
import ssl
import subprocess
import sys
import time
from contextlib import suppress
from socketserver import BaseRequestHandler, TCPServer
from threading import Thread

import pytest

from faults.dying import run_until
from graphify.errors import GraphifyError
from graphify.export.neo4j.connection import Server, connect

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


@pytest.fixture
def log_in(own_neo4j, monkeypatch):
    def log_in(scheme, host="127.0.0.1"):
        uri = own_neo4j["NEO4J_URI"].replace("bolt://127.0.0.1", f"{scheme}://{host}")
        for name, value in (own_neo4j | {"NEO4J_URI": uri}).items():
            monkeypatch.setenv(name, value)
        with connect(Server.from_environment()) as database:
            return database.run("RETURN 1")

    return log_in


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_self_signed_certificate_is_named_and_both_remedies_work(log_in, neo4j_folder, monkeypatch, scheme):
    with pytest.raises(GraphifyError, match=rf"certificate is not trusted \(self.signed.*SSL_CERT_FILE.*{scheme}\+ssc"):
        log_in(f"{scheme}+s")
    assert log_in(f"{scheme}+ssc") == [[1]]
    monkeypatch.setenv("SSL_CERT_FILE", str(neo4j_folder / "public.crt"))
    assert log_in(f"{scheme}+s") == [[1]]
    with pytest.raises(GraphifyError, match=r"certificate is not trusted .*not valid for 'localhost'"):
        log_in(f"{scheme}+s", host="localhost")


@pytest.mark.parametrize(
    ("scheme", "has_tls", "message"),
    [("bolt", True, "asks for TLS"), ("neo4j+s", False, "does not take TLS"), ("bolt", False, "no Neo4j answers")],
)
def test_a_scheme_that_does_not_suit_the_server_is_named(
    own_neo4j, neo4j_folder, monkeypatch, scheme, has_tls, message
):
    """The stand-in hangs up on the wrong kind of greeting, as Neo4j does. That saves starting two more servers."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(neo4j_folder / "public.crt", neo4j_folder / "private.key")

    class Greeter(BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                context.wrap_socket(self.request, server_side=True).close() if has_tls else self.request.recv(4096)

    with TCPServer(("127.0.0.1", 0), Greeter) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("NEO4J_URI", f"{scheme}://127.0.0.1:{server.server_address[1]}")
        with pytest.raises(GraphifyError, match=message), connect(Server.from_environment()):
            pass
        server.shutdown()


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
