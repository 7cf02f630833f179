"""More of one user's day, in a git repository. It leaves the stored things that `using.py` does not."""

import json
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

from agent.talks import claude, you

TALK = [
    you("Should the upload pool use a semaphore or the queue? Never edit the vendor directory by hand."),
    claude("A semaphore would deadlock when an upload retries, so we keep the queue."),
    you("Agreed, keep the queue."),
    claude("Decided: the upload pool keeps its queue, because a semaphore would deadlock on retries."),
]


def make_repository(project: Path) -> None:
    subprocess.run(["git", "init", "-q", "-b", "main", project], check=True)
    subprocess.run(["git", "-C", project, "remote", "add", "origin", "https://example.com/team/shop.git"], check=True)


def write_history(project: Path) -> None:
    """Leave one conversation in `project` where Claude Code keeps them."""
    folder = Path.home() / ".claude/projects/shop"
    folder.mkdir(parents=True)
    start = datetime(2026, 3, 2, 12, tzinfo=UTC)
    with (folder / "pool.jsonl").open("w", encoding="utf-8") as lines:
        for number, (role, text) in enumerate(TALK):
            line = {"type": role, "message": {"role": role, "content": text}, "uuid": f"u{number}", "sessionId": "pool"}
            line |= {"timestamp": (start + timedelta(minutes=number)).isoformat(), "cwd": str(project)}
            print(json.dumps(line), file=lines)


def store_the_rest(cli, root: Path, project: Path) -> None:
    def run(*words):
        done = cli(*words, "--json")
        assert done.out, done.err
        return done.json

    make_repository(project)
    run("setup", "--vault", str(root), "--guardrails", "--no-model")
    run("allow", "add", "docker compose down -v")
    run("remember", "Use the package mirror", "--until", "2099-01-01")
    run("remember", "Leave the generated client alone", "--forbids", "edit client/generated/")
    pair = [run("remember", text)["id"] for text in ("Release on Tuesdays", "Hotfixes go out on any day")]
    run("settle", *pair, "--keep", "both")
    run("forget", run("remember", "The office alarm is behind the door")["id"], "--purge")
    write_history(project)
    run("import")
    run("build", str(root), "--obsidian")
    run("lint", "--baseline", str(root / ".graphify/lint-baseline.json"))
