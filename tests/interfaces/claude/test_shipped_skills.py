"""The skills and the rule say only what the command line and the marker reader really do."""

import asyncio
import io
import re
import shlex
from datetime import UTC, datetime

import frontmatter
import pytest

from graphify.agent.learnings.learning import CHANGES, IMPACTS, KINDS, Origin, markers_in
from graphify.interfaces.claude.mcp.server import make_server
from graphify.interfaces.claude.setup.entries import ALLOWED_TOOLS
from graphify.interfaces.claude.setup.shipped import RULE, SHIPPED, SKILLS, shipped_text
from graphify.interfaces.cli import _parse
from graphify.interfaces.cli.commands import COMMANDS

FENCE = re.compile(r"^ *```\w*\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


def skill(name):
    return shipped_text(f"skills/{name}/SKILL.md")


def commands_in(text):
    """Each with the text that is piped into it, if any is."""
    pattern = r"^ *(?:printf '%s' '(.*)' \| )?graphify (.*?)(?: <<'(\w+)'\n((?s:.*?))\n *\3)?$"
    for block in FENCE.findall(text):
        if piped := re.fullmatch(r"Write-Output @'\n(.*)\n'@ \| graphify (.*)\n", block):
            yield shlex.split(piped[2]), piped[1]
        for found in re.finditer(pattern, block.replace("\\\n", ""), re.MULTILINE):
            yield shlex.split(found[2]), found[1] or found[4]
    yield from ((shlex.split(span), None) for span in re.findall(r"`graphify ([^`]+)`", FENCE.sub("", text)))


@pytest.mark.parametrize("name", SKILLS)
def test_a_skill_is_short_and_well_formed(name):
    post = frontmatter.loads(text := skill(name))
    assert text.count("\n") < 150
    assert post["name"] == name and 40 < len(post["description"]) < 300 and isinstance(post["argument-hint"], str)
    assert text.count("$ARGUMENTS") == 1
    assert not re.search(r"\$\d|!`", text)  # the client would fill in the one and run the other
    commands = re.findall(r"Bash\((.*?):\*\)", post["allowed-tools"])
    assert 0 < len(commands) == post["allowed-tools"].count("Bash")  # a bare `Bash` would allow everything
    assert re.findall(r"PowerShell(?:\((.*?):\*\))?", post["allowed-tools"]) == commands
    for allowed in commands:
        assert allowed in post.content and allowed != "graphify"


@pytest.mark.parametrize("name", SKILLS)
def test_every_command_and_flag_parses(cli, name):
    commands = [words for words, _ in commands_in(skill(name))]
    assert len(commands) >= 3
    for words in commands:
        assert words[0] in COMMANDS
        _parse(list(words))
    helps = "".join(cli(command, "--help").out for command in {words[0] for words in commands})
    flag = r"(?<![\w-])--[a-z][\w-]*"
    known = re.findall(flag, helps + frontmatter.loads(skill(name))["argument-hint"])
    assert set(re.findall(flag, skill(name))) <= set(known)


@pytest.mark.parametrize(
    ("name", "found_by"), [("save-learnings", "Mondays"), ("wiki", "Mondays"), ("learn-analyze", "decorator")]
)
def test_the_examples_store_what_they_say(cli, monkeypatch, name, found_by):
    cli("init")
    for words, piped in commands_in(skill(name)):
        if piped or words[0] == "remember":
            monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO((piped or "").encode())))
            run = cli(*words)
            assert (run.status, run.err) == (0, "")
    assert cli("recall", found_by, *["--type", "wiki"] * (name != "learn-analyze"), "--json").json["hits"]


def test_the_rule_teaches_a_marker_that_is_read():
    rule, origin = shipped_text(RULE), Origin("", 1, datetime.now(UTC), dated=True)
    [template] = FENCE.findall(rule)
    [learning] = markers_in(template, origin)
    assert (learning.topic, learning.kind, learning.doc_impact) == ("auth-refresh", "decision", "none")
    assert [found for name in SHIPPED for found in markers_in(shipped_text(name), origin)] == []
    assert all(f"`{word}`" in rule for word in (*KINDS, *IMPACTS))
    assert all(f"`{word}`" in skill("save-learnings") for word in (*KINDS, *CHANGES))


def test_the_tools_that_are_allowed_are_those_that_destroy_nothing():
    tools = asyncio.run(make_server().list_tools())
    assert set(ALLOWED_TOOLS) == {tool.name for tool in tools if not tool.annotations.destructive_hint}
    assert {name for one in SKILLS for name in re.findall(r"`(\w+)` tool", skill(one))} <= set(ALLOWED_TOOLS)
