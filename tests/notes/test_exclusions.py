import json

import pytest

from notes.edge_rows import edges

FILES = {"Misc/a.md", "Miscellany.md", "deep/Misc/b.md", "2024 Café.md", "p.png"}


def filters(*entries):
    return {".obsidian/app.json": json.dumps({"userIgnoreFilters": entries})}


@pytest.mark.parametrize(
    ("settings", "hidden"),
    [
        (filters("misc/"), {"Misc/a.md"}),
        (filters("Misc"), {"Misc/a.md", "Miscellany.md"}),
        (filters("*.png", " "), set()),
        (filters(r"/\.png$/", "/misc//"), {"p.png", "Misc/a.md", "deep/Misc/b.md"}),
        (filters(r"/^(?<year>\d{4}) /"), {"2024 Café.md"}),
        (filters("/Cafe\u0301/"), {"2024 Café.md"}),
        ({".obsidian/app.json": '{"userIgnoreFilters": null}'}, set()),
        ({".graphifyignore": "Misc/"}, {"Misc/a.md", "deep/Misc/b.md"}),
        ({".graphifyignore": "/Misc/"}, {"Misc/a.md"}),
        ({".graphifyignore": "*.md\n!b.md"}, {"Misc/a.md", "Miscellany.md", "2024 Café.md"}),
        ({".graphifyignore": "\ufeff*.png\r\n# note\r\n\r\n*Cafe\u0301*\r\n"}, {"p.png", "2024 Café.md"}),
        ({".graphifyignore": "*.png"} | filters("deep"), {"p.png", "deep/Misc/b.md"}),
    ],
)
def test_excluded_files(make_vault, settings, hidden):
    assert set(make_vault(dict.fromkeys(FILES, "") | settings).graph()) == FILES - hidden


@pytest.mark.parametrize(
    "hiding",
    [
        filters("Zanzibar"),
        {".graphifyignore": "/Zanzibar.md"},
        {"Zanzibar.md": "---\nprivate: true\n---\n[[A]] #secret"},
        {"Zanzibar.md": '---\nPrivate: "yes"\n---\n[[A]] #secret'},
        {"Zanzibar.md": "---\nprivate: true\nslip: a: b\n---\n[[A]] #secret"},
    ],
)
def test_a_hidden_note_leaves_no_trace_and_its_links_go_to_no_namesake(make_vault, caplog, hiding):
    vault = make_vault({"A.md": "[[Zanzibar]]", "Zanzibar.md": "[[A]] #secret", "old/Zanzibar.md": ""} | hiding)
    assert list(vault.graph()) == ["A.md", "old/Zanzibar.md"]
    assert edges(vault) == []
    assert caplog.messages == []


def test_private_false_hides_nothing(make_vault):
    assert list(make_vault({"A.md": "---\nprivate: false\n---\nprivate: true"}).graph()) == ["A.md"]


def test_generated_folders_are_not_read(make_vault):
    files = ["60-graphify/a.md", "graphify-out/a.md", "x/graphify-out/a.md", ".trash/a.md", "x/60-graphify/a.md"]
    assert list(make_vault(dict.fromkeys(files, "")).graph()) == ["x/60-graphify/a.md"]


@pytest.mark.parametrize("written", ["Auto/Généré", "./Auto/Généré/", "auto\\généré", "Auto/Ge\u0301ne\u0301re\u0301"])
def test_the_generated_folder_can_be_moved(make_vault, written):
    files = {".graphify/config.toml": f"generated_folder = '{written}'", "Auto/Généré/a.md": "", "Auto/b.md": ""}
    assert list(make_vault(files).graph()) == ["Auto/b.md"]


@pytest.mark.parametrize("folder", ["graphify-out", "maps", "."])
def test_exports_inside_the_vault_are_not_read_back(make_vault, folder):
    files = {".obsidian/app.json": '{"showUnsupportedFiles": true}', "A.md": "[[data.csv]]", "data.csv": ""}
    vault = make_vault(files | {"mine/GRAPH_REPORT.md": "Written by hand."})
    vault.build(vault.root / folder)
    assert list(vault.graph()) == ["A.md", "data.csv", "mine/GRAPH_REPORT.md"]


def test_notes_in_a_folder_of_credentials_are_hidden(make_vault):
    files = {"A.md": "[[Keys]] [[Secrets]]", "ops/Team-Secrets/Keys.md": "walrus", "secrets/Secrets.md": "narwhal"}
    vault = make_vault(files | {".env": "walrus"})
    (vault.root / "Env.md").symlink_to(".env")
    assert list(vault.graph()) == ["A.md", "secrets/Secrets.md"]
    assert vault.recall("walrus") == []


@pytest.mark.parametrize(
    "start",
    [
        *(f"---\n{line}\n---" for line in ("Private: TRUE", "private: on", "private: 1", "private: 'true '")),
        *(f"---\n{line}\n---" for line in ("private:\n  - true", "private:\u00a0true", '{"private": true,, "a": 1}')),
        "\n---\ntitle: x\nprivate: true\n---",
        "---\nprivate: true\n----",
        "---\nprivate: true",
    ],
)
def test_a_slip_in_writing_private_does_not_publish_the_note(make_vault, start):
    files = {"A.md": f"{start}\n\nText", "B.md": "---\nprivate: no\n---", "C.md": "---\n\nText\n\nprivate: true"}
    assert list(make_vault(files).graph()) == ["B.md", "C.md"]
