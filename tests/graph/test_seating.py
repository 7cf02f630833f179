"""The layout that is kept between builds is the one that would be worked out anew."""

import json
import os
import pickle
from pathlib import Path

import pytest

from graphify.graph import layout
from graphify.index.workers import Workers

PICTURE = Path("graphify-out/graph.svg")


def clique(name, size):
    return {f"{name} {own}.md": " ".join(f"[[{name} {other}]]" for other in range(own)) for own in range(size)}


def seating_file():
    (file,) = Path(os.environ["GRAPHIFY_HOME"]).glob("cache/*/seating-*.json")
    return file


def drawn_again(vault):
    PICTURE.unlink()
    vault.build()
    return PICTURE.read_bytes()


@pytest.fixture
def vault(make_vault):
    vault = make_vault(clique("Tea", 6) | clique("Clay", 8))
    vault.build()
    return vault


def test_only_a_community_whose_links_changed_is_laid_out_again(vault, make_vault, monkeypatch):
    sizes = []
    choose = layout._choose_seats
    monkeypatch.setattr(layout, "_choose_seats", lambda count, pairs: sizes.append(count) or choose(count, pairs))
    make_vault({"Tea 5.md": "[[Tea 0]] [[Tea 1]]"}).build()
    assert sizes == [6]
    picture = PICTURE.read_bytes()
    assert len(json.loads(seating_file().read_bytes())) == 2
    seating_file().unlink()
    assert drawn_again(vault) == picture


@pytest.mark.parametrize("seats", [None, "text", [0], [0] * 6, [0.0, 1, 2, 3, 4, 5], [[0]] * 8])
def test_damaged_seats_are_worked_out_anew(vault, seats):
    picture = PICTURE.read_bytes()
    seating_file().write_text(json.dumps(dict.fromkeys(json.loads(seating_file().read_bytes()), seats)))
    assert drawn_again(vault) == picture


def test_half_a_file_counts_as_none(vault):
    picture = PICTURE.read_bytes()
    seating_file().write_bytes(seating_file().read_bytes()[:40])
    assert drawn_again(vault) == picture


def test_seats_that_are_worked_out_ahead_are_the_same(vault, monkeypatch):
    picture = PICTURE.read_bytes()
    seating_file().unlink()
    ahead = []

    def start(_, work):
        ahead.append(result := pickle.loads(pickle.dumps(work))())
        return lambda: result

    monkeypatch.setattr(Workers, "__init__", lambda pool: vars(pool).update(count=2, _pool=None))
    monkeypatch.setattr(Workers, "start", start)
    assert drawn_again(vault) == picture
    assert json.loads(seating_file().read_bytes()) in ahead
