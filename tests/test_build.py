"""`graphify build`: its options, its care for the output folder, and `--watch`."""

import errno
import json
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path
from queue import Empty, Queue
from threading import Thread

import pytest

from graphify.errors import GraphifyError
from platforms import WINDOWS, needs_modes

EXPORTS = ["graph.json", "graph.html", "graph.svg", "graph.graphml", "graph.cypher", "GRAPH_REPORT.md"]
NOTES = {"Tea.md": "Brewed in a [[Pot]]. #drink", "Pot.md": "Made of [[Clay]]."}
OUT = Path("graphify-out")


@pytest.fixture
def vault(make_vault):
    return make_vault(NOTES)


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def inodes(folder):
    return {file.name: file.stat().st_ino for file in Path(folder).iterdir()}


def test_a_build_writes_every_export_and_a_second_one_nothing(vault, cli):
    summary = "2 notes, 3 links, 2 communities\n{} graphify-out" + f"{os.sep}: {', '.join(EXPORTS)}\n"
    assert cli("build", vault.root) == (0, summary.format("Wrote"), "")
    written = inodes(OUT)
    assert sorted(written) == sorted([*EXPORTS, ".gitignore"])
    assert cli("build", vault.root) == (0, summary.format("Up to date in"), "")
    assert inodes(OUT) == written
    assert contents(vault.root) == {name: text.encode() for name, text in NOTES.items()}


def test_format_out_and_json(vault, cli):
    run = cli("build", vault.root, "--format", "svg", "--format", "json", "--out", "a/b", "--json")
    assert run.json == {
        "out": str(Path("a/b").absolute()),
        "files": ["graph.json", "graph.svg"],
        "changed": True,
        "notes": 2,
        "sources": 0,
        "symbols": 0,
        "concepts": 0,
        "nodes": 4,
        "links": 3,
        "communities": 2,
        "not_read": {},
        "warnings": [],
    }
    assert sorted(os.listdir("a/b")) == [".gitignore", "graph.json", "graph.svg"]
    assert not OUT.exists()


def test_a_path_alone_is_short_for_build(vault, cli):
    assert cli(vault.root, "--format", "json", "--json").json["notes"] == 2


@pytest.mark.parametrize("out", ["graphify-out", "maps", "."])
def test_exports_inside_the_vault_are_never_read_back(vault, cli, monkeypatch, out):
    monkeypatch.chdir(vault.root)
    first = cli("build", "--out", out, "--json").json
    assert first["nodes"] == 4
    assert cli("build", "--out", out, "--json").json == first | {"changed": False}


def test_a_warning_is_no_failure_and_comes_again_when_nothing_changed(make_vault, cli):
    vault, warning = make_vault(NOTES | {"Latin.md": b"caf\xe9"}), "Latin.md: is not UTF-8 text; save it as UTF-8"
    for _ in range(2):
        run = cli("build", vault.root, "--json")
        assert (run.status, run.json["warnings"], run.err) == (0, [warning], f"warning: {warning}\n")


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("missing", "no such folder"),
        ("Tea.md", "is a file, not a folder"),
        ("archives", "has no notes (.md files) or other readable files to build a graph from"),
        ("empty", "has no notes (.md files) or other readable files to build a graph from"),
    ],
)
def test_a_folder_without_notes_gives_one_line(make_vault, cli, path, cause):
    root = make_vault(NOTES | {"archives/a.zip": b""}).root
    (root / "empty").mkdir()
    assert cli("build", root / path) == (1, "", f"error: {root / path}: {cause}\n")
    assert not OUT.exists()


@pytest.mark.parametrize(
    "wrong", ["--format=pdf", "--algorithm=magic", "--resolution=0", "--resolution=nan", "--resolution=x", "--wat"]
)
def test_wrong_usage_exits_with_2(vault, cli, wrong):
    run = cli("build", vault.root, wrong)
    assert (run.status, run.out) == (2, "")
    assert wrong.partition("=")[0] in run.err.splitlines()[-1]


