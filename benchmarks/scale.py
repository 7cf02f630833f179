"""A vault of ten times the hub's size beside the hub, and three lopsided vaults."""

import os
import shutil
import time
from contextlib import closing
from statistics import median

from playwright.sync_api import sync_playwright

from bench import REPOSITORY, Bench, print_table, say
from browsing import open_page
from graphify.index.checksums import Checksums
from graphify.index.database import Index, connect
from graphify.recall.rank import Question, recall
from graphify.recall.scope import Scope
from large_vaults import like_the_hub, of_one_name, with_one_index, with_one_tag, write_notes
from speed import QUERIES, cold_run
from tool import SETTLE, Tool

_QUERIES = [*QUERIES, "obsidian plugin author github", "zettelkasten workflow with daily notes and templates"]
_LOPSIDED = {
    "5,000 notes of one name, and 5,000 that link to it": of_one_name,
    "One note with 20,000 links, to as many notes": with_one_index,
    "One tag on all of 20,000 notes": with_one_tag,
}


def measure(bench: Bench) -> None:
    hub = Tool(bench, "graphify", str(REPOSITORY), bench.unpack("vaults/hub.tar.xz") / "hub")
    say("Writing the large vault")
    large = hub.on(write_notes(bench.scratch / "large", like_the_hub(hub.vault)))
    time.sleep(SETTLE)
    say("Timing first builds, which takes minutes")
    colds = [cold_run(hub, "build") for _ in range(3)]
    large_cold = cold_run(large, "build")
    colds += [cold_run(hub, "build") for _ in range(2)]
    cold = median(run.seconds for run in colds)
    say("Timing queries")
    os.sync()
    rankings = [[_ranking(tool, query) for tool in (hub, large)] for query in _QUERIES * 3]
    processes = [[tool.run("recall", query).seconds for tool in (hub, large)] for query in _QUERIES * 3]
    times = {
        "Cold build, all exports": (cold, large_cold.seconds),
        "Recall, without start-up and the check for changed files": tuple(map(median, zip(*rankings, strict=True))),
        "Recall, whole process": tuple(map(median, zip(*processes, strict=True))),
        "graph.html opens": (_opening(hub), _opening(large)),
    }
    rows = [[name, f"{small:.2f} s", f"{big:.2f} s", f"{big / small:.1f}"] for name, (small, big) in times.items()]
    rows.append(["Peak memory, all processes", f"{colds[0].megabytes:.0f} MB", f"{large_cold.megabytes:.0f} MB", ""])
    print_table(["", "Hub", f"{sum(1 for _ in large.vault.rglob('*.md')) - 1:,} notes", "Ratio"], rows)
    for (name, _, _, ratio), most in zip(rows, (12, 3), strict=False):
        bench.target(f"{name}, at ten times the size", f"{ratio} times", f"at most {most}", float(ratio) <= most)
    bench.target("Memory at ten times the size", rows[-1][2], "under 3,000 MB", large_cold.megabytes < 3000)
    _lopsided(bench, hub)


def _lopsided(bench: Bench, hub: Tool) -> None:
    rows = []
    for number, (name, notes) in enumerate(_LOPSIDED.items()):
        say(name)
        tool = hub.on(write_notes(bench.scratch / f"lopsided-{number}", notes()))
        time.sleep(SETTLE)
        built, recalled = cold_run(tool, "build"), tool.run("recall", "the overview or entry of p77")
        seconds = (built.seconds, recalled.seconds, _opening(tool))
        rows.append([name, *(f"{one:.2f} s" for one in seconds), f"{built.megabytes:.0f} MB"])
    print_table(["", "Cold build", "Recall", "graph.html opens", "Memory"], rows)


def _ranking(tool: Tool, query: str) -> float:
    """On a new connection to the tool's index, as in a new process."""
    index = next(tool.home.rglob("index.sqlite"))
    question = Question(query, k=10, near=None, use_graph=True, scope=Scope(), budget=None)
    start = time.perf_counter()
    with closing(connect(index)) as db:
        db.checksums = Checksums(index)
        hits = recall(Index(db), question, meaning=None)
    seconds = time.perf_counter() - start
    assert hits, query
    return seconds


def _opening(tool: Tool) -> float:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        return open_page(browser, tool.vault / "graphify-out" / "graph.html")[1] / 1000
