"""The variables that name a folder, as the agent's shell has them. No other is filled in, since it may be a secret."""

import os

_INHERITED = ("TEMP", "TMP", "APPDATA", "LOCALAPPDATA", "ONEDRIVE", "CLAUDE_PROJECT_DIR", "GRAPHIFY_VAULT")


def known_environment() -> dict[str, str]:
    """Return their values, by their names in lower case."""
    home = os.path.expanduser("~")
    drive, path = os.path.splitdrive(home)
    known = {"home": home, "userprofile": home, "homedrive": drive, "homepath": path}
    known |= {"username": os.path.basename(home), "systemdrive": os.environ.get("SYSTEMDRIVE", "C:")}
    return known | {name.lower(): os.environ[name] for name in _INHERITED if name in os.environ}


def as_path(word: str) -> str:
    """Return a path with forward slashes, and with the home folder for `~`."""
    path = word.replace("\\", "/").removeprefix("//?/")  # which lifts the limit on a path's length
    if path == "~" or path.startswith("~/"):
        return os.path.expanduser("~").replace("\\", "/") + path[1:]
    return path
