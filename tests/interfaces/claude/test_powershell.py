"""PowerShell's and Monitor's calls get what Bash's do. The commands are only ever text, and none is run."""

import os
import sys
import sysconfig
from uuid import uuid4

import pytest
from guarding import code, decided, lines  # noqa: F401
from hypothesis import given
from hypothesis import strategies as st
from powershell_commands import ASKED, DENIED, PASSED

from graphify.interfaces.claude.guardrails import Context, judge
from graphify.interfaces.claude.guardrails.allow_list import allow
from graphify.support.shell import TooComplexError, programs_in


def action(command, code, tool="PowerShell"):  # noqa: F811
    decision = decided(command, code / "shop", code / "notes", tool=tool)
    return decision and decision.action


@pytest.mark.parametrize(
    ("command", "expected"),
    [(line, result) for table, result in ((DENIED, "deny"), (ASKED, "ask"), (PASSED, None)) for line in lines(table)],
)
def test_guardrails(code, command, expected):  # noqa: F811
    assert action(command, code) == expected


@pytest.mark.parametrize("tool", ["Bash", "Monitor"])
def test_a_home_is_known_however_it_is_spelled(code, tool):  # noqa: F811
    homes = "/c/Users/ana c:/users/ana 'C:\\Users\\ana\\' /users/ana/* /d/Users /mnt/c/Users/ana /cygdrive/c /c/ D:/"
    for home in [*homes.split(), '"$USERPROFILE"', "/System/Volumes/Data/Users/ana"]:
        assert action(f"rm -rf {home}", code, tool) == "deny", home
    for other in ("/c/Users/ana/old", "c:/users/ana/old", "/users/ana/old", "src/users/ana", "/mnt/d/build", "/cache"):
        assert action(f"rm -rf {other}", code, tool) is None, other
    assert action("cmd //c rd //s //q 'C:\\Users\\ana'", code, tool) == "deny"
    assert action("powershell -c 'Remove-Item -Recurse $HOME'", code, tool) == "deny"


def test_protected_services_and_the_allow_list(code):  # noqa: F811
    context = Context(cwd=str(code / "shop"), project=str(code / "shop"), find_vault=lambda: None, services=["pg*"])
    for command in ("Stop-Service -Name pg16", "Get-Service pg16 | Stop-Service", "net stop pg16", "sc.exe stop PG16"):
        assert judge("PowerShell", {"command": command}, context).action == "deny", command
    assert judge("PowerShell", {"command": "Restart-Service pg16; Stop-Service other"}, context) is None
    allow(code / "shop", r"Set-Content .\.env 'A=1'")
    assert action(r"Set-Content .\.env 'A=1'", code) is None
    assert action(r"Set-Content .\.env 'A=2'", code) == action("Set-Content id_rsa 'A=1'", code) == "deny"


