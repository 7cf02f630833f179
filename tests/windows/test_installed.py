"""The installed graphify.exe, used as people and Claude Code use it on Windows."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from running import Run

DEEP = "/".join(["Über lange Ordner und ihre Namen"] * 8) + "/深い Note.md"
NOTES = {
    ".obsidian/app.json": "{}",
    "Café.md": "\ufeff---\r\ntags: [küche]\r\n---\r\nThe walrus drinks ☕ in Brașov. See [[深い note]].\r\n",
    DEEP: "The narwhal lives far down, near [[café]].",
}


def run(command, given=b"", **options):
    done = subprocess.run(list(map(str, command)), input=given, capture_output=True, timeout=120, **options)
    return Run(done.returncode, done.stdout.decode(), done.stderr.decode())


def graphify(*arguments, given=b""):
    done = run([shutil.which("graphify.exe"), *arguments], given)
    assert done.status == 0, done.err
    return done


def until(action):
    deadline = time.monotonic() + 120
    while not (result := action()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def memories(vault):
    return [note.read_text(encoding="utf-8") for note in (vault / "40-MEMORY").rglob("*.md")]


@pytest.fixture
def vault(make_vault, tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_HOME", str(tmp_path / "Zoë 王" / "App Data"))
    root = make_vault(NOTES, "My Notes – 笔记").root
    monkeypatch.setenv("GRAPHIFY_VAULT", str(root))
    assert len(str(root / DEEP)) > 260
    return root


@pytest.fixture
def project(vault, tmp_path, monkeypatch):
    (folder := tmp_path / "R & D" / "șop app").mkdir(parents=True)
    monkeypatch.chdir(folder)
    monkeypatch.delenv("GRAPHIFY_VAULT")
    graphify("setup", "--vault", vault)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(folder))
    return folder


def test_build_and_recall(vault):
    graphify("build", vault)
    graph = json.loads(Path("graphify-out/graph.json").read_bytes())
    assert {("Café.md", DEEP), (DEEP, "Café.md")} <= {(link["source"], link["target"]) for link in graph["links"]}
    assert Path("graphify-out/graph.html").stat().st_size > 100_000
    assert graphify("recall", "narwhal", "--json").json["hits"][0]["path"] == DEEP

    shown = graphify("recall", "Brașov").out
    assert "☕ in Brașov" in shown and "\r" not in shown


def test_writing(vault):
    graphify("remember", "-", given='\ufeffCON: ask Ștefan "why?" <before> a 发布\r\nThen wait.\r\n'.encode())
    graphify("remember", "nul")
    graphify("journal", "Gășit – ☕")
    assert any('ask Ștefan "why?"' in note and "发布\nThen wait." in note for note in memories(vault))
    assert len(memories(vault)) == 2
    assert "Gășit – ☕" in graphify("recall", "Gășit").out


def test_hooks_keep_a_rule_and_bring_it_back(project, vault):
    hooks = json.loads((project / ".claude/settings.local.json").read_bytes())["hooks"]

    def send(event, session, **fields):
        (handler,) = hooks[event][0]["hooks"]
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(project), **fields}
        done = run([handler["command"], *handler["args"]], json.dumps(payload, ensure_ascii=False).encode())
        assert (done.status, done.err) == (0, "")
        return done

    # On a busy machine a hook gives up after some seconds, and says nothing.
    until(lambda: send("UserPromptSubmit", "one", prompt="Remember that the shop in Brașov closes on Mondays").out)
    until(lambda: memories(vault))  # the worker writes it, after the hook has ended
    briefing = json.loads(until(lambda: send("SessionStart", "two", source="startup").out))
    assert "Brașov closes on Mondays" in briefing["hookSpecificOutput"]["additionalContext"]
    assert {check["status"] for check in graphify("doctor", "--json").json["checks"]} <= {"ok", "warning"}


def test_the_mcp_server_that_setup_named(project, vault):
    entry = json.loads((project / ".mcp.json").read_bytes())["mcpServers"]["graphify"]
    with subprocess.Popen([entry["command"], *entry["args"]], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode() + b"\n")
            server.stdin.flush()

        def ask(method, **params):
            send(id=method, method=method, params=params)
            return json.loads(server.stdout.readline())["result"]

        try:
            ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "a", "version": "1"})
            send(method="notifications/initialized")
            stored = ask("tools/call", name="store_memory", arguments={"content": "总是先运行测试"})
            found = ask("tools/call", name="search_memory", arguments={"query": "narwhal"})
            assert server.communicate(timeout=60)[0] == b""
        finally:
            server.kill()
    assert not stored.get("isError") and "总是先运行测试" in memories(vault)[0]
    assert DEEP in json.dumps(json.loads(found["content"][0]["text"]), ensure_ascii=False)


def test_the_scheduled_task_runs_with_no_console(vault):
    windowless = Path(sys.executable).with_name("pythonw.exe")
    assert any(str(windowless) in command for command in graphify("schedule", "install", "--json").json["commands"])
    # Like Task Scheduler, give it no standard streams.
    no_streams = subprocess.STARTUPINFO(dwFlags=subprocess.STARTF_USESTDHANDLES, hStdInput=0, hStdOutput=0, hStdError=0)
    command = [windowless, "-P", "-m", "graphify", "flush", "--vault"]
    assert subprocess.call([*command, vault], startupinfo=no_streams) == 0
    assert subprocess.call([*command, vault / "gone"], startupinfo=no_streams) == 1


def test_output_that_nobody_reads_is_no_error(vault):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([shutil.which("graphify.exe"), "recall", "walrus"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.returncode == 0 and b"rror" not in done.stderr
