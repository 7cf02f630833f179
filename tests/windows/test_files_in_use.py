"""Windows refuses to replace, rename or delete a file that someone has open."""

import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from graphify import GraphifyError
from graphify.memory.files import Files
from graphify.support import hook_log
from graphify.support.file_access import open_to_read, read_bytes
from graphify.support.folders import vault_folder
from graphify.support.windows_files import _GENERIC_READ, _kernel


@contextmanager
def briefly_open(*paths, mode="rb", before_closing=lambda *files: None):
    """As another program would: with no leave to replace them."""
    files = [path.open(mode) for path in paths]

    def close():
        before_closing(*files)
        for file in files:
            file.close()

    timer = threading.Timer(0.5, close)
    timer.start()
    yield
    timer.join()


@pytest.fixture
def note(tmp_path):
    (file := tmp_path / "Note.md").write_text("Old\n")
    return file


def add_line(note):
    return Files(note.parent, set()).edit(note.name, lambda text: text + "Ours\n")


def test_an_edit_outlasts_a_read(note):
    with briefly_open(note):
        add_line(note)
    assert note.read_text() == "Old\nOurs\n"


def test_what_is_saved_while_we_wait_is_kept(note):
    with briefly_open(note, mode="ab", before_closing=lambda file: file.write(b"Theirs\n")):
        add_line(note)
    assert note.read_text() == "Old\nTheirs\nOurs\n"


def test_a_move_and_an_erasure_outlast_a_read(note):
    files = Files(note.parent, set())
    with briefly_open(note):
        assert files.move("Note.md", "Moved.md")
    with briefly_open(note.with_name("Moved.md")):
        files.erase("Moved.md")
    assert not list(note.parent.glob("*.md"))


def test_a_file_that_stays_open_is_named_and_left_whole(note, monkeypatch):
    monkeypatch.setattr("graphify.support.file_access._PATIENCE", 0.05)
    with note.open(), pytest.raises(GraphifyError, match=r"Note\.md: cannot be written: another program has it open"):
        add_line(note)
    assert note.read_text() == "Old\n" and not list(note.parent.glob(".graphify-*"))


def test_our_reading_stops_nobody_from_renaming_or_deleting(note):
    with open_to_read(note) as file:
        note.rename(note.with_name("Moved.md")).unlink()
        assert file.read() == b"Old\n"
    assert not list(note.parent.glob("*.md"))


def test_a_read_outlasts_a_save_that_shuts_everyone_out(note, monkeypatch):
    handle = _kernel.CreateFileW(str(note), _GENERIC_READ, 0, None, 3, 0, None)
    monkeypatch.setattr("time.sleep", lambda _: _kernel.CloseHandle(handle))
    assert read_bytes(note) == b"Old\n"


def test_a_build_outlasts_reads_of_its_exports(make_vault):
    make_vault({"One.md": "[[Two]]"}).build()
    vault = make_vault({"Two.md": "[[Walrus]]"})
    with briefly_open(*Path("graphify-out").glob("graph.*")):
        vault.build()
    assert "Walrus" in Path("graphify-out/graph.json").read_text()


def test_a_damaged_index_that_is_open_elsewhere_is_rebuilt_later(make_vault, monkeypatch):
    monkeypatch.setattr("graphify.support.file_access._PATIENCE", 0.05)
    vault = make_vault({"One.md": "The walrus sleeps"})
    vault.recall("walrus")
    index = vault_folder("cache", vault.root) / "index.sqlite"
    index.write_bytes(index.read_bytes().replace(b"sleeps", b"sweeps"))
    with index.open("rb"), pytest.raises(GraphifyError, match="is damaged, and cannot be deleted"):
        vault.recall("walrus")
    assert "sleeps" in vault.recall("walrus")[0].snippet


def test_a_full_log_that_is_being_read_is_rotated_next_time(monkeypatch):
    hook_log.log("Stop", "first")
    monkeypatch.setattr(hook_log, "_MAX_BYTES", 1)
    with hook_log.log_file().open():
        hook_log.log("Stop", "second")
    hook_log.log("Stop", "third")
    assert not hook_log.log_file().exists()
    assert [error.message for error in hook_log.recent_errors()] == ["first", "second", "third"]
