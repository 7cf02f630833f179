"""`neo4j push` of the hub vault, beside one statement an element, on a server of its own."""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median_low

from bench import REPOSITORY, Bench, print_table, say

SAMPLE = 1_000  # nodes, and as many relationships, that are timed one by one
_WARM_UP = 200
_ROUNDS = 5
_TARGET = 20


def measure(bench: Bench) -> None:
    sys.path.append(str(REPOSITORY / "tests"))
    from integration.server.launch import running_server

    vault = bench.unpack("vaults/hub.tar.xz") / "hub"
    say("Starting Neo4j")
    with running_server(bench.scratch / "neo4j", brief=False) as variables:
        say("Timing pushes and single statements in turns")
        # Neither way is charged for parsing the notes or for a server that has only just started.
        times = {"A first push, with the notes unread and the server cold": _push(vault, variables, "cold")}
        _push(vault, variables, "hub")
        turns = [(_push(vault, variables, f"hub{n}"), _one_by_one(variables, n)) for n in range(_ROUNDS)]
        say(" ".join(f"{one[0]:.1f}/{other[0]:.0f} s" for one, other in turns))
        times["A push of the whole vault"] = whole, _ = median_low(one for one, _ in turns)
        times["A push with nothing changed"] = _push(vault, variables, "hub")
        first, *_, last = sorted(vault.glob("*/**/*.md"))
        with first.open("a", encoding="utf-8") as note:
            note.write(f"\n\nSee [[{last.stem}]].\n")
        times["A push after one new link"] = _push(vault, variables, "hub")
        times[f"One statement an element, scaled up from {2 * SAMPLE:,}"] = singly, _ = median_low(
            one for _, one in turns
        )
    rows = [[name, f"{seconds:.1f} s", f"{sent:,}"] for name, (seconds, sent) in times.items()]
    print_table(["Hub vault to Neo4j", "Time", "Elements sent"], rows)
    ratio = singly / whole
    bench.target(
        "A push against one statement an element", f"{ratio:.1f} times", f"at least {_TARGET}", ratio >= _TARGET
    )


def _push(vault: Path, variables: dict[str, str], name: str) -> tuple[float, int]:
    """As a whole process."""
    command = [sys.executable, "-m", "graphify", "neo4j", "push", "--json", "--vault", str(vault), "--name", name]
    start = time.perf_counter()
    run = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if run.returncode:
        raise SystemExit(run.stderr)
    counts = json.loads(run.stdout)
    sent = sum(counts[part][how] for part in ("nodes", "relationships") for how in ("added", "changed", "removed"))
    return seconds, sent + counts["reranked"]


def _one_by_one(variables: dict[str, str], turn: int) -> tuple[float, int]:
    """Copies what was pushed, at its best: parameters, the index, one session, and a transaction to a statement."""
    import neo4j

    auth = variables["NEO4J_USERNAME"], variables["NEO4J_PASSWORD"]
    driver = neo4j.GraphDatabase.driver(variables["NEO4J_URI"], auth=auth)
    with driver, driver.session(database=variables["NEO4J_DATABASE"]) as session:
        nodes = session.run("MATCH (n:Graphify {vault: 'hub'}) RETURN labels(n), properties(n)").values()
        links = session.run(
            "MATCH (:Graphify {vault: 'hub'})-[r WHERE NOT r.key STARTS WITH 'singly']->()"
            " RETURN type(r), properties(r)"
        ).values()
        node_statements = [
            (f"MERGE (n:Graphify {{vault: $row.vault, id: $row.id}}) SET n += $row, n:{':'.join(labels)}", row)
            for labels, stored in nodes
            for row in [stored | {"vault": f"singly{turn}"}]
        ]
        ends = "MATCH (a:Graphify {vault: 'hub', id: $row.source}) MATCH (b:Graphify {vault: 'hub', id: $row.target})"
        link_statements = [
            (f"{ends} MERGE (a)-[r:{kind} {{key: $row.key}}]->(b) SET r += $row", row | {"key": f"singly{turn}"})
            for kind, row in links
        ]
        seconds = 0.0
        for statements in (node_statements, link_statements):
            for number, (statement, row) in enumerate(random.Random(1).sample(statements, _WARM_UP + SAMPLE)):
                if number == _WARM_UP:
                    start = time.perf_counter()
                session.run(statement, row=row).consume()
            seconds += (time.perf_counter() - start) / SAMPLE * len(statements)
    return seconds, len(nodes) + len(links)
