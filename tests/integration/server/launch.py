"""Start a Neo4j of our own on loopback, with authentication on. The tests and the benchmark share this."""

import os
import secrets
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_HERE = Path(__file__).resolve().parent
_JARS = _HERE.parents[2] / ".cache" / "neo4j"


def java(brief: bool = True) -> list[str]:
    """A `brief` run does without the optimising compiler, which repays only after a minute."""
    assert any(_JARS.glob("neo4j-*.jar")), "Neo4j has not been fetched; run `make .cache/neo4j/fetched`"
    return ["java", "-Xmx1g", *["-XX:TieredStopAtLevel=1"] * brief, "-cp", str(_JARS / "*")]


@contextmanager
def running_server(folder: Path, brief: bool = True, tls: str = "OPTIONAL") -> Iterator[dict[str, str]]:
    """Yields the environment variables that lead to it. Its self-signed certificate is the folder's `public.crt`."""
    folder.mkdir(parents=True, exist_ok=True)
    request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout private.key -out public.crt -days 2 -subj /CN=graphify"
    subprocess.run(
        [*request.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True, capture_output=True
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    variables = {
        "NEO4J_URI": f"bolt://127.0.0.1:{port}",
        "NEO4J_USERNAME": "neo4j",
        "NEO4J_PASSWORD": secrets.token_hex(12),
        "NEO4J_DATABASE": "neo4j",
    }
    command = [*java(brief), str(_HERE / "Server.java"), str(folder), str(port), tls]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | variables) as process:
        assert "ready\n" in process.stdout, "Neo4j did not start"
        yield variables
