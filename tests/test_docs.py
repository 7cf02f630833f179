"""The manual names every command and option, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from graphify.cli.commands import COMMANDS
from graphify.settings import UserSettings, VaultSettings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_documented(cli, command):
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    options = set(re.findall(r"^  (--[a-z-]+)", cli(command, "--help").out, re.MULTILINE))
    assert "--json" in options
    assert sorted(option for option in options if option not in manual and f"`{option[2:]}`" not in manual) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose)
    targets = [(page.parent / (path or page.name), anchor) for path, anchor in links]
    assert [file for file, _ in targets if not file.exists()] == []
    assert [f"{file.name}#{anchor}" for file, anchor in targets if anchor and anchor not in anchors_in(file)] == []


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_documented(command):
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES[1:])
    assert re.search(rf"(graphify |`){command}[ `\n]", manual)


@pytest.mark.parametrize("name", [*VaultSettings._fields, *UserSettings._fields])
def test_every_setting_is_documented(name):
    assert re.search(rf"`\[?{name}\]?`", (ROOT / "docs/settings.md").read_text(encoding="utf-8"))


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []


def test_the_help_starts_with_the_five_commands_that_matter(cli):
    listed = re.findall(r"^  ([a-z0-9]+) ", cli("--help").out, re.MULTILINE)
    assert (listed[:5], sorted(listed)) == (["init", "remember", "recall", "build", "setup"], sorted(COMMANDS))
    assert "did you mean `recall`" in cli("recal", "tokens").err
