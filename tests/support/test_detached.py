"""A detached process holds nothing of the one that started it."""

import os
import subprocess
import sys
import time

from graphify.support.detached import start_detached

CHILD = """
import os, pathlib, sys, time
folder = pathlib.Path(sys.argv[1])
for _ in range(1000):
    if (folder / "go").exists():
        (folder / "partial").write_text(os.environ["WORD"])
        (folder / "partial").rename(folder / "said")
        break
    time.sleep(0.01)
"""


def test_it_outlives_its_parent_and_keeps_none_of_its_pipes(tmp_path):
    (tmp_path / "child.py").write_text(CHILD)
    variables = {"PYTHONPATH": str(tmp_path), "WORD": "hello"}
    parent = (
        f"from graphify.support.detached import *; start_detached('child', {str(tmp_path)!r}, variables={variables})"
    )
    subprocess.run([sys.executable, "-c", parent], capture_output=True, check=True)
    (tmp_path / "go").touch()
    for _ in range(1000):
        if (tmp_path / "said").exists():
            break
        time.sleep(0.01)
    assert (tmp_path / "said").read_text() == "hello"


def test_on_windows_it_opens_no_console_window(monkeypatch):
    started = []

    class Process:
        def __init__(self, command, **options):
            started.append((command, options["creationflags"], options["env"]))

        def wait(self):
            return 0

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(subprocess, "CREATE_NO_WINDOW", 0x08000000, raising=False)
        patch.setattr(subprocess, "Popen", Process)
        start_detached("some.module", "vault")
    assert started == [([sys.executable, "-P", "-m", "some.module", "vault"], 0x08000000, dict(os.environ))]
