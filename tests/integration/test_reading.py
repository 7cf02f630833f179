"""Reading notes in Mission Control, in real browsers. All tests share one server and one vault."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from integration.browsers import in_firefox_too, travel

pytestmark = pytest.mark.integration


def filler(word):
    return "".join(f"Entry {number} of the {word} log is unremarkable.\n\n" for number in range(40))


HERON = f"{filler('early')}It was dawn. The heron spears **trout** in the shallows.\n\n{filler('late')}"
NOTES = {
    "Heron.md": HERON,
    "Ferry.md": f"The ferry carries cattle on Mondays.\n\n{filler('deck')}The ferry carries bicycles for free.",
    "Index.md": (
        "See [[Mill#Wheel|the wheel]], [[Mill#Roof|the roof]], [[Nowhere]] and #water.\n\n"
        "<img src=x onerror=alert(1)> [run](javascript:alert(2)) ![far](https://example.invalid/p.png)\n\n"
        f"| {'wide' * 40} |\n|-|\n\n```\n{'long ' * 80}\n```"
    ),
    "Mill.md": f"{filler('mill')}> [!note]- Folded\n> ## Wheel\n> It turns.\n\n{filler('race')}",
    "tall.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="1800"/>',
    "Album.md": "![[tall.svg|300]]\n\n![[tall.svg]]\n\nA kingfisher dives.",
    **{f"{folder}/Perch.md": "A kingfisher dives from its perch." for folder in ("east", "west")},
    "Ledger.md": "".join(f"- Sack {number} of flour was weighed and sold\n" for number in range(4000)),
}


@pytest.fixture(scope="module")
def server(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("reading")
    root = shutil.copytree(request.config.rootpath / "examples" / "vault", home / "vault")
    for path, text in NOTES.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text)
    settings = {"HOME": str(home), "GRAPHIFY_HOME": str(home / "graphify"), "GRAPHIFY_NO_MODEL": "1"}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GRAPHIFY_", "XDG_"))}
    command = [sys.executable, "-m", "graphify", "serve", "--vault", root, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=inherited | settings, cwd=home) as process:
        try:
            yield SimpleNamespace(root=root, link=json.loads(process.stdout.readline())["url"])
        finally:
            process.send_signal(signal.SIGINT)


@pytest.fixture
def page(browser, server):
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}), []
    ours = server.link.partition("#")[0]
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
    page.on("request", lambda one: one.url.removeprefix("blob:").startswith((ours, "data:")) or faults.append(one.url))
    expect.set_options(timeout=30_000)
    page.goto(server.link)
    yield page
    expect.set_options(timeout=None)
    page.close()
    assert faults == []


def search(page, text, key="Enter"):
    page.fill("#query", text)
    page.keyboard.press(key)


def open_address(page, fragment):
    page.evaluate("fragment => { location.hash = fragment; }", fragment)


def look_now(page):
    """Spare the wait for the page's next look at the vault."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def title(page):
    return page.locator("#note .note-title")


def graph(page):
    return page.frame_locator("iframe:not(.next)")


def top_of(locator):
    return pytest.approx(locator.evaluate("one => one.getBoundingClientRect().top"), abs=2)


def test_a_hit_shows_the_whole_note_and_ways_on_by_keyboard(page):
    search(page, "how does auth refresh work?")
    hit = page.locator("#results .row", has_text="auth-refresh.md")
    hit.press("Enter")
    expect(page.locator("#note")).to_contain_text("the multi-tab fix")
    expect(page.locator("#note .passage").first).to_be_focused()
    expect(page.locator("#related .row").first).to_be_attached()
    page.locator("#backlinks .row", has_text="Parallel refreshes log users out").first.press("Enter")
    expect(title(page)).not_to_have_text("auth-refresh")
    expect(page.locator("#note .passage").first).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("#reader")).to_be_hidden()
    expect(hit).to_be_focused()


@in_firefox_too
def test_each_citation_opens_at_its_passage_and_history_returns_to_it(page):
    search(page, "What does the ferry carry?", "Shift+Enter")
    marked = page.locator("#note mark.quoted")
    expect(page.locator(".answer")).to_contain_text(re.compile("bicycles.*cattle", re.DOTALL))
    for number, word in enumerate(["bicycles", "cattle"]):
        page.locator(".answer .cite").nth(number).click()
        expect(marked.first).to_contain_text(word)
        expect(marked.first).to_be_in_viewport()
    travel(page, -1)
    expect(marked.first).to_contain_text("bicycles")
    travel(page, 1)
    expect(marked.first).to_contain_text("cattle")
    travel(page, -1)
    page.reload()
    expect(marked.first).to_contain_text("bicycles")
    expect(marked.first).to_be_in_viewport()
    expect(page.locator(".answer")).to_contain_text("cattle")
    expect(page.locator("#query")).to_have_value("What does the ferry carry?")


