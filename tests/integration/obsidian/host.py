"""A stand-in for Obsidian in a browser page. It loads the installed plugin, whose processes are real ones."""

import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryFile

from playwright.sync_api import expect

FOLDER = Path(__file__).parent
ADDRESS = "http://localhost/"  # nothing listens: the page's requests are answered from this folder
PATIENCE = 30_000  # milliseconds


class Machine:
    """What the page's stand-ins for Node's modules call."""

    def __init__(self):
        self._processes = []

    def read(self, path):
        return Path(path).read_text(encoding="utf-8") if Path(path).is_file() else None

    def write(self, path, text):
        Path(path).write_text(text, encoding="utf-8")

    def spawn(self, program, words, options, given):
        assert not options.get("shell")
        streams = {name: TemporaryFile() for name in ("stdin", "stdout", "stderr")}  # noqa: SIM115 - `close` does it
        streams["stdin"].write(given.encode())
        streams["stdin"].seek(0)
        try:
            process = subprocess.Popen([program, *words], cwd=options["cwd"], env=options["env"], **streams)
        except OSError:
            return None
        self._processes.append((process, streams))
        return len(self._processes) - 1

    def result(self, number):
        process, streams = self._processes[number]
        if process.poll() is None:
            return None
        for stream in streams.values():
            stream.seek(0)
        return {
            "code": process.returncode,
            "out": streams["stdout"].read().decode(),
            "err": streams["stderr"].read().decode(),
        }

    def kill(self, number, name):
        self._processes[number][0].send_signal(signal.Signals[name])

    def close(self):
        for process, streams in self._processes:
            process.kill()
            process.wait()
            for stream in streams.values():
                stream.close()


class Obsidian:
    """The host, with a vault open and the plugin loaded. Like a desktop app, it has none of the shell's variables."""

    def __init__(self, browser, root, environment=None):
        self.page = page = browser.new_page(viewport={"width": 1000, "height": 760})
        self.pane = page.locator("aside")
        self.editor = page.locator("textarea")
        self.dialog = page.locator(".prompt")
        self.faults = []
        self._machine = Machine()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("dialog", lambda dialog: self.faults.append(dialog.message) or dialog.dismiss())
        page.route("**/*", self._serve)
        page.expose_function("machine", lambda name, *given: getattr(self._machine, name)(*given))
        page.goto(f"{ADDRESS}host.html")
        installed = root / ".obsidian/plugins/graphify"
        page.add_style_tag(path=installed / "styles.css")
        paths = [file.relative_to(root).as_posix() for file in root.rglob("*.*") if file.is_file()]
        start = {
            "folder": str(root),
            "paths": sorted(path for path in paths if not path.startswith(".")),
            "home": str(Path.home()),
            "environment": environment or {},
            "source": (installed / "main.js").read_text(encoding="utf-8"),
        }
        page.evaluate("given => start(given)", start)

    def _serve(self, route):
        file = FOLDER / route.request.url.removeprefix(ADDRESS)
        if file.is_file():
            route.fulfill(path=file)
        else:
            self.faults.append(route.request.url)
            route.abort()

    def open(self, path):
        self.page.evaluate("path => host.open(path)", path)

    def command(self, name):
        """Run a command, and return whether the palette offers it."""
        return self.page.evaluate("name => host.command(name)", name)

    def run(self, script):
        return self.page.evaluate(script)

    def wait_until(self, condition):
        self.page.wait_for_function(condition, timeout=PATIENCE)

    def settle(self):
        """Wait until the plugin has no timer, no process and no file being read."""
        self.wait_until("host.isIdle()")

    def requests(self):
        """Return the words of each process so far, without those that all have."""
        common = ("-P", "-m", "graphify", "plugin", "request", "--json", "--")
        runs = self.run("host.processes.map((child) => child.words)")
        return [" ".join(word for word in words if word not in common and "--vault=" not in word) for words in runs]

    def section(self, title):
        return self.pane.locator(f"[data-section='{title}']")

    def expect_notice(self, text):
        expect(self.page.locator(".notice", has_text=text)).to_be_visible()

    def close(self):
        self.page.close()
        self._machine.close()
