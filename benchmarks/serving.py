"""`serve` on the hub vault: one client, twenty at once, and twenty while notes change and builds run."""

import json
import random
import signal
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from threading import Event

import httpx

from bench import Bench, print_table, say
from tool import SETTLE

_CLIENTS = 20
_SECONDS = 15
_GRAPHIFY = [sys.executable, "-m", "graphify"]
_QUERIES = ("dataview table of tasks", "dark theme", "how do I sync with git?", "daily notes template", "zettelkasten")
_MIX = {"recall": 8, "ask": 3, "note": 4, "health": 2, "memories": 1, "tasks": 1, "add a task": 1}


def measure(bench: Bench) -> None:
    say("Starting the server")
    vault = bench.unpack("vaults/hub.tar.xz") / "hub"
    time.sleep(SETTLE)
    command = [*_GRAPHIFY, "serve", "--vault", vault, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            address, _, token = json.loads(server.stdout.readline())["url"].partition("#token=")
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=f"{address}api/", headers=headers, timeout=120, trust_env=False) as http:
                _measure(bench, http, vault)
        finally:
            server.send_signal(signal.SIGINT)


def _measure(bench: Bench, http: httpx.Client, vault: Path) -> None:
    notes = [hit["path"] for hit in http.post("recall", json={"query": "plugin", "k": 50}).json()["hits"]]

    def build(*options: str) -> None:
        command = [*_GRAPHIFY, "build", vault, "--out", bench.scratch / "serving", *options]
        subprocess.run(command, check=True, capture_output=True)

    def edit_and_build() -> None:
        for number in range(3):
            (vault / f"Edit {number}.md").write_text(f"About [[Zettelkasten]], for the {number}th time.")
            build()
            http.get("graph").raise_for_status()

    rows, failed = [], 0
    for name, clients, meanwhile in (
        ("1 client", 1, lambda: time.sleep(_SECONDS)),
        (f"{_CLIENTS} clients", _CLIENTS, lambda: time.sleep(_SECONDS)),
        (f"{_CLIENTS} clients, while notes are edited, built and drawn", _CLIENTS, edit_and_build),
        (f"{_CLIENTS} clients, during `build --fresh`", _CLIENTS, lambda: build("--fresh")),
    ):
        say(name)
        start = time.perf_counter()
        times, errors = _load(http, notes, clients, meanwhile)
        every = [one for some in times.values() for one in some]
        slowest_read = max(max(some) for kind, some in times.items() if kind != "add a task")
        most = quantiles(every, n=20, method="inclusive")[-1]
        figures = (median(times["recall"]), median(every), most, slowest_read, max(every))
        rate = f"{len(every) / (time.perf_counter() - start):.1f}"
        rows.append([name, f"{len(every):,}", str(errors), rate, *(f"{one:.2f} s" for one in figures)])
        failed += errors
    times_shown = ["Median recall", "Median", "95%", "Slowest read", "Slowest"]
    print_table(["Hub vault", "Requests", "Errors", "A second", *times_shown], rows)
    bench.target(f"Errors with {_CLIENTS} clients while a build runs", str(failed), "none", not failed)


def _load(
    http: httpx.Client, notes: list[str], clients: int, meanwhile: Callable[[], None]
) -> tuple[dict[str, list[float]], int]:
    """Each client sends its next request as soon as it has an answer. An empty recall counts as an error."""
    times, stop = defaultdict(list), Event()

    def client(seed: int) -> int:
        dice, errors = random.Random(seed), 0
        while not stop.is_set():
            (kind,), start = dice.choices([*_MIX], [*_MIX.values()]), time.perf_counter()
            try:
                errors += _request(http, kind, dice, notes).raise_for_status().json() == {"hits": []}
            except httpx.HTTPError as error:
                say(f"{kind}: {error}")
                errors += 1
            times[kind].append(time.perf_counter() - start)
        return errors

    with ThreadPoolExecutor(clients) as threads:
        errors = threads.map(client, range(clients))
        try:
            meanwhile()
        finally:
            stop.set()
        return times, sum(errors)


def _request(http: httpx.Client, kind: str, dice: random.Random, notes: list[str]) -> httpx.Response:
    if kind in ("recall", "ask"):
        return http.post(kind, json={"query" if kind == "recall" else "question": dice.choice(_QUERIES)})
    if kind == "add a task":
        return http.post("tasks", json={"text": f"Review plugin {time.time_ns() % 100_000}"})
    return http.get(kind, params={"path": dice.choice(notes)} if kind == "note" else None)
