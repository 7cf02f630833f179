"""A night with the repairs of many conversations to write."""

from automation.nightly.observing import MORNING, observe, repair
from graphify.memory.editing import properties_of
from graphify.memory.reader import Reader


def test_a_backlog_is_not_indexed_note_by_note_and_a_repeat_is_still_counted(make_vault, tmp_path, monkeypatch):
    vault = make_vault({"Home.md": "Home"})
    names = [f"part{number}" for number in range(24)] + ["part3"]
    for number, name in enumerate(names):
        calls = repair(name, f"KeyError: '{name}'")
        observe(vault.root, calls, tmp_path / "shop", session=f"s{number}", start=MORNING + 600 * number)
    caught_up, catch_up = [], Reader.catch_up
    monkeypatch.setattr(Reader, "catch_up", lambda reader: caught_up.append(catch_up(reader)))

    vault.nightly()
    notes = [properties_of(file.read_text(encoding="utf-8")) for file in vault.root.glob("40-MEMORY/auto/*/*.md")]
    assert sorted(note.get("recurred", 0) for note in notes) == [0] * 23 + [1]
    assert len(caught_up) < 12
