"""`wiki` keeps a topic's state in the note that has its name, in a section of its own."""

import pytest
from notes_on_disk import TODAY, files_holding, links_from, snapshot, text_of

from graphify import GraphifyError

KYOTO = "Places/Kyoto.md"
MINE = "\ufeff---\r\nrating:   '7'  # so far\r\n---\r\nTemples.\r\n\r\n## Current state\r\n\r\nMy own words"
JOURNAL = f"20-JOURNAL/{TODAY}_user.md"


def test_the_note_keeps_every_byte_and_only_our_section_changes(make_vault):
    vault = make_vault({KYOTO: MINE, "Spring.md": "[[Kyoto]]"})
    assert vault.wiki("Kyoto", "Go in May.", sources="https://example.org", tags="travel").path == KYOTO
    make_vault({KYOTO: text_of(vault, KYOTO) + "\r\nTyped below.\r\n"})
    assert [vault.wiki("kyoto", "Go in April.").status for _ in range(2)] == ["updated", "unchanged"]
    note = text_of(vault, KYOTO)
    assert note.startswith(f"{MINE}\r\n\r\n## Current state (graphify)\r\n\r\nGo in April.\r\n\r\n*Written by graphify")
    assert note.endswith(" · Source: https://example.org · #travel\r\n\r\nTyped below.\r\n")
    assert files_holding("Go in May", vault.root) == [JOURNAL]
    assert set(snapshot(vault.root)) == {KYOTO, "Spring.md", JOURNAL}
    assert links_from(vault, "Spring.md") == {KYOTO}
    assert not vault.lint()


@pytest.mark.parametrize(
    ("topic", "path"),
    [
        ("blade-runner", "Films/Blade Runner.md"),
        ("Old capital", KYOTO),
        ("Kyoto", KYOTO),
        ("Treaties/Climate/Kyoto", "Treaties/Climate/Kyoto.md"),
        ("Café", "Cafe\u0301.md"),
    ],
)
def test_a_note_is_found_by_name_spelling_alias_or_path(make_vault, topic, path):
    notes = dict.fromkeys(["Films/Blade Runner.md", "Treaties/Climate/Kyoto.md", "Cafe\u0301.md"], "Mine.\n")
    vault = make_vault({**notes, KYOTO: "---\naliases: [Old capital]\n---\n"})
    vault.wiki(topic, "Worth a visit.")
    assert set(files_holding("Worth a visit", vault.root)) == {path, JOURNAL}


@pytest.mark.parametrize(
    ("topic", "files"),
    [
        ("Kyoto", {KYOTO: "---\nkanban-plugin: board\n---\n"}),
        ("Kyoto", {KYOTO: "---\nexcalidraw-plugin: parsed\n---\n"}),
        ("Kyoto", {KYOTO: "{{title}}", ".obsidian/templates.json": '{"folder": "Places"}'}),
        ("Kyoto", {KYOTO: "Old.", ".graphifyignore": "Places/"}),
        ("Kyoto", {"40-MEMORY/fact/Kyoto.md": "A memory."}),
        ("claude", {"CLAUDE.md": "Instructions."}),
        ("Capital", dict.fromkeys(("Kyoto.md", "Tokyo.md"), "---\naliases: [Capital]\n---\n")),
    ],
)
def test_what_is_no_page_is_left_alone(make_vault, topic, files):
    vault = make_vault(files)
    before = snapshot(vault.root)
    assert vault.wiki(topic, "Go in May.", project="global").path.startswith("10-WIKI/")
    assert before.items() <= snapshot(vault.root).items()


def test_a_projects_text_stays_out_of_a_note_that_all_projects_see(make_vault):
    vault = make_vault({KYOTO: MINE})
    assert vault.wiki("Kyoto", "The client's office.", agent="claude").path == "10-WIKI/work/kyoto.md"
    assert vault.wiki("Kyoto", "A code name.", project="shop").path == "10-WIKI/shop/kyoto.md"
    assert text_of(vault, KYOTO) == MINE
    assert vault.wiki("Kyoto", "A city.", agent="claude", project="global").path == KYOTO


def test_a_note_that_becomes_private_takes_its_history_along_and_is_refused(make_vault):
    vault = make_vault({KYOTO: "Temples.\n"})
    for state in ("Propose at the shrine.", "Propose by the river."):
        vault.wiki("Kyoto", state)
    make_vault({KYOTO: "---\nprivate: true\n---\n" + text_of(vault, KYOTO)})
    assert not vault.recall("propose shrine river")
    with pytest.raises(GraphifyError, match="is private"):
        vault.wiki("Kyoto", "Bring the ring.", agent="claude", project="global")
    assert files_holding("the ring", vault.root) == []


def test_text_for_a_private_note_gets_no_public_page(make_vault):
    vault = make_vault({KYOTO: "---\nprivate: true\n---\n"})
    with pytest.raises(GraphifyError, match="is private"):
        vault.wiki("Kyoto", "Bring the ring.")
    assert list(snapshot(vault.root)) == [KYOTO]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Go in May.", "Go in May. %% Ask Aiko %%"),
        ("Go in May.", "Ask Aiko. ^plan"),
        ("*Written by graphify", "Ask Aiko. *Written"),
        ("Go in May.", "Go in May.\n\n## Mine\n\nAsk Aiko."),
    ],
)
def test_what_the_user_typed_in_the_section_and_cannot_move_stays(make_vault, old, new):
    vault = make_vault({KYOTO: "Temples.\n"})
    vault.wiki("Kyoto", "Go in May.")
    make_vault({KYOTO: text_of(vault, KYOTO).replace(old, new)})
    for state in ("Go in April.", "Go in March."):
        vault.wiki("Kyoto", state)
    assert files_holding("Ask Aiko", vault.root) == [KYOTO]
    assert "Go in April" not in text_of(vault, KYOTO)


@pytest.mark.parametrize(
    "text",
    ["```\nopen", "# Top\nText", "A %% b", "A <private>b", "A <!-- b", "A <% b", "<pre>\nb", "A\n\n---", "$$\nb"],
)
def test_no_state_breaks_out_of_the_section(make_vault, text):
    vault = make_vault({KYOTO: "Temples.\n"})
    vault.wiki("Kyoto", "First.")
    make_vault({KYOTO: text_of(vault, KYOTO) + "\n## Mine\n\nGardens. <% tp.file.title %>\n"})
    assert [vault.wiki("Kyoto", text).status for _ in range(2)] == ["updated", "unchanged"]
    vault.wiki("Kyoto", "Plain.")
    assert text_of(vault, KYOTO).count("Written by graphify") == 1
    assert vault.recall("gardens")[0].path == KYOTO


def test_the_section_goes_above_an_unclosed_comment(make_vault):
    vault = make_vault({KYOTO: "Temples.\n\n%% a draft\n"})
    vault.wiki("Kyoto", "Go in May.")
    assert text_of(vault, KYOTO).endswith(".*\n\n%% a draft\n")


def test_a_read_only_note_is_refused_before_the_journal_is_written(make_vault):
    vault = make_vault({KYOTO: "Temples.\n"})
    (vault.root / KYOTO).chmod(0o444)
    with pytest.raises(GraphifyError, match="read-only"):
        vault.wiki("Kyoto", "Go in May.")
    assert list(snapshot(vault.root)) == [KYOTO]
