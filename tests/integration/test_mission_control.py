"""`graphify serve` as a process, and its page in a real Chromium."""

import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from graphify.agent.learnings.state import Evidence, LearningsState, ProjectLearnings, Proposal, write_state

pytestmark = pytest.mark.integration

HOSTILE = "<img src=x onerror=alert(1)> <script>alert(2)</script> ![p](https://example.invalid/p.png)"
NOTES = {
    ".obsidian/app.json": "{}",
    "Otter.md": f"The otter eats fish near the [[River]].\n\nAn otter wrote {HOSTILE}",
    "River.md": "It runs north.",
    "40-MEMORY/fact/Odd & <b>.md": f"Otters hold hands. {HOSTILE}",
    "00-INBOX/List.md": f"- [ ] Count the fish\n- [ ] Read {HOSTILE}\n",
}
PATIENCE = 30_000  # milliseconds


@pytest.fixture
def serve(tmp_path):
    """Gives the link. Afterwards Ctrl-C must end the server quietly, with the token in no file."""
    running = []

    def start(vault):
        command = [sys.executable, "-m", "graphify", "serve", "--vault", vault.root, "--port", "0", "--json"]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        running.append((process, link := json.loads(process.stdout.readline())["url"]))
        return link

    yield start
    for process, link in running:
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=30)
        assert (process.returncode, out) == (0, "")
        assert [line for line in err.splitlines() if "has no notes" not in line] == []
        token = os.environ.get("GRAPHIFY_SERVE_TOKEN") or link.partition("#token=")[2]
        assert [file for file in tmp_path.rglob("*") if file.is_file() and token.encode() in file.read_bytes()] == []


@pytest.fixture
def visit(browser, serve):
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())

    def open_page(vault):
        ours = (link := serve(vault)).partition("#")[0]
        page.on("request", lambda one: one.url.removeprefix("blob:").startswith(ours) or faults.append(one.url))
        page.goto(link)
        return page

    expect.set_options(timeout=PATIENCE)
    yield open_page
    expect.set_options(timeout=None)
    page.close()
    assert faults == []


def graph(page):
    return page.frame_locator("iframe:not(.next)")


def test_recall_and_ask_lead_into_the_graph(visit, make_vault):
    page = visit(make_vault(NOTES))
    expect(page.locator("#memories")).to_contain_text("<img src=x onerror=alert(1)>")
    assert "token" not in page.url
    for key in ("/", *"otter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#results .row", has_text="River.md")).to_contain_text("via Otter → River")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(graph(page).locator("#panel h2")).to_have_text("Otter")
    page.locator("#memories .row").click()
    expect(graph(page).locator("#panel h2")).to_have_text("Odd & <b>")

    page.fill("#query", "Where does the river run?")
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".answer")).to_contain_text("It runs north.")
    page.locator(".answer .cite").first.click()
    expect(graph(page).locator("#panel h2")).to_have_text("River")
    page.locator("#note-graph").click()
    graph(page).locator("#panel .row", has_text="Otter").first.click()
    expect(page.locator("#note")).to_contain_text("An otter wrote <img")
    page.evaluate("history.back()")
    expect(graph(page).locator("#panel h2")).to_have_text("River")
    assert page.locator("#desk :is(img, script, b)").count() == 0

    graph(page).locator("#theme").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.set_viewport_size({"width": 360, "height": 700})
    page.reload()
    expect(page.locator("#pulse")).to_have_text("Live")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_selected_note_shows_its_related_notes(visit, make_vault):
    page = visit(make_vault({"Otter.md": "It eats trout.", "Heron.md": "It spears trout.", "Oak.md": "A tree."}))
    graph(page).locator("#search").fill("Otter")
    graph(page).locator("#search").press("Enter")
    expect(page.locator("#related")).to_contain_text("Both say “trout”")
    page.locator("#note-close").click()
    graph(page).locator("#panel .row", has_text="Both say “trout”").click()
    expect(graph(page).locator("#panel h2")).to_have_text("Heron")


