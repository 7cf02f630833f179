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
        use_everything(cli, monkeypatch, scratch / "vault", scratch / "shop")
        shutil.copytree(scratch / "vault", kept / "vault")
        shutil.copytree(
            vault_folder("state", scratch / "vault"), kept / "state", ignore=shutil.ignore_patterns("*.lock")
        )
    # The project's folder is on no other machine.
    with closing(sqlite3.connect(kept / "state/buffer.sqlite", isolation_level=None)) as buffer:
        buffer.execute("UPDATE observations SET folder = '/gone/shop'")
        buffer.execute("VACUUM")
    for file in (kept / "state").glob("*.json"):
        file.write_text(file.read_text(encoding="utf-8").replace(str(scratch), "/gone"), encoding="utf-8")
