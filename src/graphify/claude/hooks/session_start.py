"""SessionStart: what the agent should know before it begins, and again once compaction has taken that away."""

import os
import shlex
import shutil
import sys
import time

from graphify.agent.briefing import briefing
from graphify.agent.session import Call, Reply
from graphify.agent.indexing import look
from graphify.agent.jobs import is_waiting, leave, start_worker
from graphify.agent.markers import unsaved_markers
from graphify.agent.recent_work import recent_work
from graphify.index.reading import check_folder
from graphify.memory.reader import Reader
from graphify.settings import user_settings
from graphify.words import counted

_PATIENCE = 4.0  # seconds for the index
_WORKER_PATIENCE = 3.0  # for what the last conversation left to the worker, as after /clear


def handle(call: Call) -> Reply:
    _offer_command()
    if not call.root.is_dir():
        return {
            "systemMessage": f"graphify: the vault {call.root} is missing, so new notes are waiting."
            " Bring it back, or run `graphify setup --vault DIR` with its new place."
        }
    check_folder(call.root)
    topics = recent_work(call.folder)
    if call.text("source") in ("compact", "clear"):
        call.buffer.execute("UPDATE injections SET in_view = 0 WHERE session = ? AND agent = ''", [call.session])
    _wait_for_worker(call)

    def brief(reader: Reader) -> str:
        if reader.checkout and (reader.checkout.root / ".claude").is_dir():
            leave(call, "views")  # notes may have been edited or made private by hand
        notices = []
        if markers := unsaved_markers(call, reader.project):
            notices.append(f"{counted(markers, 'unprocessed learning marker')}; /save-learnings saves them.")
        return briefing(reader, topics(), notices + _nightly_report(call))

    context = look(call, brief, _PATIENCE, scan=True)
    if user_settings().pull_vault and call.text("source") != "compact":
        leave(call, "pull")
    return call.with_context(context) if context else None


def _nightly_report(call: Call) -> list[str]:
    """Only for the first conversation that starts after it was written."""
    rows = call.buffer.execute(
        "REPLACE INTO meta SELECT 'report_shown', value FROM meta WHERE key = 'report'"
        " AND value IS NOT (SELECT value FROM meta WHERE key = 'report_shown') RETURNING value"
    )
    return [report for (report,) in rows.fetchall()]


def _wait_for_worker(call: Call) -> None:
    if call.buffer.execute("SELECT count(*) FROM jobs").fetchone()[0]:
        start_worker(str(call.root))  # the last one may have been killed
        end = time.monotonic() + _WORKER_PATIENCE
        while is_waiting(call, "prompt", "scan", "checkpoint", within=60) and time.monotonic() < end:
            time.sleep(0.03)


def _offer_command() -> None:
    """The skills say `graphify`, which in the agent's shell may be missing, or another package's."""
    if not (file := os.environ.get("CLAUDE_ENV_FILE")):
        return
    found = shutil.which("graphify")
    if not found or not os.path.samefile(os.path.dirname(os.path.realpath(found)), os.path.dirname(sys.executable)):
        with open(file, "a", encoding="utf-8") as script:
            script.write(f'graphify() {{ {shlex.quote(sys.executable)} -P -m graphify "$@"; }}\n')
