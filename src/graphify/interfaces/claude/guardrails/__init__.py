"""Deny tool calls that are hard to undo. A seat belt, not a sandbox: see `docs/guides/block-risky-commands.md`.

This runs before every tool call, so it uses only what the hook has loaded anyway, and never runs anything.
"""

from collections.abc import Sequence

_FILE_TOOLS = {"Write": "file_path", "Edit": "file_path", "MultiEdit": "file_path", "NotebookEdit": "notebook_path"}


def refusal(tool_name: str, tool_input: dict[str, object], cwd: str, services: Sequence[str]) -> str | None:
    """Return why the call is denied and what to do instead, or None if it may go ahead."""
    reason = None
    if tool_name == "Bash" and isinstance(script := tool_input.get("command"), str):
        from graphify.interfaces.claude.guardrails.commands import script_refusal

        reason = script_refusal(script, cwd, services)
    elif tool_name in _FILE_TOOLS and isinstance(path := tool_input.get(_FILE_TOOLS[tool_name]), str):
        from graphify.interfaces.claude.guardrails.paths import write_refusal

        reason = write_refusal(path, cwd)
    return reason and f"Denied by graphify's guardrails, which the user turned on: {reason}"
