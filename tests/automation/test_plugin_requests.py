"""What the Obsidian plugin asks for."""

import pytest

from graph.planted import ring
from graphify import GraphifyError

FILES = {
    ".obsidian/app.json": '{"userIgnoreFilters": ["Diary/"]}',
    "Ferry.md": "The ferry leaves the [[Harbor]] at nine.\n\n%%\nThe skipper drinks.\n%%\n",
    "Harbor.md": "Boats moor here. See [[Tides]].",
    "Tides.md": "High water lifts the [[Ferry]].",
    "Diary/Monday.md": "Took the [[Ferry]].",
    "Plans.md": "---\nprivate: true\n---\nSell the [[Ferry]].",
    "Other/Plans.md": "Paint the pier.",
    "Latin.md": b"caf\xe9",
    "60-graphify/Mine.md": "",
    "40-MEMORY/fact/Crossing.md": "The [[Ferry|boat]] takes **an** [hour](https://example.org). %% unseen %%",
    "40-MEMORY/preference/Booking.md": "Always book the [[Ferry]] early.",
    "40-MEMORY/fact/Hidden.md": "---\nprivate: true\n---\nThe [[Ferry]] leaks.",
    "40-MEMORY/fact/Elsewhere.md": "Trains run hourly.",
}


@pytest.fixture
def vault(make_vault):
    return make_vault(FILES)


def test_status_tells_whether_there_is_an_index_and_builds_none(vault):
    requests = vault.plugin_requests
    assert [requests.status().indexed, requests.status().indexed, requests.index().indexed] == [False, False, True]


def test_the_pane_has_what_related_and_explain_give_and_the_active_memories(vault):
    vault.forget(vault.remember("The [[Ferry]] is green").id)
    pane = vault.plugin_requests.pane("Ferry.md")
    assert [(memory.type, memory.text) for memory in pane.memories] == [
        ("preference", "Always book the Ferry early."),
        ("fact", "The boat takes an hour."),
    ]
    assert [note.path for note in pane.related] == [note.path for note in vault.related("Ferry.md")]
    assert pane.community.name == vault.explain("Ferry.md").community["name"]


@pytest.mark.parametrize(
    ("path", "standing"),
    [
        ("Plans.md", "private"),
        ("Diary/Monday.md", "excluded"),
        ("60-graphify/Mine.md", "generated"),
        ("Latin.md", "unreadable"),
        ("Monday.md", "unknown"),
    ],
)
def test_a_note_that_is_not_shown_says_why_and_no_namesake_stands_in(vault, path, standing):
    pane = vault.plugin_requests.pane(path)
    assert (pane.standing, pane.related, pane.community, pane.memories) == (standing, [], None, [])
    assert ("UTF-8" in pane.problem) == (standing == "unreadable")


def test_the_graph_is_clustered_again_only_after_a_change(vault, make_vault, monkeypatch):
    requests = vault.plugin_requests
    monkeypatch.setattr("graphify.notes.scan._SETTLING_NS", 0)
    before = requests.pane("Ferry.md").community
    with monkeypatch.context() as patch:
        patch.delattr("graphify.graph.communities.with_communities")
        assert requests.pane("Ferry.md").community == before
    make_vault({"Skipper.md": "Steers the [[Ferry]]."})
    assert requests.pane("Ferry.md").community.notes == before.notes + 1


def test_maps_are_written_by_the_last_builds_method_and_the_pane_leads_to_one(make_vault):
    files = ring("red", "green", "blue", size=8)
    vault = make_vault(files | {".obsidian/app.json": "{}"})
    vault.build(formats="json", resolution=1.5)
    vault.plugin_requests.maps()
    community = vault.plugin_requests.pane(next(iter(files))).community
    assert community.name in (vault.root / community.map).read_text(encoding="utf-8")
    assert not vault.build(formats="json", resolution=1.5).changed
    assert not (vault.root / "graphify-out").exists()


def test_a_selection_is_remembered_in_its_notes_project_and_shown_with_the_note(vault, make_vault):
    make_vault({"10-WIKI/Rope.md": "---\nproject: marina\n---\nHemp rots within two winters."})
    memory = vault.plugin_requests.remember("10-WIKI/Rope.md", "Hemp rots within two winters.")
    assert "project: marina" in vault.read(memory.path)
    assert [one.path for one in vault.plugin_requests.pane("10-WIKI/Rope.md").memories] == [memory.path]


@pytest.mark.parametrize(
    ("path", "text"), [("Plans.md", "Sell the"), ("Diary/Monday.md", "Took the"), ("Ferry.md", "skipper drinks")]
)
def test_hidden_text_is_not_remembered(vault, path, text):
    with pytest.raises(GraphifyError, match="remembered"):
        vault.plugin_requests.remember(path, text)


def test_a_comment_inside_a_selection_does_not_stop_it(vault):
    memory = vault.plugin_requests.remember("Ferry.md", FILES["Ferry.md"])
    assert "at nine" in vault.read(memory.path) and "skipper" not in vault.read(memory.path) + memory.path


@pytest.mark.parametrize(
    "selection",
    [
        "Moor at the pier. %% The skipper dri",
        "skipper drinks %% Moor at the quay. %% The skipper",
        "skipper sleeps\n%% Moor at the buoy. <!-- skipper",
        "skipper owes</private> Moor at the mole.",
    ],
)
def test_a_selection_that_starts_or_ends_in_a_hidden_part_keeps_only_what_shows(make_vault, selection):
    note = "Moor at the pier. %% The skipper drinks %% Moor at the quay. %% The skipper sleeps\r\n"
    note += "%% Moor at the buoy. <!-- skipper snores --> <private>The skipper owes</private> Moor at the mole."
    vault = make_vault({"Log.md": note.encode()})
    memory = vault.plugin_requests.remember("Log.md", selection)
    assert "Moor at the" in vault.read(memory.path) and "skipper" not in vault.read(memory.path) + memory.path


def test_a_comment_that_also_holds_a_secret_is_not_remembered(make_vault):
    vault = make_vault({"Log.md": "%% The safe is aft, and the password is hunter2x9 %%"})
    with pytest.raises(GraphifyError, match="in a comment"):
        vault.plugin_requests.remember("Log.md", "The safe is aft, and the password is hunter2x9")


def test_the_explorer_adds_no_text_to_a_shared_folder_and_forgets_a_note_that_turns_private(vault, make_vault):
    out = vault.build(vault.root / "graphify-out", formats="json", text=False).out
    assert vault.plugin_requests.explorer("Harbor.md").url == (out / "open-note.html").as_uri()
    assert "graph.html#note=Harbor.md" in (out / "open-note.html").read_text(encoding="utf-8")
    assert b"Boats moor" not in (out / "graph.html").read_bytes()
    make_vault({"Harbor.md": "---\nprivate: true\n---\n"})
    vault.build(out)
    assert not (out / "open-note.html").exists()
    with pytest.raises(GraphifyError, match="not in the graph"):
        vault.plugin_requests.explorer("Harbor.md")
