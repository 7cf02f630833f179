"""Memories that hold for a while."""

from datetime import date

import pytest

from graphify.memory.expiry import until_in
from graphify.notes.last_day import until_of

WEDNESDAY = date(2026, 3, 11)
REVIEW = "2026-04-10"


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Don't deploy this week.", "2026-03-15"),
        ("This week, skip the e2e tests.", "2026-03-15"),
        ("this week dont squash", "2026-03-15"),
        ("dont bump deps until further notice", REVIEW),
        ("until we ship v2 use the old client", REVIEW),
        ("dont touch billing until maria is back", REVIEW),
        ("This week use the backup registry", "2026-03-15"),
        ("Staging is down this week, so use the local database.", "2026-03-15"),
        ("We're in code freeze this week. Never merge to main.", "2026-03-15"),
        ("Never merge to main. That's only for this week.", "2026-03-15"),
        ("For this sprint, always target the release branch.", "2026-03-25"),
        ("Send reviews to Ana for the rest of the month.", "2026-03-31"),
        ("For the next two weeks, all PRs go to Ana.", "2026-03-25"),
        ("Never bump dependencies for the next 10 days", "2026-03-21"),
        ("For two weeks, send reviews to Ana.", "2026-03-25"),
        ("dont touch billing for 10 days", "2026-03-21"),
        ("until the audit is done never delete any logs", REVIEW),
        ("For today, use the mirror.", "2026-03-11"),
        ("Never push to main until Friday.", "2026-03-13"),
        ("Deploys are frozen till next Monday", "2026-03-16"),
        ("No deploys until Wednesday", "2026-03-18"),
        ("Until Friday, March 20, 2026, use the old API.", "2026-03-20"),
        ("Use the mirror until Jan. 5", "2027-01-05"),
        ("Use the mirror until the 20th.", "2026-03-20"),
        ("Use the mirror until 2026-05-01 because the registry moved.", "2026-05-01"),
        ("Keep the flag off until the end of the quarter", "2026-03-31"),
        ("Don't touch the schema until the release.", REVIEW),
        ("Until the 2.0 release is out, never rename public functions.", REVIEW),
        ("Until the release, don't upgrade any dependencies.", REVIEW),
        ("For the next two weeks I'm on call, so always ping me first.", "2026-03-25"),
        ("Hold all merges until EOD Friday", "2026-03-13"),
        ("Pin numpy until v3 ships", REVIEW),
        ("Ask Ana until I'm back from holiday", REVIEW),
    ],
)
def test_words_that_set_until(text, day):
    assert until_in(text, said_on=WEDNESDAY) == date.fromisoformat(day)


@pytest.mark.parametrize(
    "text",
    [
        "Retry until it passes.",
        "Never merge until CI is green.",
        "Always wait until the migration is done.",
        "Don't start the server until the migration is done, when you deploy.",
        "Never tag until the release notes are written.",
        "We shipped this week.",
        "We switched to pnpm this week, so never use npm.",
        "We're moving to pnpm this week",
        "Starting this week, use pnpm.",
        "As of this week we don't use npm.",
        "The new linter lands this week.",
        "Always use the logger that I added this week.",
        "This week's numbers must not be shared.",
        "The dashboard should show the orders for the next 7 days.",
        "We used Jenkins until March.",
        "Python 3.9 is supported until October 2026.",
        "Never deploy from Friday until Monday.",
        "Support works Monday through Friday.",
        "On Fridays, hold merges until Monday.",
        "If a PR comes late, hold it until tomorrow.",
        "Always use uv. This week, skip the e2e tests.",
        "Always squash, but don't merge this week.",
        "Always deploy at noon, except this week.",
        'Label the tab "This week", never "Current".',
        "Use `until friday` in the cron file.",
        "Use npm until Friday, then pnpm.",
        "Read until the 3rd line.",
        "Use the mirror until 2020-01-01.",
        "We decided this week to use Postgres.",
        "Tokens live until tomorrow by default, so never cache them.",
        "Never cache totals for the next 30 days of data",
        "Keep logs for 30 days.",
        "For 30 days after signup, never bill a user.",
        "Don't run backups for 2 days in a row.",
    ],
)
def test_words_that_last(text):
    assert until_in(text, said_on=WEDNESDAY) is None


@pytest.mark.parametrize(
    "written",
    [
        *("2026-03-20", "2026-03-20T10:00:00", "2026/3/20", "20.03.2026", "20/03/2026", "3/20/2026", "20260320"),
        *("20 March 2026", "Mar 20, 2026", "March 20th", "[[2026-03-20]]", "next Friday", "9 days"),
    ],
)
def test_spellings_of_until(written):
    assert until_of(written, WEDNESDAY.isoformat()) == date(2026, 3, 20)


def test_a_doubtful_until_ends_late_or_never():
    assert until_of("2026-04", None) == date(2026, 4, 30)
    assert until_of("04/05/2026", None) == date(2026, 5, 4)
    for written in ("Friday", "the release", "2026-13-45", "30 February 2026", "true"):
        assert until_of(written, None) is None
