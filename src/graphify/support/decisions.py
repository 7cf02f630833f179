"""What is decided about a tool call before it runs, and which tools' calls are command lines."""

from collections.abc import Iterable
from typing import Literal

Shell = Literal["bash", "powershell", "cmd"]
SHELL_TOOLS: dict[str, Shell] = {"Bash": "bash", "PowerShell": "powershell", "Monitor": "bash"}


def program_name(word: str) -> str:
    """Return the program that a word starts, in lower case and without its folder or Windows' ending."""
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    return name[:-4] if name.endswith((".exe", ".cmd", ".bat")) else name


class Decision:
    """A call is denied, or the user is asked. None is ever allowed: that would bypass the user's own permissions."""

    def __init__(self, action: Literal["deny", "ask"], reason: str) -> None:
        self.action = action
        self.reason = reason


def strictest(decisions: Iterable[Decision | None]) -> Decision | None:
    """Return a denial if there is one, else a question, with the reasons of all that decided the same."""
    made = [decision for decision in decisions if decision]
    if not made:
        return None
    action: Literal["deny", "ask"] = "deny" if any(decision.action == "deny" for decision in made) else "ask"
    reasons = dict.fromkeys(decision.reason for decision in made if decision.action == action)
    return Decision(action, "\n".join(reasons))
