"""What a second process writes is what the build would have written alone."""

import os
import sys
from pathlib import Path

import pytest

from graphify.export import sharing, writing
from graphify.export.sharing import SecondProcess

OUT = Path("graphify-out")
SHARE = {"graph.graphml", "graph.cypher", "graph.html"}
NOTES = {
    "Tea.md": "---\ndate: 2024-05-06\nkind: <drink>\n---\nGoes with [[Clay#Glaze]] & [[auth]]. #auth",
    "Clay.md": "Fired in a [[Kiln]], never in [[Diary]].\n# Glaze\nby:: [[Tea]]",
    "Kiln.md": "Çay 茶 🍵",
    "Diary.md": "---\nprivate: true\n---\nhunter2",
}


@pytest.fixture
def vault(make_vault, monkeypatch):
    monkeypatch.setattr(sharing, "FEWEST_LINKS", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    vault = make_vault(NOTES)
    vault.build()
    return make_vault({"Kiln.md": "Çay 茶 🍵 dries [[Tea]]."})


@pytest.fixture
def rendered_here(vault, monkeypatch):
    """The names of the exports that this process renders."""
    rendered = set()
    write = writing._write_here
    monkeypatch.setattr(writing, "_write_here", lambda names, *rest: rendered.update(names) or write(names, *rest))
    return rendered


def exports():
    return {file.name: file.read_bytes() for file in OUT.iterdir()}


def written_alone(vault, monkeypatch, **options):
    monkeypatch.setattr(sharing, "FEWEST_LINKS", 10**9)
    for file in OUT.iterdir():
        file.unlink()
    vault.build(**options)
    return exports()


def test_shared_exports_are_those_of_one_process(vault, rendered_here, monkeypatch):
    assert vault.build().warnings == []
    assert rendered_here == {"graph.svg", "graph.json", "GRAPH_REPORT.md"}
    assert not vault.build().changed
    assert exports() == written_alone(vault, monkeypatch)


@pytest.mark.skipif(os.name != "posix", reason="other systems have no such modes")
def test_shared_exports_are_no_wider_than_the_notes(vault, rendered_here):
    (vault.root / "Kiln.md").chmod(0o600)
    for name in SHARE:
        (OUT / name).unlink()
    vault.build()
    assert rendered_here.isdisjoint(SHARE)
    assert {(OUT / name).stat().st_mode & 0o777 for name in SHARE} == {0o600}


def test_exports_without_text_are_not_shared(vault, monkeypatch):
    vault.build(text=False)
    assert exports() == written_alone(vault, monkeypatch, text=False)


def test_a_later_index_is_not_mixed_into_the_build(vault, rendered_here, monkeypatch):
    read_graph = SecondProcess.read_graph
    monkeypatch.setattr(
        SecondProcess, "read_graph", lambda second, root, _, *rest: read_graph(second, root, "earlier", *rest)
    )
    vault.build()
    assert rendered_here > SHARE
    assert exports() == written_alone(vault, monkeypatch)


def test_the_build_goes_on_if_no_process_can_be_started(vault, monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    vault.build()
    assert exports() == written_alone(vault, monkeypatch)


def test_a_build_that_fails_leaves_no_draft(vault, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = exports()
    monkeypatch.setattr(writing, "_write_here", interrupt)
    with pytest.raises(KeyboardInterrupt):
        vault.build()
    assert exports() == before