def test_edits_show_without_a_reload(visit, make_vault):
    page = visit(vault := make_vault({".obsidian/app.json": "{}"}))
    expect(page.locator("#graph")).to_contain_text("No notes yet")
    expect(page.locator("#tasks")).to_contain_text("Nothing is open")
    make_vault(NOTES)
    page.locator("#memories .row").click()
    expect(graph(page).locator("#panel h2")).to_have_text("Odd & <b>")

    vault.remember("Beavers build dams", "fact")
    make_vault({"Otter.md": "It sleeps, as [[Odd & <b>]] says.", "00-INBOX/List.md": "- [x] Count the fish\n"})
    expect(page.locator("#memories")).to_contain_text("Beavers build dams")
    expect(page.locator("#tasks")).to_contain_text("Nothing is open")
    expect(graph(page).locator("#panel")).to_contain_text("It sleeps")  # the selection outlives the redrawing


def test_tasks_and_proposals_change_the_notes(visit, make_vault):
    root = (vault := make_vault(NOTES)).root
    rule = Proposal(
        "aaaaaa", "new-rule", "tabs", "Never indent with tabs.", "2024", evidence=[Evidence(HOSTILE, "Otter.md")]
    )
    write_state(
        root,
        LearningsState(
            {"global": ProjectLearnings(proposals=[rule, Proposal("bbbbbb", "faq", "odd", HOSTILE, "2024")])}
        ),
    )
    page = visit(vault)
    with page.expect_response(re.compile("/api/tasks/")):
        page.get_by_role("checkbox", name="Count the fish").press("Space")
    assert "- [x] Count the fish" in (root / "00-INBOX/List.md").read_text()
    expect(page.locator("#tasks-title")).to_have_attribute("data-count", "1")
    expect(page.get_by_role("checkbox", name="Count the fish")).to_be_focused()
    page.get_by_label("Add a task").fill("Feed the otter")
    page.keyboard.press("Enter")
    expect(page.get_by_role("checkbox", name="Feed the otter")).not_to_be_checked()

    page.get_by_role("button", name="Evidence (1)").click()
    expect(page.get_by_text(HOSTILE + " Otter")).to_be_visible()
    page.get_by_role("article", name="tabs").get_by_role("button", name="Approve").click()
    expect(page.locator("#memories")).to_contain_text("Never indent with tabs")
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("#proposals")).to_contain_text("Nothing waits")


def test_a_given_token_is_not_printed_and_the_page_asks_for_it(visit, make_vault, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_SERVE_TOKEN", "the-users-own+token/=")
    page = visit(make_vault(NOTES))
    page.get_by_label("Link or token").fill("the-users-own+token/=")
    page.keyboard.press("Enter")
    expect(page.locator("#tasks")).to_contain_text("Count the fish")


def test_many_clients_read_and_write_while_the_index_is_made_afresh(serve, make_vault):
    address, _, token = serve(vault := make_vault(NOTES)).partition("#token=")
    with httpx.Client(
        base_url=address, headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False
    ) as http:

        def work(number):
            assert http.post("api/tasks", json={"text": f"Weigh otter {number}"}).json()["status"] == "created"
            assert http.post("api/recall", json={"query": "runs north"}).json()["hits"][0]["path"] == "River.md"

        with ThreadPoolExecutor(20) as threads:
            results = threads.map(work, range(20))
            vault.build(Path("out"), formats=["json"], fresh=True)
            list(results)
        assert len(http.get("api/tasks").json()["tasks"]) == 22
        endless = (b" " * 10_000 for _ in range(20))
        assert http.post("api/recall", content=endless).status_code == 413


def test_a_click_settles_a_pair(visit, make_vault):
    newer = f'---\ntype: preference\ncreated: 2026-02-02\nmay_conflict_with: ["[[Old]]"]\n---\nTea {HOSTILE}'
    vault = make_vault({"40-MEMORY/New.md": newer, "40-MEMORY/preference/Old.md": "Coffee"})
    page = visit(vault)
    expect(page.locator(".doubt .said")).to_contain_text(["Tea <img", "Coffee"])
    page.get_by_role("button", name="Keep older").click()
    expect(page.locator("#doubted")).to_be_hidden()
    assert [rule.text for rule in vault.rules().rules] == ["Coffee"]
