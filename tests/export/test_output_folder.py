"""The output folder leaks nothing: not to git, not to other users, and not through an export that was left behind."""

import json
import os
import shlex
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from graphify import Vault
from graphify.errors import GraphifyError
from graphify.export.output import OutputFolder, file_stamp
from graphify.graph.history import history_file
from graphify.support.folders import vault_folder
from platforms import needs_modes

SAID = "The biopsy came back clear on Friday"
NOTES = {"Zebra.md": f"{SAID}, says [[Pot]].", "Pot.md": "Made of [[Clay]].", "Clay.md": "It is dug."}
APP = {".obsidian/app.json": "{}"}
PRIVATE = {"Zebra.md": f"---\nprivate: true\n---\n{SAID}.", "Pot.md": "Made of [[Clay]]."}
OUT = Path("graphify-out")


def git(*arguments):
    return subprocess.run(["git", *arguments], check=True, capture_output=True, text=True).stdout


def staged():
    git("add", "-A")
    return git("ls-files").split("\n")[:-1]


def holding(text, *folders):
    files = [file for folder in folders for file in Path(folder).rglob("*") if file.is_file()]
    return sorted(file.name for file in files if text.lower().encode() in file.read_bytes().lower())


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


@pytest.mark.parametrize("git_first", [True, False])
@pytest.mark.parametrize("out", ["graphify-out", "new/folder", "do[c]s", "."])
def test_git_stages_the_users_files_and_none_of_ours(make_vault, out, git_first):
    make_vault({".gitignore": "*.log", "do[c]s/mine.txt": "mine", "do[c]s/a.log": ""}, name="work")
    if git_first:
        git("init", "-q")
    make_vault(NOTES).build(out, obsidian=True)
    git("init", "-q")
    Path(out, "later.txt").write_text("mine")
    assert staged() == sorted([".gitignore", "do[c]s/mine.txt", Path(out, "later.txt").as_posix()])
    if git_first:
        assert Path(".gitignore").read_text() == "*.log"


def test_a_rule_that_lets_in_a_type_does_not_let_in_an_export(make_vault):
    git("init", "-q")
    Path(".gitignore").write_text("!*.json\n")
    make_vault(NOTES).build(".")
    assert staged() == [".gitignore"]


def test_the_user_can_share_one_export(make_vault):
    git("init", "-q")
    make_vault(NOTES).build()
    (OUT / ".gitignore").write_text((OUT / ".gitignore").read_text().replace("/graph.svg", "!/graph.svg"))
    assert staged() == ["graphify-out/graph.svg"]
    assert make_vault({"New.md": ""}).build().warnings == []
    assert staged() == ["graphify-out/graph.svg"]


def test_tracked_exports_are_named_with_the_command_that_untracks_them(make_vault):
    git("init", "-q")
    vault = make_vault(NOTES)
    vault.build("my out", obsidian=True)
    git("add", "-f", "my out/graph.json", "my out/obsidian-vault")
    (warning,) = vault.build("my out").warnings
    git(*shlex.split(warning.partition("with: git ")[2]))
    assert (staged(), vault.build("my out").warnings) == ([], [])


@needs_modes
@pytest.mark.parametrize("app", [APP, {}], ids=["vault", "folder"])
@pytest.mark.parametrize("closed", ["Zebra.md", "."])
def test_modes_follow_the_notes_at_once(make_vault, app, closed):
    vault = make_vault(NOTES | app)
    vault.build(obsidian=True)
    assert mode(OUT / "graph.json") == mode(vault.root / "Pot.md")
    (vault.root / closed).chmod(mode(vault.root / closed) & 0o700)
    vault.build()
    made = [OUT, *OUT.glob("[!.]*"), *OUT.rglob("*.md")]
    if closed == "Zebra.md":
        made += (vault.root / "60-graphify").rglob("*")
    assert [path for path in made if mode(path) & 0o077] == []


@needs_modes
def test_a_draft_is_no_wider_than_the_notes(make_vault, monkeypatch):
    vault, drafts = make_vault(NOTES | APP), []
    (vault.root / "Zebra.md").chmod(0o600)
    monkeypatch.setattr(os, "fsync", lambda _: drafts.extend(map(mode, Path("..").glob("[vw]*/**/.graphify-*.tmp"))))
    before = mode(".")
    Path("mine.txt").write_text("mine")
    vault.build(".", obsidian=True)
    assert (set(drafts), mode(".")) == ({0o600}, before)


@pytest.mark.parametrize("app", [APP, {}], ids=["vault", "folder"])
@pytest.mark.parametrize("lost", ["nothing", "cache", "."])
def test_one_format_takes_a_private_note_out_of_all(make_vault, tmp_path, app, lost):
    vault = make_vault(NOTES | app)
    vault.build(obsidian=True)
    shutil.rmtree(tmp_path / "graphify-home" / lost, ignore_errors=True)
    make_vault(PRIVATE).build(formats=["json"])
    assert holding("zebra", OUT, vault.root) == []
    assert holding("biopsy", OUT, vault.root) == ["Zebra.md"]
    assert ("graph.html" in holding("It is dug", OUT)) == (lost != ".")


def test_nothing_outlives_the_last_note(make_vault):
    vault = make_vault({"Zebra.md": f"{SAID}. #health"} | APP)
    vault.build(obsidian=True)
    with pytest.raises(GraphifyError, match="has no notes"):
        make_vault({"Zebra.md": PRIVATE["Zebra.md"]}).build()
    assert holding("zebra", OUT, vault.root) == []


