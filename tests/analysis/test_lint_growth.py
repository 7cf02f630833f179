"""`lint` does work in proportion to the vault, also where names are alike, and suggests what a plain search would."""

import random
import sys
from difflib import get_close_matches
from functools import partial

import pytest

from graphify.analysis.lint import lint
from graphify.recall.lookup import Suggester, _numbers, _triples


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


def plainly(keys, wanted, count, parts):
    shared = {key: len(_triples(key) & _triples(wanted)) for key in keys}
    if not parts and _numbers(wanted):
        shared = {key: triples for key, triples in shared.items() if _numbers(key) in ((), _numbers(wanted))}
    sharing = [key for key in shared if shared[key]]
    likely = sorted(sharing, key=lambda key: (-shared[key] / (len(key) + len(wanted)), key))[:30]
    found = get_close_matches(wanted, likely, count, 0.6 if parts else 0.8)
    if parts:
        found += sorted((key for key in sharing if wanted in key), key=lambda key: (len(key), key))
    return list(dict.fromkeys(found))[:count]


def test_suggestions_are_those_of_a_search_through_all_names():
    chance = random.Random(13)
    words = ["plan", "plans", "plant", "note", "notes", "meeting", "meting", "a", "1", "01", "12"]
    names = [" ".join(chance.choices(words, k=chance.randint(1, 4))) for _ in range(350)]
    keys = sorted(set(names[:250]))
    suggester = Suggester((key, key) for key in keys)
    for number, wanted in enumerate(names[250:]):
        parts = number % 3 == 0
        assert suggester.suggest(wanted, 3, parts) == plainly(keys, wanted, 3, parts)