@pytest.mark.parametrize("wrong", [{"formats": []}, {"formats": ["pdf"]}, {"algorithm": "magic"}, {"resolution": -1}])
def test_wrong_arguments_in_python_are_value_errors(vault, wrong):
    with pytest.raises(ValueError, match=f"^{next(iter(wrong))} must be"):
        vault.build(**wrong)


def test_an_output_folder_that_is_a_file_gives_one_line(vault, cli):
    OUT.write_text("mine")
    run = cli("build", vault.root)
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert run.err.startswith(f"error: {OUT.absolute()}: cannot be made a folder: ") and "exists" in run.err


@pytest.mark.parametrize("algorithm", ["leiden", "louvain"])
def test_cold_builds_give_the_same_bytes_under_any_hash_seed(example_vault, tmp_path, algorithm):
    for seed in "12":
        subprocess.run(
            [sys.executable, "-m", "graphify", example_vault.root, "--out", seed, "--algorithm", algorithm],
            env=os.environ | {"PYTHONHASHSEED": seed, "GRAPHIFY_HOME": str(tmp_path / f"home-{seed}")},
            check=True,
        )
    assert contents("1").keys() == {*EXPORTS, ".gitignore"}
    assert contents("1") == contents("2")


def test_an_export_that_is_not_asked_for_is_brought_up_to_date_too(vault, make_vault):
    vault.build()
    make_vault({"Kettle.md": ""}).build(formats=["json"])
    assert [name for name, content in contents(OUT).items() if b"Kettle" not in content] == [".gitignore"]
    assert not vault.build().changed


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: os.truncate(path, 0)], ids=["deleted", "emptied"])
def test_a_harmed_export_is_written_again_and_no_other(vault, harm):
    vault.build()
    before, written = contents(OUT), inodes(OUT)
    harm(OUT / "graph.svg")
    assert vault.build().changed
    assert contents(OUT) == before
    assert inodes(OUT) | {"graph.svg": 0} == written | {"graph.svg": 0}


