"""The wheel that `make wheel` installed, with no extras, used from outside the checkout."""

import json
import os
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from graphify.interfaces.cli.commands import COMMANDS

pytestmark = pytest.mark.integration

ROOT = Path(__file__).parents[2]
INSTALLED = ROOT / ".cache/wheel/venv/bin"
PACKED = {"src/graphify": "graphify", "exporters": "graphify/exporters", "vault_templates": "graphify/vault_templates"}
PLUGIN_SOURCE = re.compile(r"/obsidian-plugin/(?!(main.js|manifest.json|styles.css)$)")


def shell(script):
    assert INSTALLED.exists(), "run `make wheel` first"
    environment = {name: os.environ[name] for name in ("HOME", "GRAPHIFY_HOME", "GRAPHIFY_NO_MODEL")} | {
        "PATH": f"{INSTALLED}:/usr/bin:/bin"
    }
    run = subprocess.run(["sh", "-ec", script], env=environment, capture_output=True, text=True)
    assert "Traceback" not in run.stderr and "unexpected" not in run.stderr, run.stderr
    return run


def test_it_holds_every_file_of_the_source():
    (wheel,) = (ROOT / ".cache/wheel/dist").glob("*.whl")
    wanted = {
        f"{inside}/{file.relative_to(ROOT / folder).as_posix()}"
        for folder, inside in PACKED.items()
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts and not PLUGIN_SOURCE.search(file.as_posix())
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("graphify/")} == wanted


def test_the_readme_works_word_for_word():
    script = re.search(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    install, _, rest = script.partition("\n")
    run = shell(rest)
    warnings = re.sub(r".*: \d+ of \d+\n", "", run.stderr)  # a busy machine prints progress
    assert (install.split()[:3], run.returncode, warnings) == (["pipx", "install", "."], 0, "")
    assert "httpOnly" in run.stdout.partition("1. ")[2]
    graph = json.loads(Path("graphify-out/graph.json").read_text(encoding="utf-8"))
    assert any("httpOnly" in node["label"] for node in graph["nodes"])
    assert Path("graphify-out/graph.html").stat().st_size > 100_000


def test_every_command_loads():
    loading = (
        "from graphify.interfaces.cli import COMMANDS, parser_for; print(len([parser_for(name) for name in COMMANDS]))"
    )
    assert shell(f"python -c '{loading}'").stdout == f"{len(COMMANDS)}\n"


def test_setup_installs_hooks_and_skills_that_work():
    event = json.dumps({"session_id": "one", "cwd": os.getcwd(), "source": "startup"})
    run = shell(
        "graphify setup --vault ~/notes; graphify remember 'Never push to main' --type correction >/dev/null;"
        f"echo '{event}' | graphify hook SessionStart"
    )
    assert "Never push to main" in run.stdout
    assert Path(".claude/skills/graphify/SKILL.md").exists()


def test_the_plugin_is_installed_and_can_start_graphify_with_no_path(make_vault):
    vault = make_vault({".obsidian/app.json": "{}", "Note.md": "Some words"})
    installed = json.loads(shell(f"graphify plugin install --vault '{vault.root}' --json").stdout)
    folder = vault.root / ".obsidian/plugins/graphify"
    assert sorted(os.listdir(folder)) == ["main.js", "manifest.json", "styles.css"]
    assert (folder / "main.js").read_bytes() == (ROOT / "exporters/obsidian-plugin/main.js").read_bytes()

    record = json.loads(Path(installed["record"]).read_bytes())
    environment = {name: value for name, value in record["variables"].items() if value}
    request = [record["python"], "-P", "-m", "graphify", "plugin", "request", "pane", "Note.md", "--vault", vault.root]
    assert Path(record["python"]).parent.samefile(INSTALLED)
    assert json.loads(subprocess.check_output(request, env=environment))["standing"] == "shown"

    shell(f"graphify plugin remove --vault '{vault.root}'")
    assert os.listdir(vault.root / ".obsidian") == ["app.json"]


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("serve", "serve"),
        ("neo4j push", "neo4j"),
        ("build --attachments", "docs"),
        ("build --attachments", "code"),
    ],
)
def test_a_missing_extra_names_the_command_that_installs_it(make_vault, command, extra):
    vault = make_vault({"Note.md": "Some words", "Paper.pdf": "%PDF", "tool.py": "pass"})
    run = shell(f"graphify {command} --vault '{vault.root}'")
    assert re.search(rf"pip install '\.\[[a-z,]*{extra}[a-z,]*\]'", run.stderr)
