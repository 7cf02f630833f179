"""A hook as a process. It exits with 0, and soon, whatever happens: any other end shows in the user's conversation."""

import _thread
import gc
import os
import sys
import time

from graphify.claude.hooks.events import answer

_DEADLINE = 4.0  # seconds, and within the timeouts that `setup` gives
_START_DEADLINE = 9.0


def run_and_exit(arguments: list[str]) -> None:
    """Run a hook, without argparse: that is slow to import, and exits with 2 on a mistake, which blocks the prompt."""
    gc.disable()
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    event = words[0] if words else ""
    vault = words[words.index("--vault") + 1] if "--vault" in words[:-1] else None
    try:
        _thread.start_new_thread(_give_up, (event,))
        sys.stdout.write(answer(event, lambda size: sys.stdin.buffer.read(size), vault, "--guardrails" in words))
        sys.stdout.flush()
    finally:
        os._exit(0)  # also leaves behind a thread that is still waiting for the index


def _give_up(event: str) -> None:
    time.sleep(seconds := _START_DEADLINE if event == "SessionStart" else _DEADLINE)
    try:
        from graphify.hook_log import log

        log(event, f"gave up after {seconds:.0f} seconds")
    finally:
        os._exit(0)
