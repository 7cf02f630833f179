"""Add what this version stores to `releases/`. Run it in `tests/`, as `python -m promises.keep_release`."""

import io
import shutil
import sqlite3
import tempfile
from contextlib import closing, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from graphify import __version__
from graphify.interfaces.cli import main
from graphify.support.folders import vault_folder
from graphify.support.user_folders import user_folder
from promises.storing import store_the_rest
from promises.using import use_everything
from running import Run


def cli(*words):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        return Run(main(words), out.getvalue(), err.getvalue())


if __name__ == "__main__":
    kept = Path(__file__).resolve().with_name("releases") / __version__
    with tempfile.TemporaryDirectory() as name, pytest.MonkeyPatch.context() as monkeypatch:
        scratch = Path(name).resolve()
        for variable in ("HOME", "GRAPHIFY_HOME"):
            monkeypatch.setenv(variable, name)
        monkeypatch.setenv("GRAPHIFY_NO_MODEL", "1")
        use_everything(cli, monkeypatch, scratch / "vault", scratch / "shop")
        store_the_rest(cli, scratch / "vault", scratch / "shop")
        # The plugin is a program, and the next release installs its own.
        shutil.copytree(scratch / "vault", kept / "vault", ignore=shutil.ignore_patterns("plugins"))
        shutil.copytree(user_folder("config"), kept / "config", ignore=shutil.ignore_patterns("*.lock", "*.toml"))
        shutil.copytree(
            vault_folder("state", scratch / "vault"), kept / "state", ignore=shutil.ignore_patterns("*.lock")
        )
    # The project's folder is on no other machine.
    with closing(sqlite3.connect(kept / "state/buffer.sqlite", isolation_level=None)) as buffer:
        buffer.execute("UPDATE observations SET folder = '/gone/shop'")
        buffer.execute(
            "UPDATE meta SET value = replace(value, ?, '/gone') WHERE typeof(value) = 'text'", [str(scratch)]
        )
        buffer.execute("VACUUM")
    for file in [*kept.glob("state/**/*.json"), *kept.glob("config/*.json")]:
        file.write_text(file.read_text(encoding="utf-8").replace(str(scratch), "/gone"), encoding="utf-8")
