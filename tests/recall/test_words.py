"""Names in code, versions and addresses, the names of folders and properties, and lines that recur."""

import json

import pytest


def paths(hits):
    return [hit.path for hit in hits]


def test_names_in_code_are_found_by_their_parts_and_in_any_style(make_vault):
    notes = {
        "camel.md": "The retry lives in `sendInvoiceReminder` now.",
        "snake.md": "Raise MAX_UPLOAD_SIZE, and call parse_header.",
        "HTTPServerPool.md": "It keeps sockets.",
    }
    expected = {
        "invoices": "camel.md",
        "send_invoice_reminder": "camel.md",
        "sendinvoicereminder": "camel.md",
        "upload": "snake.md",
        "maxUploadSize": "snake.md",
        "parseHeader": "snake.md",
        "server": "HTTPServerPool.md",
    }
    vault = make_vault(notes)
    assert {query: paths(vault.recall(query)) for query in expected} == {key: [expected[key]] for key in expected}


def test_among_a_few_notes_the_longer_word_is_taken_for_the_rarer(make_vault):
    vault = make_vault({"a.md": "The cost of the kitchen.", "b.md": "We renewed the subscription today."})
    assert paths(vault.recall("subscription cost"))[0] == "b.md"


@pytest.mark.parametrize(
    "spellings",
    [
        ("email", "e-mail"),
        ("wifi", "Wi-Fi"),
        ("nodejs", "Node.js"),
        ("coworkers", "co-worker"),
        ("tshirt", "T-shirt"),
        ("iPhone15", "iPhone 15"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_word_is_found_whether_it_is_written_together_or_apart(make_vault, spellings, order):
    asked, written = spellings[::order]
    hits = make_vault({"x.md": f"It is about the {written} again.", "y.md": "It is about the cat."}).recall(asked)
    assert [(hit.path, hit.corrected_query) for hit in hits] == [("x.md", None)]


@pytest.mark.parametrize("query", ["notable", "therapist", "planet", "modem", "former", "poster"])
def test_a_word_is_not_found_in_others_that_only_look_like_it(make_vault, query):
    notes = {"x.md": "He was not able to name the rapist.", "y.md": "# Plan\n\n- mode\n- form\n- post"}
    assert make_vault(notes).recall(query) == []


def test_a_small_number_beside_a_word_finds_no_daily_notes_by_their_dates(make_vault):
    notes = {f"Daily/2026-0{month}-12.md": "Rain again." for month in (1, 2, 3)}
    vault = make_vault(notes | {"a.md": "We met in room 7.", "b.md": "We met in room 12."})
    assert paths(vault.recall("room 12")) == ["b.md", "a.md"]
    assert paths(vault.recall("flat 12")) == []
    assert "b.md" in paths(vault.recall("12"))
    assert paths(vault.recall("12 February"))[0] == "Daily/2026-02-12.md"


def test_a_word_of_its_own_beats_a_part(make_vault):
    vault = make_vault({"a.md": "We use JavaScript here.", "b.md": "We use plain old Java here."})
    assert paths(vault.recall("java")) == ["b.md", "a.md"]


@pytest.mark.parametrize(
    ("query", "text", "other"),
    [
        ("3.4.19", "We moved to v3.4.19.", "Steps 3, 4, 19, and 3.4.190."),
        ("v3.4", "We moved to 3.4.19.", "It is 3.45 or 13.4."),
        ("10.0.0.1", "The router is 10.0.0.1:8080.", "The printer is 10.0.0.12, or 10.0.1.0."),
        ("OPS-12", "Fixed in ops-12.", "OPS-13 took 12 days."),
        ("proj-1234", "Fixed in PROJ-1234.", "PROJ-99 cost 1234."),
        ("db.eu.example.com", "Use db.eu.example.com for that.", "An example db in the EU, at example.com."),
        ("https://www.example.com/pricing", "See https://example.com/pricing.", "An example of pricing."),
    ],
)
def test_a_version_address_or_ticket_is_one_word(make_vault, query, text, other):
    assert paths(make_vault({"a.md": text, "b.md": other}).recall(query)) == ["a.md"]


def test_the_names_of_properties_and_folders_and_the_title_are_searched(make_vault):
    notes = {
        "Alien.md": '---\ndirector: "[[Ridley Scott]]"\nrunTime: 117\n---\nA ship answers a signal.',
        "Recipes/Soups/Leek.md": "Boil it.",
        "202401.md": "---\ntitle: Harbour walks\ndirector:\ncssclasses: wide\ncreated: 2024-01-01\n---\nGo west.",
    }
    expected = {"director": ["Alien.md"], "soup recipes": ["Recipes/Soups/Leek.md"], "harbour": ["202401.md"]}
    expected |= {"runtime": ["Alien.md"], "cssclasses": [], "created": []}
    vault = make_vault(notes)
    assert {query: paths(vault.recall(query)) for query in expected} == expected
    assert [(hit.line, hit.snippet) for hit in vault.recall("director")] == [(2, "director: Ridley Scott")]


DAYS = {f"2024-01-0{day}.md": f"Appointment with the dentist.\n\nAte dish {day}." for day in range(1, 7)}
PLUMBER = {"2024-01-08.md": "Appointment with the plumber."}


def test_a_line_that_recurs_in_daily_notes_is_text(make_vault):
    hits = make_vault(DAYS | PLUMBER).recall("appointment with the dentist")
    assert sorted(paths(hits)[:6]) == list(DAYS)
    assert hits[0].snippet.startswith("Appointment with the dentist.")


def test_it_is_no_text_while_a_template_has_it(make_vault):
    vault = make_vault(DAYS | PLUMBER | {"Templates/Day.md": "Appointment with the dentist."})
    assert paths(vault.recall("appointment"))[0] == "2024-01-08.md"
    (vault.root / "Templates/Day.md").unlink()
    assert paths(vault.recall("appointment with the dentist"))[0] in DAYS


def test_it_becomes_text_when_the_settings_date_the_notes(make_vault, tmp_path):
    days = {f"Day {day} of 01 in 24.md": text for day, text in enumerate(DAYS.values(), 11)} | PLUMBER
    settings = {".obsidian/daily-notes.json": json.dumps({"format": "[Day] DD [of] MM [in] YY"})}
    assert "dentist" not in make_vault(days, tmp_path / "edited").recall("dentist")[0].snippet
    hits = make_vault(settings, tmp_path / "edited").recall("dentist")
    assert "dentist" in hits[0].snippet
    assert hits == make_vault(days | settings, tmp_path / "fresh").recall("dentist")
