"""What is decided about the shared store before any server is asked."""

import sys
from pathlib import Path

import pytest

from automation.nightly.observing import observe, ran
from graphify.agent.observations.paths import without_local_paths
from graphify.automation.postgres.connection import VARIABLE, record_joining, server_address, space_to_join
from graphify.errors import GraphifyError
from graphify.support.folders import user_folder
from graphify.support.locks import locked


@pytest.fixture
def vault(make_vault, monkeypatch):
    vault = make_vault({"A.md": "A note"})
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    return vault


@pytest.fixture
def no_driver(monkeypatch):
    """There is an address, and nothing that could connect to it."""
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.setenv(VARIABLE, "postgresql://db.invalid/notes")


def set_address(url):
    user_folder("config").mkdir(parents=True, exist_ok=True)
    (user_folder("config") / "config.toml").write_text(f'postgres_url = "{url}"')


def test_without_an_address_a_flush_is_idle_and_shared_recall_says_why(vault, cli):
    assert cli("flush", "--json").json == {"status": "local", "moved": 0}
    assert ((run := cli("recall", "note", "--shared")).status, VARIABLE in run.err) == (1, True)


def test_a_missing_driver_is_named(vault, cli, no_driver):
    assert ((run := cli("flush")).status, ".[postgres]" in run.err) == (1, True)


def test_a_flush_gives_way_to_a_run(vault, cli, no_driver):
    with locked(vault.root, "nightly"):
        assert cli("flush", "--json").json == {"status": "busy", "moved": 0}


def test_a_vault_can_be_kept_off_the_server(vault, cli, make_vault, no_driver):
    make_vault({".graphify/config.toml": 'shared_space = "Off"'})
    assert cli("flush", "--json").json["status"] == "local"
    assert "keeps this vault off Postgres" in cli("recall", "note", "--shared").err
    assert cli("forget", "--purge", vault.remember("Use tabs in Makefiles").id).err == ""


@pytest.mark.parametrize(
    "url",
    [
        "host=db password=hunter2",
        "mysql://me:hunter2@db/notes",
        "postgresql://me:a@hunter2@db/notes",
        "postgresql://me:a/hunter2@db/notes",
        "postgresql://db?password=a@hunter2",
        "postgresql://db:5432?password=a@hunter2",
        "postgresql://me:hunter2\n@db/notes",
    ],
)
def test_an_address_that_could_be_misread_is_refused_and_not_quoted(monkeypatch, url):
    monkeypatch.setenv(VARIABLE, url)
    with pytest.raises(GraphifyError, match="must be like") as refusal:
        server_address()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("url", ["postgresql://me:hunter2@db/notes", "postgres://db/notes?pass%77ord=hunter2"])
def test_only_the_environment_may_hold_a_password(monkeypatch, url):
    set_address(url)
    with pytest.raises(GraphifyError, match="must hold no password") as refusal:
        server_address()
    monkeypatch.setenv(VARIABLE, url)
    assert server_address().url == url
    assert "hunter2" not in f"{refusal.value} {server_address()}"


def test_among_several_vaults_a_newcomer_must_name_its_space(vault, make_vault, tmp_path):
    assert space_to_join(vault.root) == "default"
    record_joining(vault.root)
    other = make_vault({"B.md": "A note"}, "other")
    observe(other.root, [ran("ls")], tmp_path)
    assert space_to_join(vault.root) == "default"
    with pytest.raises(GraphifyError, match="several vaults"):
        space_to_join(other.root)
    assert space_to_join(make_vault({".graphify/config.toml": 'shared_space = "My Team"'}, "other").root) == "my-team"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cd {home}/shop && cat {home}/shop/src/a.py", "cd . && cat src/a.py"),
        ("{home}/shop-two/a.py {home}/shop.zip", "~/shop-two/a.py ~/shop.zip"),
        ("ls {home}", "ls ~"),
        ("/backup{home}/shop", "/backup{home}/shop"),
    ],
)
def test_local_paths_are_made_relative(text, expected):
    home = Path.home()
    assert without_local_paths(text.format(home=home), str(home / "shop")) == expected.format(home=home)
