"""The manual names every command and option, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from graphify.cli import COMMANDS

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
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