@pytest.mark.parametrize("damage", [{"counts": {}}, {"counts": {"x": 1}}, {"files": 3}], ids=str)
def test_a_damaged_receipt_only_costs_a_rewrite(vault, damage):
    first = vault.build()
    (receipt,) = Path(os.environ["GRAPHIFY_HOME"]).glob("cache/*/exports-*.json")
    receipt.write_text(json.dumps(json.loads(receipt.read_text()) | damage))
    assert vault.build() == first


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_write_leaves_the_old_file_whole(vault, make_vault, monkeypatch, code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    vault.build()
    before = contents(OUT)
    make_vault({"Kettle.md": ""}).graph()
    with monkeypatch.context() as broken:
        if code == errno.ENOSPC:
            broken.setattr(os, "fsync", fail)
        else:
            opened = os.open
            broken.setattr(
                os, "open", lambda path, *more: (fail if str(path).endswith(".tmp") else opened)(path, *more)
            )
            broken.setattr(Path, "unlink", fail)
        with pytest.raises(GraphifyError, match=f"graph.json: cannot be written: {os.strerror(code)}$"):
            vault.build()
    assert contents(OUT) == before
    assert vault.build().notes == 3


@needs_modes
def test_an_export_that_the_user_made_private_stays_so(vault, make_vault):
    vault.build()
    (OUT / "graph.json").chmod(0o600)
    assert make_vault({"Kettle.md": ""}).build().changed
    assert stat.S_IMODE((OUT / "graph.json").stat().st_mode) == 0o600


@pytest.mark.parametrize("we_were_first", [False, True])
def test_the_files_of_another_tool_are_replaced_only_by_force(vault, cli, we_were_first):
    if we_were_first:
        vault.build()
    OUT.mkdir(exist_ok=True)
    for name, text in {"GRAPH_REPORT.md": "# Graph Report", ".graphify_root": "."}.items():
        (OUT / name).write_text(text)
    before, theirs = contents(OUT), OUT.absolute() / "GRAPH_REPORT.md"
    refusal = f"error: {theirs}: was not written by this graphify; choose another --out, or pass --force\n"
    assert cli("build", vault.root) == (1, "", refusal)
    assert contents(OUT) == before
    assert cli("build", vault.root, "--force").status == 0
    assert "\n# vault\n" in theirs.read_text("utf-8")
    assert cli("build", vault.root).status == 0


def test_our_own_files_are_known_without_the_cache(vault, tmp_path, monkeypatch):
    vault.build()
    monkeypatch.setenv("GRAPHIFY_HOME", str(tmp_path / "elsewhere"))
    assert vault.build().changed


class Watcher:
    """`build --watch` in a process of its own. It prints a dot for each build, even one with nothing to do."""

    SCRIPT = """if True:
        import sys
        from graphify.interfaces import cli
        from graphify import Vault
        cli.console._PROGRESS_AFTER = float("inf")  # a busy machine would print progress
        build = Vault.build
        Vault.build = lambda *arguments, **options: (build(*arguments, **options), print(".", flush=True))[0]
        sys.exit(cli.main())
    """

    def __init__(self, root, out):
        command = [sys.executable, "-c", self.SCRIPT, "build", root, "--out", out, "--watch", "--json"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        self._lines = Queue()
        Thread(target=lambda: [self._lines.put(line.strip()) for line in self.process.stdout], daemon=True).start()

    def next_line(self):
        while (line := self._lines.get(timeout=60)) == ".":
            pass
        return line

    def next_build(self):
        return json.loads(self.next_line())

    def comes_to_rest(self):
        for _ in range(10):
            try:
                assert self._lines.get(timeout=1) == "."
            except Empty:
                return True
        return False


@pytest.fixture
def watch():
    started = []
    yield lambda *arguments: started.append(Watcher(*arguments)) or started[-1]
    for watcher in started:
        watcher.process.kill()
        watcher.process.wait()


def test_watch_builds_on_each_change_and_not_on_its_own_output(vault, make_vault, watch, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_HOME", str(vault.root / "Caches"))  # as when the vault is the home folder
    watcher = watch(vault.root, vault.root / "maps")
    assert watcher.next_build()["nodes"] == 4
    make_vault({"new/Kettle.md": ""})
    assert watcher.next_build()["nodes"] == 5
    assert watcher.comes_to_rest()
    make_vault({"graph.svg": "<svg/>"})  # the user's own, for all its name
    assert watcher.next_build()["nodes"] == 6
    make_vault({".graphifyignore": "new/"})
    assert watcher.next_build()["nodes"] == 5
    if not WINDOWS:  # where Ctrl+C goes to a whole console, and so to pytest too
        watcher.process.send_signal(signal.SIGINT)
        assert watcher.process.wait(60) == 0


def test_watch_sees_a_joined_folder(vault, make_vault, watch):
    vault.build("first", formats=["json"], join=[make_vault({"README.md": "Tea"}, "shop").root])
    watcher = watch(vault.root, OUT)
    nodes = watcher.next_build()["nodes"]
    make_vault({"CHANGES.md": "Milk"}, "shop")
    assert watcher.next_build()["nodes"] == nodes + 1


def test_watch_outlives_a_failed_build(vault, make_vault, watch):
    watcher = watch(vault.root, OUT)
    assert watcher.next_build()["notes"] == 2
    (vault.root / ".graphifyignore").mkdir()
    assert watcher.next_line().startswith(f"error: {vault.root / '.graphifyignore'}: ")
    (vault.root / ".graphifyignore").rmdir()
    make_vault({"Kettle.md": ""})
    assert watcher.next_build()["notes"] == 3


@pytest.mark.skipif(sys.platform != "linux", reason="other systems take only Unicode names")
def test_watch_outlives_a_name_that_is_not_utf_8(vault, make_vault, watch):
    watcher = watch(vault.root, OUT)
    assert watcher.next_build()["notes"] == 2
    assert watcher.comes_to_rest()
    make_vault({"caf\udce9.md": ""})
    assert watcher.next_build()["notes"] == 3
    make_vault({"Kettle.md": ""})
    assert watcher.next_build()["notes"] == 4
