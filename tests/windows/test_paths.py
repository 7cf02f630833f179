"""Paths as Windows has them. Where Wine is more lenient, the tests add the rule."""

import os
import stat
from pathlib import Path
from types import SimpleNamespace

import pytest

from graphify import GraphifyError
from graphify.agent.observations.paths import without_local_paths
from graphify.memory.files import Files
from graphify.notes.exclusions import is_withheld
from graphify.notes.scan import scan
from graphify.notes.stamps import has_changed
from graphify.support.git import keep_out_of_git, let_into_git
from graphify.support.paths import is_linked_folder, long_path, nearest_spelling, usual_path

DEEP = "/".join(["A folder with a long name"] * 11)
TAKE_PATHS = ("stat", "lstat", "scandir", "listdir", "mkdir", "rename", "replace", "unlink", "chmod", "utime")


def is_too_long(path):
    return isinstance(path, str | os.PathLike) and len(os.path.abspath(path)) >= 260 and "?" not in os.fspath(path)


def limit_paths(monkeypatch):
    """Refuse a path of 260 characters unless it is in the extended form, as Windows does by default."""

    def limited(function):
        def call(*arguments, **options):
            if any(map(is_too_long, arguments[:2])):
                raise FileNotFoundError(None, "The system cannot find the path specified", arguments[0], 3)
            return function(*arguments, **options)

        return call

    for name in TAKE_PATHS:
        monkeypatch.setattr(os, name, limited(getattr(os, name)))
    for name in ("builtins.open", "io.open"):
        monkeypatch.setattr(name, limited(open))
    is_folder = os.path.isdir
    monkeypatch.setattr(os.path, "isdir", lambda path: not is_too_long(path) and is_folder(path))


@pytest.fixture
def deep(make_vault, monkeypatch):
    files = {
        f"{DEEP}/Walrus.md": "The walrus is far down. [[Nowhere]]",
        f"{'n' * 240}.md": "This walrus has a long name",
        f"{DEEP}/Diary.md": "---\nprivate: true\n---\nA private walrus",
        f"{DEEP}/Ignored.md": "An ignored walrus",
        f"{DEEP}/Excluded.md": "An excluded walrus",
        f"{DEEP}/.gitignore": "Ignored.md",
        f"{DEEP}/.graphifyignore": "Excluded.md",
    }
    vault = make_vault(files)
    with monkeypatch.context() as patch:
        limit_paths(patch)
        yield vault


def test_long_paths_are_read(deep):
    found = {hit.path for hit in deep.recall("walrus")} - {f"{DEEP}/Diary.md"}
    assert found == {f"{DEEP}/Walrus.md", f"{'n' * 240}.md"}
    assert "far down" in str(deep.read("Walrus"))
    assert not deep.build(obsidian=True).warnings
    assert "Nowhere" in str(deep.lint())


def test_what_is_hidden_far_down_stays_hidden(deep):
    withheld = [name for name in ("Walrus", "Diary", "Excluded") if is_withheld(deep.root / DEEP / f"{name}.md")]
    assert withheld == ["Diary", "Excluded"]


def test_long_paths_are_written(deep):
    files = Files(deep.root, set())
    assert files.create(f"{DEEP}/New/One.md", "One") and not files.create(f"{DEEP}/New/One.md", "Two")
    assert files.edit(f"{DEEP}/New/One.md", str.upper)
    assert files.move(f"{DEEP}/New/One.md", f"{DEEP}/Old/One.md")
    assert files.read(f"{DEEP}/Old/One.md") == "ONE"
    files.erase(f"{DEEP}/Old/One.md")
    assert not files.exists(f"{DEEP}/Old/One.md")


@pytest.mark.parametrize(("start", "extended"), [("C:\\", "\\\\?\\C:\\"), ("\\\\host\\share\\", "\\\\?\\UNC\\host\\")])
def test_the_extended_form(start, extended):
    path = Path(start, DEEP)
    assert str(long_path(path)).startswith(extended) and long_path(long_path(path)) == long_path(path)
    assert usual_path(long_path(path)) == path
    assert long_path(start) == start


def test_there_is_no_way_from_one_drive_to_another():
    assert (nearest_spelling(r"D:\a\b", r"D:\a"), nearest_spelling(r"D:\a\b", r"C:\a")) == ("b", r"D:\a\b")


@pytest.mark.parametrize(
    "home", [r"C:\Users\Ann", "c:/users/ann", "/c/Users/Ann", r"C:\\Users\\Ann", "file:///C:/Users/Ann"]
)
def test_no_spelling_of_the_home_folder_reaches_a_note(monkeypatch, home):
    monkeypatch.setenv("USERPROFILE", r"C:\Users\Ann")
    said = f"{home}/shop/app.py failed; see {home}/.npmrc"
    assert without_local_paths(said, r"C:\Users\Ann\shop") == "app.py failed; see ~/.npmrc"


def test_a_gitignore_in_the_systems_own_encoding_is_read_and_kept(make_vault):
    ignored = "# Entwürfe\r\nDraft.md\r\n".encode("cp1252")
    vault = make_vault({".gitignore": ignored, "Draft.md": "A walrus", "Note.md": "A walrus"})
    assert [hit.path for hit in vault.recall("walrus")] == ["Note.md"]
    keep_out_of_git(vault.root, ["Other.md"])
    let_into_git(vault.root, ["Other.md"])
    assert (vault.root / ".gitignore").read_bytes() == ignored


def test_a_junction_is_a_link():
    status = SimpleNamespace(st_reparse_tag=stat.IO_REPARSE_TAG_MOUNT_POINT)
    assert is_linked_folder(SimpleNamespace(stat=lambda follow_symlinks: status, is_symlink=lambda: False))


def test_a_listed_note_has_the_stamp_of_the_file_itself(make_vault, monkeypatch):
    monkeypatch.setattr("graphify.notes.scan._SETTLING_NS", 0)
    root = make_vault({"Note.md": "Text"}).root
    assert not has_changed(str(root / "Note.md"), scan(root)[0].stamps["Note.md"])


def test_a_folder_that_is_marked_read_only_takes_notes(make_vault, monkeypatch):
    vault = make_vault({})
    real = Path.stat

    def marked(path, **options):
        status = real(path, **options)
        return os.stat_result((stat.S_IFDIR | 0o555, *status[1:])) if path == vault.root else status

    monkeypatch.setattr(Path, "stat", marked)
    assert Files(vault.root, set()).create("Note.md", "Text")


def test_another_case_of_a_vaults_path_is_the_same_vault(make_vault, cli):
    root = make_vault({}).root
    first, second = (
        cli("remember", "Prefer pnpm", "--vault", path, "--json").json for path in (root, str(root).upper())
    )
    assert (second["id"], second["status"]) == (first["id"], "reinforced")
    assert len(list(Path(os.environ["GRAPHIFY_HOME"]).glob("state/*/vault.json"))) == 1


@pytest.mark.parametrize("name", ["DIARY.md", "Diary.md.", "Diary.md::$DATA", r"x\..\Diary.md", r"..\Outside.md"])
def test_no_other_spelling_reads_what_is_hidden(make_vault, tmp_path, name):
    (tmp_path / "Outside.md").write_text("Secret")
    with pytest.raises(GraphifyError):
        make_vault({"Diary.md": "Secret", ".graphifyignore": "Diary.md"}).read(name)
