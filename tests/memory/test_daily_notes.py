"""`journal` writes in the user's daily note, by their own settings."""

import json
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from notes_on_disk import files_holding, snapshot, text_of

from graphify.memory.daily_entry import with_entry
from graphify.memory.templater import fill_commands
from graphify.notes.moment_format import ENGLISH
from graphify.notes.quotable import quotable

NOW = datetime(2026, 3, 9, 14, 5)
CORE = ".obsidian/daily-notes.json"
PERIODIC = ".obsidian/plugins/periodic-notes/data.json"
TEMPLATER = ".obsidian/plugins/templater-obsidian/data.json"
PLUGINS = ".obsidian/core-plugins.json"
DAILY = {CORE: {"folder": "Daily"}}
TODAYS = "Daily/2026-03-09.md"
OURS = "20-JOURNAL/work/2026-03-09_user.md"


@pytest.fixture
def vault_with(make_vault, monkeypatch):
    """Make an Obsidian vault on a Monday in March. Settings are given as they are before they become JSON."""

    class Monday(datetime):
        @classmethod
        def now(cls, tz=None):
            return NOW

    def make(files):
        as_text = {path: text if isinstance(text, str | bytes) else json.dumps(text) for path, text in files.items()}
        vault = make_vault({".obsidian/app.json": "{}", **as_text})
        monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
        return vault

    monkeypatch.setattr("graphify.memory.reader.datetime", Monday)
    return make


DAYS = {"enabled": True, "folder": "Days", "format": "DD.MM.YYYY"}
PLACES = {
    "folder": (DAILY, TODAYS),
    "subfolders": ({CORE: {"folder": "/Log/", "format": "YYYY/MMMM/Do ddd"}}, "Log/2026/March/9th Mon.md"),
    "byte-order mark": ({CORE: '\ufeff{"folder": "Daily"}'}, TODAYS),
    "periodic notes": ({**DAILY, PERIODIC: {"daily": DAYS}}, "Days/09.03.2026.md"),
    "calendar sets": (
        {PERIODIC: {"activeCalendarSet": "b", "calendarSets": [{"id": "a"}, {"id": "b", "day": DAYS}]}},
        "Days/09.03.2026.md",
    ),
    "periodic notes off": ({**DAILY, PERIODIC: {"daily": DAYS}, ".obsidian/community-plugins.json": []}, TODAYS),
    "defaults in use": ({PLUGINS: {"daily-notes": True}, "2024-01-01.md": "Old."}, "2026-03-09.md"),
    "filed away": ({**DAILY, "Daily/March/2026-03-09.md": "Mine."}, "Daily/March/2026-03-09.md"),
    "german": (
        {CORE: {"format": "YYYY-MM-DD dddd"}, "2026-03-02 Montag.md": "Alt."},
        "2026-03-09 Montag.md",
    ),
    "unknown german word": ({CORE: {"format": "YYYY-MM-DD dddd"}, "2026-03-03 Dienstag.md": "Alt."}, OURS),
    "weeks from monday": (
        {CORE: {"format": "YYYY-MM-DD e"}, "2026-03-08 6.md": "A Sunday."},
        "2026-03-09 0.md",
    ),
    "no daily notes": ({}, OURS),
    "never used": ({PLUGINS: ["daily-notes"]}, OURS),
    "switched off": ({**DAILY, PLUGINS: {"daily-notes": False}}, OURS),
}


@pytest.mark.parametrize(("files", "path"), PLACES.values(), ids=PLACES)
def test_the_entry_goes_where_the_settings_say(vault_with, files, path):
    vault = vault_with(files)
    entries = [vault.journal("Fixed the bicycle") for _ in range(2)]
    assert [(entry.path, entry.status) for entry in entries] == [(path, "added"), (path, "unchanged")]
    assert files_holding("bicycle", vault.root) == [path]


