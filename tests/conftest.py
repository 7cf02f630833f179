import os
import signal
from contextvars import copy_context

import pytest
from hypothesis import HealthCheck, settings

from capping import run_capped
from graphify import Vault
from graphify.interfaces.cli import main
from platforms import WINDOWS, adapt_tests_to_windows, skip_if_no_file_can_be_named
from running import Run

collect_ignore = [] if WINDOWS else ["windows"]
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A run in the background ignores Ctrl+C, and so would the processes that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def on_windows(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        if WINDOWS:
            adapt_tests_to_windows(monkeypatch, trash=tmp_path_factory.mktemp("trash"))
            # Under Wine each run of git takes tenths of a second.
            monkeypatch.setattr("graphify.interfaces.claude.guardrails.context._SECONDS_FOR_GIT", 60)
            monkeypatch.setattr("graphify.agent.briefing_doubts._GIT_SECONDS", 60)
        yield


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """No test sees the user's folders or settings, or writes into the checkout."""
    for name in [name for name in os.environ if name.startswith(("GRAPHIFY_", "XDG_", "CLAUDE"))]:
        monkeypatch.delenv(name)
    for name, folder in {"HOME": "home", "USERPROFILE": "home", "GRAPHIFY_HOME": "graphify-home"}.items():
        (tmp_path / folder).mkdir(exist_ok=True)
        monkeypatch.setenv(name, str(tmp_path / folder))
    monkeypatch.setenv("GRAPHIFY_NO_MODEL", "1")  # `real_model` lifts it
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture(autouse=True)
def no_engines(request, monkeypatch):
    """Only an integration test may start OCR or Whisper, which are slow and download a model."""
    if not request.node.get_closest_marker("integration"):
        for engine in ("ocr._engine", "whisper.load"):
            monkeypatch.setattr(f"graphify.sources.{engine}", lambda *_: pytest.fail("a unit test started an engine"))


@pytest.fixture(autouse=True)
def background_starts(request, monkeypatch):
    """The vaults for which embedding would have started in the background. Only an integration test starts it."""
    roots = []
    if not request.node.get_closest_marker("integration"):
        monkeypatch.setattr("graphify.recall.auto_embed.start_background", roots.append)
    return roots


@pytest.fixture
def real_model(scratch_home, tmp_path_factory, monkeypatch):
    """Let the test fetch an embedding model, into a folder that the whole run shares."""
    monkeypatch.delenv("GRAPHIFY_NO_MODEL")
    monkeypatch.setenv("GRAPHIFY_MODELS", str(tmp_path_factory.getbasetemp() / "models"))


@pytest.fixture
def make_vault(tmp_path):
    """Write files, given as text or bytes by path. Called again, it changes the same vault."""

    def make(files, name="vault"):
        skip_if_no_file_can_be_named(name, *files)
        (tmp_path / name).mkdir(exist_ok=True)
        for path, content in files.items():
            file = tmp_path / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Vault(tmp_path / name)

    return make


@pytest.fixture
def example_vault(request):
    return Vault(request.config.rootpath / "examples" / "vault")


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process."""
    monkeypatch.setattr(
        "graphify.interfaces.cli.console._PROGRESS_AFTER", float("inf")
    )  # a busy machine would print progress

    def run(*arguments):
        try:
            status = copy_context().run(main, [str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def capped():
    """Like `cli`, in a process that is capped in memory and time."""
    return run_capped
