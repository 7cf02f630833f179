"""The manual's examples run, in a home folder that has what they speak of."""

import io
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from graphify import GraphifyError
from graphify.interfaces.cli import _parse
from graphify.interfaces.cli.commands import COMMANDS, command_module
from graphify.settings import user_settings, vault_settings
from sample_files import pdf

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# These need a server, a model, a timer or Claude Code. Here they are only parsed; other tests run them.
NEEDS_MORE = re.compile(r"graphify (doctor|embed|flush|neo4j|schedule|scout|serve|telegram)|--shared|--watch")
# These name an id, which is another in each vault.
HAS_ID = re.compile(r"m3f9a0c41d2|approve \w+")
_COMMAND = re.compile(r"^(?:\$ )?((?:graphify|export|cd) [^\n]*?)(?: <<'(\w+)'\n(.*?)\n\2)?$", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    found = re.findall(r"^ *```(\w*)\n(.*?)^ *```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [text for language, text in found if language in languages]


def pages_with(*languages):
    return pytest.mark.parametrize("page", [one for one in PAGES if blocks(one, *languages)], ids=lambda one: one.name)


@pytest.fixture
def home(monkeypatch):
    home = Path.home()
    for copy in (home / "notes", Path("examples/vault")):
        shutil.copytree(ROOT / "examples/vault", copy)
    for path, content in {
        home / "src/shop/src/auth.py": b"def refresh_token():\n    return 1\n",
        home / "papers/Zstandard.txt": b"Decompression needs as much memory as the window is large.\n",
        home / "notes/auth.pdf": pdf(
            "A refresh token is used only once.", "Rotating the token prevents a replay attack."
        ),
        home / "notes/Refresh.md": b"Only `src/auth.py` may call `refresh_token`.\n",
        Path("my-project/README.md"): b"A project\n",
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    monkeypatch.setenv("GRAPHIFY_VAULT", str(home / "notes"))
    return home


@pages_with("sh", "console")
def test_commands_run(page, home, cli, monkeypatch):
    for line, _, given in _COMMAND.findall("\n".join(blocks(page, "sh", "console"))):
        program, *words = [word.replace("~", str(home)) for word in shlex.split(line.removesuffix("&"), comments=True)]
        if program == "export":
            monkeypatch.setenv(*words[0].split("=", 1))
        elif program == "cd":
            monkeypatch.chdir(words[0])
        elif NEEDS_MORE.search(line) or HAS_ID.search(line):
            assert _parse(words).run, line
        else:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
            run = cli(*words)
            assert run.status == ("--strict" in words and "--baseline" not in words), f"{line}\n{run.err}"
            assert run.out, line


@pages_with("python")
def test_python_runs(page, home, cli):
    assert cli("build").status == 0
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert len(names["graph"]) > 50


@pages_with("toml")
def test_settings_are_valid(page, tmp_path):
    places = {
        Path(os.environ["GRAPHIFY_HOME"], "config/config.toml"): user_settings,
        tmp_path / ".graphify/config.toml": lambda: vault_settings(tmp_path),
    }
    for text in blocks(page, "toml"):
        faults = []
        for file, read in places.items():
            file.parent.mkdir(exist_ok=True)
            file.write_text(text, encoding="utf-8")
            try:
                read()
            except GraphifyError as error:
                faults.append(error)
        assert len(faults) == 1, text


@pytest.mark.parametrize("command", COMMANDS)
def test_the_example_in_the_help_is_well_formed(command):
    words = shlex.split(command_module(command).EXAMPLE.rpartition("graphify ")[2].partition(" < ")[0])
    assert (words[0], _parse(words).run) == (command, command_module(command).run)
