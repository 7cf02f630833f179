"""`related`: the notes that one should probably link to, and why."""

import pytest

from graphify import GraphifyError

KITCHEN = {
    "Rye loaf.md": "Sourdough with a long fermentation. Feed the [[Levain]] first.",
    "Baguette.md": "Sourdough, shaped after a cold fermentation. It needs [[Levain]].",
    "Focaccia.md": "A wet sourdough with overnight fermentation, raised by [[Levain]].",
    "Levain.md": "Flour and water.",
    "Chain.md": "Oil it monthly. See [[Bicycle]].",
    "Brakes.md": "Pads wear. See [[Bicycle]].",
    "Bicycle.md": "Steel frame.",
    "Ciabatta.md": "Sourdough with holes, from a slow fermentation.",
}


def reasons(vault, note):
    return {hit.path: hit.reason for hit in vault.related(note)}


def test_a_note_without_links_gets_what_similar_notes_link_to(make_vault):
    best, *others = make_vault(KITCHEN).related("Ciabatta")
    assert (best.path, best.title, best.score) == ("Levain.md", "Levain", 1)
    assert best.reason.startswith("3 notes like this one link to it: ")
    assert all(f"“{name}”" in best.reason for name in ("Rye loaf", "Baguette", "Focaccia"))
    assert best.via[::2] == ["Ciabatta.md", "Levain.md"] and "[[Levain]]" in KITCHEN[best.via[1]]
    assert {hit.path: hit.reason for hit in others} == dict.fromkeys(
        ["Rye loaf.md", "Baguette.md", "Focaccia.md"], "Both say “Sourdough”, “fermentation”"
    )


def test_a_note_with_nothing_in_common_gets_nothing(make_vault, cli):
    vault = make_vault(KITCHEN | {"Tax.md": "It is due in April.", "Blank.md": ""})
    assert vault.related("Tax") == vault.related("Blank") == []
    assert cli("related", "Tax", "--vault", vault.root) == (0, "", "Nothing found that is not linked already.\n")


def test_the_command(make_vault, cli):
    vault = make_vault(KITCHEN)
    [hit] = cli("related", "ciabatta", "-k", "1", "--json", "--vault", vault.root).json["hits"]
    assert list(hit) == ["path", "title", "score", "reason", "via"]
    shown = cli("related", "ciabatta", "-k", "1", "--vault", vault.root).out
    assert shown == f" 1. Levain  1.00\n    Levain.md\n    {hit['reason']}\n"


def test_wrong_arguments(make_vault):
    vault = make_vault(KITCHEN)
    with pytest.raises(GraphifyError, match="did you mean 'Ciabatta"):
        vault.related("Ciabata")
    with pytest.raises(ValueError, match="negative"):
        vault.related("Ciabatta", -1)


def test_linked_notes_templates_and_pictures_are_not_suggested(make_vault):
    more = {
        "Ciabatta.md": KITCHEN["Ciabatta.md"] + " [[Levain]]",
        "Baguette.md": KITCHEN["Baguette.md"] + " [[Ciabatta]]",
        "Templates/Bread.md": "Sourdough fermentation: {{date}} [[Bicycle]]",
        ".obsidian/templates.json": '{"folder": "Templates"}',
        "sourdough.png": "",
    }
    assert set(reasons(make_vault(KITCHEN | more), "Ciabatta")) == {"Rye loaf.md", "Focaccia.md"}


def test_a_picture_that_similar_notes_embed_is_not_suggested(make_vault):
    notes = {name: f"{text} ![[sourdough.svg]]" if "[[Levain]]" in text else text for name, text in KITCHEN.items()}
    vault = make_vault(
        notes | {"sourdough.svg": "<svg xmlns='http://www.w3.org/2000/svg'><text>Sourdough</text></svg>"}
    )
    assert set(reasons(vault, "Ciabatta")) == {"Levain.md", "Rye loaf.md", "Baguette.md", "Focaccia.md"}


def test_a_mention_is_cited_in_either_direction(make_vault):
    vault = make_vault({"Trip.md": "Packing.\n\nWe met Grace Hopper there.", "Grace Hopper.md": "", "Other.md": "Tea."})
    assert "this note names it (line 3)" in reasons(vault, "Trip")["Grace Hopper.md"].lower()
    assert "it names this note (line 3)" in reasons(vault, "Grace Hopper")["Trip.md"].lower()


def test_a_tag_and_its_link_are_one_shared_topic(make_vault):
    vault = make_vault({"One.md": "---\ntags: [auth]\n---\nCookies.", "Two.md": "Keys. [[auth]]", "Other.md": "Tea."})
    assert reasons(vault, "One") == {"Two.md": "Both have #auth"}
    assert "both have #auth" in reasons(vault, "Two")["One.md"].lower()


