"""PowerShell's own parser against ours. It only parses, so none of the scripts is run."""

import json
import shutil
import subprocess

import pytest

from graphify.support.windows_shells import powershell
from graphify.support.windows_shells.parameters import ALIASES
from interfaces.claude.powershell_commands import ASKED, DENIED, PASSED, SYNTAX

pytestmark = pytest.mark.integration

# For each script: its errors, and each command's name, parameters and constant arguments.
PARSE = """
using namespace System.Management.Automation.Language
[Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new()
$parsed = foreach ($script in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
    $errors = $null
    $tree = [Parser]::ParseInput($script, [ref]$null, [ref]$errors)
    $commands = @($tree.FindAll({ $args[0] -is [CommandAst] }, $true) | ForEach-Object {
        , @($_.CommandElements | ForEach-Object {
            if ($_ -is [StringConstantExpressionAst]) { $_.Value }
            elseif ($_ -is [CommandParameterAst]) { '-' + $_.ParameterName.ToLower() }
            else { '?' }
        })
    })
    @{ errors = $errors.Count; commands = $commands }
}
$aliases = @{}
Get-Alias | ForEach-Object { $aliases[$_.Name] = $_.Definition.ToLower() }
@{ parsed = $parsed; aliases = $aliases } | ConvertTo-Json -Depth 6
"""


def test_both_find_the_same_commands_and_words(tmp_path, monkeypatch):
    assert shutil.which("pwsh"), "this needs PowerShell 7"
    scripts = [line.replace("⏎", "\n") for line in "".join((DENIED, ASKED, PASSED, SYNTAX)).split("\n") if line]
    (file := tmp_path / "parse.ps1").write_text(PARSE)
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    theirs = json.loads(subprocess.check_output(["pwsh", "-NoProfile", file], input=json.dumps(scripts).encode()))
    assert all(ALIASES[alias] == name for alias, name in theirs["aliases"].items() if alias in ALIASES)

    ours = []
    fill_in = powershell.fill_in

    def record(command, name, arguments):
        ours.append([name, *(f"-{one.parameter}" if one.parameter else " ".join(one.values) for one in arguments)])
        fill_in(command, name, arguments)

    def is_same(own, parsed):
        return len(own) == len(parsed) and all(word in (mine, "?") for mine, word in zip(own, parsed, strict=True))

    monkeypatch.setattr(powershell, "fill_in", record)
    differing = []
    for script, parsed in zip(scripts, theirs["parsed"], strict=True):
        ours.clear()
        powershell.commands_in_powershell(script, "/")
        all_found = all(any(is_same(own, command) for own in ours) for command in parsed["commands"])
        if parsed["errors"] or not all_found or len(ours) != len(parsed["commands"]):
            differing.append((script, list(ours), parsed))
    assert not differing, "\n".join(map(str, differing))