def test_agents_and_named_projects_keep_to_their_own_journals(vault_with, cli, monkeypatch):
    vault = vault_with(DAILY)
    assert cli("journal", "One", "--project", "shop", "--json").json["path"] == "20-JOURNAL/shop/2026-03-09_user.md"
    assert vault.seen_from(".").journal("Two").path == OURS
    monkeypatch.setenv("CLAUDECODE", "1")
    assert cli("journal", "Three", "--global", "--json").json["path"] == "20-JOURNAL/2026-03-09_claude.md"
    assert not (vault.root / "Daily").exists()


@pytest.mark.parametrize(
    "files",
    [
        {CORE: '{"folder": "Dai'},
        {CORE: b"\xff\xfe\x00"},
        {CORE: []},
        {CORE: {"folder": 7}},
        {CORE: {"folder": "../outside"}},
        {CORE: {"folder": ".hidden"}},
        {CORE: {"format": "[" + "x" * 300 + "]"}},
        {PERIODIC: "{"},
    ],
)
def test_settings_that_cannot_be_used_lose_no_entry(vault_with, cli, tmp_path, files):
    vault = vault_with(files)
    run = cli("journal", "Fixed the bicycle", "--json")
    assert run.json["path"] == OURS
    assert ".obsidian" in run.err
    assert "bicycle" in text_of(vault, OURS)
    assert not (tmp_path / "outside").exists()


@pytest.mark.parametrize("damaged", ["{", "[[1]]", '{"trigger_on_file_creation": true, "folder_templates": [1]}'])
def test_other_damaged_settings_change_nothing(vault_with, damaged):
    others = [TEMPLATER, ".obsidian/templates.json", ".obsidian/plugins/calendar/data.json"]
    vault = vault_with({**DAILY, **dict.fromkeys(others, damaged), PLUGINS: "{"})
    assert text_of(vault, vault.journal("Rode home").path) == "- Rode home\n"


def test_template_settings_that_are_not_text_lose_no_entry(vault_with):
    vault = vault_with({".obsidian/templates.json": "{}".encode("utf-16")})
    assert "Rode home" in text_of(vault, vault.journal("Rode home").path)


@pytest.mark.parametrize("footer", ["up:: [[2026]]\n#daily", "Tags: daily", "<< [[2026-03-08]] | [[2026-03-10]] >>"])
def test_an_entry_goes_above_the_footer(footer):
    written = with_entry(f"## Log\n- Woke up\n\n---\n{footer}\n", "- Rode home")
    assert written == f"## Log\n- Woke up\n- Rode home\n\n---\n{footer}\n"


@pytest.mark.parametrize("later", ["The afternoon was slow.", "- [[Ann]]"])
def test_an_entry_goes_below_text_that_a_line_divides(later):
    note = f"## Log\nMorning.\n\n---\n{later}\n"
    assert with_entry(note, "- Rode home").startswith(note)


def test_arrows_to_other_days_are_not_taken_for_html():
    above = "<< [[2026-03-08]] | [[2026-03-10]] >>\n## Log\n"
    assert with_entry(f"{above}- \n", "- Rode home") == f"{above}- Rode home\n"


def test_a_new_note_starts_from_the_template(vault_with):
    template = "---\nday: {{date}}\n---\n# {{date:dddd}}\n[[{{yesterday}}]]\n\n## 📝 Log\n- \n\n## Tasks\n- [ ] \n"
    vault = vault_with({CORE: {"folder": "Daily", "template": "Day"}, "Templates/Day.md": template})
    vault.journal("Rode home")
    vault.journal("Oil the chain", section="learnings")
    assert text_of(vault, TODAYS) == (
        "---\nday: 2026-03-09\n---\n# Monday\n[[2026-03-08]]\n\n## 📝 Log\n- Rode home\n\n## Tasks\n- [ ] \n"
        "\n## Learnings\n\n- Oil the chain\n"
    )
    assert vault.recall("rode home")[0].path == TODAYS


