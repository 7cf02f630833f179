"""Start Claude Code where it can reach nothing: an empty environment, a scratch home, and only a loopback."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PACKAGES = Path(__file__).parents[3] / ".cache/claude/node_modules/@anthropic-ai"


class Turn(NamedTuple):
    requests: list
    events: list

    def sent(self, number=-1):
        """All that the model was sent in that request. Hooks' and rules' text has no one place in it."""
        return json.dumps(self.requests[number], ensure_ascii=False)

    @property
    def start(self):
        return next(event for event in self.events if event.get("subtype") == "init")

    @property
    def results(self):
        """Of the tool calls: whether each failed, and its text."""
        contents = [event["message"]["content"] for event in self.events if event["type"] == "user"]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        return [(bool(one.get("is_error")), str(one["content"])) for one in blocks if one["type"] == "tool_result"]


def converse(scratch, folder, *turns, flags=(), **variables):
    """A turn is a prompt, followed by the model's replies. `graphify` is not on the PATH unless `variables` say so."""
    client = min(PACKAGES.glob("claude-code-linux-*/claude"), key=lambda path: len(str(path)), default=None)
    ip = shutil.which("ip") or shutil.which("ip", path="/usr/sbin:/sbin")
    assert client and ip, "this needs iproute2, and the client that `make integration` fetches"
    (temporary := scratch / "tmp").mkdir(exist_ok=True)
    environment = {
        "PATH": os.defpath,
        "HOME": os.environ["HOME"],
        "GRAPHIFY_HOME": os.environ["GRAPHIFY_HOME"],
        "TMPDIR": str(temporary),
        "CLAUDE_CODE_TMPDIR": str(temporary),
        "ANTHROPIC_API_KEY": "dummy-key",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
    }
    script = {"client": str(client), "ip": ip, "flags": flags}
    script["turns"] = [{"prompt": prompt, "replies": replies} for prompt, *replies in turns]
    done = subprocess.run(
        ["unshare", "-rn" if os.geteuid() else "-n", sys.executable, Path(__file__).with_name("conversation.py")],
        input=json.dumps(script),
        capture_output=True,
        text=True,
        cwd=folder,
        env=environment | variables,
    )
    assert done.returncode == 0, done.stderr
    return [Turn(**turn) for turn in json.loads(done.stdout)]
