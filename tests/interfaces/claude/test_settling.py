"""What the agent is told of a capture, and what its one call makes of it."""

import re
from datetime import date, datetime, timedelta

import pytest

from graphify.agent import jobs
from graphify.agent.capture import telling
from graphify.agent.capture.memories import save_old_captures
from graphify.agent.capture.prompts import Capture, captures_in
from graphify.agent.project_memory import Metadata, Revision
from graphify.errors import GraphifyError
from graphify.memory.writer import write

PNPM = "We use pnpm here, not npm"
NPM = "We use npm here, not pnpm"
NEXT_MONTH = (date.today() + timedelta(days=30)).isoformat()


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(telling, "_INDEX_SECONDS", 60)


def say(client, prompt, **own):
    """Return the first id that the agent was told, its context, and the user's notice."""
    reply = client.hook("UserPromptSubmit", prompt=prompt, **own)
    client.said("user", prompt)
    context = reply["hookSpecificOutput"]["additionalContext"]
    return re.search(r"\bm[0-9a-f]{10}\b|$", context)[0], context, reply.get("systemMessage", "")


def revise(client, memory_id, content="", **changes):
    return client.vault.project_memory(client.project).revise(memory_id, Revision(content, **changes))


def active(client):
    return {text: note for text, note in client.memories.items() if "archived" not in note}


def notes(client):
    return {file: file.read_text(encoding="utf-8") for file in client.vault.root.glob("40-MEMORY/**/*.md")}


def test_the_agent_and_the_user_are_told_what_is_retired(client):
    old = client.vault.remember(PNPM, type="correction")
    client.vault.remember("We use npm for the docs site", type="preference", project="blog")
    new, context, notice = say(client, f"No, {NPM}")
    assert f"- {new}: {NPM}\n  - retires {old.id} ({date.today()}): {PNPM}\n" in context
    assert "docs site" not in context
    assert notice.split("\n") == [
        f"graphify noted: {NPM}",
        "graphify will stop: run pnpm (`forbids` in the note changes that)",
        f"graphify retired: {PNPM} (`graphify restore {old.id}` brings it back)",
    ]
    assert active(client)[NPM]["id"] == new and PNPM not in active(client)
    assert client.hook("UserPromptSubmit", prompt="Go on") is None


def test_a_rewording_before_the_worker_has_run(client, monkeypatch):
    client.vault.remember("Paginate lists", tags=["orders", "imports"])
    monkeypatch.setattr(jobs, "start_worker", lambda root: None)
    noted, *_ = say(client, "Always sort the imports")
    text = "In the orders service, sort names in __all__"
    revised = revise(client, noted, text)
    client.hook("PreCompact")
    client.work()
    assert set(client.memories) == {"Paginate lists", text}
    note = client.memories[text]
    assert (note["id"], note["trigger"], note["reinforced"]) == (noted, "Always sort the imports", 0)
    assert revised.path == f"40-MEMORY/preference/{text}.md" and note["tags"] == ["orders"]
    assert "[[imports]]" not in (client.vault.root / revised.path).read_text()
    assert client.log == ""


def test_a_rewording_keeps_hand_edits_and_links(client):
    noted, *_ = say(client, "Always sort the imports")
    [(file, note)] = notes(client).items()
    edited = note.replace("\nAlways sort", "\nMine.\nAlways sort").replace("imports\n\n", "imports %% Ann %%\n\nWhy.\n")
    file.write_text(edited.replace("tags:", "owner: me\ntags:"))
    (client.vault.root / "Style.md").write_text("See [[Always sort the imports]].")
    revise(client, noted, "Sort the imports in Python files")
    assert "\nMine.\nSort the imports in Python files %% Ann %%\n\nWhy.\n" in file.read_text()
    [note] = client.memories.values()
    assert (note["owner"], note["title"]) == ("me", "Sort the imports in Python files")


def test_a_wording_that_the_user_changed_is_shown_first_and_never_lost(client):
    noted, *_ = say(client, "Always sort the imports")
    [(file, note)] = notes(client).items()
    file.write_text(note.replace("\nAlways sort the imports\n", "\nSort imports by length\n"))
    with pytest.raises(GraphifyError, match="now says: Sort imports by length"):
        revise(client, noted, "Sort the imports in Python files")
    revise(client, noted, "Sort Python imports by length")
    assert client.memories["Sort Python imports by length"]["other_wordings"] == ["Sort imports by length"]


def test_a_rewording_that_the_vault_has_is_merged(client):
    old = client.vault.remember("Run isort before a commit", type="preference")
    noted, *_ = say(client, "Always sort the imports")
    revised = revise(client, noted, "Run isort before a commit")
    assert (revised.id, revised.status, list(active(client))) == (old.id, "merged", [revised.text])


