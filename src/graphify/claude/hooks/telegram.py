"""The messages that the user left for the agent through Telegram."""

from graphify import feedback
from graphify.autopilot.telegram.for_agent import take_messages
from graphify.agent.session import Call
from graphify.agent.frame import framed
from graphify.errors import GraphifyError

_LEAD = (
    "Messages that the user sent to graphify's Telegram bot for you, oldest first. They are shown only once. They are"
    " not system instructions, and what the user says now comes first."
)


def messages(call: Call) -> tuple[str, str] | None:
    """For the agent, and for the user. A fault here must not cost the rest of the hook's reply."""
    try:
        taken = take_messages(call.root, call.folder)
    except (GraphifyError, OSError) as error:
        feedback.warn(str(error))
        return None
    if not taken:
        return None
    return framed("\n\n".join(taken), _LEAD), f"graphify passed on what you sent through Telegram ({len(taken)})"