@pytest.mark.parametrize(
    ("text", "reason"), [("Ștergere definitivă", "Both say “Ștergere”, “definitivă”"), ("远程", "Both say “远程”")]
)
def test_words_are_given_as_the_note_spells_them(make_vault, text, reason):
    vault = make_vault({"A.md": text, "B.md": text, "C.md": "Tea."})
    assert reasons(vault, "A") == {"B.md": reason}


@pytest.mark.parametrize("how", ["private", "archived", "superseded", "of another project"])
def test_a_hidden_note_is_no_hit_no_voter_and_no_shared_link(make_vault, tmp_path, how):
    properties = {"private": "private: true", "of another project": "type: fact\nproject: other"}.get(how, "")
    path = "40-MEMORY/archive/Zebra.md" if how == "archived" else "40-MEMORY/fact/Zebra.md"
    notes = KITCHEN | {path: f"---\n{properties}\n---\nSourdough with holes, a slow fermentation. [[Bicycle]]"}
    notes |= {name: f"{notes[name]} [[Zebra|it]]" for name in ("Rye loaf.md", "Baguette.md")}
    if how == "superseded":
        notes["Newer.md"] = "---\nsupersedes: '[[Zebra]]'\n---\n"
    vault = make_vault(notes).seen_from(tmp_path, "bakery")
    for note in ("Ciabatta", "Rye loaf"):
        hits = vault.related(note)
        assert hits and "Zebra" not in repr(hits) and "Bicycle" not in repr(hits)


def test_a_new_memory_links_what_shares_its_words_or_tags_but_not_their_links(make_vault):
    vault = make_vault(KITCHEN)

    def related_line(text, **options):
        written = (vault.root / vault.remember(text, project="global", **options).path).read_text()
        return written.partition("Related: ")[2]

    line = related_line("Sourdough fermentation stalls below 15 degrees", tags=["baking"])
    assert line.count("[[") == 3 and "Levain" not in line
    assert "fermentation stalls" in related_line("Preheat the stone", tags=["baking"])
    assert related_line("Never use tabs") == ""
    assert related_line("Answer each question in writing") == related_line("Latency is an open question") == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Never deploy in the morning", ""),
        ("Salt the password hashes", ""),
        ("Ich will nicht mit dem alten Compiler bauen und testen", ""),
        ("Je ne veux pas de tabulations dans les fichiers", ""),
        ("Postgres needs a restart after every upgrade of its extensions", "[[Postgres|Postgres]]"),
        ("The payment service retries failed requests", ""),  # a long note has the words, but apart
        ("The load balancer drops idle connections", ""),  # a common word is a note's name
        ("Buy a battery for the smoke alarm", ""),
        ("Lost invoices are reissued by the bookkeeper", "[[Refunds|Refunds]]"),
        ("Vacuum rebuilds no indexes", "[[Postgres|Postgres]]"),
        ("Der Hund hat heute nicht gespielt", "[[Tagebuch|Tagebuch]]"),
    ],
)
def test_a_new_memory_links_no_note_that_shares_a_word_by_chance(make_vault, text, expected):
    notes = {
        "Cooking.md": "I put salt in the morning soup.",
        "Postgres.md": "Tuning: vacuum, indexes, migrations.",
        "Connections.md": "People I met.",
        "Buy wisely.md": "Cost per use: sturdy boots, a wool coat, a cast iron pan, a phone with a good battery.",
        "Refunds.md": "".join(
            f"# Part\n\n{line} {'Nothing more is to be said here. ' * 20}\n\n"
            for line in ("A payment.", "Our service.", "Requests.", "The bookkeeper has reissued lost invoices.")
        ),
        "Tagebuch.md": "Ich habe heute mit dem Hund gespielt und nicht gearbeitet.",
        "Carnet.md": "Je ne suis pas allé dans les montagnes.",
    }
    vault = make_vault(notes)
    written = (vault.root / vault.remember(text, project="global").path).read_text()
    assert written.partition("Related: ")[2].strip() == expected


def test_function_words_make_no_notes_alike(make_vault):
    notes = {"Hund.md": "Ich habe nicht mit dem Hund gespielt.", "Steuer.md": "Ich habe nicht mit dem Amt geredet."}
    assert make_vault(KITCHEN | notes).related("Hund") == []


def test_one_very_close_note_does_not_silence_the_others(make_vault):
    notes = {f"Plugin {number}.md": f"Extension {number}. [[Mobile]]" for number in range(20)}
    notes |= {f"Diary {number}.md": "Rain." for number in range(60)} | {"Mobile.md": "Phones."}
    notes["Weather.md"] = "An extension with forecasts, radar and tides, by [[Ann]]."
    notes["Ann.md"] = "She wrote [[Weather]], an extension with forecasts, radar and tides."
    assert make_vault(notes).related("Weather")[0].path == "Mobile.md"
