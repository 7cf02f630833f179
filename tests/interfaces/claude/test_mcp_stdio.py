"""The real command, spoken to in bare JSON-RPC, so that any stray output shows."""

import json
import os
import re
import subprocess
import sys

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
RULES = ["Never commit on main", "Prefer pnpm", "Dates are in UTC", "Folosește șabloane", "总是先运行测试"]


def test_parallel_calls_on_a_vault_that_needs_workers(make_vault, tmp_path):
    vault = make_vault({f"n{n}.md": f"Walrus {n}, after [[n{n - 1}]]" for n in range(900)} | {"Bad.md": b"\xff"})
    (project := tmp_path / "my shop").mkdir()
    calls = [("store_memory", {"content": rule}) for rule in RULES * 2]
    calls += [("search_memory", {"query": "walrus"}), ("explain_note", {"note": "n5"}), ("load_rules", {})] * 2
    command = [sys.executable, "-m", "graphify", "mcp", "--vault", str(vault.root)]
    environment = os.environ | {"CLAUDE_PROJECT_DIR": str(project), "LC_ALL": "C"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode() + b"\n")
            server.stdin.flush()

        try:
            send(id="hello", method="initialize", params=HELLO)
            assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "graphify"
            send(method="notifications/initialized")
            for number, (name, arguments) in enumerate(calls):
                send(id=number, method="tools/call", params={"name": name, "arguments": arguments})
            replies = sorted((json.loads(server.stdout.readline()) for _ in calls), key=lambda reply: reply["id"])
            assert server.communicate(timeout=60)[0] == b"" and server.returncode == 0
        finally:
            server.kill()

    assert [reply for reply in replies if reply["result"].get("isError")] == []
    results = [json.loads(reply["result"]["content"][0]["text"]) for reply in replies]
    assert sorted(result["status"] for result in results[:10]) == ["created"] * 5 + ["reinforced"] * 5
    assert results[10]["count"] == results[13]["count"] == 10
    assert any("Bad.md" in str(result.get("warnings")) for result in results)
    notes = [file.read_text(encoding="utf-8") for file in (vault.root / "40-MEMORY").rglob("*.md")]
    assert len(notes) == 5 and all("project: my-shop" in note for note in notes)


def test_nothing_else_loads_the_sdk(request):
    source = request.config.rootpath / "src" / "graphify"
    loading = re.compile(r"^(?:from|import) (?:mcp|graphify\.interfaces\.claude\.mcp)\b", re.MULTILINE)
    found = {file.parent for file in source.rglob("*.py") if loading.search(file.read_text(encoding="utf-8"))}
    assert found == {source / "interfaces" / "claude" / "mcp"}
