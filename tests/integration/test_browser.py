"""graph.html and graph.svg in a real Chromium."""

import json
from itertools import combinations

import pytest
from playwright.sync_api import expect

from export import awkward, mixed
from graph.planted import ring
from integration.browsers import travel
from integration.viewer import click_on_map, drawn, on_map, select, titles, until

pytestmark = pytest.mark.integration

SIDES = [("left", "right"), ("top", "bottom")]
# Enough links for the viewer to paint them in bulk, and enough wide labels to crowd the picture.
LARGE = ring(*(f"{start} {number}" for start in ("WIDE WOMMM", "知识图谱", "🦊 lit") for number in range(8)), size=40)
CHAIN = {
    "Ant.md": "It feeds [[Bee]].",
    "Bee.md": "It stings [[Cow]].",
    "Cow.md": "",
    "Doe.md": "It follows [[Cow]].",
    "Hub.md": "[[Ant]] [[Cow]] " + " ".join(f"[[x{number}]]" for number in range(30)),
    "Lone.md": "",
}
DATED = {
    "Early bird.md": "---\ntype: fact\ndate: 2024-01-01\n---\n[[Middle]] #red",
    "Middle.md": "---\ndate: 2024-02-01\n---\n[[Late]] comes after the Early bird does.",
    "Late.md": "---\ntype: fact\ndate: 2024-03-01\n---\n",
    "Lone.md": "",
}
RICH = """---
up: "[[Other]]"
long: 123456789012345678
list: [a, 2]
---
# R&D
## Part
**bold** *slanted* ~~gone~~ `[[code]]` snake_case_name [[Other#Top|the other]] [by path](../deep/Other.md)
- outer
\t- inner

1. [x] done

> said

> [!warning] Careful
> now

```
**raw**
```
| A | B |
| - | - |
| 1 | [[Other\\|cell]] |
"""


@pytest.fixture(params=["example", "awkward", "large", "one note", "mixed"])
def vault(request, example_vault, make_vault):
    if request.param == "mixed":
        return mixed.mixed_vault(make_vault)
    files = {"awkward": awkward.FILES, "large": LARGE, "one note": {"Only.md": ""}}.get(request.param)
    return make_vault(files) if files else example_vault


def assert_labels_are_apart(page):
    boxes = drawn(page).evaluate("labels.map(({x, y, width, height}) => [x, y, x + width, y + height])")
    assert boxes
    for one, other in combinations(boxes, 2):
        assert any(min(one[axis + 2], other[axis + 2]) <= max(one[axis], other[axis]) for axis in (0, 1))


def test_the_page_lists_the_communities_and_a_click_on_the_map_selects_a_note(show, vault):
    page, graph = show(vault), vault.graph()
    assert titles(page) == [community["name"] for community in graph.graph["communities"]]
    assert_labels_are_apart(page)
    note = graph.graph["communities"][0]["top_notes"][0]
    click_on_map(page, f"nodeAt.get({json.dumps(note)})")
    expect(page.locator("h2").first).to_have_text(graph.nodes[note]["label"])
    assert_labels_are_apart(page)
    page.locator("#map canvas").click(position={"x": 3, "y": 3})
    expect(page.locator("#panel h3")).to_have_text(["Communities"])


def test_search_leads_to_a_note_its_sentences_and_its_neighbours(show, make_vault):
    page = show(make_vault({"Işık.md": "Daylight comes by the [[Window]].", "Window.md": "", "Door.md": ""}))
    page.locator("#search").fill("nowhere")
    expect(page.locator("#panel")).to_have_text("Nothing found.")
    page.locator("#search").fill("ISIK")
    page.locator("#panel button").click()
    expect(page.locator("#panel h2")).to_have_text("Işık")
    page.locator(".row").get_by_text("Daylight comes by the Window.").click()
    expect(page.locator("#panel h2")).to_have_text("Window")
    expect(page.locator("#panel h3")).to_have_text(["Links in"])
    page.get_by_text("All communities").click()
    expect(page.locator("#panel h3")).to_have_text(["Communities"])


def test_search_covers_aliases_and_tags_and_puts_titles_first(show, make_vault):
    notes = {"Café.md": "", "Old café.md": "", "Bar.md": "---\naliases: [Cafeteria]\n---\n#İçecek", "知识图谱.md": ""}
    page = show(make_vault(notes))
    expected = {"cafe": ["Café", "Old café", "Bar"], "cafe old": ["Old café"], "图谱": ["知识图谱"]}
    for query, found in (expected | {"#icecek": ["#İçecek", "Bar"]}).items():
        page.locator("#search").fill(query)
        assert titles(page) == found
    expect(page.locator(".quote")).to_have_text("#İçecek", ignore_case=True)


