"""Stop tool calls that are hard to undo. A seat belt, not a sandbox: see `docs/guides/block-risky-commands.md`.

This runs before every tool call, so a check is imported, and git is started, only for a command that needs it.
"""

from graphify.interfaces.claude.guardrails.context import Context
from graphify.interfaces.claude.guardrails.paths import write_decision
from graphify.support.decisions import SHELL_TOOLS, Decision

__all__ = ["Context", "judge"]

_FILE_TOOLS = {"Write": "file_path", "Edit": "file_path", "MultiEdit": "file_path", "NotebookEdit": "notebook_path"}


def judge(tool_name: str, tool_input: dict[str, object], context: Context) -> Decision | None:
    """Return whether the call is denied or the user is asked, and why. None means that it may go ahead."""
    decision = None
    if tool_name in SHELL_TOOLS and isinstance(script := tool_input.get("command"), str):
        from graphify.interfaces.claude.guardrails.commands import script_decision

        decision = script_decision(script, context, shell=SHELL_TOOLS[tool_name])
    elif tool_name in _FILE_TOOLS and isinstance(path := tool_input.get(_FILE_TOOLS[tool_name]), str):
        decision = write_decision(path, context.cwd)
    if not decision:
        return None
    if decision.action == "deny":  # the agent reads this, and the user reads a question
        return Decision("deny", f"Denied by graphify's guardrails, which the user turned on: {decision.reason}")
    return Decision("ask", f"graphify's guardrails: {decision.reason}")
