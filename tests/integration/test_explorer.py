"""graph.html agrees with the library, and keeps the reader's place. Some of this also runs in Firefox."""

import random
import unicodedata
from itertools import product

import pytest
from playwright.sync_api import expect

from export import awkward, mixed
from graphify.recall.path import connect
from graphify.support.words import fold
from integration.browsers import in_firefox_too, travel
from integration.viewer import on_map, select, titles, until

pytestmark = pytest.mark.integration

HOSTILE = """<script>alert(3)</script> <iframe src="x.html"></iframe> <style>@import "x.css";</style>

[click me](javascript:alert(4)) ![picture](https://example.invalid/x.png) <https://example.invalid> [odd](%)

> > > > > > > > > > > > - - - - ***deep [[]] [a]( `
"""
PATHS = """pairs => pairs.map(ends => {
    const route = pathBetween(...ends.map(end => nodeAt.get(end))) ?? { nodes: [], links: [] };
    const step = ({ from, to, kind, line, context }) =>
        [from.path, to.path, kind.property ?? kind.relation, line, context];
    return [route.nodes.map(node => node.path), route.links.map(step)];
})"""
OVERFLOWING = """() => [...document.querySelectorAll("body *")].filter(part => {
    const { left, right, width } = part.getBoundingClientRect();
    const scrolls = getComputedStyle(part).overflowX === "auto" && part.scrollWidth > part.clientWidth;
    return width && !part.closest("table, #spoken") && (left < 0 || right > innerWidth + 0.5 || scrolls);
}).map(part => part.outerHTML.slice(0, 80))"""
BUSY = {"Hub.md": "#big", "Other.md": "#small"} | {f"Leaf {number}.md": "[[Hub]] #big" for number in range(70)}


def tangle():
    """Notes with ties, a hub, tag links, links both ways, mentions, and a private note as a short cut."""
    chance = random.Random(19)
    names = [*(f"{start}{number}" for start in "aZé" for number in range(12)), "🦊 fox", "Ｗide"]
    notes = {"Secret.md": "---\nprivate: true\n---\n[[a1]] [[Z9]]", "pic.png": "", "Hub.md": "", "Quiet Harbour.md": ""}
    extras = ["#red", "[[red]]", "#red [[red]]", "[[Secret]]", "![[pic.png]]", "[[Gone]]", "By the Quiet Harbour."]
    for name in names:
        up, first, second = chance.sample(names, 3)
        lines = [f"---\nup: '[[{up}]]'\n---" * (chance.random() < 0.3), f"See [[{first}]].", chance.choice(extras)]
        lines += chance.sample(["[[Hub]]", f"![[{first}]]", f"%% [[{first}]] %%", f"[[{second}]]", f"[[{name}]]"], 2)
        notes[f"{name}.md"] = "\n\n".join(filter(None, lines))
    return notes | {"Lone.md": "", "a0.md": "[[a1]] [[🦊 fox]]", "a1.md": "[[a0]]"}


def assert_same_paths(page, vault, pairs):
    for ends, shown in zip(pairs, page.evaluate(PATHS, pairs), strict=True):
        found = connect(vault.root, *(end.replace("tag:", "#").removeprefix("unresolved:") for end in ends))
        steps = [[step.source, step.target, step.relation, step.line, step.context] for step in found.steps]
        assert shown == [found.path, steps]


def seeded_pairs(page, count):
    chance, ids = random.Random(1), page.evaluate("nodes.filter(one => one.kind !== 'concept').map(one => one.path)")
    return [chance.choices(ids, k=2) for _ in range(count)]


def links_in_panel(page):
    return page.locator(":is(.excerpt, #panel dd) a").evaluate_all(
        "links => links.map(link => [link.textContent, new URLSearchParams(link.hash.slice(1)).get('note')])"
    )


def scroll_top(page):
    return page.evaluate("panel.scrollTop")


@in_firefox_too
def test_markup_in_notes_stays_text(show, make_vault):
    page = show(make_vault(awkward.FILES | {"Hostile.md": HOSTILE}, "<img src=x onerror=alert(2)>"))
    select(page, "centre")
    expect(page.locator("#panel")).to_contain_text("</script><img src=x onerror=alert(1)><!--")
    expect(page.locator("#panel")).to_contain_text("<img src=x onerror=alert(1)> & co")
    expect(page.locator("h1")).to_have_text("<img src=x onerror=alert(2)>")
    select(page, "hostile")
    expect(page.locator(".excerpt")).to_contain_text("<script>alert(3)</script>")
    page.locator(".excerpt").get_by_text("click me").click()
    active = "img, iframe, #panel script, #panel style, a:not([href^='#note='], [href^='obsidian://open?'])"
    assert page.evaluate("q => nodes.filter(note => (go({note}), document.querySelector(q))).length", active) == 0


