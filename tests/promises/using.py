"""One user's day with every door of graphify. It shows the JSON keys, and leaves one of everything that is stored."""

import asyncio
import io
import json
import sys
import time
from pathlib import Path

from mcp import Client

from agent.learnings.learning_setup import marker, said
from automation.nightly.observing import edited, observe, ran, repair
from automation.scout.feed_server import configure, item, rss, serving
from automation.telegram.bot_api import running_telegram
from graphify.interfaces.claude.mcp.server import make_server

_CLAIM = {"name": "token rotation", "file": "Sessions.md", "quote": "Each refresh rotates the token"}
_NO_DATABASE = [
    ran("pytest -q", "OperationalError: connection refused", failed=True),
    ran("docker compose up -d db"),
    ran("pytest -q"),
]
_TOOLS = {
    "store_memory": {"content": "Name branches after their ticket"},
    "load_rules": {},
    "search_memory": {"query": "tokens"},
    "save_checkpoint": {"completed": "The login form", "remaining": "The logout button"},
    "load_checkpoint": {},
    "read_note": {"note": "Sessions"},
    "explain_note": {"note": "Sessions"},
    "find_path": {"start": "Sessions", "end": "Redis"},
    "write_journal": {"text": "Built the login form"},
    "write_wiki": {"topic": "login", "text": "The form posts to the gateway."},
    "delete_memory": {"id": "m0000000000"},
}


def use_everything(cli, monkeypatch, root: Path, project: Path):
    """Returns each command or tool that was called, with what it answered."""
    answers = []

    def run(*words, given="", name=1):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
        done = cli(*words, "--json")
        assert done.out, done.err
        answers.append((" ".join(words[:name]), done.json))
        return done.json

    (project / ".claude").mkdir(parents=True)
    monkeypatch.chdir(project)
    monkeypatch.setenv("GRAPHIFY_VAULT", str(root))
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    run("init")
    (root / "Sessions.md").write_text(
        "Sessions live in [[Redis]], not [[Memcached]]. Each refresh rotates the token.\n"
    )
    (root / "Redis.md").write_text("---\ntags: [cache]\n---\nRedis evicts idle sessions under memory pressure.\n")
    (root / "Eviction.md").write_text("Under memory pressure a cache evicts what is idle. #cache\n")
    old = run("remember", "Keep tokens in localStorage", "--type", "decision", "--tag", "auth")
    new = run("remember", "Keep tokens in httpOnly cookies", "--type", "correction", "--supersedes", old["id"])
    run("reinforce", new["id"])
    run("remember", "Builds run on Jenkins", "--type", "devops")
    run("forget", run("remember", "Builds run on Travis", "--type", "devops")["id"])
    run("forget", run("restore", "Builds run on Travis")["id"])
    run("journal", "Traced the sign-outs to a race between tabs")
    run("wiki", "auth-refresh", "Access tokens last ten minutes.")
    for text in ("Rotate the staging certificate", "Renew the domain"):
        run("tasks", "add", text, name=2)
    run("tasks", "done", "domain", name=2)
    (project / ".claude/rules").mkdir(exist_ok=True)

    async def call_tools():
        async with Client(make_server()) as client:
            for tool, arguments in _TOOLS.items():
                answers.append((tool, json.loads((await client.call_tool(tool, arguments)).content[0].text)))
            revision = {"id": dict(answers)["store_memory"]["id"], "content": "Name each branch after its ticket"}
            answers.append(
                ("revise_memory", json.loads((await client.call_tool("revise_memory", revision)).content[0].text))
            )

    asyncio.run(call_tools())
    transcript = project / "transcript.jsonl"
    markers = [
        marker("cookies", "Cookies ignore the port."),
        marker("release", "Always tag before publishing.", "convention"),
    ]
    transcript.write_text("\n".join(map(said, markers)))
    for action in ("scan", "save"):
        run("learnings", action, str(transcript), name=2)
    for day in (1, 2, 3):
        observe(root, _NO_DATABASE, project, f"day{day}", time.time() - day * 86400)
    observe(root, [*repair(), edited("README.md")], project, start=time.time() - 3600)
    run("ask", "where do sessions live?")
    run("nightly")
    run("learnings", "reject", run("review")["proposals"][0]["id"], name=2)
    run("deep", "list", name=2)
    run("deep", "text", "Sessions.md", name=2)
    run("deep", "add", given=json.dumps({"concepts": [_CLAIM]}), name=2)
    with serving() as server:
        server.pages["/feed"] = rss(item("Redis evicts idle sessions sooner", "Eviction under memory pressure."))
        configure({"caches": [f"{server.url}/feed"]})
        run("scout")
    with running_telegram(monkeypatch) as telegram:
        telegram.write("The staging database is back")
        run("telegram", "--once")
        telegram.press("For the agent")
        run("telegram", "--once")
    for words in (
        ["recall", "tokens"],
        ["path", "Sessions", "Eviction"],
        ["explain", "Sessions"],
        ["related", "Sessions"],
        ["build", "--obsidian"],
        ["plugin", "install"],
    ):
        run(*words)
    for command in ("lint", "rules", "settle", "cleanup", "tasks", "flush"):
        run(command)
    run("offers", "name the branches after their ticket")
    run("skills", "generate", name=2)
    run("setup", "--dry-run")
    run("allow")
    run("doctor")
    observe(root, repair("cart", "KeyError: 'total'"), project, "waiting", time.time() - 600)
    answers.append(("graph.json", json.loads(Path("graphify-out/graph.json").read_bytes())))
    return answers
