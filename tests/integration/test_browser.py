"""graph.html and graph.svg in a real Chromium."""

import shutil
from itertools import combinations

import pytest
from playwright.sync_api import expect, sync_playwright

from export import awkward
from graph.planted import ring

pytestmark = pytest.mark.integration

SIDES = [("left", "right"), ("top", "bottom")]
# Enough links for the viewer to paint them in bulk, and enough wide labels to crowd the picture.
LARGE = ring(*(f"{start} {number}" for start in ("WIDE WOMMM", "知识图谱", "🦊 lit") for number in range(8)), size=40)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser):
    """Open an export offline. The test fails if the page asks for anything, opens a dialog or logs an error."""
    page, trouble, files = browser.new_page(offline=True, viewport={"width": 1400, "height": 900}), [], []
    page.on("request", lambda request: request.url in files or trouble.append(request.url))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))

    def open_export(vault, form):
        files.append((vault.build(formats=[form]).out / f"graph.{form}").as_uri())
        page.goto(files[-1])
        return page

    yield open_export
    page.close()
    assert trouble == []


@pytest.fixture(params=["example", "awkward", "large", "one note"])
def vault(request, example_vault, make_vault):
    files = {"awkward": awkward.FILES, "large": LARGE, "one note": {"Only.md": ""}}.get(request.param)
    return make_vault(files) if files else example_vault


def test_the_page_lists_the_communities_and_a_click_on_the_map_selects_a_note(show, vault):
    page, graph = show(vault, "html"), vault.graph()
    names = page.locator("#panel button span:nth-child(2)").all_text_contents()
    assert names == [community["name"] for community in graph.graph["communities"]]
    note = graph.graph["communities"][0]["top_notes"][0]
    place = page.evaluate("path => network.canvasToDOM(nodes.find(node => node.path === path))", note)
    page.locator("#map canvas").click(position=place)
    expect(page.locator("#panel h2")).to_have_text(graph.nodes[note]["label"])


def test_search_leads_to_a_note_its_sentences_and_its_neighbours(show, make_vault):
    page = show(make_vault({"Işık.md": "Daylight comes by the [[Window]].", "Window.md": "", "Door.md": ""}), "html")
    page.get_by_role("searchbox").fill("nowhere")
    expect(page.locator("#panel")).to_have_text("Nothing found.")
    page.get_by_role("searchbox").fill("ISIK")
    page.locator("#panel button").click()
    expect(page.locator("#panel h2")).to_have_text("Işık")
    page.get_by_text("Daylight comes by the Window.").click()
    expect(page.locator("#panel h2")).to_have_text("Window")
    expect(page.locator("#panel h3")).to_have_text(["Links in"])
    page.get_by_text("All communities").click()
    expect(page.locator("#panel h3")).to_have_text(["Communities"])


def test_markup_in_notes_stays_text(show, make_vault):
    page = show(make_vault(awkward.FILES, "<img src=x onerror=alert(2)>"), "html")
    page.get_by_role("searchbox").fill("centre")
    page.locator("#panel button").click()
    expect(page.locator("#panel")).to_contain_text("</script><img src=x onerror=alert(1)><!--")
    expect(page.locator("#panel")).to_contain_text("<img src=x onerror=alert(1)> & co")
    expect(page.locator("h1")).to_have_text("<img src=x onerror=alert(2)>")
    expect(page.locator("img")).to_have_count(0)


def test_no_label_of_the_picture_overlaps_another_or_its_edge(show, vault):
    page = show(vault, "svg")
    measure = """elements => elements.map(element => {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        return { text: element.textContent, left, top, right, bottom };
    })"""
    (picture,), labels = page.locator("svg").evaluate_all(measure), page.locator("text").evaluate_all(measure)

    def meet(one, other):
        return all(max(one[start], other[start]) < min(one[end], other[end]) for start, end in SIDES)

    assert len(labels) > 2 + len(vault.graph().graph["communities"])  # the heading has two lines
    assert [(one["text"], other["text"]) for one, other in combinations(labels, 2) if meet(one, other)] == []
    for label in labels:
        assert all(picture[start] <= label[start] and label[end] <= picture[end] for start, end in SIDES), label
