"""The hooks as whole processes in a vault of 10,000 memories, beside a Python that only starts."""

import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing
from statistics import median

from bench import REPOSITORY, Bench, print_table, say
from tool import SETTLE, Tool
from writing import NOTES, real_sentences, write_vault

_ROUNDS = 31
_TEST_RUN = "".join(f"tests/test_token_{number}.py ...... [ {number}%]\n" for number in range(60)) + "480 passed"
_BASH = {"tool_name": "Bash", "tool_input": {"command": "pnpm run release -- --album", "description": "Release it"}}
_CODE = "def refresh(token):\n    return request_new_access_token(token, password=settings.PASSWORD)\n"
_EDIT = {
    "tool_name": "Edit",
    "tool_input": {"file_path": "src/film/director.py", "new_string": _CODE},
}
_READ = {"tool_name": "Read", "tool_input": {"file_path": "src/billing/invoice.py"}}
_ERROR = "E   psycopg2.OperationalError: connection to server failed: FATAL:  too many connections\n1 failed in 2.1s"
_FAILURE = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "error": f"Exit code 1\n{_TEST_RUN}\n{_ERROR}"}
_MEMORIES = ("Sums in invoice.py are cents", "If pytest says 'too many connections', restart the db container")
# What is timed: its event, its input, its limit, and whether it has to answer.
_CASES = {
    "PostToolUse, a test run": ("PostToolUse", _BASH | {"tool_response": {"stdout": _TEST_RUN}}, 2.2, False),
    "PostToolUse, an edit that names secrets": ("PostToolUse", _EDIT, 2.2, False),
    "UserPromptSubmit, yes": ("UserPromptSubmit", {"prompt": "yes, go on"}, 2.2, False),
    "PreToolUse, a command, with guardrails": ("PreToolUse --guardrails", _BASH, 4, True),
    "PreToolUse, an edit": ("PreToolUse", _EDIT, 4, True),
    "PreToolUse, a Read of a file that a memory names": ("PreToolUse", _READ, 4, True),
    "PostToolUseFailure, an error that a memory explains": ("PostToolUseFailure", _FAILURE, 5, True),
    "SessionStart": ("SessionStart", {"source": "startup"}, 18, True),
}  # fmt: skip
_REQUEST = "Add paging to the list of films by the director, and test it"  # its words are common in this vault
_CORRECTION = "No, we use pnpm here, not npm."
_PROMPTS = {"a request": _REQUEST, "a correction": _CORRECTION, "both": f"{_CORRECTION}\n\n{_REQUEST}"}
_PROMPT_SECONDS = 0.5


def measure(bench: Bench) -> None:
    ours, project = Tool(bench, "graphify", str(REPOSITORY), bench.scratch / "hooked"), bench.scratch / "hooks/project0"
    write_vault(ours.vault, real_sentences(bench)[:NOTES])
    project.mkdir(parents=True)
    subprocess.run(["git", "init", "-q", "-b", "film-director", project], check=True)
    (project / "album_release.py").touch()
    time.sleep(SETTLE)
    ours.run("setup", "--vault", str(ours.vault), folder=project)
    for text in _MEMORIES:
        ours.run("remember", text, folder=project)
    time.sleep(SETTLE)
    ours.run("recall", "index the vault", folder=project)
    environment = {"HOME": str(ours.home), "PATH": "/usr/bin:/bin", "CLAUDE_PROJECT_DIR": str(project)}

    def timed(command: list[object], given: object) -> tuple[float, bool]:
        start = time.perf_counter()
        done = subprocess.run(command, input=json.dumps(given).encode(), capture_output=True, env=environment)
        return time.perf_counter() - start, bool(done.stdout)

    say("Timing the hooks")
    rows = []
    for name, (event, given, limit, answers) in _CASES.items():
        bares, hooks = [], []
        for number in range(_ROUNDS):
            bares.append(timed([ours.program.with_name("python"), "-c", "import json,re,sqlite3"], "")[0])
            seconds, answered = timed([ours.program, "hook", *event.split()], given | {"session_id": f"{name}{number}"})
            if answered != answers or any(ours.home.rglob("hooks.log")):
                raise SystemExit(f"{name}: the hook did not do its work")
            hooks.append(seconds)
        hook, bare = median(hooks), median(bares)
        rows.append([name, f"{hook * 1000:.0f} ms", f"{bare * 1000:.0f} ms", f"{hook / bare:.1f}"])
        bench.target(name, f"{hook / bare:.1f} times", f"at most {limit}", hook <= limit * bare)
    print_table([f"{NOTES:,} memories", "Hook", "Bare Python", "Ratio"], rows)

    say("Embedding the memories, which takes minutes")
    models = {"GRAPHIFY_MODELS": str(REPOSITORY / ".cache" / "models")}
    ours.variables = models | {name: value for name, value in os.environ.items() if name.startswith(("HF_", "SSL_"))}
    ours.run("embed", folder=project)
    environment |= models
    rows = []
    for name, prompt in _PROMPTS.items():
        hooks = []
        for number in range(_ROUNDS):
            given = {"prompt": prompt, "session_id": f"{name}{number}"}
            hooks.append(timed([ours.program, "hook", "UserPromptSubmit"], given)[0])
            if any(ours.home.rglob("hooks.log")):
                raise SystemExit(f"UserPromptSubmit, {name}: the hook did not do its work")
            _wait_for_worker(ours)
        rows.append([f"UserPromptSubmit, {name}", f"{median(hooks):.2f} s"])
        bench.target(*rows[-1], f"at most {_PROMPT_SECONDS} s", median(hooks) <= _PROMPT_SECONDS)
    print_table([f"{NOTES:,} memories, with vectors", "Hook"], rows)


def _wait_for_worker(ours: Tool) -> None:
    with closing(sqlite3.connect(next(ours.home.rglob("buffer.sqlite")))) as buffer:
        while buffer.execute("SELECT count(*) FROM jobs").fetchone()[0]:
            time.sleep(0.1)
    time.sleep(0.3)
