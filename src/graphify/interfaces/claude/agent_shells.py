"""Make the command `graphify` work in the agent's shells, where it may be missing or another package's."""

import os
import re
import shlex
import shutil
import sys
import sysconfig


def offer_command() -> str:
    """Define it for Bash. PowerShell loads no file of ours, so return what the agent must know there, if anything."""
    found = shutil.which("graphify")
    if found and os.path.dirname(os.path.realpath(found)) == os.path.realpath(sysconfig.get_path("scripts")):
        return ""
    if file := os.environ.get("CLAUDE_ENV_FILE"):
        with open(file, "a", encoding="utf-8", newline="\n") as script:
            script.write(f'graphify() {{ {shlex.quote(sys.executable)} -P -m graphify "$@"; }}\n')
    has_powershell = os.environ.get("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1" if os.name == "nt" else "0") != "0"
    if not (has_powershell and os.environ.get("CLAUDECODE")):
        return ""
    python = re.sub("['‘’‚‛]", r"\g<0>\g<0>", sys.executable)
    return f"In PowerShell, the command `graphify` is not on the PATH. It runs as `& '{python}' -P -m graphify`."
