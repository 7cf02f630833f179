"""Run the git of Linux from Wine, and spell its paths as Git for Windows does.

Wine can start a Linux program, but can neither wait for it nor share a pipe with it. So the streams and the exit
status go through files.
"""

import _winapi
import os
import sys
import time

_INHERITED = ("GIT_", "HOME", "XDG_CONFIG_HOME")


def main():
    arguments = sys.argv[1:]
    files = f"Z:/tmp/graphify-wine/git-{os.urandom(6).hex()}"
    reads_input = any(argument == "--stdin" or argument.endswith("-from-file=-") for argument in arguments)
    _write(f"{files}.in", sys.stdin.buffer.read() if reads_input else b"")
    _write(f"{files}.sh", _script(arguments, _on_linux(files)).encode())
    _winapi.CreateProcess("Z:\\bin\\sh", f'sh "{_on_linux(files)}.sh"', None, None, False, 0, None, None, None)
    while not os.path.exists(f"{files}.status"):
        time.sleep(0.004)

    _, _, output, errors, status = (_take(f"{files}.{end}") for end in ("in", "sh", "out", "err", "status"))
    if "rev-parse" in arguments:
        output = b"".join(b"Z:" + line if line.startswith(b"/") else line for line in output.splitlines(keepends=True))
    sys.stdout.buffer.write(output)
    sys.stderr.buffer.write(errors)
    return int(status)


def _script(arguments, files):
    variables = [f"{name}={_on_linux(value)}" for name, value in os.environ.items() if name.startswith(_INHERITED)]
    words = ["env", "-i", "PATH=/usr/local/bin:/usr/bin:/bin", *variables, "git", *map(_on_linux, arguments)]
    return f"""
        export PATH=/usr/bin:/bin
        files={_quoted(files)}
        cd {_quoted(_on_linux(os.getcwd()))}
        chmod +x .git/hooks/* hooks/* ../*/hooks/* 2>/dev/null  # on Windows a hook needs no such mark
        {" ".join(map(_quoted, words))} <"$files.in" >"$files.out" 2>"$files.err"
        echo $? >"$files.draft"
        mv "$files.draft" "$files.status"
    """


def _on_linux(word):
    if word.startswith("--") and "=" in word:
        option, _, value = word.partition("=")
        return f"{option}={_on_linux(value)}"
    return word[2:].replace("\\", "/") if word[:3].upper() in ("Z:\\", "Z:/") else word


def _quoted(word):
    return "'" + word.replace("'", "'\\''") + "'"


def _write(path, content):
    with open(path, "wb") as file:
        file.write(content)


def _take(path):
    with open(path, "rb") as file:
        content = file.read()
    os.remove(path)
    return content