def test_every_path_is_the_one_that_the_command_gives_whatever_the_filters(show, make_vault):
    page = show(vault := make_vault(tangle()))
    page.evaluate("location.hash = 'type=note&relation=embeds'")
    until(page, "filters.only.type.size === 1")
    assert_same_paths(page, vault, seeded_pairs(page, 120))


def test_paths_through_code_and_documents_are_the_same_too(show, make_vault):
    page = show(vault := mixed.mixed_vault(make_vault))
    assert_same_paths(page, vault, seeded_pairs(page, 40))


def test_a_link_leads_where_the_index_resolved_it(show, make_vault):
    body = "[[b/Plan|far]] [[Plan|near]] [up](../Top.md) [[a/Top|own]] [[Cafe\u0301|nfd]] [[#Part|here]] [[Solo|solo]] "
    body += "[[SOLO#x|loud]] [[Only|only]] [[b/Diary|open]] [[Diary|shut]] [[Nick|alias]] [[red|topic]] #red"
    notes = {f"{name}.md": "" for name in ("a/Plan", "b/Plan", "Top", "a/Top", "Café", "b/Diary", "c/Only")}
    notes |= {"Solo.md": "---\naliases: [Nick]\n---", "a/Diary.md": "---\nprivate: true\n---"}
    notes |= {"a/Quiet.md": "[[b/Diary]] %% [[Diary]] %%"}
    page = show(make_vault(notes | {"a/Start.md": f"---\nnext: '[[Plan]]'\n---\n{body}"}))
    select(page, "Start")
    assert dict(links_in_panel(page)) == {
        "far": "b/Plan.md",
        "near": "a/Plan.md",
        "Plan": "a/Plan.md",
        "up": "Top.md",
        "own": "a/Top.md",
        "nfd": "Café.md",
        "here": "a/Start.md",
        "solo": "Solo.md",
        "loud": "Solo.md",
        "only": "c/Only.md",
        "open": "b/Diary.md",
        "alias": "unresolved:nick",
        "topic": "tag:red",
        "#red": "tag:red",
    }
    expect(page.locator(".excerpt .inert")).to_have_text("shut")
    assert "a/Diary" not in page.evaluate("JSON.stringify(data)")
    assert page.evaluate("nodeAt.get('a/Quiet.md').targets") is None


@in_firefox_too
def test_search_folds_as_recall_does(show, make_vault):
    names = (
        "Łódź",
        "Søren",
        "Straße",
        "Don’t panic",
        "It's late",
        "Cafe\u0301",
        "知识图谱 入门",
        "auth-refresh",
        "ΟΔΟΣ",
    )
    notes = {f"{name}.md": "" for name in names} | {"Long.md": "---\naliases: [Ærø]\n---", "Ærø ferry.md": ""}
    page = show(make_vault(notes | {"x1.md": "---\nTitle: [First name, Second wording]\n---"}))
    expected = {"lodz": ["Łódź"], "SOREN": ["Søren"], "strasse": ["Straße"], "don't": ["Don’t panic"]}
    expected |= {"it’s l": ["It's late"], "café": ["Café"], "图谱入门": ["知识图谱 入门"], "οδος": ["ΟΔΟΣ"]}
    expected |= {"auth_refresh": ["auth-refresh"], "aero": ["Long", "Ærø ferry"], "wording": ["First name"], "?": []}
    found = page.evaluate("queries => queries.map(query => search(query).map(node => node.label))", [*expected])
    assert dict(zip(expected, found, strict=True)) == expected
    codes = [*range(0x20, 0x1000), *range(0x1E00, 0x2200), *range(0x3040, 0x3100), *range(0xFB00, 0xFFF0)]
    letters = [letter for letter in map(chr, codes) if unicodedata.category(letter) != "Cn"]
    assert page.evaluate("text => [...text].map(fold).join('|')", "".join(letters)) == "|".join(map(fold, letters))


