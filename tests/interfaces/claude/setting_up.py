"""What the tests of `setup` and `doctor` share."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

from platforms import WINDOWS

SETTINGS = ".claude/settings.local.json"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A repository with a space in its path, on a machine where `graphify` is on the PATH."""
    for name in ("CLAUDE_CONFIG_DIR", "VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts") + os.pathsep + os.defpath)
    (root := tmp_path / "my shop").mkdir()
    monkeypatch.chdir(root)
    git("init", "-q", "--template=")
    return root


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.run(["git", *identity, *arguments], check=True, capture_output=True, text=True).stdout


def put(path, content):
    (path := Path(path)).parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(content, indent=2) if isinstance(content, dict) else content
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def loaded(path):
    return json.loads(Path(path).read_bytes())


def commands(event, path=SETTINGS):
    groups = [group for group in loaded(path)["hooks"][event] if isinstance(group, dict)]
    return [[hook["command"], *hook.get("args", [])] for group in groups for hook in group["hooks"]]


def snapshot(*folders):
    """Every file and folder, with its content and mode. The vault is meant to stay, and is left out."""
    paths = [path for folder in folders for path in Path(folder).rglob("*") if "graphify-vault" not in path.parts]
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in paths}


def move_program(monkeypatch, folder):
    script = put(folder / ("graphify.exe" if WINDOWS else "graphify"), '#!/bin/sh\necho "$@"\n')
    script.chmod(0o755)
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(folder))
    return script