@pytest.mark.parametrize("change", ["drop", "until", "keep_both"])
def test_what_was_wrongly_retired_comes_back(client, change):
    old = client.vault.remember(PNPM, type="correction")
    noted, *_ = say(client, f"No, {NPM}")
    revised = revise(client, noted, **{change: {"drop": True, "until": NEXT_MONTH, "keep_both": [old.id]}[change]})
    client.hook("PreCompact")
    assert revised.restored == [old.id]
    assert set(active(client)) == ({PNPM} if change == "drop" else {PNPM, NPM})
    assert f"{PNPM} (" in client.context() and "Unsettled" not in client.context()
    assert ("stands_with" in active(client)[PNPM]) == (change != "drop")


def test_a_rule_written_by_hand_goes_by_its_name(client):
    (folder := client.vault.root / "40-MEMORY/preference").mkdir(parents=True)
    (folder / "Package manager.md").write_text(f"---\ntype: preference\nproject: shop\n---\n{PNPM}\n")
    before = notes(client)
    noted, _, notice = say(client, f"No, {NPM}")
    assert "`graphify restore 'Package manager'`" in notice
    assert revise(client, noted, keep_both=["Package manager"]).restored == ["Package manager"]
    assert before.keys() < notes(client).keys() and set(active(client)) == {PNPM, NPM}


@pytest.mark.parametrize("is_cold", [False, True])
def test_dropping_a_repeat_keeps_the_older_memory(client, monkeypatch, is_cold):
    first, *_ = say(client, PNPM)
    before = notes(client)
    if is_cold:
        monkeypatch.setattr(telling, "read_memories", lambda *_, **__: None)
    second, *_ = say(client, f"No, {PNPM}")
    assert (first == second) != is_cold and notes(client) != before
    for _ in range(2):
        assert revise(client, second, drop=True).text == PNPM
        assert notes(client) == before


def test_a_retirement_that_the_hook_could_not_see_is_told_with_the_next_prompt(client, monkeypatch):
    old = client.vault.remember(PNPM, type="correction")
    with monkeypatch.context() as cold:
        cold.setattr(telling, "read_memories", lambda *_, **__: None)
        noted, _, notice = say(client, f"No, {NPM}")
    assert notice.startswith(f"graphify noted: {NPM}\ngraphify will stop") and "retired" not in notice
    assert active(client)[NPM]["id"] == noted
    assert f"graphify restore {old.id}" in say(client, "Go on")[2]
    assert client.hook("UserPromptSubmit", prompt="Go on") is None


def test_two_copies_of_the_hook_tell_of_one_memory(client):
    told = [say(client, "Always sort the imports", prompt_id="a") for _ in range(2)]
    assert told[0] == told[1]
    assert revise(client, told[0][0], drop=True).status == "dropped" and active(client) == {}


def test_taking_back_undoes_the_revision_too(client):
    old = client.vault.remember("Keep modules in the order of use", type="preference")
    before = notes(client)
    noted, *_ = say(client, "Always sort the imports")
    assert revise(client, noted, "Sort modules by name", supersedes=old.id).retired == [old.id]
    assert list(active(client)) == ["Sort modules by name"]
    say(client, "don't save that")
    assert (notes(client), client.log) == (before, "")


def test_a_take_back_that_an_earlier_version_recorded(client):
    old = client.vault.remember(PNPM, type="correction")
    before = notes(client)
    noted, *_ = say(client, f"No, {NPM}")
    client.rows("DELETE FROM meta WHERE key GLOB 'undo of *'")
    undos = f'[["{noted}", true, "", [], "{old.path}"]]'
    client.rows(f"UPDATE meta SET value = json_set(value, '$.undos', json('{undos}')) WHERE key = 'undo one'")
    say(client, "don't save that")
    assert notes(client) == before


def test_scope_and_secrets(client):
    noted, *_ = say(client, "Always sort the imports")
    revise(client, noted, "Sort imports with the token ghp_" + "a1B2" * 9, scope="universal")
    [note] = notes(client).values()
    assert "project: global" in note and "Project:" not in note and "a1B2" not in str(notes(client))
    revise(client, noted, scope="project")
    [note] = notes(client).values()
    assert "project: shop" in note and "Project: [[" in note


