"""In a repository, `build` and the questions after it mean that repository, joined with its memories."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from graphify import Vault
from graphify.index.database import peek
from graphify.interfaces.claude.mcp.tools import Tools

RULE = "Never retry refresh_token in src/auth.py, because the nonce is spent"
NOT_OURS = ("zanzibar", "therapy", "publish_post", "hushhush", "lanternfish")
DOCUMENT = "# {0}\n\n## Nonce cache\n\n{0} uses the nonce cache. A nonce cache {0} needs is small.\n"


def git(folder, *arguments):
    command = ["git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def make_repository(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", f"Start {folder.name}")
    return folder


def text_in(folder):
    return "\n".join(file.read_text(errors="replace") for file in folder.rglob("*") if file.is_file()).lower()


def nodes_in(folder):
    return {node["id"]: node for node in json.loads((folder / "graphify-out/graph.json").read_text())["nodes"]}


def found(cli, *arguments):
    return [hit["path"] for hit in cli("recall", *arguments, "--json").json["hits"]]


@pytest.fixture
def vault(make_vault):
    return make_vault(
        {
            ".obsidian/app.json": "{}",
            "Therapy.md": "I dreamt of refresh_token and the nonce cache. #nonce-cache [[Lanternfish]]",
            "40-MEMORY/fact/Hushhush.md": "---\nproject: shop\nprivate: true\n---\nhushhush about src/auth.py",
        }
    )


@pytest.fixture
def plain_shop(tmp_path, monkeypatch):
    files = {
        "src/auth.py": "def refresh_token():\n    return 1\n",
        "src/cart.py": "from src.auth import refresh_token\n\ndef checkout_cart():\n    return refresh_token()\n",
        "src/empty.py": "",
        "README.md": DOCUMENT.format("Checkout"),
        "DESIGN.md": DOCUMENT.format("Login"),
    }
    monkeypatch.chdir(make_repository(tmp_path / "shop", files))
    return Path.cwd()


@pytest.fixture
def shop(cli, vault, plain_shop, tmp_path):
    blog = make_repository(tmp_path / "blog", {"post.py": "def publish_post(): ...\n"})
    vault.seen_from(blog).remember("The blog opens on zanzibar day, with its own src/auth.py")
    vault.build(tmp_path / "own", formats="json", join=[blog])
    assert cli("setup", "--vault", vault.root).status == 0
    cli("remember", RULE)
    cli("remember", "Use uv, not pip", "--global")
    footer = "Project: [[shop]]\nRelated: [[Use uv, not pip]], [[Therapy]]"
    (vault.root / "40-MEMORY/fact/Carts.md").write_text(f"---\nproject: shop\n---\nCarts expire.\n\n{footer}\n")
    return plain_shop


def test_build_and_the_questions_after_it_use_one_graph(cli, shop, monkeypatch):
    untracked = git(shop, "status", "--porcelain")
    monkeypatch.chdir(shop / "src")
    assert "This is shop with its memories" in cli("build").out
    nodes = nodes_in(shop)
    memory = next(node for node in nodes if "Never retry" in node)
    assert "40-MEMORY/preference/Use uv, not pip.md" in nodes
    assert git(shop, "status", "--porcelain") == untracked

    assert {memory, "shop/src/auth.py"} <= set(found(cli, "refresh_token"))
    assert memory in found(cli, "--near", "src/auth.py")
    assert cli("path", memory, "checkout_cart", "--json").json["path"][-1] == "shop/src/cart.py::checkout_cart"
    about = cli("explain", "refresh_token", "--json").json
    assert memory in [link["node"] for link in about["links_in"]]
    assert about["community"]["name"] == nodes[about["id"]]["community_name"]

    tools = Tools(shop, None)
    assert "shop/src/cart.py" in tools.search_memory("checkout_cart")["results"]
    assert tools.explain_note("refresh_token")["community"]["size"] == about["community"]["size"]
    assert tools.find_path(memory, "checkout_cart")["found"]

    monkeypatch.chdir(shop)
    assert not cli("build", ".", "--json").json["changed"]  # and the questions moved no community
    (shop / "src/tax.py").write_text("def add_duty(): ...\n")
    assert cli("explain", "add_duty", "--json").json["id"] == "shop/src/tax.py::add_duty"


def test_the_exports_hold_nothing_of_others_and_the_vault_gains_no_code(cli, shop, vault, tmp_path):
    cli("forget", cli("remember", "The lanternfish banner stays", "--json").json["id"])
    (vault.root / "Therapy bills.md").write_bytes(b"\xff")
    cli("build", "--vault", vault.root)
    assert "therapy" in text_in(shop / "graphify-out")

    built = cli("build", "--obsidian")
    assert built.status == 0, built.err
    exported = text_in(shop / "graphify-out")
    assert "nonce is spent" in exported and [word for word in NOT_OURS if word in exported] == []
    assert not (vault.root / "60-graphify").exists()
    assert "Therapy" not in cli("deep", "list").out
    assert set(vault.in_repository(shop).graph()) == set(nodes_in(shop))

    # The index that hooks read is the vault's.
    assert not peek(vault.root, lambda index: index.has_file("shop/src/auth.py"))
    assert "edited" not in cli("build", vault.root, "--obsidian").err
    assert "shop/src/auth.py" not in nodes_in(shop) and "checkout_cart" not in text_in(vault.root)


def test_notes_of_no_project_are_still_found_and_other_projects_when_asked_for(cli, shop, vault):
    cli("build")
    assert found(cli, "dreamt")[0] == "Therapy.md"
    assert cli("explain", "Therapy", "--json").json["id"] == "Therapy.md"
    assert found(cli, "zanzibar") == found(cli, "publish_post") == found(cli, "hushhush") == []
    assert "zanzibar" not in cli("explain", "src/auth.py").out
    assert found(cli, "zanzibar", "--project", "blog") and found(cli, "zanzibar", "--vault", vault.root)

    assert cli("build", "--without", ".").status == 0
    assert found(cli, "zanzibar") and "shop/src/cart.py" not in found(cli, "checkout_cart")


def test_a_worktree_has_its_own_code_and_a_moved_repository_keeps_its_graph(cli, shop, tmp_path, monkeypatch):
    cli("build")
    git(shop, "worktree", "add", "-q", tree := tmp_path / "feature")
    (tree / "src/tax.py").write_text("def add_duty(): ...\n")
    monkeypatch.chdir(tree)
    cli("build")
    assert "shop/src/tax.py" in nodes_in(tree) and "nonce is spent" in text_in(tree / "graphify-out")

    monkeypatch.chdir(shop.rename(tmp_path / "store"))
    shutil.rmtree(tree)
    assert cli("explain", "refresh_token", "--json").json["id"] == "store/src/auth.py::refresh_token"
    assert cli("explain", "add_duty").status == 1
    assert cli("build").err == ""
    assert len(list((tmp_path / "graphify-home/cache").glob("*/repositories/*"))) == 1


def test_a_purge_and_the_nightly_run_reach_the_repositorys_graph(cli, shop, vault, tmp_path):
    stored = cli("remember", "The quokka banner in src/cart.py stays", "--json").json
    cli("build", "--obsidian")
    assert "quokka" in text_in(shop / "graphify-out")
    assert cli("forget", stored["id"], "--purge").status == 0
    assert "quokka" not in text_in(shop / "graphify-out") + text_in(tmp_path / "graphify-home")
    assert "shop/src/auth.py" in nodes_in(shop)

    note = vault.root / "40-MEMORY/fact/Carts.md"
    note.write_text(note.read_text().replace("---\n", "---\nprivate: true\n", 1))
    vault.nightly()
    exported = text_in(shop / "graphify-out")
    assert [word for word in ("carts expire", *NOT_OURS) if word in exported] == []


def test_a_missing_extra_is_named_at_every_build(cli, shop, monkeypatch):
    monkeypatch.setattr("graphify.sources.readers.is_installed", lambda extra: extra != "code")
    for built in (cli("build"), cli("build")):
        assert built.status == 0 and "`code` extra" in built.err


def test_without_setup_only_the_agent_or_a_dot_means_the_repository(cli, vault, plain_shop, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    cli("build")
    assert "Therapy.md" in nodes_in(plain_shop)
    cli("build", ".")
    assert cli("explain", "refresh_token").status == 0 and "Therapy.md" not in nodes_in(plain_shop)
    cli("build", "--without", ".")
    monkeypatch.setenv("CLAUDECODE", "1")
    cli("build")
    assert "shop/src/auth.py" in nodes_in(plain_shop)


def test_with_no_vault_the_repository_stands_alone(cli, plain_shop, monkeypatch):
    monkeypatch.chdir(plain_shop / "src")
    cli("build")
    assert "README.md" in nodes_in(plain_shop)
    assert cli("explain", "refresh_token", "--json").json["id"] == "src/auth.py::refresh_token"


def test_a_vault_a_clone_of_notes_and_the_home_folder_are_no_repositories(cli, vault, tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    monkeypatch.setenv("CLAUDECODE", "1")
    for folder in (vault.root, Path.home()):
        monkeypatch.chdir(make_repository(folder, {"tool.py": "def tool(): ...\n"}))
        cli("build")
        assert "Therapy.md" in nodes_in(folder)
    monkeypatch.chdir(make_repository(tmp_path / "garden", {"A.md": "[[B]]", "B.md": "Text."}))
    cli("build", ".")
    assert set(nodes_in(Path.cwd())) == {"A.md", "B.md"}


@pytest.mark.parametrize(("repository", "notes"), [("app", "app/notes"), ("notes/app", "notes")])
def test_a_vault_and_a_repository_inside_each_other(cli, tmp_path, monkeypatch, repository, notes):
    monkeypatch.chdir(top := make_repository(tmp_path / repository, {"a.py": "def b_c(): ...\n", "README.md": "Hi."}))
    (Vault.init(tmp_path / notes).root / "Therapy.md").write_text("Personal.")
    cli("setup", "--vault", tmp_path / notes)
    cli("remember", "Never call b_c twice")
    cli("build")
    exported = text_in(top / "graphify-out")
    assert "never call b_c" in exported and "therapy" not in exported
    assert cli("explain", "README.md").status == cli("explain", "b_c").status == 0


def test_a_folder_may_be_the_repositorys_or_the_vaults(cli, shop, vault, monkeypatch):
    cli("build")
    code = found(cli, "refresh_token", "--folder", "src")
    assert "shop/src/auth.py" in code and all(path.startswith("shop/src/") for path in code)
    assert "shop/src/auth.py" in vault.project_memory(shop).search("refresh_token", limit=5, folder="src").lines[0]
    monkeypatch.chdir(shop / "src")
    for spelled in (".", "src", "shop/src/", shop / "src"):
        assert found(cli, "refresh_token", "--folder", spelled) == code
    assert {path.split("/")[0] for path in found(cli, "--folder", "40-MEMORY")} == {"40-MEMORY"}
    assert "nor of shop" in cli("recall", "cart", "--folder", "lib").err