def test_the_panel_renders_the_opening_and_the_properties(show, make_vault):
    page = show(make_vault({"a b/R&D.md": RICH, "deep/Other.md": ""}, "My vault"))
    select(page, "r&d")
    expected = {
        "h5": ["Part"],
        "p > strong": ["bold", "Careful"],
        "em": ["slanted"],
        "del": ["gone"],
        "code": ["[[code]]"],
        "ul ul li": ["inner"],
        "ol li": ["☑ done"],
        "blockquote:not(.callout)": ["said"],
        "pre": ["**raw**"],
        "th": ["A", "B"],
        "td": ["1", "cell"],
        "a": ["the other", "by path", "cell"],
        "h4": [],
    }
    assert {part: page.locator(f".excerpt {part}").all_text_contents() for part in expected} == expected
    expect(page.locator(".excerpt")).to_contain_text("snake_case_name")
    expect(page.locator("#panel dd")).to_have_text(["Other", "123456789012345678", "a, 2"])
    link = "obsidian://open?vault=My%20vault&file=a%20b%2FR%26D.md"
    expect(page.get_by_role("link", name="Open in Obsidian")).to_have_attribute("href", link)
    page.get_by_role("link", name="the other").click()
    expect(page.locator("#panel h2")).to_have_text("Other")


def test_a_link_shows_its_anchors_and_no_sentence_that_only_repeats_it(show, make_vault):
    notes = {"Trip.md": "---\nby: '[[Ann]]'\n---\nSee [[Budget#Costs|this]] and [[Budget#^sum|that]].", "Budget.md": ""}
    page = show(make_vault(notes))
    select(page, "Trip")
    expect(page.locator(".anchors")).to_have_text("› Costs, › ^sum")
    expect(page.locator(".quote")).to_have_text("See this and that.")


def test_without_text_the_links_remain_and_a_private_note_never_shows(show, make_vault):
    notes = {"Plan.md": "The okapi needs a [[Goal]].", "Goal.md": "", "Diary.md": "---\nprivate: true\n---\n[[Plan]]"}
    for text in (True, False):
        page = show(make_vault(notes, f"vault {text}"), text=text)
        select(page, "plan")
        assert (titles(page), on_map(page)) == (["Goal"], ["Goal", "Plan"])
        assert page.locator(".excerpt, .quote").count() == 2 * text


def test_depth_widens_the_neighbourhood(show, make_vault):
    page = show(make_vault(CHAIN))
    select(page, "Ant")
    page.get_by_label("Depth 3").click()
    assert (titles(page, "3 links away"), page.evaluate("spotlight.nodes.length")) == (["Doe"], 35)
    expect(page.get_by_label("Depth 3")).to_be_focused()
    page.keyboard.press("1")
    expect(page.locator("#panel h3")).to_have_text(["Links out", "Links in"])


def test_a_path_avoids_the_hub_and_quotes_its_sentences(show, make_vault):
    page = show(make_vault(CHAIN))
    select(page, "Ant")
    page.get_by_text("Path to…").click()
    select(page, "Cow")
    assert titles(page) == ["Ant", "Bee", "Cow"]
    select(page, "Ant")
    page.get_by_text("Fit").click()
    click_on_map(page, "nodeAt.get('Doe.md')", modifiers=["Shift"])
    expect(page.locator(".step p:last-child")).to_have_text(["It feeds Bee.", "It stings Cow.", "It follows Cow."])
    page.keyboard.press("p")
    select(page, "Lone")
    expect(page.locator("#panel")).to_contain_text("No path joins them.")


def test_each_filter_narrows_the_map(show, make_vault):
    page = show(make_vault(DATED))
    page.get_by_role("button", name="Filters").click()
    page.locator("summary", has_text="Community").click()
    for group, value, left in [("type", "fact", ["Early bird", "Late"]), ("tag", "red", ["#red", "Early bird"])]:
        page.locator(f"[name={group}][value={value}]").check()
        assert on_map(page) == left
        page.locator("#clear-filters").click()
    for group, value, count in [("relation", "links_to", 2), ("confidence", "INFERRED", 1)]:
        page.locator(f"[name={group}][value={value}]").check()
        assert page.evaluate("live.edges.length") == count
        page.locator(f"[name={group}][value={value}]").uncheck()
    page.locator("#filters label", has_text="Unlinked").click()
    assert (on_map(page), titles(page)) == (["Lone"], ["Unlinked"])
    page.reload()
    assert on_map(page) == ["Lone"]
    select(page, "Middle")
    expect(page.locator("#panel")).to_contain_text("The filters hide this node and 3 links.")
    page.get_by_text("Clear them").click()
    assert len(on_map(page)) == 5


def test_the_sliders_choose_a_period(show, make_vault):
    page = show(make_vault(DATED))
    page.get_by_role("slider", name="Until").press("ArrowLeft")
    assert on_map(page) == ["#red", "Early bird", "Lone", "Middle"]
    page.get_by_role("slider", name="From").press("ArrowRight")
    page.get_by_label("Undated").uncheck()
    page.reload()
    assert on_map(page) == ["Middle"]
    expect(page.locator("output")).to_have_text(["2024-02-01", "2024-02-01"])


