"""Using graph.html."""


def titles(page, section=None):
    within = page.locator("#panel section", has=page.locator("h3", has_text=section)) if section else page
    return within.locator(".row > :nth-child(2)").all_text_contents()


def select(page, query):
    page.locator("#search").fill(query)
    page.keyboard.press("Enter")


def drawn(page):
    page.evaluate("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page


def until(page, condition):
    """Playwright's own `wait_for_function` needs `eval`, which the page forbids."""
    page.evaluate(
        f"async () => {{ for (let n = 0; n < 200 && !({condition}); n++) await new Promise(go => setTimeout(go, 50)) }}"
    )
    assert page.evaluate(condition)


def click_on_map(page, thing, **how):
    until(page, "flight === 0")
    place = drawn(page).evaluate(f"network.canvasToDOM({thing})")
    page.locator("#map canvas").click(position=place, **how)


def on_map(page):
    return sorted(page.evaluate("live.nodes.getIds().map(id => nodes[id].label)"))