def test_no_text_holds_for_all_of_the_folder_and_a_later_format_does_not_undo_it(make_vault):
    vault = make_vault(NOTES)
    vault.build(obsidian=True)
    vault.build(formats=["json"], text=False)
    assert holding("biopsy", OUT) == []
    make_vault({"New.md": ""}).build(formats=["json"])
    assert holding("biopsy", OUT) == ["graph.json"]


@pytest.mark.parametrize("how", ["plainly", "through a link", "moved in", "by another user", "from a subfolder"])
def test_nightly_never_puts_text_into_an_export_without_it(make_vault, cli, monkeypatch, tmp_path, how):
    vault = make_vault(NOTES | APP | {"Work/A.md": "Work."})
    vault.build(obsidian=True)
    vault.build("maps", formats=["json"], obsidian=True, text=False)
    Path("link").symlink_to(OUT)
    with monkeypatch.context() as other:
        if how == "by another user":
            other.setenv("GRAPHIFY_HOME", str(tmp_path / "other"))
        out = {"through a link": "link", "moved in": "share"}.get(how, OUT)
        Vault(vault.root / "Work" if how == "from a subfolder" else vault.root).build(out, text=False)
    if how == "moved in":
        shutil.rmtree(OUT)
        Path("share").rename(OUT)
    make_vault({"New.md": "More."})
    assert cli("nightly", "--vault", vault.root).status == 0
    assert holding("biopsy", OUT, vault.root) == ["Zebra.md"]
    assert ("graph.json" in holding("New.md", OUT)) == (how in ("plainly", "through a link"))


def test_nightly_does_not_add_a_folder_that_was_joined_later(make_vault, cli):
    vault = make_vault(NOTES)
    vault.build()
    vault.build("other", join=[make_vault({"README.md": "A client."}, name="client").root])
    cli("nightly", "--vault", vault.root)
    assert holding("client/README", OUT) == []


def test_the_first_releases_receipt_says_how_exports_were_made(make_vault, cli):
    vault = make_vault(NOTES)
    vault.build(formats=["json", "html"])
    next(vault_folder("state", vault.root).glob("output-*")).unlink()
    files = {name: ["old", file_stamp(OUT / name)] for name in ("graph.json", "graph.html")}
    made = {"formats": ["json"], "method": ["leiden", 1.0], "text": True, "obsidian": False}
    receipt = {"files": files, "counts": {}, "folder": str(OUT.absolute()), "made": made}
    next(vault_folder("cache", vault.root).glob("exports-*")).write_text(json.dumps(receipt))
    cli("nightly", "--vault", make_vault({"New.md": ""}).root)
    assert (holding("New.md", OUT), holding("biopsy", OUT)) == (["graph.html", "graph.json"], ["graph.json"])


@pytest.mark.parametrize("kept", [False, True], ids=["replaced", "added to"])
@pytest.mark.parametrize("name", ["GRAPH_REPORT.md", "graph.svg"])
def test_the_users_words_in_a_used_folder_are_never_overwritten(make_vault, cli, name, kept):
    vault = make_vault(NOTES)
    vault.build()
    mine = (OUT / name).read_bytes() * kept + b"My own words"
    (OUT / name).write_bytes(mine)
    if kept:
        make_vault({"New.md": ""}).build()
    else:
        with pytest.raises(GraphifyError, match=r"pass --force$"):
            make_vault({"New.md": ""}).build()
    vault.build(formats=["json"])
    cli("nightly", "--vault", vault.root)
    assert (OUT / (f"{name}.edited-1" if kept else name)).read_bytes() == mine
    assert vault.build(force=True).changed == (not kept)  # only a foreign file is still in the way


def test_fresh_leaves_a_later_versions_communities_alone(make_vault):
    vault = make_vault(NOTES)
    history_file(vault.root).write_text('{"version": 99}')
    with pytest.raises(GraphifyError, match="from a newer graphify"):
        vault.build(fresh=True)
    assert history_file(vault.root).read_text() == '{"version": 99}'


def test_copies_leave_out_what_is_hidden(make_vault):
    card = {"nodes": [{"id": "1", "type": "text", "text": "Open %%biopsy%%"}], "edges": []}
    make_vault({"A.md": "Open %% biopsy %% <private>biopsy</private>", "B.canvas": json.dumps(card)}).build(
        obsidian=True
    )
    assert holding("biopsy", OUT) == []
    assert {"A.md", "B.canvas"} <= set(holding("Open", OUT))


def test_exports_that_an_interrupted_build_had_moved_do_not_count_as_edited(make_vault, monkeypatch):
    make_vault(NOTES).build()
    vault = make_vault({"Later.md": "[[Zebra]]"})
    save_record = OutputFolder._save_record

    def interrupted_after_moving(output, method, upcoming=()):
        if not upcoming:
            raise KeyboardInterrupt
        save_record(output, method, upcoming)

    with monkeypatch.context() as broken, pytest.raises(KeyboardInterrupt):
        broken.setattr(OutputFolder, "_save_record", interrupted_after_moving)
        vault.build()
    assert vault.build().warnings == []
    assert not list(Path("graphify-out").glob("*edited*"))
