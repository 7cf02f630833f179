"""An edited export that is set aside stays out of git, and a purge reaches a former vault's databases."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from graphify.support.folders import vault_folder

SAID = "The zanzibar ledger is kept under the stairs"
OTHER = "Where do the spare keys hang?"
RELEASED_STATE = Path(__file__).parent.parent / "promises/releases/0.1.0/state"


def git(*words):
    return subprocess.run(["git", *words], check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("out", ["graphify-out", "exports", "docs"])
def test_an_edited_export_that_is_set_aside_is_ignored_by_git(make_vault, cli, out):
    vault = make_vault({"Ledger.md": SAID})
    git("init", "-q")
    Path("docs").mkdir()
    Path("docs/mine.md").write_text("Mine.")
    assert cli("build", vault.root, "--out", out).status == 0
    for number in (1, 2):
        with Path(out, "GRAPH_REPORT.md").open("a") as report:
            report.write(f"My line {number}\n")
        assert cli("build", vault.root, "--out", out).status == 0
        assert Path(out, f"GRAPH_REPORT.md.edited-{number}").read_text().endswith(f"My line {number}\n")
    git("add", "--all")
    assert [file for file in git("ls-files").split() if not file.endswith(".gitignore")] == ["docs/mine.md"]


@pytest.mark.parametrize(
    ("store", "add", "read"),
    [
        ("buffer.sqlite", "INSERT INTO questions VALUES (1, ?, '[]')", "SELECT question FROM questions"),
        ("telegram.sqlite", "INSERT INTO for_agent VALUES (NULL, 1, ?, '')", "SELECT text FROM for_agent"),
    ],
    ids=["buffer", "telegram"],
)
def test_a_purge_cleans_the_databases_of_a_deleted_vault(make_vault, cli, tmp_path, store, add, read):
    vault = make_vault({".obsidian/app.json": "{}"})
    memory = vault.remember(SAID)
    old = shutil.copytree(vault.root, tmp_path / "old")
    assert cli("recall", "ledger", "--vault", old).status == 0
    file = shutil.copyfile(RELEASED_STATE / store, vault_folder("state", old) / store)
    with closing(sqlite3.connect(file)) as db, db:
        db.executemany(add, [[SAID], [OTHER]])
    assert b"zanzibar" in file.read_bytes()
    shutil.rmtree(old)

    assert cli("forget", "--purge", memory.id, "--vault", vault.root).status == 0
    assert [one.name for one in file.parent.glob(f"{store}*") if b"zanzibar" in one.read_bytes()] == []
    with closing(sqlite3.connect(file)) as db:
        assert (OTHER,) in db.execute(read).fetchall()
