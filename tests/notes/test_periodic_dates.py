"""Notes are dated by the formats of Daily notes and Periodic Notes."""

import json

import pytest

from graphify import Vault
from graphify.notes.dates import note_date
from graphify.notes.periodic import Calendar, NameFormat

DAILY = ".obsidian/daily-notes.json"
PERIODIC = ".obsidian/plugins/periodic-notes/data.json"


@pytest.mark.parametrize(
    ("moment_format", "name", "day"),
    [
        ("YYYY/MM/ww/DD", "2024/03/11/14", "2024-03-14"),
        ("DD-MM-YYYY", "03-02-2024", "2024-02-03"),
        ("MM-DD-YYYY", "03-02-2024", "2024-03-02"),
        ("MM.DD.YYYY", "03.02.2024", "2024-03-02"),
        ("YYYY-DD-MM", "2024-03-02", "2024-02-03"),
        ("DD-MM-YYYY", "Old/03-02-2024", "2024-02-03"),
        ("YYYY/MM/DD-MM-YY", "03-02-24", "2024-02-03"),
        ("YYMMDD", "240203", "2024-02-03"),
        ("YYYY/MM-MMMM/Do [of the month], dddd", "2024/02-February/3rd of the month, Saturday", "2024-02-03"),
        ("YYYY/MMMM/D", "2024/März/7", "2024-03-07"),
        ("YYYY/MMM/D", "2024/juil./7", "2024-07-07"),
        ("YYYY年M月D日", "2024年2月3日", "2024-02-03"),
        ("YYYY-DDDD", "2024-060", "2024-02-29"),
        ("GGGG/[W]WW/ddd", "2025/W01/Mon", "2024-12-30"),
        ("gggg/ww/MM-DD", "2025/01/12-30", "2024-12-30"),
        ("YYYY/MM/ww", "2024/03/11", None),
        ("gggg-[W]ww", "2024-W11", None),
        ("DD-MM-YYYY", "31-02-2024", None),
        ("DD-MM-YYYY", "2023-05-06 Trip", "2023-05-06"),
        ("M" * 150, "1" * 60, None),
    ],
)
def test_a_format(moment_format, name, day):
    path = f"Journal/{name}.md"
    calendar = Calendar((NameFormat("Journal/", moment_format),))
    assert note_date(path, {}, by_format=calendar.date_of(path)) == day


@pytest.mark.parametrize(
    ("path", "day"),
    [
        ("2024/03/11/14.md", None),
        ("2024/03/11/14 Thursday.md", None),
        ("2024/March/11/14.md", None),
        ("Weekly/2024/03/11.md", None),
        ("03-02-2024.md", None),
        ("2024/03/14.md", "2024-03-14"),
        ("2024/03/14/Trip.md", "2024-03-14"),
        ("2024-03-14/01.md", "2024-03-14"),
    ],
)
def test_without_a_format_no_date_is_a_guess(path, day):
    assert note_date(path, {}) == day


def lay_out(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content if isinstance(content, str) else json.dumps(content))


def dated(root, day):
    return [hit.path for hit in Vault(root).recall("bicycle", since=day, until=day, graph=False)]


def test_notes_are_dated_again_when_the_settings_change(tmp_path, monkeypatch):
    monkeypatch.setattr("graphify.notes.scan._SETTLING_NS", 0)
    root = tmp_path / "vault"
    notes = {"Journal/03-02-2024.md": "bicycle", "Work/03-02-2024.md": "bicycle"}
    lay_out(root, {DAILY: {"folder": "/Journal/", "format": "DD-MM-YYYY"}, **notes})
    assert dated(root, "2024-02-03") == ["Journal/03-02-2024.md"]
    assert dated(root / "Journal", "2024-02-03") == ["03-02-2024.md"]

    lay_out(root, {"Journal/04-02-2024.md": "bicycle", "Journal/05-02-2024.md": "---\ndate: 2020-01-01\n---\nbicycle"})
    assert dated(root, "2024-02-04") == ["Journal/04-02-2024.md"]
    assert dated(root, "2020-01-01") == ["Journal/05-02-2024.md"]

    lay_out(root, {DAILY: {"folder": "Journal", "format": "MM-DD-YYYY"}})
    assert (dated(root, "2024-02"), dated(root, "2024-03-02")) == ([], ["Journal/03-02-2024.md"])
    lay_out(root, {DAILY: "{broken"})
    assert dated(root, "2024") == []


DAY = {"enabled": True, "folder": "Days", "format": "DD-MM-YYYY"}
WEEK = {"enabled": True, "folder": "Log", "format": "YYYY/MM/ww"}


@pytest.mark.parametrize(
    "settings",
    [
        {"daily": DAY, "weekly": WEEK, "monthly": {"enabled": False, "format": "YYYY-MM-DD"}},
        {"calendarSets": [{"id": "Default", "day": DAY}, {"id": "Work", "week": WEEK}, None]},
    ],
    ids=["0.0.17", "1.0"],
)
def test_both_layouts_of_periodic_notes(tmp_path, settings):
    root = tmp_path / "vault"
    lay_out(root, {PERIODIC: settings, "Days/03-02-2024.md": "bicycle", "Log/2024/03/11.md": "bicycle"})
    assert dated(root, "2024-02-03") == dated(root, "2024") == ["Days/03-02-2024.md"]
