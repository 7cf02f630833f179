from pathlib import Path

import pytest

from graphify.errors import GraphifyError
from graphify.settings import VaultSettings, find_vault, vault_settings
from graphify.support.folders import user_folder

CONFIG, APP, IGNORE = ".graphify/config.toml", ".obsidian/app.json", ".graphifyignore"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, VaultSettings(10, "60-graphify")),
        ({CONFIG: "\ufeffversion = 1\r\nmax_file_mb = 2\r\n"}, VaultSettings(2, "60-graphify")),
        ({CONFIG: "generated_folder = 'auto'"}, VaultSettings(10, "auto")),
        ({CONFIG: "\n\ngenerated_folder = ' .\\auto\\ '  \n"}, VaultSettings(10, "auto")),
    ],
)
def test_vault_settings(make_vault, files, expected):
    assert vault_settings(make_vault(files).root) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (CONFIG, "max_file_mb =", "is not valid TOML"),
        (CONFIG, "a = " + "[" * 5000, "is not valid TOML"),
        (CONFIG, "max_file_mb = " + "9" * 5000, "is not valid TOML"),
        (CONFIG, "max_file_mb = " + "9" * 400, "`max_file_mb` must be a number above 0"),
        (CONFIG, "max_file_mb = 0", "`max_file_mb` must be a number above 0"),
        (CONFIG, "max_file_mb = nan", "`max_file_mb` must be a number above 0"),
        (CONFIG, "max_file_mb = true", "`max_file_mb` must be a number above 0"),
        (CONFIG, "generated_folder = 60", "`generated_folder` must be text in quotes"),
        (CONFIG, "generated_folder = '../out'", "`generated_folder` must be a folder inside the vault"),
        (CONFIG, "default_vault = 'x'", "`default_vault` is no setting here; it belongs in "),
        (CONFIG, "Max-File-MB = 1", "did you mean `max_file_mb`?"),
        (CONFIG, "colour = 1", "there are max_file_mb, "),
        (CONFIG, "version = 2", "upgrade it"),
        (CONFIG, "# café".encode("cp1252"), "is not UTF-8 text"),
        (APP, '{"userIgnoreFilters": ["a"', "cannot tell which files are excluded"),
        (APP, "[" * 200_000, "cannot tell which files are excluded"),
        (APP, "[]", "expected a JSON object"),
        (APP, '{"userIgnoreFilters": "Misc/"}', "`userIgnoreFilters` must be a list of texts"),
        (APP, '{"userIgnoreFilters": [1]}', "`userIgnoreFilters` must be a list of texts"),
        (APP, '{"userIgnoreFilters": ["/(a/"]}', "`/(a/`: missing )"),
        (IGNORE, "a\n[z-a]", "line 2: `[z-a]` is not a valid pattern"),
        (IGNORE, "a".encode("utf-16"), "is not UTF-8 text"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_settings_file_stops_the_build_with_one_line(make_vault, cli, name, content, message):
    vault = make_vault({"A.md": "", name: content})
    run = cli("build", vault.root)
    [line] = run.err.splitlines()
    assert run.status == 1
    assert str(vault.root / name) in line
    assert message in line
    assert not Path("graphify-out").exists()


def test_an_unreadable_settings_file_is_an_error(make_vault):
    with pytest.raises(GraphifyError, match="graphifyignore: cannot be read"):
        make_vault({"A.md": "", f"{IGNORE}/is-a-folder": ""}).graph()


@pytest.mark.parametrize("marker", [CONFIG, APP])
def test_which_vault_is_meant(make_vault, monkeypatch, marker):
    assert find_vault() is None
    user_folder("config").mkdir()
    (user_folder("config") / "config.toml").write_text("default_vault = 'default'")
    assert find_vault() == Path("default")
    root = make_vault({marker: "", "a/b/N.md": ""}).root
    monkeypatch.chdir(root / "a" / "b")
    assert find_vault() == root
    monkeypatch.setenv("GRAPHIFY_VAULT", "environment")
    assert find_vault() == Path("environment")
    assert find_vault("given") == Path("given")
