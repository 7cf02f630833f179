"""Hooks, the MCP server, builds and an editor work on one vault at the same time, each in processes of its own."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context
from datetime import date

from mcp import Client, StdioServerParameters

from graphify.support.buffer import open_buffer
from graphify.worker import work

ROUNDS = int(os.environ.get("ROUNDS", 3))  # more, for a longer search


def test_nothing_is_lost(make_vault, cli, monkeypatch, tmp_path):
    root = make_vault({f"n{number}.md": f"Note {number}, after [[n{number // 2}]].\n" for number in range(60)}).root
    (project := tmp_path / "shop").mkdir()
    monkeypatch.chdir(project)
    monkeypatch.setenv("GRAPHIFY_VAULT", str(root))
    cli("journal", "The day begins", "--agent", "claude")
    journal = root / f"20-JOURNAL/shop/{date.today()}_claude.md"

    def graphify(*words, given=None):
        command = [sys.executable, "-m", "graphify", *words]
        done = subprocess.run(command, input=json.dumps(given), capture_output=True, text=True)
        without_progress = re.sub(r"(?m)^[\w ]+: [\d,]+ of [\d,]+\n", "", done.stderr)  # shown on a busy machine
        assert (done.returncode, without_progress) == (0, "")

    def hooks():
        for number in range(ROUNDS):
            event = {"session_id": "one", "cwd": str(project)}
            graphify("hook", "UserPromptSubmit", given=event | {"prompt": f"Remember that host{number} is a spare"})
            call = {"tool_name": "Bash", "tool_input": {"command": f"make part{number}"}, "tool_response": {}}
            graphify("hook", "PostToolUse", given=event | call)

    def builds():
        for number in range(ROUNDS):
            graphify("build", "--obsidian", *["--fresh"] * (number % 2))

    async def agent():
        server = StdioServerParameters(command=sys.executable, args=["-m", "graphify", "mcp"], env=dict(os.environ))
        async with Client(server) as client:
            for number in range(ROUNDS):
                for tool, given in {
                    "store_memory": "content",
                    "write_journal": "text",
                    "search_memory": "query",
                }.items():
                    assert not (await client.call_tool(tool, {given: f"Port {8000 + number} is for {tool}"})).is_error

    with ThreadPoolExecutor() as pool:
        running, typed = [pool.submit(job) for job in (hooks, builds, lambda: asyncio.run(agent()))], []
        while not all(job.done() for job in running):
            typed.append(f"Typed line {len(typed)}, of [[n{len(typed) % 60}]].\n")
            for note in (journal, root / "n7.md"):
                with note.open("a", encoding="utf-8") as file:
                    file.write(typed[-1])
            time.sleep(0.25)
        assert [job.result() for job in running] == [None] * 3
    copy_context().run(work, root)  # waits for the hooks' own worker

    memories = "".join(note.read_text(encoding="utf-8") for note in root.glob("40-MEMORY/*/*.md"))
    written = journal.read_text(encoding="utf-8")
    for number in range(ROUNDS):
        assert f"host{number} is a spare" in memories and f"Port {8000 + number} is for store_memory" in memories
        assert written.count(f"Port {8000 + number} is for write_journal") == 1
    assert [line for line in typed if line not in written] == []
    assert (root / "n7.md").read_text(encoding="utf-8").endswith("".join(typed))
    with closing(open_buffer(root)) as buffer:
        assert buffer.execute("SELECT count(*) FROM observations").fetchone() == (ROUNDS,)
    kept = cli("explain", "n7", "--json").json["links_out"]
    cli("build", "--fresh")
    assert cli("explain", "n7", "--json").json["links_out"] == kept
