import os
import subprocess
import sys
from pathlib import Path

import pytest

from graphify.support.programs import run_briefly

# Its child keeps the pipes open until the test lets it go.
LAUNCHER = """
import subprocess, sys
subprocess.call([sys.executable, "-c", '''
import os, time
for _ in range(600):
    if os.path.exists("go"):
        break
    time.sleep(0.1)
open("ended", "w").close()
'''], stdout=sys.stdout, stderr=sys.stderr)
"""


def python(code, **options):
    return run_briefly([sys.executable, "-c", code], folder=Path.cwd(), environment=os.environ, **options)


def test_it_passes_input_and_returns_the_outcome():
    done = python("import sys; sys.stdout.write(input()); sys.exit(3)", given=b"walrus\n", timeout=60)
    assert (done.returncode, done.stdout) == (3, b"walrus")


def test_a_timeout_does_not_wait_for_the_programs_children():
    with pytest.raises(subprocess.TimeoutExpired):
        python(LAUNCHER, timeout=1)
    has_ended = Path("ended").exists()
    Path("go").touch()
    assert not has_ended
