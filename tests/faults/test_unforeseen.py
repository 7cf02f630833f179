import subprocess
import sys

import pytest

BROKEN = """
import sys, graphify.interfaces.cli, graphify.__main__
graphify.interfaces.cli.main = lambda: 1 / 0
sys.exit(graphify.__main__.main())
"""


@pytest.mark.parametrize("options", [[], ["-X", "dev"]])
def test_an_unforeseen_error_is_one_line_unless_its_traceback_is_asked_for(options):
    run = subprocess.run([sys.executable, *options, "-c", BROKEN], capture_output=True, text=True)
    assert (run.returncode, "Traceback" in run.stderr) == (1, bool(options))
    assert "ZeroDivisionError" in run.stderr.splitlines()[-1]
