"""An Excalidraw drawing is read for its texts, in each layout that the plugin has had."""

import pytest

from graphify.notes.parse import parse_note

FRONT = "---\nexcalidraw-plugin: parsed\n---\n"
BANNER = "==⚠  Switch to EXCALIDRAW VIEW in the MORE OPTIONS menu of this document. ⚠== You can decompress it.\n\n"
TEXTS = "Load balancer ^aB3dE6gH\n\nAsk\n[[Ana]] ^Zy9xW8vU\n\n"
LISTS = "## Element Links\nq1W2e3R4: [[Plan]]\n\n## Embedded Files\n0a1b2c3d: [[Photo.png]]\n\n"
JSON = '```json\n{\n"type": "rectangle",\n\n"strokeColor": "#000"\n}\n```\n'
SCENE = "## Drawing\n```compressed-json\nN4KAkARALgng\n\nDgUwgLgAQQ==\n```\n"
HEADINGS = "# Excalidraw Data\n\n## Text Elements\n"
LAYOUTS = {
    "unfenced": f'# Text Elements\n{TEXTS}# Drawing\n{{"type":"rectangle"}}',
    "no comment": f"# Text Elements\n{TEXTS}# Drawing\n{JSON}",
    "old": f"{BANNER}# Text Elements\n{TEXTS}\n# Embedded files\n0a1b: [[Photo.png]]\n\n%%\n# Drawing\n{JSON}%%",
    "old, lists hidden": f"# Text Elements\n{TEXTS}%%\n# Embedded files\n0a1b: [[Photo.png]]\n\n# Drawing\n{JSON}%%",
    "old, all hidden": f"{BANNER}%%\n# Text Elements\n{TEXTS}# Drawing\n{JSON}%%",
    "new": f"{BANNER}{HEADINGS}\n^_dummy!_\n\n{TEXTS}{LISTS}%%\n{SCENE}%%",
    "new, all hidden": f"{BANNER}#\n%%\n{HEADINGS}{TEXTS}{LISTS}{SCENE}%%",
}


def shown(note):
    return " ".join([note.opening, *(block[2] for block in note.blocks), *(link.context for link in note.links)])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_the_texts_are_read(layout):
    text = FRONT + LAYOUTS[layout]
    note = parse_note(text)
    line = text.split("\n").index("Load balancer ^aB3dE6gH") + 1
    assert [(block[0], block[2]) for block in note.blocks] == [(line, "Load balancer"), (line + 2, "Ask\nAna")]
    assert note.opening == "Load balancer\n\nAsk\n[[Ana]]"
    as_any_note = parse_note(text.replace("excalidraw-plugin", "other"))
    assert [link[:4] for link in note.links] == [link[:4] for link in as_any_note.links]
    assert {link.target: link.context for link in note.links if link.context} == {"Ana": "Ana"}


@pytest.mark.parametrize(
    "body",
    [
        f"%% secret %%\n%%\n{HEADINGS}{TEXTS}{SCENE}%%",
        f"%%\nsecret\n%%\n{HEADINGS}{TEXTS}%%\n{SCENE}%%",
        f"%%\n# Excalidraw Data\nsecret\n## Text Elements\n{TEXTS}{SCENE}%%",
        f"%%\n{HEADINGS}%% secret %%\n{TEXTS}{SCENE}%%",
        f"%%\n{HEADINGS}<!-- secret --> <private>secret</private> ^a\n\n{TEXTS}{SCENE}%%",
        f"%%\n{HEADINGS}password: secret7x9 ^a\n\n{TEXTS}{SCENE}%%",
        f"%%\n{HEADINGS}{TEXTS}secret\n\n{SCENE}%%",
        f"%%\n{HEADINGS}{TEXTS}%% secret %%\n\n{SCENE}%%",
        f"%%\n{HEADINGS}{TEXTS}{SCENE}secret\n%%",
        f"%%\n{HEADINGS}{TEXTS}{SCENE}%%\n\n%% secret %%",
        f"%%\n{HEADINGS}{TEXTS}100%% ^a\n\n{SCENE}%%\n\n%% secret %%",
        f"{HEADINGS}{TEXTS}%%\nsecret\n{SCENE}%%",
        f"{HEADINGS}{TEXTS}%%\n{SCENE}<private>\n%%\nsecret",
    ],
)
def test_what_the_user_hid_in_a_drawing_stays_hidden(body):
    text = shown(parse_note(FRONT + body))
    assert "Load balancer" in text
    assert "secret" not in text


@pytest.mark.parametrize(
    "text",
    [
        f"%%\n{HEADINGS}{TEXTS}{SCENE}%%",
        f"{FRONT}%%\n{HEADINGS}{TEXTS}%%",
        f"{FRONT}%% My own comment\n{HEADINGS}{TEXTS}{SCENE}%%",
    ],
)
def test_a_comment_that_is_not_the_plugins_is_not_opened(text):
    assert "balancer" not in shown(parse_note(text))


def test_the_back_of_a_drawing_is_read_as_any_note():
    note = parse_note(f"{FRONT}# Why\nIt scales.\n\n%%\n{HEADINGS}{TEXTS}{SCENE}%%\nSource: a talk")
    assert [block[2] for block in note.blocks] == ["Why", "It scales.", "Load balancer", "Ask\nAna", "Source: a talk"]


def test_a_drawing_is_recalled_and_read_by_its_texts(make_vault):
    vault = make_vault({"Sketch.md": FRONT + LAYOUTS["old, all hidden"]})
    (hit,) = vault.recall("load balancer")
    assert not vault.recall("rectangle")
    assert vault.read("Sketch").split("\n")[hit.line - 1] == "Load balancer"
    assert "rectangle" not in vault.read("Sketch")
