"""Our own JSON files: missing, damaged, and from a later version."""

import pytest

from graphify.agent.rule_files.ledger import Ledger
from graphify.errors import GraphifyError
from graphify.export.obsidian.maps import Maps
from graphify.graph.history import maps_file
from graphify.support.state_files import DamagedError, read_state_file, write_state_file


def names(stored):
    return sorted(stored["names"])


def test_what_is_written_is_read_and_not_written_twice(tmp_path):
    file = tmp_path / "state.json"
    assert read_state_file(file, 1, names) is None
    write_state_file(file, 1, {"names": ["b", "a"]})
    first = file.stat().st_ino
    write_state_file(file, 1, {"names": ["b", "a"]})
    assert (read_state_file(file, 1, names), file.stat().st_ino) == (["a", "b"], first)


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff", b"[]", b"[" * 100_000, b'{"version": "1"}', b'{"version": 1}', b'{"version": 1, "names": 3}'],
    ids=lambda content: repr(content[:30]),
)
def test_a_damaged_file_is_named(tmp_path, content):
    (file := tmp_path / "state.json").write_bytes(content)
    with pytest.raises(DamagedError, match=r"state\.json: is damaged"):
        read_state_file(file, 1, names)


def test_a_file_that_cannot_be_opened_does_not_pass_for_damaged(tmp_path):
    with pytest.raises(GraphifyError, match="cannot be read") as raised:
        read_state_file(tmp_path, 1, names)
    assert not isinstance(raised.value, DamagedError)


def test_files_that_may_be_lost_are_still_not_taken_from_a_later_version(tmp_path):
    for file in maps_file(tmp_path), Ledger(tmp_path, tmp_path)._file:
        file.write_text('{"version": 2}')
    with pytest.raises(GraphifyError, match="from a newer graphify"):
        Maps(tmp_path, tmp_path / "out", asked=True, text=True)
    with pytest.raises(GraphifyError, match="from a newer graphify"):
        Ledger(tmp_path, tmp_path)
