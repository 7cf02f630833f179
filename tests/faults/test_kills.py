"""A command is killed at seeded random steps, each time from the same start, and then run again to its end."""

import json
import os
import random
import re
import shutil
from pathlib import Path

import pytest

from automation.nightly.observing import observe, repair
from faults.dying import run_until

KILLS = int(os.environ.get("KILLS", 4))  # more, for a longer search
NOTES = {f"n{number}.md": f"Note {number} follows [[n{number // 3}]]. #group{number % 3}\n" for number in range(12)}


@pytest.fixture
def root(make_vault, monkeypatch):
    root = make_vault(NOTES | {".obsidian/app.json": "{}"}).root
    monkeypatch.setenv("GRAPHIFY_VAULT", str(root))
    return root


@pytest.fixture
def kills(root, tmp_path, cli):
    """For each kill, yields the files as they should be, as the kill left them, and after the second run."""
    places = [root, Path(os.environ["GRAPHIFY_HOME"]), Path("graphify-out").absolute()]

    def files():
        found = [file for place in (places[0], places[2]) for file in place.rglob("*") if file.is_file()]
        found = [file for file in found if file.suffix != ".tmp"]  # hidden, and cleared later
        return {file.relative_to(tmp_path).as_posix(): file.read_text(encoding="utf-8") for file in found}

    def run(*words):
        for number, place in enumerate(places):
            place.mkdir(exist_ok=True)
            shutil.copytree(place, tmp_path / f"start-{number}")
        steps, whole = run_until(0, *words), files()
        assert steps > 2, "there is no step to kill it at"
        for step in random.Random(1).sample(range(1, steps), min(KILLS, steps - 1)):
            for number, place in enumerate(places):
                shutil.rmtree(place)
                shutil.copytree(tmp_path / f"start-{number}", place)
            run_until(step, *words)
            left, again = files(), cli(*words)
            assert (again.status, again.err) == (0, ""), step
            yield whole, left, files()

    return run


def test_build(kills):
    for whole, left, after in kills("build", "--obsidian"):
        assert left.items() <= whole.items()
        assert after == whole


def test_build_after_an_edit(root, kills, cli):
    cli("build")
    (root / "n1.md").unlink()
    (root / "new.md").write_text("Joins [[n4]] and [[n11]].")
    for whole, left, after in kills("build"):
        assert json.loads(left["work/graphify-out/graph.json"])["nodes"]
        assert after == whole


def test_remember(kills, cli):
    old = cli("remember", "Keep tokens in localStorage", "--type", "correction", "--json").json["id"]
    for whole, _, after in kills(
        "remember", "Keep tokens in httpOnly cookies", "--type", "correction", "--supersedes", old
    ):
        assert after.keys() == whole.keys()
        assert [rule["text"] for rule in cli("rules", "--json").json["rules"]] == ["Keep tokens in httpOnly cookies"]


def without_related(files):
    """A note is related to those that were there before it, which a kill may change."""
    return {path: re.sub("Related: .*\n", "", text) for path, text in files.items()}


def test_nightly(root, kills, tmp_path):
    for hour, name in enumerate(("auth", "cart", "search")):
        observe(root, repair(name, f"KeyError: '{name}'"), tmp_path / "shop", name, start=1_770_000_000 + hour * 3600)
    for whole, _, after in kills("nightly"):
        assert without_related(after) == without_related(whole)
        assert len([path for path in after if re.search("/auto/.*KeyError", path)]) == 3


def test_the_drafts_that_kills_leave_are_cleared_once_they_are_old(root, cli):
    old, recent, foreign = (
        root / name for name in (".graphify-0123456789ab.tmp", ".graphify-ba9876543210.tmp", ".a.tmp")
    )
    for file in (old, recent, foreign):
        file.write_text("half a note")
    for file in (old, foreign):
        os.utime(file, (0, 0))
    cli("wiki", "n1", "Rewritten.", "--global")
    assert [file.exists() for file in (old, recent, foreign)] == [False, True, True]
