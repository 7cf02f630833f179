"""Each limit in `docs/reference/limits.md` is tried in its own process, which is ended if it takes too much."""

import os
import subprocess
import sys
from functools import partial

from platforms import WINDOWS
from running import Run

MEMORY = 1536 << 20  # bytes of data
CPU = 30  # seconds; a guard against a runaway, and no measure of speed


def _cap(cpu=CPU):
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (cpu, cpu))


def start_capped(*arguments):
    command = [sys.executable, "-m", "graphify", *arguments]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", preexec_fn=None if WINDOWS else _cap
    )


def run_capped(*arguments, given=b"", cpu=CPU):
    """It must end by itself, and with no traceback."""
    command = [sys.executable, "-m", "graphify", *map(str, arguments)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves memory
    start = None if WINDOWS else partial(_cap, cpu)  # Windows has no such caps, so only the outcome is tested
    done = subprocess.run(command, input=given, capture_output=True, env=environment, preexec_fn=start, timeout=300)
    out, err = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
    assert done.returncode in (0, 1, 2) and "Traceback" not in err and "error: unexpected" not in err, err[-2000:]
    return Run(done.returncode, out, err)
