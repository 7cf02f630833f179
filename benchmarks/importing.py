"""`graphify import` of 500 generated conversations, 1 GB in all."""

import json
import os
import random
import re
import shutil
import subprocess
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from bench import REPOSITORY, Bench, print_table, say, with_model
from capturing import fetch_models
from tool import Tool

_CONVERSATIONS = 500
_MEAN_BYTES = 2_000_000
_MESSAGE_SHARE = 0.11  # of the bytes, as in a recorded transcript
_PROJECTS = ("shop", "billing", "mailer", "atlas", "ledger")
_AREAS = [
    "cart",
    "auth",
    "mail",
    "stock",
    "report",
    "invoice",
    "search",
    "upload",
    "session",
    "export",
    "refund",
    "webhook",
    "audit",
    "coupon",
    "tenant",
]
_PARTS = ["worker", "cache", "parser", "client", "queue", "scheduler", "handler", "store", "importer", "limiter"]
_CHOICES = (
    ("installing packages", ("npm", "pnpm", "yarn")),
    ("formatting", ("black", "ruff", "yapf")),
    ("HTTP calls", ("requests", "httpx", "aiohttp")),
    ("unit tests", ("jest", "vitest", "mocha")),
)
_RULES = (
    "Never call the {area} {part} from a request handler.",
    "Remember that the {area} {part} times out after {number} seconds.",
    "The {area}_{part}/ folder is generated. Never edit it by hand.",
    "Always run `make {area}-{part}` before you commit a change to {area}.",
    "Don't deploy the {area} {part} this week.",
    "Always use {tool} for {purpose}.",
)
_TALKS = (
    (
        "Should we replace the {area} {part} with a thread pool?",
        "I recommend keeping the {part}, because a pool would reorder {area} events and they must stay in sequence.",
    ),
    (
        "The {area} {part} test fails about once in {number} runs. Find out why.",
        "The root cause is that the {part} reads the clock twice. I now pass the time in, and the {area} tests pass.",
    ),
    (
        "Add a limit of {number} items to the {area} {part}",
        "I added the limit to `{area}_{part}.py`. I chose to reject the rest, because dropping them would hide errors.",
    ),
    ("run the tests", "All {number} tests pass."),
)

Record = dict[str, Any]


def measure(bench: Bench) -> None:
    vault = bench.scratch / "imported"
    ours = Tool(bench, "graphify", str(REPOSITORY), bench.scratch)
    ours.run("init", str(vault))
    with with_model():
        fetch_models()
        ours.variables["GRAPHIFY_MODELS"] = os.environ["GRAPHIFY_MODELS"]
    say("Generating conversations")
    projects = ours.home / ".claude" / "projects"
    size = generate(bench.shared, projects, bench.scratch / "code", _CONVERSATIONS)
    say("Importing them")
    first, second = (ours.run("import", str(projects), "--vault", str(vault), weigh=True) for _ in range(2))
    shutil.rmtree(projects)
    memories = len(list(vault.glob("40-MEMORY/**/*.md")))
    notes = len(list(vault.glob("20-JOURNAL/*/conversations/*.md")))
    row = [f"{size / 1e6:,.0f} MB", f"{memories:,}", f"{notes:,}", f"{first.seconds:.0f} s", f"{second.seconds:.1f} s"]
    print_table(["Transcripts", "Memories", "Conversation notes", "Time", "Second run"], [row])
    bench.target("Importing 500 conversations", f"{first.seconds:.0f} s", "under 300", first.seconds < 300)
    bench.target("Peak memory of the import", f"{first.megabytes:.0f} MB", "under 500", first.megabytes < 500)