def test_the_selection_is_in_the_url_and_back_works(show, make_vault):
    page = show(make_vault(CHAIN))
    select(page, "Ant")
    select(page, "Bee")
    page.keyboard.press("2")
    assert page.url.endswith("#note=Bee.md&depth=2")
    page.reload()
    expect(page.get_by_label("Depth 2")).to_have_attribute("aria-pressed", "true")
    travel(page, -3)  # past depth 1, and the search that led here
    expect(page.locator("#panel h2")).to_have_text("Ant")
    travel(page, -2)
    expect(page.locator("#panel h3")).to_have_text(["Communities"])
    travel(page, 2)
    expect(page).to_have_title("Ant · vault")
    page.evaluate("location.hash = 'note=gone.md&to=%&depth=x&community=constructor&from=soon'")
    expect(page.locator("#panel h3")).to_have_text(["Communities"])


def test_the_theme_follows_the_system_until_it_is_switched(show, make_vault):
    page = show(make_vault(DATED))
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.evaluate("live.nodes.get(nodeAt.get('tag:red').id).color.background") == "#16181d"
    page.get_by_label("Switch light and dark").click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "light")


def test_the_keyboard_is_enough(show, make_vault):
    page = show(make_vault(CHAIN))
    page.emulate_media(reduced_motion="reduce")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("/", "a", "n", "t", "ArrowDown")
    expect(page.locator(".row:focus")).to_have_css("outline-style", "solid")
    press("Enter")
    expect(page.locator("#panel h2")).to_be_focused()
    press("p", "d", "o", "e", "Enter")
    expect(page.locator("#panel h2")).to_have_text("Ant → Doe")
    press("Escape", "f")
    expect(page.locator("#filters summary").first).to_be_focused()
    press("Escape", "?")
    expect(page.get_by_role("dialog")).to_be_visible()
    press("Escape", "Escape", "0")
    expect(page.locator("#panel h3")).to_have_text(["Communities"])
    camera = "[network.getViewPosition().x, network.getScale()]"
    before = page.evaluate(camera)
    press("m", "ArrowRight", "+")
    assert all(now > then for now, then in zip(page.evaluate(camera), before, strict=True))


def test_on_a_narrow_screen_the_panel_is_below_the_map(show, example_vault):
    page = show(example_vault)
    page.set_viewport_size({"width": 360, "height": 740})
    page.reload()
    select(page, "auth-refresh")
    picture, panel = page.locator("#map").bounding_box(), page.locator("aside").bounding_box()
    assert picture["width"] == panel["width"] == 360
    assert 250 < picture["height"] <= panel["y"]
    assert page.evaluate("[...document.querySelectorAll('body, nav, #panel')].every(e => e.scrollWidth <= 360)")
    assert_labels_are_apart(page)


def test_a_large_graph_unfolds_by_click_and_by_zoom_and_no_list_stops(show, make_vault):
    notes = ring(*(f"topic{number}" for number in range(20)), size=60)
    page = show(make_vault({path: f"{text}#all" for path, text in notes.items()}))
    assert on_map(page) == []
    assert_labels_are_apart(page)
    click_on_map(page, "[...communities.values()][1]")
    expect(page.locator("#panel h3").first).to_have_text("Members")
    until(page, "state.community.members.every(node => live.ids.has(node.id))")
    assert len(on_map(page)) <= 300
    click_on_map(page, "state.community.members[0]")
    expect(page.get_by_text("Open in Obsidian").first).to_be_visible()
    page.get_by_text("All communities").click()
    until(page, "live.ids.size === 0")
    page.locator("#map").hover()
    for _ in range(15):
        page.mouse.wheel(0, -100)
    until(page, "live.ids.size > 0")
    select(page, "#all")
    while page.locator(".more").count():
        page.locator(".more").click()
    assert len(set(titles(page, "Links in"))) == len(notes)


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


def test_a_symbol_shows_its_file_docstring_and_calls(show, make_vault):
    page = show(mixed.mixed_vault(make_vault))
    select(page, "renew_token")
    expect(page.locator("#panel")).to_contain_text("auth/tokens.py · line 8")
    expect(page.locator("#panel")).to_contain_text("A zebra docstring.")
    assert "Store" in titles(page, "Calls")
    assert (titles(page, "Defined in"), titles(page, "Links in")) == (["tokens.py"], ["Decision"])


def test_a_concept_cites_pages_and_its_name_stays_text(show, make_vault):
    page = show(mixed.mixed_vault(make_vault))
    select(page, "consistent hashing")
    assert set(titles(page, "Links in")) == {"ring.pdf", "cache.txt", mixed.NAME}
    expect(page.locator("#panel")).to_contain_text("depends on · inferred · page 2")