@in_firefox_too
def test_edits_keep_the_place_the_mark_the_search_and_back(page, server):
    (server.root / "Heron.md").write_text(HERON)
    open_address(page, "note=Index.md")
    expect(title(page)).to_have_text("Index")
    search(page, "spears trout")
    page.locator("#results .row", has_text="Heron.md").click()
    passage = page.locator("#note .passage")
    expect(passage.locator("strong mark.quoted")).to_have_text("trout")
    page.locator("#note-scroller").evaluate("scroller => scroller.scrollBy(0, 90)")
    before = top_of(passage)
    page.fill("#query", "half a thou")

    (server.root / "Heron.md").write_text(f"A new opening.\n\nAnd more.\n\n{HERON}")
    look_now(page)
    expect(page.locator("#note")).to_contain_text("A new opening.")
    assert passage.evaluate("one => one.getBoundingClientRect().top") == before
    expect(passage.locator("strong mark.quoted")).to_have_text("trout")
    expect(page.locator("#query")).to_have_value("half a thou")
    expect(page.locator("#query")).to_be_focused()
    expect(page.locator("#results [aria-current]")).to_contain_text("Heron.md")

    (server.root / "Heron.md").write_text(f"private:: true\n\n{HERON}")
    look_now(page)
    expect(page.locator("#note-notice")).to_contain_text("This note is gone")
    expect(page.locator("#reader")).not_to_contain_text("trout")
    travel(page, -1)
    expect(title(page)).to_have_text("Index")


def test_links_anchors_and_html_on_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    open_address(page, "note=Index.md")
    expect(page.locator("#note .missing")).to_have_text("Nowhere")
    assert page.locator("#note :is(img, script, [href^=javascript])").count() == 0
    assert page.locator("#reader").bounding_box() == {"x": 0, "y": 0, "width": 375, "height": 700}
    assert page.locator("#note-scroller").evaluate("one => one.scrollWidth <= one.clientWidth")
    page.get_by_role("link", name="the wheel").click()
    expect(page.locator("#note .passage")).to_have_text("Wheel")
    expect(page.locator("#note .passage")).to_be_in_viewport()
    page.locator("#note-back").click()
    page.get_by_role("link", name="the roof").click()
    expect(page.locator("#note-notice")).to_have_text("This note has no “Roof”.")
    page.locator("#note-back").click()
    page.get_by_role("link", name="#water").click()
    expect(graph(page).locator("#panel h2")).to_have_text("#water")
    expect(page.locator("#graph")).to_be_in_viewport()


def test_images_come_without_moving_the_passage_and_related_namesakes_differ(page):
    open_address(page, "note=Album.md&line=5")
    expect(page.locator("#note img")).to_have_count(2)
    assert page.locator("#note img").first.bounding_box()["height"] == 900
    expect(page.locator("#note .passage")).to_be_in_viewport()
    expect(page.locator("#related")).to_contain_text("Perch (west/Perch.md)")


def test_a_very_long_note_opens_in_the_part_with_the_passage(page):
    open_address(page, "note=Ledger.md&line=2001")
    expect(page.locator("#note .passage")).to_contain_text("Sack 2000 ")
    expect(page.locator("#note .passage")).to_be_in_viewport()
    page.get_by_role("button", name="Next", exact=True).first.click()
    expect(page.locator("#note")).to_contain_text("Sack 3999 ")
    expect(page.locator("#note .passage")).to_have_count(0)


def test_a_slow_answer_for_a_note_that_was_left_is_dropped(page):
    held = []
    page.route(re.compile("reading.*Mill"), lambda route: held.append(route))
    with page.expect_request(re.compile("reading.*Mill")):
        open_address(page, "note=Mill.md")
    open_address(page, "note=Ferry.md")
    expect(page.locator("#note")).to_contain_text("cattle")
    with page.expect_request_finished(lambda request: "Mill" in request.url):
        held[0].continue_()
    page.evaluate("fetch('page.css').then(response => response.text())")  # by now the answer has been read
    assert title(page).text_content() == "Ferry"


def test_a_note_that_the_graph_lacks_is_selected_once_it_is_drawn(page, server):
    graph(page).locator("#search").fill("Ferry")
    graph(page).locator("#search").press("Enter")
    expect(page.locator("#note")).to_contain_text("bicycles")
    held = []
    page.route("**/api/graph", lambda route: held.append(route))
    (server.root / "Newt.md").write_text("Newts have crests.")
    with page.expect_request("**/api/graph"):
        look_now(page)
    search(page, "crests")
    page.locator("#results .row", has_text="Newt.md").click()
    expect(page.locator("#note")).to_contain_text("Newts have crests.")
    expect(page.locator("#graph-notice")).to_have_text("“Newt” is not in the graph yet.")
    held[0].continue_()
    expect(graph(page).locator("#panel h2")).to_have_text("Newt")
    expect(page.locator("#graph-notice")).to_be_empty()
    travel(page, -1)
    expect(graph(page).locator("#panel h2")).to_have_text("Ferry")
    expect(title(page)).to_have_text("Ferry")


def test_the_graph_keeps_its_search_and_back_when_it_is_drawn_again(page, server):
    open_address(page, "graph=note%3DFerry.md")
    graph(page).locator("#search").fill("Vole")
    (server.root / "Vole.md").write_text("Voles dig.")
    look_now(page)
    expect(graph(page).locator("#panel .row", has_text="Vole")).to_be_visible()
    expect(graph(page).locator("#search")).to_have_value("Vole")
    expect(graph(page).locator("#search")).to_be_focused()
    travel(page, -1)
    page.get_by_role("button", name="Read the note").click()
    expect(title(page)).to_have_text("Ferry")
