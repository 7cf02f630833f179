"""Stand-ins for systemctl and launchctl, which record their calls. With them alone on the PATH, no timer is real."""

import json
import plistlib
import subprocess
import sys
from pathlib import Path

AWKWARD = """my "notes" & it's 100% %h $HOME ${X} \\n; <é>\\"""


# What macOS does to a program that launchd started and that has no grant: EPERM, whatever the file's permissions.
_PRIVACY = """
import errno, os, sys
def guard(event, arguments):
    if event in ("open", "os.listdir", "os.scandir") and isinstance(arguments[0], str):
        if os.path.realpath(arguments[0]).startswith({protected!r}):
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM), arguments[0])
sys.addaudithook(guard)
"""


class Scheduler:
    def __init__(self, folder, monkeypatch):
        self.folder = folder
        for name in ("loaded", "failed", "privacy"):
            (folder / name).mkdir(parents=True)
        for name in ("systemctl", "launchctl"):
            (folder / name).write_text(f"#!{sys.executable} -IS\n{Path(__file__).read_text()}")
            (folder / name).chmod(0o755)
        (folder / "calls").touch()
        monkeypatch.setenv("PATH", str(folder))

    @property
    def calls(self):
        return list(map(json.loads, (self.folder / "calls").read_text().splitlines()))

    @property
    def timer_calls(self):
        """The calls, less those for the trial of whether a Mac's timers can read the vault."""
        return [call for call in self.calls if "graphify-trial-" not in call[-1]]

    @property
    def loaded(self):
        return sorted(file.name for file in (self.folder / "loaded").iterdir())

    def refuse(self, verb):
        (self.folder / "refused").write_text(verb)

    def protect(self, *folders):
        """Keep these folders, and no others, from the programs that launchd starts."""
        code = _PRIVACY.format(protected=tuple(str(folder.resolve()) for folder in folders))
        (self.folder / "privacy" / "sitecustomize.py").write_text(code)

    def ask_for_consent(self):
        """Have such a program wait for a question that nobody answers."""
        (self.folder / "asking").touch()


def _systemctl(folder, user, verb, *rest):
    assert user == "--user"
    if verb == "show":
        print(
            "active"
            if (folder / "loaded" / rest[-1]).exists()
            else "failed"
            if _failed(folder, rest[-1])
            else "inactive"
        )
    elif verb in ("enable", "disable"):
        assert rest[0] == "--now"
        assert any(Path.home().glob(f"*/systemd/user/{rest[1]}")), "no such unit file"
        loaded = folder / "loaded" / rest[1]
        loaded.touch() if verb == "enable" else loaded.unlink(missing_ok=True)
    elif verb == "reset-failed":
        (folder / "failed" / Path(rest[0]).stem).unlink()
    else:
        assert verb == "daemon-reload"


def _launchctl(folder, verb, target, file=None):
    assert target.startswith("gui/")
    loaded = folder / "loaded" / (Path(file).stem if file else target.split("/")[2])
    if verb == "print":
        if not loaded.exists():
            sys.exit(113)
        code = "1" if _failed(folder, loaded.name) else loaded.read_text() or "(never exited)"
        print(f"\tlast exit code = {code}")
    elif verb == "bootstrap":
        agent = plistlib.loads(Path(file).read_bytes())
        assert (agent["Label"], Path(file).suffix, Path(file).stat().st_mode & 0o022) == (loaded.name, ".plist", 0)
        loaded.touch(exist_ok=False)
        is_one_off = agent["RunAtLoad"] and "StartCalendarInterval" not in agent  # a timer's work is tested elsewhere
        if is_one_off and not (folder / "asking").exists():
            loaded.write_text(_launch(folder, agent))
    elif verb == "bootout":
        loaded.unlink()
    else:
        assert verb == "enable"


def _launch(folder, agent):
    """Run an agent with nothing of the caller's environment, and return its exit code as launchctl shows it."""
    variables = agent["EnvironmentVariables"] | {"HOME": str(Path.home()), "PYTHONPATH": str(folder / "privacy")}
    with open(agent["StandardOutPath"], "a") as out, open(agent["StandardErrorPath"], "a") as err:
        try:
            return str(subprocess.call(agent["ProgramArguments"], cwd="/", env=variables, stdout=out, stderr=err))
        except OSError:
            return "78: EX_CONFIG"


def _failed(folder, name):
    return (folder / "failed" / name.removesuffix(".service")).exists()


if __name__ == "__main__":
    program, *arguments = sys.argv
    folder = Path(program).parent
    with (folder / "calls").open("a") as calls:
        print(json.dumps(arguments), file=calls)
    if (folder / "refused").exists() and (folder / "refused").read_text() in arguments:
        sys.exit("Failed to connect to bus:\nNo medium found")
    (_systemctl if program.endswith("systemctl") else _launchctl)(folder, *arguments)