PIECES = [*" \n;|&(){}[],'\"`$@#<>-+=.:\0’", "rm ", "$a", "@'\n", '@"\n', "\n'@", "if ", "foreach ($a in ", "cmd /c "]
PIECES += ["@a", "@{", "$a=", "$a+=", "a=(", "a+=(", "${a[@]}"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_is_read_to_its_end(text):
    for shell in ("powershell", "bash"):
        assert next(programs_in(f"git status\n{text}", "/", shell=shell)).name == "git"


@pytest.mark.parametrize("script", ["(" * 999, "a;" * 9999, "$a='" + "x" * 999 + "';echo " + "$a " * 9999], ids=len)
def test_too_much_is_refused(script):
    with pytest.raises(TooComplexError):
        list(programs_in(script, "/", shell="powershell"))


def test_too_many_items_of_arrays_are_refused():
    with pytest.raises(TooComplexError):
        list(programs_in(f"a=({'x ' * 500}); echo" + " ${a[@]}" * 999, "/"))
    with pytest.raises(TooComplexError):
        list(programs_in(f"$a = @{{{'x=1;' * 500}}}; echo" + " @a" * 999, "/", shell="powershell"))


def call(client, command, event="PreToolUse", tool="PowerShell", **own):
    reply = client.hook(event, tool_name=tool, tool_input={"command": command}, tool_use_id=uuid4().hex, **own)
    assert client.log == ""
    return (reply or {}).get("hookSpecificOutput", {})


@pytest.mark.parametrize(
    ("rule", "stopped", "passed"),
    [
        ("We use uv here, not pip", r"& .\.venv\Scripts\pip.exe install x", "uv add x; echo 'pip install x'"),
        ("We use pnpm here, not npm", '$env:CI = 1; cmd /c "npm.cmd install"', "pnpm.cmd install"),
        ("Never edit vendor/", r"(gc vendor\a.c) -replace 'a', 'b' | Set-Content vendor\a.c", r"gc vendor\a.c > a.c"),
        ("Never edit vendor/", r"Move-Item a.c -Destination .\vendor\a.c", r"Copy-Item vendor\a.c b.c"),
        ("Never delete data/", r"cd data; del *.csv", r"Get-ChildItem data"),
        ("Never run `rm -rf`", "Remove-Item build -Force -Recurse", "Remove-Item a.txt"),
        (r"Never edit src\gen\ by hand", r"'x' > src\gen\a.py", r"python gen.py > src\gen\a.py"),
        ("Never use Remove-Item -Recurse", "ri build -r", "Remove-Item a.txt"),
        ("Never run `Invoke-WebRequest`", "iwr https://example.com", "curl.exe https://example.com"),
        (r"Never run `.\deploy.ps1`", r"pwsh -File .\deploy.ps1", r"Get-Content .\deploy.ps1"),
    ],
)
def test_a_rule_stops_a_call(client, rule, stopped, passed):
    (client.project / "data").mkdir()
    client.vault.remember(rule)
    assert "permissionDecision" not in call(client, passed)
    assert call(client, stopped).get("permissionDecision") == "deny"


def test_a_rule_stops_a_monitor_which_is_observed_as_still_running(client):
    client.vault.remember("We use pnpm here, not npm")
    assert call(client, "npm run dev", tool="Monitor")["permissionDecision"] == "deny"
    call(client, "pnpm test", "PostToolUse", tool="Monitor", tool_response={"taskId": "b1", "timeoutMs": 1})
    assert client.rows("SELECT tool, subject, detail FROM observations") == [("Monitor", "pnpm test &", "")]


def test_memories_come_with_a_call_and_with_a_file(client):
    (client.project / "billing").mkdir()
    (client.project / "billing/invoice.py").touch()
    client.vault.remember("Take a dump before any alembic upgrade", type="devops")
    client.vault.remember("billing/invoice.py rounds half to even", type="gotcha")
    assert not call(client, "Get-ChildItem -Recurse | Select-String alembic")
    assert "Take a dump" in call(client, r"& .\.venv\Scripts\alembic.exe upgrade head")["additionalContext"]
    assert "half to even" in call(client, r"Get-Content -Tail 5 .\billing\invoice.py")["additionalContext"]


@pytest.mark.parametrize(
    ("command", "kept"),
    [
        (r".\.venv\Scripts\python.exe -m pytest 2>&1 | Select-Object -Last 20", "all"),
        (r"Set-Location web; $env:CI = '1'; npm.cmd test", "all"),
        ("Get-ChildItem Env:", "command"),
        ("pytest; $env:DEPLOY", "command"),
        ("pytest; [Environment]::GetEnvironmentVariable('DEPLOY')", "command"),
        ("pytest; gci | sls deploy", "command"),
        (r"Get-Content config\.env", "cat"),
        (r"type .\private\diary.md", "cat"),
        ("$word = ConvertTo-SecureString 'quiet harbor' -AsPlainText", "convertto-securestring"),
        ("dotnet user-secrets set Db:Main quietharbor", "dotnet"),
        ("net user ana quietharbor", "net"),
        (r"Set-Content ~\notes.txt 'quiet harbor'", None),
    ],
)
def test_what_is_observed(client, command, kept):
    (client.project / "private").mkdir()
    (client.project / "private/diary.md").write_text("<private>quiet harbor</private>")
    call(client, command, "PostToolUse", tool_response={"stdout": "some output", "stderr": ""})
    expected = {"all": [(command, "some output")], "command": [(command, "")], None: []}.get(kept, [(kept, "")])
    assert client.rows("SELECT subject, detail FROM observations") == expected


@pytest.mark.parametrize("setting", ["$env:DB_PASSWORD = 'quietharbor'", '$Env:API_TOKEN="quietharbor"'])
def test_a_secret_that_is_set_is_not_observed(client, setting):
    call(client, f"{setting}; pytest", "PostToolUse", tool_response={"stdout": "3 passed"})
    [(subject,)] = client.rows("SELECT subject FROM observations")
    assert "pytest" in subject and "quietharbor" not in subject


@pytest.mark.parametrize(
    "echo",
    [
        "At line:1 char:90\r\n+ ... WORD = 'quietharbor'; npm test 2>&1\r\n+   ~~~~~~~~",
        "\x1b[36;1mLine |\x1b[0m\n   1 |  … uietharbor'; npm test 2>&1\n     |   ~~~~~~~~",
    ],
)
def test_an_error_that_quotes_part_of_the_command_keeps_no_secret(client, echo):
    error = f"Exit code 1\nnpm : no such script\n{echo}\nNativeCommandError"
    call(client, "$env:DB_PASSWORD = 'quietharbor'; npm test 2>&1", "PostToolUseFailure", error=error)
    [(detail,)] = client.rows("SELECT detail FROM observations")
    assert "no such script" in detail and "NativeCommandError" in detail and "harbor" not in detail


MISSING = (
    "jest: The term 'jest' is not recognized as a name of a cmdlet, function, script file, or executable program.\n"
    "Check the spelling of the name, or if a path was included, verify that the path is correct and try again."
)


@pytest.mark.parametrize(
    ("error", "commands", "told"),
    [
        (
            "E   ModuleNotFoundError: No module named 'shop'",
            ["pytest", "$env:PYTHONPATH = 'src'; pytest 2>&1"],
            "It passed when run with `PYTHONPATH=src`: `$env:PYTHONPATH = 'src'; pytest`.",
        ),
        (
            "Error: Cannot find module 'left-pad'",
            ["npm.cmd test", r"Remove-Item -Recurse .\node_modules; npm ci", "npm.cmd test"],
            r"`Remove-Item -Recurse .\node_modules`",
        ),
        (MISSING, ["jest", "npx jest"], "is not recognized as a name"),
    ],
)
def test_a_repair_is_kept_as_it_was_typed_and_comes_back(client, error, commands, told):
    call(client, commands[0], "PostToolUseFailure", error=f"Exit code 1\n{error}")
    for command in commands[1:]:
        call(client, command, "PostToolUse", tool_response={"stdout": "3 passed"})
    client.said("assistant", "The tests pass.")
    client.hook("Stop")
    [note] = client.vault.root.glob("40-MEMORY/auto/*/*.md")
    assert told in note.read_text(encoding="utf-8")
    again = call(client, commands[0], "PostToolUseFailure", error=f"Exit code 1\n{error}", session_id="two")
    assert told in again["additionalContext"]


def test_the_agent_is_told_the_full_path_if_powershell_would_not_find_graphify(client, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setenv("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1")
    monkeypatch.setenv("PATH", os.defpath)
    assert f"& '{sys.executable}' -P -m graphify" in client.context()
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"))
    assert client.context() == ""
