"""Stopping or unloading the services that the user listed."""

from collections.abc import Sequence

from graphify.claude.guardrails.options import split

_STOPPING = {
    "launchctl": ("unload", "stop", "bootout", "remove", "disable", "kill"),
    "systemctl": ("stop", "disable", "mask", "kill"),
    "brew": ("stop", "kill", "unload", "terminate"),
    "service": ("stop",),
}
_OPTIONS = {"systemctl": "-H -M -s -t -p --host --machine --signal --type"}


def stop_refusal(name: str, arguments: list[str], services: Sequence[str]) -> str | None:
    if name not in _STOPPING or not services:
        return None
    from fnmatch import fnmatchcase

    options, words = split(arguments, _OPTIONS.get(name, ""))
    if name == "brew":
        if words[:1] != ["services"]:
            return None
        words = [*words[1:], "*"] if "--all" in options else words[1:]
    elif name == "service":  # the action comes last
        words = words[1::-1]
    if not words or words[0] not in _STOPPING[name]:
        return None
    for service in services:
        listed = _bare(service)
        for named in map(_bare, words[1:]):
            if fnmatchcase(named, listed) or fnmatchcase(listed, named) or named.partition("@")[0] == listed:
                return (
                    f"{service} is one of the user's protected services, and must keep running. It may be restarted."
                    " If it must stop, give the user the command to run."
                )
    return None


def _bare(name: str) -> str:
    """From a unit, a launchd target such as `gui/501/label`, or a plist's path."""
    name = name.rpartition("/")[2].lower().removeprefix("homebrew.mxcl.")
    stem, _, ending = name.rpartition(".")
    return stem if ending in ("plist", "service", "socket", "timer") else name
