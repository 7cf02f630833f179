"""What graphify does for a coding agent: capturing, briefing, learnings, imports and rule files."""

from contextlib import closing
from pathlib import Path

from graphify.agent.session import Session


class Agent:
    """`vault.agent`: what an agent that works in `folder` is told. Each text is framed as data, or empty."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.root = root
        self.folder = folder

    def briefing(self, *, session: str = "", source: str = "startup") -> str:
        """Return the rules, checkpoint and context to start with. `source` is the client's reason, as `compact`."""
        from graphify.agent.briefing import briefing

        with closing(Session(lambda: self.root, self.folder, session)) as opened:
            return briefing(opened, source)

    def rules_for(
        self, tool: str, arguments: dict[str, object], *, session: str = "", subagent: str = "", call: str = ""
    ) -> str:
        """Return the rules that fit a tool call and that this session has not seen. `call` is the call's id."""
        from graphify.agent.injections import rules_for

        with closing(Session(lambda: self.root, self.folder, session, subagent=subagent)) as opened:
            return rules_for(opened, tool, arguments, call)
