"""A repair becomes a note when its turn ends, once."""

from uuid import uuid4

from graphify.agent.observations.outputs import error_signature
from graphify.memory.editing import properties_of

ERROR = "ModuleNotFoundError: No module named 'shop'"


def run(client, command, error=None, **own):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": uuid4().hex} | own
    if error:
        client.hook("PostToolUseFailure", error=f"Exit code 2\nE   {error}\n1 error in 0.1s", **call)
    else:
        client.hook("PostToolUse", tool_response={"stdout": "3 passed"}, **call)


def mend(client, error=ERROR, fix="PYTHONPATH=. pytest", event="Stop", **own):
    run(client, "pytest", error)
    run(client, fix, **own)
    client.said("assistant", "The tests pass.")
    client.hook(event)
    assert not client.log


def notes(client):
    return {file: file.read_text() for file in sorted(client.vault.root.glob("40-MEMORY/auto/*/*.md"))}


def test_it_is_written_when_the_turn_ends_and_never_again(client, cli):
    mend(client)
    [note] = (written := notes(client)).values()
    assert f"`pytest` failed with `{ERROR}`. It passed when run with `PYTHONPATH=.`: `PYTHONPATH=. pytest`." in note
    assert properties_of(note)["error"] == error_signature(f"Exit code 1\n{ERROR}")
    client.hook("Stop")
    client.hook("SessionEnd")
    cli("nightly", "--now")
    assert notes(client) == written
    assert not list(client.vault.root.glob("20-JOURNAL/*/*digest.md"))


def test_the_same_again_reinforces_and_makes_no_rule(client, cli):
    for client.session in ("one", "two", "three"):
        mend(client, event="SessionEnd")
    cli("nightly", "--now")
    [properties] = map(properties_of, notes(client).values())
    assert (properties["reinforced"], properties["recurred"]) == (2, 2)
    assert "## Failures" not in client.context()
    assert not client.bash("pytest")
    client.vault.reinforce(properties["id"])
    assert "## Failures" in client.context()


def test_unrelated_failures_get_their_own_notes_also_at_night(client, cli):
    for module in ("shop", "blog"):
        run(client, "pytest", f"ModuleNotFoundError: No module named '{module}'")
        run(client, "PYTHONPATH=. pytest")
    assert [memory["kept_as"] for memory in cli("nightly", "--now", "--json").json["memories"]] == ["note", "note"]
    assert len(notes(client)) == 2


def test_the_folder_that_the_shell_was_left_in_counts(client, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(client.project))
    mend(client, fix="pytest", cwd=str(client.project / "api"))
    [note] = notes(client).values()
    assert "It passed when run in `api`: `cd api && pytest`." in note


def test_what_was_removed_stays_away(client, cli):
    mend(client)
    [file] = notes(client)
    file.unlink()
    mend(client, error="KeyError: 'zanzibar'")
    [note] = notes(client).values()
    client.vault.forget(properties_of(note)["id"], purge=True)
    assert not client.rows("SELECT 1 FROM observations WHERE instr(detail, 'zanzibar')")
    client.hook("SessionEnd")
    cli("nightly", "--now")
    assert notes(client) == {}


def test_secrets_stay_out(client):
    mend(client, fix="DB_PASSWORD=hunter2hunter DATABASE_URL=postgres://app:opensesame@db/app pytest")
    [(file, note)] = notes(client).items()
    assert "DB_PASSWORD" in note
    assert not any(secret in f"{file} {note}" for secret in ("hunter2", "opensesame"))
