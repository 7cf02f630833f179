"""Mission Control's tasks and failures, in real browsers. All tests share one server and one vault."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from integration.browsers import in_firefox_too

pytestmark = pytest.mark.integration

LIST = "- [/] Plan the trip 📅 2026-03-01 ^trip\n  - [ ] Book a train\n- [ ] Count the fish\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("panels")
    (inbox := home / "vault" / "00-INBOX").mkdir(parents=True)
    (inbox.parent / "River.md").write_text("The river runs north.")
    settings = {"HOME": str(home), "GRAPHIFY_HOME": str(home / "graphify"), "GRAPHIFY_NO_MODEL": "1"}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GRAPHIFY_", "XDG_"))}
    command = [sys.executable, "-m", "graphify", "serve", "--vault", inbox.parent, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=inherited | settings, cwd=home) as process:
        try:
            link = json.loads(process.stdout.readline())["url"]
            config = home / "graphify" / "config" / "config.toml"
            yield SimpleNamespace(link=link, note=inbox / "List.md", added=inbox / "Tasks.md", config=config)
        finally:
            process.send_signal(signal.SIGINT)


@pytest.fixture
def page(browser, server):
    for file in (server.note, server.added, server.config):
        file.unlink(missing_ok=True)
    server.note.write_text(LIST)
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    # Requests can be held back or made to fail, in either browser. The graph is not needed, and is slow to draw.
    page.add_init_script("""{
        const real = fetch;
        window.gate = () => {};
        window.fetch = async (url, options) => {
            if (url === "/api/graph") return new Response(null, { status: 204 });
            await gate(url, options?.method);
            return real(url, options);
        };
    }""")
    expect.set_options(timeout=30_000)
    page.goto(server.link)
    expect(box(page, "Count the fish")).to_be_visible()
    yield page
    expect.set_options(timeout=None)
    page.close()
    assert faults == []


def box(page, name):
    return page.get_by_role("checkbox", name=name)


def hold_changes(page):
    page.evaluate("""() => {
        const held = new Promise(done => { window.release = done; });
        window.gate = (url, method) => method === "GET" || held;
    }""")


def set_online(page, is_online):
    page.evaluate("online => { window.gate = () => online || Promise.reject(new TypeError()); }", is_online)
    look_now(page)
    expect(page.locator("#pulse")).to_have_text("Live" if is_online else "Offline")


def look_now(page):
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def expect_open(page, count):
    expect(page.locator("#tasks-title")).to_have_attribute("data-count", str(count))


@in_firefox_too
def test_tasks_typed_at_once_are_all_saved_in_order(page, server):
    hold_changes(page)
    page.focus("#new-task")
    page.keyboard.type("Buy milk\nCall the bank\nSee [[River]] #water <b>\nHalf a")
    expect(page.locator("#tasks .passing")).to_contain_text(["Buy milk", "Call the bank", "See"])
    page.evaluate("release()")
    expect_open(page, 6)
    expect(page.locator("#new-task")).to_have_value("Half a")
    written = re.findall(r"- \[ \] (.*) #project", server.added.read_text())
    assert written == ["Buy milk", "Call the bank", r"See [[River]] #water \<b>"]
    expect(page.locator("#tasks a")).to_have_text(["River", "#water"])
    page.locator("#tasks a").first.click()
    expect(page.locator("#note")).to_contain_text("The river runs north.")
    expect(box(page, "See River")).not_to_be_checked()


def test_what_failed_is_given_back_and_its_error_goes_with_the_cause(page, server):
    set_online(page, False)
    page.fill("#query", "river")
    page.keyboard.press("Enter")
    box(page, "Count the fish").click()
    page.focus("#new-task")
    page.keyboard.type("Buy milk\n")
    expect(page.locator("#new-task")).to_have_value("Buy milk")
    page.keyboard.type("Call the bank\n")
    expect(page.locator(".unsaved > span")).to_have_text(["Buy milk", "Call the bank"])
    expect(box(page, "Count the fish")).not_to_be_checked()
    expect(page.locator("#trouble")).to_contain_text("does not answer")

    set_online(page, True)
    expect(page.locator("#results")).to_contain_text("runs north")
    assert "does not answer" not in page.locator("body").inner_text()
    page.keyboard.press("Enter")
    page.locator(".unsaved", has_text="Buy milk").get_by_role("button", name="Try again").click()
    expect_open(page, 5)
    expect(page.locator(".unsaved")).to_have_count(0)


@in_firefox_too
def test_a_task_is_edited_deleted_and_restored_by_keyboard(page, server):
    box(page, "Plan the trip").focus()
    for key in ("Tab", "Tab", "Enter", *" to Rome", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Edit “Plan the trip to Rome”")).to_be_focused()
    assert server.note.read_text() == (edited := LIST.replace("the trip", "the trip to Rome"))
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    assert server.note.read_text() == "- [ ] Book a train\n- [ ] Count the fish\n"
    page.keyboard.press("Enter")
    expect(box(page, "Plan the trip to Rome")).to_be_focused()
    assert server.note.read_text() == edited


def test_an_edit_outlives_a_change_to_its_note_and_does_not_overwrite_it(page, server):
    page.get_by_role("button", name="Edit “Plan the trip”").click()
    page.keyboard.type(" to")
    server.note.write_text(changed := LIST.replace("the trip", "a cruise") + "- [ ] Pack\n")
    look_now(page)
    expect_open(page, 4)
    page.keyboard.type(" Rome\n")
    expect(page.locator("#tasks .fault")).to_contain_text("The note now says “Plan a cruise”")
    expect(page.locator("#tasks textarea")).to_have_value("Plan the trip to Rome")
    assert server.note.read_text() == changed


def test_a_box_shows_what_the_file_says(page, server):
    trip = box(page, "Plan the trip")
    for count, mark in ((2, "[x]"), (3, "[/]"), (2, "[x]")):
        trip.press("Space")
        expect_open(page, count)
        assert server.note.read_text() == LIST.replace("[/]", mark)
    server.note.write_text(LIST)
    look_now(page)
    expect(trip).to_be_checked(indeterminate=True)

    server.note.chmod(0o444)
    box(page, "Count the fish").click()
    expect(page.locator("#toast")).to_have_text("00-INBOX/List.md: is read-only, so it is left alone.")
    expect(box(page, "Count the fish")).not_to_be_checked()


def test_the_token_box_takes_the_printed_link(page, server):
    page.evaluate("sessionStorage.clear()")
    page.reload()
    for text, reason in (("wrong", "does not fit"), ("două cuvinte", "has no token")):
        page.fill("#token", text)
        page.keyboard.press("Enter")
        expect(page.locator("#lock-reason")).to_contain_text(reason)
    page.fill("#token", f"  {server.link} ")
    page.keyboard.press("Enter")
    expect(box(page, "Count the fish")).to_be_visible()


def test_quotes_come_while_the_model_hangs_and_stay_when_it_fails(page, server):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        server.config.parent.mkdir(exist_ok=True)
        server.config.write_text(f'chat_model = "slow"\nchat_url = "http://127.0.0.1:{silent.getsockname()[1]}"')
        page.fill("#query", "Where does the river run?")
        page.keyboard.press("Shift+Enter")
        expect(page.locator("#results .notice")).to_contain_text("Waiting for slow")
        expect(page.locator(".answer")).to_contain_text("runs north")
    expect(page.locator("#results .notice")).to_contain_text("The chat model failed")
    expect(page.locator(".answer")).to_contain_text("runs north")
