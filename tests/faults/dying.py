"""The command line, killed just before its Nth step towards a disk or a server. With 0, it prints how many it took."""

import os
import subprocess
import sys

STEPS = {
    "execute",
    "executemany",
    "executescript",
    "writelines",
    "fsync",
    "replace",
    "rename",
    "link",
    "unlink",
    "sendall",
}


def run_until(step, *arguments):
    """Returns how many steps it took, or None if it was killed."""
    done = subprocess.run(
        [sys.executable, __file__, str(step), *map(str, arguments)], capture_output=True, errors="replace"
    )
    assert done.returncode in (0, 9 if os.name == "nt" else -9), done.stderr
    return None if done.returncode else int(done.stdout.split()[-1])


def _is_step(function):
    return function.__name__ in STEPS and not isinstance(function.__self__, str | bytes)


if __name__ == "__main__":
    from graphify.interfaces.cli import main

    fatal, taken = int(sys.argv[1]), 0

    def count(frame, event, function):
        global taken
        if event == "c_call" and _is_step(function):
            taken += 1
            if taken == fatal:
                os.kill(os.getpid(), 9)

    sys.setprofile(count)
    status = main(sys.argv[2:])
    print(taken)
    sys.exit(status)
