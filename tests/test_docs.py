"""The manual names every command and option, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from graphify.interfaces.cli import parser_for
from graphify.interfaces.cli.commands import COMMANDS
from graphify.settings import UserSettings, VaultSettings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EVERY_COMMAND_TAKES = {"--help", "--json", "--vault"}


def shown_with(command):
    """Return the text of the manual's pages that name a command."""
    texts = [page.read_text(encoding="utf-8") for page in PAGES[1:]]
    return "\n".join(text for text in texts if re.search(rf"(graphify |`){command}[ `\n]", text))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_documented(command):
    options = {name for action in parser_for(command)._actions for name in action.option_strings if name[1] == "-"}
    assert "--json" in options
    shown = set(re.findall(r"(?<![\w-])--[a-z][a-z0-9-]*", shown_with(command)))
    assert sorted(options - shown - EVERY_COMMAND_TAKES) == []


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
    assert shown_with(command)


@pytest.mark.parametrize("name", [*VaultSettings._fields, *UserSettings._fields])
def test_every_setting_is_documented(name):
    [page] = (ROOT / "docs").rglob("settings.md")
    assert re.search(rf"`\[?{name}\]?`", page.read_text(encoding="utf-8"))


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()}" not in readme] == []


def test_the_help_starts_with_the_five_commands_that_matter(cli):
    listed = re.findall(r"^  ([a-z0-9]+) ", cli("--help").out, re.MULTILINE)
    assert (listed[:5], sorted(listed)) == (["init", "remember", "recall", "build", "setup"], sorted(COMMANDS))
    assert "did you mean `recall`" in cli("recal", "tokens").err
