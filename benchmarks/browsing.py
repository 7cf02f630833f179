"""graph.html of the hub vault in Chromium: its size, and how soon it opens and answers."""

import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from bench import Bench, print_table, say

_ROUNDS = 3
_QUERIES = ("d", "da", "dataview", "theme dark", "#seedling")
_PAUSE = 600  # milliseconds, for the camera to come to rest

# Milliseconds from an action until the frame that shows its result, on the map too, has been painted.
_TIMED = """async argument => {
    const start = performance.now();
    ACTION;
    await new Promise(painted => requestAnimationFrame(() => setTimeout(painted)));
    return performance.now() - start;
}"""
_OPENED = "() => new Promise(painted => requestAnimationFrame(() => setTimeout(() => painted(performance.now()))))"
_TYPE = "searchBox.value = argument; searchBox.dispatchEvent(new Event('input'))"
_CHOOSE = "panel.querySelector('.row').click()"
_BUSIEST = "nodes.reduce((one, other) => other.in.length > one.in.length ? other : one).label"


def measure(bench: Bench) -> None:
    say("Building graph.html")
    vault, out = bench.unpack("vaults/hub.tar.xz") / "hub", bench.scratch / "browsing"
    command = [sys.executable, "-m", "graphify", "build", str(vault), "--format", "html", "--out", str(out)]
    subprocess.run(command, check=True, capture_output=True)
    measure_page(bench, out / "graph.html")


def measure_page(bench: Bench, file: Path) -> None:
    say("Timing graph.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        visits = [_visit(browser, file) for _ in range(_ROUNDS)]
    times = {action: median(visit[action] for visit in visits) for action in visits[0]}
    print_table(["graph.html of the hub vault", "Time"], [[action, f"{time:.0f} ms"] for action, time in times.items()])
    opening, megabytes = times["Open"] / 1000, file.stat().st_size / 1e6
    bench.target("graph.html is usable", f"{opening:.2f} s", "at most 2 s", opening <= 2)
    for verb, name in (("Search", "search"), ("Select", "selection")):
        slowest = max(time for action, time in times.items() if action.startswith(verb))
        bench.target(f"Slowest {name} in graph.html", f"{slowest:.0f} ms", "at most 100 ms", slowest <= 100)
    bench.target("Size of graph.html", f"{megabytes:.1f} MB", "under 15 MB", megabytes < 15)


def open_page(browser: Browser, file: Path) -> tuple[Page, float]:
    """In a new profile, so that nothing is cached. Also gives the milliseconds until the map is painted."""
    page = browser.new_page(offline=True, viewport={"width": 1400, "height": 900})
    page.goto(file.as_uri())
    return page, float(page.evaluate(_OPENED))


def _visit(browser: Browser, file: Path) -> dict[str, float]:
    page, opening = open_page(browser, file)

    def timed(action: str, argument: str = "") -> float:
        page.wait_for_timeout(_PAUSE)
        return float(page.evaluate(_TIMED.replace("ACTION", action), argument))

    times = {"Open": opening}
    times |= {f"Search for `{query}`": timed(_TYPE, query) for query in _QUERIES}
    for title in ("dataview", page.evaluate(_BUSIEST), "Zettelkasten"):
        timed(_TYPE, title)
        time = timed(_CHOOSE)
        times[f"Select `{title}`, {page.evaluate('state.note.in.length + state.note.out.length'):,} links"] = time
    times["Depth 3"] = timed("setDepth(3)")
    times["Path"] = timed("go({ note: state.note, to: nodeAt.get(argument) })", "tag:placeholder/author")
    page.close()
    return times
