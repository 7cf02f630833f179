"""Damage that SQLite does not notice changes no answer, and whole files are not taken for damaged."""

import os
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from graphify import Vault
from graphify.index import checksums
from graphify.index.database import INDEX_VERSION, check_index, peek, with_index
from graphify.index.vectors import vector_store, vectors_file
from graphify.support.folders import vault_folder

TRIES = int(os.environ.get("TRIES", 12))


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = tmp_path / "vault"
    (root / ".obsidian").mkdir(parents=True)
    (root / "Rent.md").write_text("The rent is 4100 a month. See [[Flat]].\n")
    (root / "Flat.md").write_text("Two rooms.\n")
    monkeypatch.setenv("GRAPHIFY_VAULT", str(root))
    monkeypatch.setattr("graphify.notes.scan._SETTLING_NS", 0)
    Vault(root).recall("rent")
    return root


def index_of(root):
    return vault_folder("cache", root) / "index.sqlite"


def rot(root, change):
    """As a disk does it: no size or time shows it."""
    index = index_of(root)
    index.write_bytes(change(index.read_bytes()))
    now = index.stat()
    index.with_name("index-stamp-v1").write_text(f"{now.st_ino} {now.st_size} {now.st_mtime_ns} {now.st_ctime_ns}")


def raise_rent(content):
    assert b"4100" in content
    return content.replace(b"4100", b"9100")


def rent(root):
    return Vault(root).recall("rent")[0].snippet


def test_a_first_build_that_copies_its_log_early_has_right_checksums(make_vault, monkeypatch):
    monkeypatch.setattr(checksums, "_SMALL", 0)
    direct_writes = []
    after_write = checksums.Checksums.after_direct_write
    monkeypatch.setattr(checksums.Checksums, "after_direct_write", lambda sums: direct_writes.append(after_write(sums)))
    vault = make_vault({"Rent.md": "The rent is 4100 a month."})
    vault.build(formats=["json"])
    assert len(direct_writes) == 2  # the switch to the log, and the copy
    assert check_index(vault.root)
    rot(vault.root, raise_rent)
    assert not check_index(vault.root)


def test_any_command_finds_what_another_program_changed(root, cli):
    index_of(root).write_bytes(raise_rent(index_of(root).read_bytes()))
    assert peek(root, lambda db: "answer") is None
    run = cli("recall", "rent")
    assert "4100" in run.out and "the index is damaged" in run.err
    assert cli("recall", "rent").err == ""


@pytest.mark.parametrize("words", [("build", "--format", "json"), ("doctor",)], ids=lambda words: words[0])
def test_a_build_and_doctor_find_what_the_disk_changed(root, cli, words):
    rot(root, raise_rent)
    assert "9100" in rent(root)
    run = cli(*words)
    assert "damaged" in run.out + run.err
    assert "4100" in rent(root)


def test_a_write_does_not_give_damage_a_good_checksum(root):
    rot(root, raise_rent)
    (root / "Other.md").write_text("Shares the damaged pages.\n")
    rent(root)
    assert "4100" in rent(root)


def test_the_first_command_after_a_crash_verifies(root):
    dying = (
        "import os, sys, pathlib; from graphify.index.database import with_index;"
        "with_index(pathlib.Path(sys.argv[1]), lambda db: (db.write_meta('last', 'words'), os._exit(0)))"
    )
    subprocess.run([sys.executable, "-c", dying, root], check=True)
    assert peek(root, lambda db: db.read_meta("last")) == "words"
    Vault(root).build(root.parent / "out", formats=["json"])
    assert with_index(root, lambda db: db.read_meta("last")) == "words"  # a crash alone is no damage

    subprocess.run([sys.executable, "-c", dying.replace("words", "more"), root], check=True)
    rot(root, raise_rent)
    assert "4100" in rent(root)


def test_every_flipped_bit_is_found(root, cli):
    chance = random.Random(13)
    for _ in range(TRIES):
        with_index(root, lambda db: db.write_meta("old", 1))
        content = bytearray(index_of(root).read_bytes())
        at = chance.randrange(chance.choice([100, 16384, len(content)]))
        content[at] ^= 1 << chance.randrange(8)
        index_of(root).write_bytes(content)
        run = cli("recall", "rent")
        assert run.status == 0 and "4100" in run.out, (at, run.err)
        assert with_index(root, lambda db: db.read_meta("old")) is None, at


def test_ordinary_use_is_never_taken_for_damage(root, cli):
    build = ("build", "--format", "json")
    cli(*build)
    memory = cli("remember", "The boiler is serviced in May", "--json").json["id"]
    with closing(sqlite3.connect(index_of(root))) as reader:  # keeps the log from being copied
        reader.execute("SELECT * FROM meta").fetchall()
        runs = [cli("remember", "Bins go out on Monday"), cli(*build), cli("journal", "Painted")]
    runs += [cli("forget", memory, "--purge"), cli(*build), cli(*build, "--fresh"), cli(*build)]
    assert [(run.status, "damaged" in run.err) for run in runs] == [(0, False)] * len(runs)


def test_an_idle_build_of_a_large_index_reads_no_page(root, cli, monkeypatch):
    cli("build", "--format", "json")
    monkeypatch.setattr(checksums, "_SMALL", 0)
    monkeypatch.setattr(checksums, "crc32", None)
    assert cli("build", "--format", "json").status == cli("recall", "rent").status == 0


def test_an_earlier_versions_text_does_not_linger(root):
    for file in index_of(root).parent.glob("index*"):
        file.unlink()
    with closing(sqlite3.connect(index_of(root))) as old:
        old.executescript(
            f"""PRAGMA page_size = 16384; PRAGMA secure_delete = OFF; PRAGMA journal_mode = WAL;
            PRAGMA user_version = {INDEX_VERSION - 1}; CREATE TABLE texts (text); CREATE TABLE gone (text);
            INSERT INTO texts VALUES ('hunter2'); INSERT INTO gone VALUES ('{"hunter2" * 300_000}'); DROP TABLE gone;"""
        )
    assert "4100" in rent(root)
    assert not any(b"hunter2" in file.read_bytes() for file in index_of(root).parent.glob("index*"))


def test_vectors_of_version_1_are_kept_and_a_damaged_one_is_not(root):
    with closing(sqlite3.connect(vectors_file(root))) as old:
        old.execute("CREATE TABLE vectors (model, digest, vector, PRIMARY KEY (model, digest))")
        old.executemany("INSERT INTO vectors VALUES ('m', ?, ?)", [(b"a", b"first vector"), (b"b", b"other vector")])
        old.executescript("PRAGMA user_version = 1")
    with vector_store(root, "m") as store:
        assert store.read() == {b"a": b"first vector", b"b": b"other vector"}
    vectors_file(root).write_bytes(vectors_file(root).read_bytes().replace(b"first", b"firsu"))
    with vector_store(root, "m") as store:
        assert store.read() == {b"b": b"other vector"}
