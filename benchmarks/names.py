"""Can a reader who sees ten notes of a community pick its name? A blind test, which a model takes.

`python benchmarks/names.py sheet FILE` writes the test, and `python benchmarks/names.py store FILE` keeps the answers.
"""

import argparse
import os
import random
import re
import tempfile
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from bench import REPOSITORY, Bench, print_table, say
from graphify import Vault

ANSWERS = Path(__file__).with_name("names_answers.txt")
VAULTS = {  # the archive, and the folder in it
    "dataview": ("vaults/dataview.tar.xz", "dataview"),
    "kepano": ("vaults/kepano.tar.xz", "kepano"),
    "black-sun-lodge": ("obsidian/black-sun-lodge.tar.xz", "black-sun-lodge/vault"),
    "help-en": ("vaults/help.tar.xz", "help-en"),
    "help-zh": ("vaults/help.tar.xz", "help-zh"),
    "hub": ("vaults/hub.tar.xz", "hub"),
}
SEED = 1
NOTES = 10
MOST_COMMUNITIES = 20  # of a vault, so that the largest does not decide the result alone
LEFTOVERS = ("Unlinked", "Small groups")  # these have no subject
TARGET = 0.9
INSTRUCTIONS = """\
Each vault below was divided into groups of notes, and each group was given a name. You see the names, shuffled and
lettered, and up to ten notes of each group, by folder and title. Match each group with its name. Within a vault, each
name belongs to exactly one group. Use nothing but this sheet, and guess where you are not sure.

Answer with one line for each vault and nothing else: its heading, a colon, and each group's number with a letter.

    some-vault 0a1b2c3d: 1C 2A 3B
"""
_ANSWER_LINE = re.compile(r"(\S+ [0-9a-f]{8}):(.*)")
_MATCH = re.compile(r"\b\d+[A-Z]\b")


class Test(NamedTuple):
    """One vault's part of the sheet."""

    heading: str  # the vault and a digest of the questions, so that answers to other questions are never scored
    questions: str
    key: set[str]  # such as `1C`


def make_test(bench: Bench, vault: str) -> Test:
    say(f"Naming the communities of {vault}")
    archive, folder = VAULTS[vault]
    notes: dict[str, list[str]] = {}
    for node, about in sorted(Vault(bench.unpack(archive) / folder).graph().nodes(data=True)):
        if about["kind"] == "note" and about["community_name"] not in LEFTOVERS:
            notes.setdefault(about["community_name"], []).append(node.removesuffix(".md"))
    chance = random.Random(f"{SEED} {vault}")
    groups = chance.sample(list(notes), min(len(notes), MOST_COMMUNITIES))
    letters = {name: chr(ord("A") + place) for place, name in enumerate(chance.sample(groups, len(groups)))}
    lines = [f"{letter}. {name}" for name, letter in letters.items()]
    for number, name in enumerate(groups, 1):
        shown = chance.sample(notes[name], min(len(notes[name]), NOTES))
        lines += ["", f"Group {number}", *(f"  {note}" for note in shown)]
    questions = "\n".join(lines)
    key = {f"{number}{letters[name]}" for number, name in enumerate(groups, 1)}
    return Test(f"{vault} {sha256(questions.encode()).hexdigest()[:8]}", questions, key)


def read_answers(file: Path) -> dict[str, set[str]]:
    """Return the matches by heading. Only the last one for a group counts."""
    lines = _ANSWER_LINE.findall(file.read_text(encoding="utf-8")) if file.exists() else []
    return {heading: set({one[:-1]: one for one in _MATCH.findall(line)}.values()) for heading, line in lines}


def measure(bench: Bench) -> None:
    answers = read_answers(ANSWERS)
    tests = [make_test(bench, vault) for vault in VAULTS]
    right = {test.heading: len(test.key & answers[test.heading]) for test in tests if test.heading in answers}
    rows = [(test.heading, str(len(test.key)), str(right.get(test.heading, "no answers"))) for test in tests]
    print_table(["Vault", "Names", "Matched"], rows)
    share = sum(right.values()) / sum(len(test.key) for test in tests)
    is_answered = len(right) == len(tests)
    result = f"{share:.0%}" if is_answered else "the sheet has changed: have it answered again"
    bench.target("Community names matched to their notes", result, f"{TARGET:.0%}", is_answered and share >= TARGET)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["sheet", "store"])
    parser.add_argument("file", type=Path, help="the sheet to write, or the answers to store and score")
    parser.add_argument("--key", type=Path, help="with `sheet`: also write the right answers here")
    parser.add_argument("--shared", type=Path, default=REPOSITORY.parent / "shared", help="has data/")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GRAPHIFY_HOME"] = f"{scratch}/home"
        bench = Bench(options.shared.resolve(), Path(scratch))
        if options.action == "store":
            if not (answers := read_answers(options.file)):
                parser.error(f"{options.file}: has no line such as `some-vault 0a1b2c3d: 1C 2A 3B`")
            _write_answers(ANSWERS, answers)
            measure(bench)
            return bench.report()
        tests = [make_test(bench, vault) for vault in VAULTS]
    parts = [f"## {test.heading}\n\n{test.questions}\n" for test in tests]
    options.file.write_text("\n".join([INSTRUCTIONS, *parts]), encoding="utf-8")
    if options.key:
        _write_answers(options.key, {test.heading: test.key for test in tests})
    return 0


def _write_answers(file: Path, answers: dict[str, set[str]]) -> None:
    lines = [f"{heading}: {' '.join(sorted(own, key=lambda one: int(one[:-1])))}\n" for heading, own in answers.items()]
    file.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    raise SystemExit(main())