def test_a_hit_comes_into_view_though_the_filters_hide_it(show, make_vault):
    page = show(make_vault(BUSY))
    page.get_by_role("button", name="Filters").click()
    page.locator("[name=tag][value=big]").check()
    page.evaluate("flyTo({ x: 9000, y: 9000, scale: 3 }, true)")
    page.locator("#search").fill("other")
    until(page, "flight === 0 && labels.some(({ node }) => node?.label === 'Other')")
    expect(page.locator("#filters")).to_be_hidden()
    expect(page.locator(".row")).to_contain_text("filtered out")
    page.keyboard.press("Enter")
    expect(page.locator("#panel")).to_contain_text("The filters hide this node and 1 link.")


def test_a_tag_filter_takes_in_nested_tags(show, make_vault):
    page = show(make_vault({"A.md": "#Work/harbor/api #work/lantern", "B.md": "#work/lantern", "C.md": "#workshop"}))
    page.get_by_role("button", name="Filters").click()
    expect(page.locator("label:has([name=tag][value=work]) .faint")).to_have_text("4")
    page.locator("[name=tag][value=work]").check()
    assert on_map(page) == ["#Work/harbor/api", "#work/lantern", "A", "B"]


def test_nodes_of_one_name_differ_in_every_list(show, make_vault):
    notes = {"a/Plan.md": "#x", "b/Plan.md": "#x", "a/Plan.png": "", "b/Plan.png": "", ".obsidian/app.json": "{}"}
    page = show(make_vault(notes | {"Start.md": "[[a/Plan|x]] [[b/Plan|x]] [[a/Plan.png|x]] [[b/Plan.png|x]]"}))
    page.locator("#search").fill("plan")
    lists = [page.locator(".row").all_text_contents()]
    select(page, "Start")
    lists.append(page.locator(".row").all_text_contents())
    assert [len(set(rows)) for rows in lists] == [4, 4]
    expect(page.locator(".where")).to_have_text(["a/Plan.png", "b/Plan.png"])


@in_firefox_too
def test_back_and_forward_restore_the_scroll_position_query_and_filter(show, make_vault):
    page = show(make_vault(BUSY))
    page.get_by_role("button", name="Filters").click()
    page.locator("[name=tag][value=big]").check()
    page.locator("#search").press_sequentially("leaf")
    page.locator(".more").click()
    page.evaluate("panel.scrollTop = 900; panel.querySelectorAll('.row')[40].click()")
    page.locator(".row", has_text="Hub").first.click()
    page.locator(".more").click()
    page.evaluate("panel.scrollTop = 1500")
    travel(page, -2)
    assert (page.locator("#search").input_value(), scroll_top(page), len(titles(page))) == ("leaf", 900, 70)
    travel(page, -1)
    expect(page.locator("[name=tag][value=big]")).to_be_checked()
    assert (page.locator("#search").input_value(), "Other" in on_map(page)) == ("", False)
    travel(page, -1)
    assert "Other" in on_map(page)
    travel(page, 4)
    assert (page.title(), scroll_top(page), "Other" in on_map(page)) == ("Hub · vault", 1500, False)
    page.reload()
    assert scroll_top(page) == 1500


def test_a_bookmark_of_what_is_gone_says_so(show, make_vault):
    page = show(make_vault({"new/Plan.md": "", "Café.md": ""}))
    page.evaluate("location.hash = 'note=old/Plan.md'")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("old/Plan.md is not in this graph.")
    page.locator(".row", has_text="new/Plan.md").click()
    expect(page.locator("#panel h2")).to_have_text("Plan")
    expect(page.get_by_role("alert")).to_have_count(0)
    for address, said in {"note=Cafe\u0301.md&to=<b>.md": "<b>.md is not", "community=99": "That community"}.items():
        page.evaluate("address => { location.hash = address; }", address)
        expect(page.get_by_role("alert")).to_contain_text(said)


def test_nothing_overflows_a_small_screen(show, make_vault):
    long = "Donaudampfschifffahrt" * 4
    first = f"---\ndate: 2024-01-01\n{long}: {long}\ntype: {long}\n---\n#{long} [[B]] `{long}`\n\n|{long}|\n|-|\n"
    page = show(make_vault({f"{long}.md": first, "B.md": "---\ndate: 2024-02-01\n---"}, long))
    addresses = ["", f"note={long}.md&tag={long.lower()}", f"note=B.md&to={long}.md", "q=donau", f"note=x{long}"]
    for (width, height), address in product([(320, 568), (568, 320)], addresses):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("address => viewer.show(address)", address)
        until(page, "map.querySelector('canvas').clientWidth === map.clientWidth")
        page.evaluate("toggleFilters(true); byId('keys').showModal()")
        assert page.evaluate(OVERFLOWING) == [], (width, address)
        page.evaluate("byId('keys').close()")
