"""Show what the vault knows of an error when it comes back: the memory that explains it, or an earlier repair."""

import time

from graphify.agent.session import Session, text_of
from graphify.agent.tool_calls import output_of
from graphify.support.decisions import SHELL_TOOLS

_MAX_OUTPUT = 20_000  # characters from each end
_AGAIN_SECONDS = 1800  # after which an error that comes back is no longer part of the same loop
_SIGNS_OF_ERROR = ("error", "fail", "fatal", "not found", "no such", "refused", "denied", "err!", "panic", "exception")


def fixes_for(session: Session, call: dict[str, object], *, failed: bool) -> str:
    """Return the text to show with a finished call, which has the fields of the client's PostToolUse event."""
    arguments = call.get("tool_input")
    tool = text_of(call.get("tool_name"))
    command = text_of(arguments.get("command"))[:_MAX_OUTPUT] if isinstance(arguments, dict) else ""
    may_hide_failure = tool.startswith("mcp__") or (tool in SHELL_TOOLS and any(mark in command for mark in "|;\n"))
    if not failed and not may_hide_failure:
        return ""
    output = output_of(call, failed=failed)
    if len(output) > 2 * _MAX_OUTPUT:
        output = f"{output[:_MAX_OUTPUT]}\n{output[-_MAX_OUTPUT:]}"
    if not failed and not _shows_failure(tool, command, output):
        return ""
    from graphify.agent.observations.error_lines import errors_in  # most calls succeed, and load none of these
    from graphify.agent.observations.paths import without_local_paths

    if not (errors := errors_in(without_local_paths(output, str(session.folder)))):
        return ""
    from graphify.agent.explanations import explanations_of, for_agent
    from graphify.agent.indexing import read_memories
    from graphify.agent.reminded import FIX, occasions_in_view, record_shown

    ran = command if tool in SHELL_TOOLS else tool.replace("_", " ")
    found = read_memories(session, lambda reader: explanations_of(reader, errors, ran), timeout=2.0, scan=False)
    if not found:
        return ""
    with session.buffer as buffer:  # an agent's calls may run side by side
        buffer.execute("BEGIN IMMEDIATE")
        shown = occasions_in_view(session, since=time.time() - _AGAIN_SECONDS)
        new = [fix for fix in found if FIX not in shown[fix.memory.id]]
        record_shown(session, {fix.memory.id: FIX for fix in new}, text_of(call.get("tool_use_id"))[:100])
    return for_agent(new) if new else ""


def _shows_failure(tool: str, command: str, output: str) -> bool:
    """Tell whether a call that counts as a success has failed all the same, as `pytest | tail` may."""
    lower = output.lower()
    if tool not in SHELL_TOOLS:  # some servers give an error as an ordinary result
        return lower.lstrip('{" \n').startswith(("error:", 'error":', "error executing"))
    if not any(sign in lower for sign in _SIGNS_OF_ERROR):
        return False
    from graphify.agent.observations.outputs import hides_error

    return hides_error(command, output, tool=tool)