def generate(shared: Path, projects: Path, code: Path, conversations: int) -> int:
    """Write repositories, their transcripts and their auto memory. Return the transcripts' size."""
    chance = random.Random(1)
    recorded = (shared / "data" / "claude-code" / "transcript.jsonl").read_bytes().splitlines(keepends=True)
    filler = [line for line in recorded if json.loads(line)["type"] not in ("user", "assistant")]
    labelled = (REPOSITORY / "benchmarks" / "prompts" / "varied.jsonl").read_text(encoding="utf-8").splitlines()
    prompts = [json.loads(line)["prompt"] for line in labelled]
    folders = {name: projects / re.sub(r"[^a-zA-Z0-9]", "-", str(code / name)) for name in _PROJECTS}
    for name, folder in folders.items():
        subprocess.run(["git", "init", "--quiet", code / name], check=True)
        _write_auto_memory(folder / "memory", chance, topics=conversations // 25)

    weights = [chance.lognormvariate(0, 1) for _ in range(conversations)]
    start = datetime.now(UTC) - timedelta(days=31)
    total = 0
    for number, weight in enumerate(weights):
        name = chance.choice(_PROJECTS)
        wanted = total + weight / sum(weights) * conversations * _MEAN_BYTES
        time = start + timedelta(days=30 * number / conversations)
        session = str(uuid.UUID(int=chance.getrandbits(128)))
        shared_fields = {"cwd": str(code / name), "sessionId": session, "gitBranch": "main", "entrypoint": "cli"}
        with (folders[name] / f"{session}.jsonl").open("wb") as file:
            while total < wanted:
                for role, content in _turn(chance, code / name, prompts):
                    time += timedelta(seconds=8)
                    own = {"uuid": str(uuid.UUID(int=chance.getrandbits(128))), "timestamp": time.isoformat()}
                    record = {"type": role, "message": {"role": role, "content": content}, **own, **shared_fields}
                    written = file.write(json.dumps(record, separators=(",", ":")).encode() + b"\n")
                    due = total + written / _MESSAGE_SHARE
                    total += written
                    while total < due:
                        total += file.write(chance.choice(filler))
    return total


def _subject(chance: random.Random) -> dict[str, object]:
    purpose, tools = chance.choice(_CHOICES)
    named = {"area": chance.choice(_AREAS), "part": chance.choice(_PARTS), "number": chance.randrange(5, 90)}
    return {**named, "purpose": purpose, "tool": chance.choice(tools)}


def _turn(chance: random.Random, project: Path, prompts: list[str]) -> Iterator[tuple[str, object]]:
    """One prompt in ten is a rule, and one in ten a labelled prompt, which may be. The others are work."""
    subject = _subject(chance)
    prompt, reply = (text.format(**subject) for text in chance.choice(_TALKS))
    kind = chance.random()
    if kind < 0.2:
        rule = chance.choice(_RULES).format(**subject) if kind < 0.1 else chance.choice(prompts)
        yield "user", rule
        yield "assistant", [{"type": "text", "text": "Understood."}]
        return
    yield "user", prompt
    file = str(project / "src" / "{area}_{part}.py".format(**subject))
    source = "".join(f"{line}\tdef step_{line}(items):  # returns the {subject['area']} total\n" for line in range(90))
    calls: list[tuple[str, Record, str]] = [
        ("Read", {"file_path": file}, source),
        ("Read", {"file_path": str(project / chance.choice(["README.md", "pyproject.toml", "src/app.py"]))}, source),
        ("Bash", {"command": f"grep -rn {subject['part']} src"}, source[:1500]),
        ("Bash", {"command": "pytest -q"}, "tests/test_all.py ........\n" * 40),
    ]
    if reply.startswith(("The root", "I added")):
        calls.append(("Edit", {"file_path": file, "old_string": "total", "new_string": "round(total)"}, "Updated."))
    yield "assistant", [{"type": "text", "text": "Let me look at the code first."}]
    for name, arguments, result in calls:
        call = f"toolu_{chance.getrandbits(64):x}"
        yield "assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}]
        yield "user", [{"type": "tool_result", "tool_use_id": call, "content": result}]
    yield "assistant", [{"type": "text", "text": reply}]


def _write_auto_memory(folder: Path, chance: random.Random, *, topics: int) -> None:
    folder.mkdir(parents=True)
    index = []
    for _ in range(topics):
        subject = _subject(chance)
        name = "{area}-{part}".format(**subject)
        about = "Who owns the {area} {part}, and where its alerts go".format(**subject)
        body = "Team {number} owns the {area} {part}.\n\n**Why:** it moved there with {area}.".format(**subject)
        (folder / f"{name}.md").write_text(f"---\nname: {name}\ndescription: {about}\ntype: project\n---\n\n{body}\n")
        index.append(f"- [{name}]({name}.md) — {about}\n")
    (folder / "MEMORY.md").write_text("".join(index))
