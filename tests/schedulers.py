"""Stand-ins for systemctl and launchctl, which record their calls. With them alone on the PATH, no timer is real."""

import json
import sys
from pathlib import Path

AWKWARD = """my "notes" & it's 100% %h $HOME ${X} \\n; <é>\\"""


class Scheduler:
    def __init__(self, folder, monkeypatch):
        self.folder = folder
        for name in ("loaded", "failed"):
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
    def loaded(self):
        return sorted(file.name for file in (self.folder / "loaded").iterdir())

    def refuse(self, verb):
        (self.folder / "refused").write_text(verb)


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
        print(f"\tlast exit code = {'1' if _failed(folder, loaded.name) else '(never exited)'}")
    elif verb == "bootstrap":
        assert Path(file).is_file()
        loaded.touch(exist_ok=False)
    elif verb == "bootout":
        loaded.unlink()
    else:
        assert verb == "enable"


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
