"""`lint` does work in proportion to the vault, also where names are alike."""

import random
import sys
from functools import partial

import pytest

from graphify.analysis.lint import lint


def letters(number):
    return "".join(random.Random(number).choices("abcdefghijklmnop", k=6))


VAULTS = {
    "numbered": lambda n: (f"Meeting notes {n}.md", f"[[Meeting note {n}]]"),
    "lettered": lambda n: (f"Meeting notes {letters(n)}.md", f"[[Meeting note {letters(n)}]]"),
    "one name": lambda n: (f"all/p{n}/index.md", f"[[p{n + 1}/index]] [[index]] [[p{n}/indexx]]"),
    "one name elsewhere": lambda n: (f"p{n}/index.md" if n % 2 else f"q{n}/other.md", "[[index]] [[index#Nope]]"),
}


def lines_run(work):
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize("kind", VAULTS)
def test_four_times_the_notes_take_four_times_the_work(tmp_path, monkeypatch, kind):
    monkeypatch.setattr("graphify.notes.scan._SETTLING_NS", 0)
    work = []
    for size in (50, 200):
        root = tmp_path / str(size)
        for path, text in map(VAULTS[kind], range(size)):
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        assert len(lint(root)) >= size // 2
        work.append(lines_run(partial(lint, root)))
    assert work[1] < 4.6 * work[0]