def test_a_missing_template_is_reported_and_the_note_is_made(vault_with, cli):
    vault = vault_with({CORE: {"folder": "Daily", "template": "Gone"}})
    assert "Gone: the template" in cli("journal", "Rode home").err
    assert text_of(vault, TODAYS) == "- Rode home\n"


def test_templater_code_is_left_for_templater(vault_with, cli):
    rules = {"trigger_on_file_creation": True, "folder_templates": [{"folder": "Daily", "template": "Day.md"}]}
    script = "<%* await tp.file.move('Elsewhere') %>"
    vault = vault_with({**DAILY, TEMPLATER: rules, "Day.md": f"# <% tp.file.title %>\n{script}\n"})
    assert "only Templater can run" in cli("journal", "Typed <% this %>").err
    assert text_of(vault, TODAYS) == f"# 2026-03-09\n{script}\n\n- Typed <\\% this %>\n"


@pytest.mark.parametrize(
    ("command", "result"),
    [
        ('<% tp.date.now("MMM D", -1) %>', "Mar 8"),
        ('<% tp.date.now("YYYY-MM", "P1M", tp.file.title, "YYYY-MM-DD") %>', "2026-04"),
        ("<% moment(tp.file.title, 'YYYY-MM-DD').add(1, 'd').format('dddd') %>", "Tuesday"),
        ("a\n<%- tp.file.creation_date() -%>\nb", "a2026-03-09 14:05b"),
        ("<% tp.web.daily_quote() %>", None),
        ("<% tp.user.weather() %>", None),
        ("<% tp.date.now(tp.system.prompt('Format')) %>", None),
        ("<% moment().strftime('%Y') %>", None),
        ("<%+ tp.file.last_modified_date() %>", None),
    ],
)
def test_only_titles_and_dates_are_filled_in(command, result):
    assert fill_commands(command, "2026-03-09", NOW, ENGLISH) == (result or command)


def test_an_existing_note_keeps_every_byte_and_gets_no_secret(vault_with):
    above = "\ufeff---\r\nmood:   'ok'  # hm\r\n---\r\n## Journal\r\n* Woke up  \r\n"
    below = "\r\n## Later\nNo line end"
    vault = vault_with({**DAILY, TODAYS: above + below})
    before = snapshot(vault.root)
    vault.journal("Rode home")
    assert snapshot(vault.root) == {**before, TODAYS: f"{above}- Rode home\r\n{below}".encode()}
    vault.journal("The password: hunter2hunter2")
    assert files_holding("hunter2", vault.root) == []


def test_a_private_daily_note_keeps_its_entry_private(vault_with, cli):
    vault = vault_with({**DAILY, TODAYS: "---\nprivate: true\n---\n"})
    assert "will not be recalled" in cli("journal", "Saw the dentist").err
    assert files_holding("dentist", vault.root) == [TODAYS]
    assert not vault.recall("dentist")


def test_an_entry_that_looks_like_templater_code_is_added_once():
    written = with_entry("", "- Learned <%= erb %>")
    assert with_entry(written, "- Learned <%= erb %>") == written == "- Learned <%= erb %>\n"


LINES = ["", "Text", "# Title", "## Log", "## Other", "- item", "- ", "-  ", "  more", "---", "a: 1", "```", "%%", "$$"]
LINES += ["<private>", "</private>", "<!--", "-->", "> quote", "<%* x", "%>", "| a |", "%% kanban:settings"]


@given(st.lists(st.sampled_from(LINES), max_size=10).map("\n".join))
def test_an_entry_is_one_insertion_that_shows(note):
    written = with_entry(note, "- Rode home")
    added = len(written) - len(note)
    assert any(written[:at] + written[at + added :] == note for at in range(len(note) + 1))
    assert "- Rode home" in quotable(written).split("\n")
    assert with_entry(written, "- Rode home") == written