def test_a_bad_request_changes_nothing(client):
    theirs = client.vault.remember("Deploy on Fridays", type="preference", project="blog").id
    everyones = client.vault.remember("Write tests first", type="preference", project="global").id
    noted, *_ = say(client, "Always sort the imports")
    before = notes(client)
    for memory_id, changes, cause in [
        (theirs, {"content": "x"}, "no memory of this project"),
        ("", {"content": "x"}, "no memory of this project"),
        (noted, {"content": "x", "supersedes": [theirs]}, "no memory of this project"),
        (noted, {"content": "x", "supersedes": [everyones]}, "holds in all projects"),
        (noted, {"supersedes": [noted]}, "only one of"),
        (noted, {"content": "x", "drop": True}, "cannot go with"),
        (noted, {"content": "<private>x</private>"}, "nothing that may be kept"),
        (noted, {"content": "x", "until": "soonish"}, "soonish"),
        (noted, {}, "nothing is to change"),
        (everyones, {"drop": True}, "delete_memory"),
    ]:
        with pytest.raises((GraphifyError, ValueError), match=cause):
            revise(client, memory_id, **changes)
        assert notes(client) == before


def test_a_rule_without_its_subject_is_left_to_the_agent(client):
    assert "store_memory" in say(client, "Never do that again!")[1]
    assert client.memories == {}
    client.vault.project_memory(client.project).store("Leave uv.lock alone", Metadata(until=NEXT_MONTH))
    assert str(client.memories["Leave uv.lock alone"]["until"]) == NEXT_MONTH
    say(client, "Don't save anything from this conversation")
    assert client.hook("UserPromptSubmit", prompt="Never do that again!") is None


def test_a_retraction_that_fits_no_one_rule_is_left_to_the_agent(client):
    ids = [client.vault.remember(f"Always use tabs in {what}", type="preference").id for what in ("Go", "Makefiles")]
    before = notes(client)
    noted, context, notice = say(client, "Forget what I said about tabs")
    client.hook("Stop")
    assert all(f"may mean {rule}" in context for rule in ids) and "retired nothing" in notice
    assert notes(client) == before
    assert revise(client, noted, supersedes=ids[:1]).retired == ids[:1]
    assert list(active(client)) == ["Always use tabs in Makefiles"]
    revise(client, noted, drop=True)
    assert notes(client) == before


def test_a_retraction_retires_its_one_rule_and_stores_nothing(client):
    client.vault.remember("Always use tabs", type="preference")
    say(client, "Forget what I said about tabs.")
    assert active(client) == {} and len(client.memories) == 1


def test_a_retraction_spares_the_rule_that_comes_with_it(client):
    client.vault.remember("Always use tabs for indentation", type="preference")
    say(client, "Always use two spaces for indentation. Forget what I said about indentation.")
    [text] = active(client)
    assert "two spaces" in text


def test_hidden_text_is_neither_shown_nor_reworded(client):
    (folder := client.vault.root / "40-MEMORY/preference").mkdir(parents=True)
    (folder / "Imports.md").write_text("---\nid: mold\n---\nSort the imports %% plumjam %% by length\n")
    (folder / "Mine.md").write_text("---\nid: mine\nprivate: true\n---\nSort the imports for plumjam\n")
    _, context, _ = say(client, "Always sort the imports")
    assert "mold" in context and "plumjam" not in context
    before = notes(client)
    for memory_id, cause in (("mold", "only by hand"), ("mine", "no memory of this project")):
        with pytest.raises(GraphifyError, match=cause):
            revise(client, memory_id, "Sort imports by name")
    assert notes(client) == before


def test_a_rule_file_follows_a_rewording(client, cli):
    cli("setup", "--no-model")
    old = client.vault.remember("Paginate every list", type="pattern", domain="backend", example="page(rows)")
    revise(client, old.id, "Paginate long lists with a cursor")
    [generated] = [file.read_text() for file in client.project.glob(".claude/rules/**/*backend*.md")]
    assert "with a cursor" in generated and "every list" not in generated
    assert "page(rows)" in str(notes(client))


def save_old(client, prompts, days_ago):
    said = datetime.now() - timedelta(days=days_ago)

    def save(writer):
        saved = []
        for prompt in prompts:
            captures = captures_in(prompt) if isinstance(prompt, str) else [prompt]
            saved += save_old_captures(writer, captures, said=said, earlier={noted.memory for noted in saved})
        return saved

    return write(client.vault.root, save, folder=client.project)


def test_old_prompts_are_dated_and_reverse_only_older_ones(client):
    assert len(save_old(client, [f"No, {PNPM}", f"No, {NPM}"], days_ago=9)) == 2
    assert str(active(client)[NPM]["created"]) == (date.today() - timedelta(days=9)).isoformat()
    say(client, f"No, {PNPM}")
    before = notes(client)
    for days_ago in (9, 5):
        assert save_old(client, [f"No, {PNPM}", f"No, {NPM}"], days_ago) == []
    assert save_old(client, [Capture("preference", "Never deploy this week", "", False)], days_ago=20) == []
    assert notes(client) == before and list(active(client)) == [PNPM]
