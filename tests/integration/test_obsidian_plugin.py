"""The plugin's shipped main.js in Chromium, in a stand-in for Obsidian, against the real command."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from graphify.automation.obsidian_plugin.program import record_file
from integration.obsidian.host import Obsidian

pytestmark = pytest.mark.integration

MARKUP = "<img src=x onerror=alert(1)>"
FERRY = "---\ntags: [boats]\n---\nThe ferry leaves the [[Harbor]] at nine, whatever the [[Tides]].\n"
BARGE = "--help & $(barge).md"  # neither an option nor a command
FILES = {
    ".obsidian/app.json": "{}",
    "Ferry.md": FERRY,
    BARGE: f"---\ntitle: Barge {MARKUP}\n---\nA barge also leaves the [[Harbor]], with the [[Tides]]. #boats",
    "Harbor.md": "# Harbor\n\nBoats moor here.\n\nThe lighthouse is painted every spring. See [[Tides]].\n",
    "Tides.md": "High water comes twice a day.",
    "Plans.md": "---\nprivate: true\n---\nSell the [[Ferry]].",
    "Board.canvas": "{}",
    "40-MEMORY/preference/Booking.md": f"Always book the [[Ferry]] early. `{MARKUP}`",
}


@pytest.fixture
def vault(make_vault):
    vault = make_vault(FILES)
    vault.plugin("install")
    return vault


@pytest.fixture
def start(browser, vault):
    """Start the host at a note. The test fails if the page throws, opens a dialog or loads anything."""
    started = []

    def start(note="Ferry.md", *, indexed=True, environment=None):
        if indexed:
            vault.plugin_requests.pane(note)
        started.append(Obsidian(browser, vault.root, environment))
        started[-1].open(note)
        return started[-1]

    yield start
    for app in started:
        app.close()
        assert app.faults == []


def show_pane(app):
    app.command("Show related notes")
    app.settle()


def test_the_pane_by_mouse_in_both_themes(start, vault):
    # The app's own variables must not lead to another index, which would be built first.
    app = start(environment={"GRAPHIFY_HOME": str(Path.home() / "other"), "CLAUDECODE": "1"})
    show_pane(app)
    assert app.requests() == ["status", "pane Ferry.md"]
    barge = app.section("Related notes").locator(".graphify-row", has_text=f"Barge {MARKUP}")
    expect(barge).to_contain_text(vault.related("Ferry")[0].reason)
    expect(app.section("Memories")).to_contain_text(f"Always book the Ferry early. {MARKUP}")
    expect(app.section("Community")).to_contain_text(vault.explain("Ferry").community["name"])

    expect(barge.locator(".graphify-detail")).to_have_css("color", "rgb(92, 92, 92)")
    app.run("document.body.className = 'theme-dark'")
    expect(barge.locator(".graphify-detail")).to_have_css("color", "rgb(179, 179, 179)")
    app.run("document.querySelector('aside').style.width = '180px'")
    assert app.run("[...document.querySelectorAll('aside div')].every((one) => one.scrollWidth <= one.clientWidth)")

    barge.hover()
    assert app.run("host.previewed") == BARGE
    barge.get_by_role("button", name="Insert a link").click()
    expect(app.editor).to_have_value(f"{FERRY}\n[[{BARGE[:-3]}]]")  # the cursor was above the properties
    app.page.keyboard.press("Control+z")
    expect(app.editor).to_have_value(FERRY)

    app.run("host.app.workspace.tab.view.mode = 'preview'")
    barge.get_by_role("button").click()
    app.expect_notice("editing view")
    expect(app.editor).to_have_value(FERRY)

    barge.get_by_role("link").click()
    app.wait_until("host.app.workspace.opened.length === 2")
    app.settle()
    expect(app.section("Related notes")).to_contain_text("Ferry")
    assert app.requests()[2:] == [f"pane {BARGE}"]


def test_the_pane_by_keyboard_and_after_a_save(start):
    app = start()
    show_pane(app)
    press = app.page.keyboard.press
    app.editor.evaluate("(area, at) => area.setSelectionRange(at, at + 5)", FERRY.index("ferry"))
    app.command("Show related notes")
    expect(app.pane.get_by_role("link").first).to_be_focused()
    press("Shift+Enter")
    expect(app.editor).to_have_value(FERRY.replace("ferry", f"ferry [[{BARGE[:-3]}]]"))
    expect(app.editor).to_be_focused()

    booking = app.section("Memories").get_by_role("link")
    booking.focus()
    app.run("host.app.workspace.tab.view.save()")
    app.settle()
    expect(app.section("Related notes")).not_to_contain_text("Barge")
    expect(booking).to_be_focused()
    press("Escape")
    expect(app.editor).to_be_focused()

    booking.focus()
    press("ArrowDown")
    expect(app.section("Community").get_by_role("link").first).to_be_focused()
    press("ArrowUp")
    press("Control+Enter")
    app.wait_until("host.app.workspace.opened.length === 2")
    assert app.run("host.app.workspace.opened[1]") == ["40-MEMORY/preference/Booking.md", "tab"]


def test_an_answer_for_a_note_that_was_left_is_dropped_and_a_hidden_pane_asks_nothing(start):
    app = start()
    app.run("host.held.add('Ferry.md')")
    app.command("Show related notes")
    app.wait_until("host.processes[1]?.hasExited")
    app.open("Plans.md")
    app.wait_until("host.processes[2]?.isClosed")
    app.run("host.held.clear()")
    app.settle()
    assert app.run("host.processes[1].signal") == "SIGINT"
    expect(app.pane).to_contain_text("This note is private.")
    expect(app.pane.get_by_role("link")).to_have_count(0)

    app.run("host.app.workspace.showSidebar(false)")
    app.open("Harbor.md")
    app.open("Board.canvas")
    assert app.run("host.isIdle()")
    app.run("host.app.workspace.showSidebar(true)")
    expect(app.pane).to_contain_text("not a Markdown note")
    app.settle()
    assert app.requests() == ["status", "pane Ferry.md", "pane Plans.md"]


def test_the_first_index_is_announced_and_outlasts_a_change_of_note(start):
    app = start(indexed=False)
    app.run("host.held.add('index')")
    app.command("Show related notes")
    app.wait_until("host.processes.length === 2")
    expect(app.pane).to_contain_text("Building the first index")
    app.open("Plans.md")
    app.run("host.processes[1].stderr.trigger('data', 'Reading files: 1,200 of 6,000\\n')")
    expect(app.pane).to_contain_text("Reading files: 1,200 of 6,000")
    app.page.keyboard.type("Typing goes on. ")
    assert "Typing goes on." in app.editor.input_value()
    app.run("host.held.clear()")
    app.settle()
    expect(app.pane).to_contain_text("This note is private.")
    assert (app.requests(), app.run("host.processes[1].signal")) == (["status", "index", "pane Plans.md"], None)


def test_it_says_what_to_do_when_graphify_is_missing_or_of_another_version(start, vault, make_vault, tmp_path):
    record = json.loads(record_file().read_bytes())
    record_file().unlink()
    make_vault({".obsidian/plugins/graphify/data.json": json.dumps(record)})
    app = start("Plans.md")
    show_pane(app)
    expect(app.pane).to_contain_text("not set up on this computer")
    assert app.requests() == []  # what the vault names is not run

    def try_again():
        app.pane.get_by_role("button", name="Try again").click()
        app.settle()

    python = tmp_path / "python"
    record_file().write_text(json.dumps(record | {"python": str(python)}))
    for script, message in [
        (None, f"cannot be started with {python}"),
        ("echo 'python: No module named graphify' >&2; exit 1", "cannot be started"),
        ("echo 'graphify build: error: unrecognized arguments' >&2; exit 2", "older than this plugin"),
        ("""echo '{"protocol": 999}'""", "This plugin is older"),
    ]:
        if script:
            python.write_text(f"#!/bin/sh\n{script}\n")
            python.chmod(0o755)
        try_again()
        expect(app.pane).to_contain_text(message)
        expect(app.pane.locator("code")).to_have_text("graphify plugin install")
    vault.plugin("install")
    try_again()
    expect(app.pane).to_contain_text("This note is private.")


def test_recall_shows_the_latest_questions_hits_and_opens_one_at_its_line(start):
    app = start()
    app.run("host.held.add('water')")
    app.command("Recall")
    app.page.keyboard.type("water")
    app.wait_until("host.processes[1]?.hasExited")
    app.dialog.locator("input").fill("--json lighthouse")
    app.wait_until("host.processes[2]?.isClosed")
    app.run("host.held.clear()")
    app.settle()
    assert app.run("host.processes.slice(1).map((child) => child.words.slice(-2))") == [
        ["--", "water"],
        ["--", "--json lighthouse"],
    ]
    expect(app.dialog.locator(".is-selected")).to_contain_text("The lighthouse is painted every spring.")
    expect(app.dialog).to_contain_text("Via Harbor → ")
    app.page.keyboard.press("Enter")
    app.wait_until("host.app.workspace.tab.view.editor.getCursor().line === 4")
    assert app.run("host.app.workspace.opened.at(-1)") == ["Harbor.md", False]


def test_remembering_a_selection_and_finding_a_path(start, vault):
    app = start("Tides.md")
    assert not app.command("Remember the selection")
    text = '--type rule; the "ebb" ends at $(noon) în vară'
    app.editor.fill(text)
    app.editor.select_text()
    assert app.command("Remember the selection")
    app.wait_until("document.body.innerText.includes('Remembered: ')")
    assert [memory.text for memory in vault.plugin_requests.pane("Tides.md").memories] == [text]

    app.command("Find the path to another note")
    app.page.keyboard.type("Booking")
    app.page.keyboard.press("Enter")
    app.wait_until("document.querySelector('.graphify-path')")
    expect(app.dialog).to_contain_text("Tides – Ferry – Booking")
    app.page.keyboard.press("Enter")
    app.wait_until("host.app.workspace.tab.view.editor.getCursor().line === 3")
    assert app.run("host.app.workspace.file.path") == "Ferry.md"


def test_refreshing_the_maps_and_opening_the_explorer(start, vault, browser):
    app = start(BARGE)
    app.command("Refresh the maps")
    app.settle()
    app.expect_notice("Refreshed the maps in 60-graphify")
    assert (vault.root / "60-graphify/Index (graphify).md").exists()

    app.command("Open this note in the explorer")
    app.wait_until("host.url")
    with browser.new_page() as page:
        page.goto(app.run("host.url"))
        expect(page.get_by_role("heading", name=f"Barge {MARKUP}")).to_be_visible()
