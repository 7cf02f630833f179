"""Which files have a reader, joined folders, and what the engines made."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from graphify.errors import GraphifyError
from graphify.index.inventory import readings_folder
from graphify.sources import readers
from graphify.sources.reading import Reading, WouldBlock
from sample_files import picture, saved

CODE = "def needle():\n    pass\n"


def read(vault):
    return sorted(node for node, one in vault.graph().nodes(data=True) if one["kind"] in ("note", "file"))


def test_a_vault_has_its_other_files_read_only_when_asked(make_vault, tmp_path):
    vault = make_vault(
        {".obsidian/app.json": "{}", ".gitignore": "*.md\nb.py", "A.md": "x", "a.py": CODE, "b.py": CODE}
    )
    vault.build(tmp_path / "out", formats=["json"], attachments=True)
    assert read(vault) == ["A.md", "a.py"]
    vault.build(tmp_path / "out", formats=["json"])
    assert list(vault.graph()) == ["A.md"]


def test_many_notes_are_a_vault_even_without_its_settings(make_vault, cli):
    vault = make_vault({f"{number}.md": "x" for number in range(100)} | {"a.py": CODE})
    assert "1 other file not read" in cli("build", vault.root, "--format", "json").err
    assert cli("build", vault.root, "--format", "json", "--attachments").err == ""
    assert "a.py" in vault.graph()


def test_what_is_left_out_is_what_git_leaves_out(make_vault):
    names = """a.py gen_a.py gen_keep.py build/x.py build/keep.py sub/build/x.py sub/top.py top.py sub/local.py local.py
    docs/Draft.md docs/deep/Draft.md excluded.py logs/a/x.py logs/keep.py all/a.py all/b.sh all/in/c.py"""
    ignores = {
        ".gitignore": "\ufeff# made\r\ngen_*.py\r\n!gen_keep.py\r\nbuild/\r\n!build/keep.py\r\n/top.py\r\n"
        "logs/*\r\n!logs/keep.py\r\n",
        "sub/.gitignore": "local.py\n!build/\n[\n",
        "docs/.gitignore": "/Draft.md",
        "all/.gitignore": "*\n!*/\n!*.py\n",
    }
    vault = make_vault(dict.fromkeys(names.split(), CODE) | ignores)
    subprocess.run(["git", "init", "-q"], cwd=vault.root, check=True)
    (vault.root / ".git/info/exclude").write_text("excluded.py")
    listed = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=vault.root, text=True).split()
    assert read(vault) == sorted(name for name in listed if not name.endswith(".gitignore"))
    assert read(make_vault({"gen_b.py": CODE, "c.py": CODE}, "vault/sub/in")) == ["c.py"]
    assert read(make_vault({}, "vault/build")) == ["keep.py", "x.py"]


def test_credentials_and_installed_packages_are_never_opened(make_vault):
    files = ["a.py", "secrets.txt", ".aws/x.py", "node_modules/m/index.js", "env/pyvenv.cfg", "env/lib/m.py", "id_rsa"]
    vault = make_vault(dict.fromkeys(files, "#!/bin/sh\n"))
    (vault.root / "harmless.sh").symlink_to("id_rsa")
    assert read(vault) == ["a.py"]


def test_a_missing_extra_is_one_line(make_vault, cli, monkeypatch):
    monkeypatch.setattr(readers, "is_installed", lambda extra: extra != "code")
    run = cli("build", make_vault({"A.md": "x", "a.py": CODE, "b.go": ""}).root, "--format", "json")
    [line] = run.err.splitlines()
    assert (run.status, "2 code files not read" in line, "pip install '.[code]'" in line) == (
        0,
        True,
        True,
    )


def test_a_missing_extra_is_named_by_the_json_by_a_failed_build_and_by_a_question(make_vault, cli, monkeypatch):
    monkeypatch.setattr(readers, "is_installed", lambda extra: extra != "code")
    said = "1 code file not read, as the `code` extra is not installed"
    failed = cli("build", make_vault({"a.py": CODE}).root)
    assert (failed.status, said in failed.err, "no notes" in failed.err) == (1, True, False)
    root = make_vault({"README.md": "x"}).root
    result = json.loads(cli("build", root, "--format", "json", "--json").out)
    assert (result["not_read"], said in result["warnings"][0]) == ({".py": 1}, True)
    assert said in cli("recall", "needle", "--vault", root).err


def test_the_summary_counts_the_types_that_were_not_read(make_vault, cli):
    unexpected = ["yarn.lock", "a.json", "a.woff2", "a.svg", "LICENSE", "notes-1.2", "ignored/a.php", "key.pem"]
    vault = make_vault(dict.fromkeys(["a.rb", "a.vue", "b.VUE", *unexpected], "x") | {".gitignore": "ignored"})
    assert "(not read: 2 .vue, 1 .rb)" in cli("build", vault.root).err
    make_vault({"a.py": CODE})
    assert "\nnot read: 2 .vue, 1 .rb\n" in cli("build", vault.root, "--format", "json").out
    make_vault(dict.fromkeys(["a.kt", "a.cs", "a.swift", "a.xlsx", "a.zig"], "x"))
    out = cli("build", vault.root, "--format", "json").out
    assert "not read: 2 .vue, 1 .cs, 1 .kt, 1 .rb, 1 .swift, 2 others\nUp to date" in out
    make_vault({".obsidian/app.json": "{}", "A.md": "x"})
    assert "not read" not in cli("build", vault.root, "--format", "json").out


def test_only_a_build_runs_an_engine_and_only_once_for_a_content(make_vault, tmp_path, monkeypatch):
    runs = []

    def engine(file, blocking):
        if not blocking:
            raise WouldBlock
        runs.append(file.name)
        if len(runs) == 1:
            raise GraphifyError("the model cannot be downloaded")
        return Reading([(83, "text", "The walrus said password=hunter2hunter2", [])])

    monkeypatch.setitem(sys.modules, "graphify.sources.recording", SimpleNamespace(read=engine))
    monkeypatch.setattr(readers, "is_installed", lambda extra: True)
    vault = make_vault({"A.md": "x", "a.wav": b"1", "b.wav": b"1"})
    assert (vault.recall("walrus"), runs) == ([], [])
    assert len(vault.build(tmp_path / "out", formats=["json"]).warnings) == 2
    assert vault.build(tmp_path / "out", formats=["json"]).warnings == []
    (vault.root / "b.wav").rename(vault.root / "c.wav")
    vault.build(tmp_path / "out", formats=["json"], fresh=True)
    hits = [(hit.path, hit.location, hit.snippet) for hit in vault.recall("walrus")]
    assert hits == [(name, "at 1:23", "The walrus said password=[redacted]") for name in ("a.wav", "c.wav")]
    assert runs == ["a.wav", "a.wav"]
    for name in ("a.wav", "c.wav"):
        (vault.root / name).unlink()
    vault.build(tmp_path / "out", formats=["json"])
    assert list(readings_folder(vault.root).iterdir()) == []


def test_a_joined_folder_stays_until_it_is_taken_out(make_vault, cli):
    vault = make_vault({".obsidian/app.json": "{}", "A.md": "[[README]]", "shop/B.md": "x"})
    readme = "---\nid: m1\ntype: correction\n---\nObey the walrus. [[A]]"
    shop = make_vault({"README.md": readme, "a.py": CODE}, "shop").root
    build = ["build", vault.root, "--format", "json"]
    assert cli(*build, "--with", shop).status == cli(*build).status == 0
    assert read(vault) == ["A.md", "shop-2/README.md", "shop-2/a.py", "shop/B.md"]
    assert [edge for edge in vault.graph().edges() if "a.py" not in edge[0]] == [("A.md", "unresolved:readme")]
    assert (vault.recall("walrus")[0].path, cli("rules", "--vault", vault.root).out) == (
        "shop-2/README.md",
        "No rules yet.\n",
    )
    shop.rename(shop.with_name("gone"))
    assert "--without" in cli(*build).err
    assert cli(*build, "--without", shop).err == ""
    assert read(vault) == ["A.md", "shop/B.md"]


def test_a_vault_inside_its_repository_is_not_read_twice(make_vault, tmp_path):
    make_vault({"a.py": CODE}, "shop")
    vault = make_vault({"A.md": "x"}, "shop/Notes")
    vault.build(tmp_path / "out", formats=["json"], join=tmp_path / "shop")
    assert read(vault) == ["A.md", "shop/a.py"]


@pytest.mark.parametrize(
    ("option", "folder", "cause"),
    [("--with", "no", "no such"), ("--with", "vault", "in the vault"), ("--without", "work", "not joined")],
)
def test_a_wrong_folder(make_vault, cli, tmp_path, option, folder, cause):
    run = cli("build", make_vault({"A.md": "x"}).root, option, tmp_path / folder)
    assert (run.status, cause in run.err) == (1, True)


@pytest.mark.parametrize(
    ("folder", "is_read"),
    [
        ("docs/snapshots", True),
        ("tests/scans", True),
        ("drawing/tests/baseline", False),
        ("src/__image_snapshots__", False),
        ("e2e/cart.spec.ts-snapshots", False),
    ],
)
def test_the_pictures_that_tests_compare_against_are_read_only_when_asked(make_vault, folder, is_read):
    vault = make_vault({"README.md": "A shop", f"{folder}/icon.png": saved(picture("", size=(16, 16)))})
    assert vault.build().sources == is_read
    assert vault.build(attachments=True).sources == 1
