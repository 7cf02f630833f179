"""The browsers on the PATH, driven by Playwright, which downloads none."""

import shutil

import pytest

# Runs a test in both. Its `browser` fixture is otherwise Chromium.
in_firefox_too = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)

# Playwright switches off updates and telemetry. These stop the rest: with no name lookups, pages are at 127.0.0.1.
_NO_BACKGROUND_NETWORK = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    "browser.region.network.url": "",
    "browser.topsites.contile.enabled": False,
}


def launch_chromium(playwright):
    return playwright.chromium.launch(executable_path=_program("chromium"))


def launch_firefox(playwright):
    """The `moz-firefox` channel is a stock Firefox over WebDriver BiDi, and not Playwright's patched one."""
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=_program("firefox"), firefox_user_prefs=_NO_BACKGROUND_NETWORK
    )


def travel(page, steps):
    """Go Back (-1) or Forward (1) within a page. In Firefox, `page.go_back` waits for a load that never comes."""
    page.evaluate("steps => new Promise(done => { onpopstate = () => done(); history.go(steps); })", steps)


def _program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not on the PATH")
