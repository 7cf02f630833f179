import json
from pathlib import Path

import pytest

from graphify import Vault
from notes.edge_rows import edges

CORE = ".obsidian/templates.json"
TEMPLATER = ".obsidian/plugins/templater-obsidian/data.json"
PERIODIC = ".obsidian/plugins/periodic-notes/data.json"
NOTES = {"Forms/Day.md": "", "Forms/Deep/Call.md": "", "Forms of art.md": "", "Notes/Day.md": ""}
FOLDER = ["Forms/Day.md", "Forms/Deep/Call.md"]


def templates(vault):
    return [node for node, is_template in vault.graph().nodes(data="template") if is_template]


@pytest.mark.parametrize(
    ("file", "settings", "expected"),
    [
        (CORE, {"folder": "Forms"}, FOLDER),
        (CORE, {"folder": "/forms/"}, FOLDER),
        (CORE, {"folder": "/"}, []),
        (CORE, {"folder": ""}, []),
        (CORE, {"folder": ["Forms"]}, []),
        (CORE, ["Forms"], []),
        (TEMPLATER, {"templates_folder": "Forms\\Deep"}, FOLDER[1:]),
        (TEMPLATER, {"folder_templates": [{"folder": "Notes", "template": "Forms/Day.md"}, 3]}, FOLDER[:1]),
        (TEMPLATER, {"file_templates": [{"regex": ".*", "template": ""}], "folder_templates": 3}, []),
        (".obsidian/daily-notes.json", {"folder": "Notes", "template": "Forms/Day"}, FOLDER[:1]),
        (".obsidian/zk-prefixer.json", {"template": "Forms/Day"}, FOLDER[:1]),
        (PERIODIC, {"weekly": {"enabled": True, "template": "Forms/Day.md"}}, FOLDER[:1]),
        (PERIODIC, {"calendarSets": [{"id": "A", "day": {"templatePath": "Forms/Day.md"}}, None]}, FOLDER[:1]),
    ],
)
def test_the_settings_name_the_templates(make_vault, file, settings, expected):
    assert templates(make_vault(NOTES | {file: json.dumps(settings)})) == expected


@pytest.mark.parametrize("content", ['{"folder": "Forms"', b"\xff\xfe{", "[" * 100_000], ids=["cut", "bytes", "deep"])
@pytest.mark.parametrize("file", [CORE, TEMPLATER])
def test_damaged_settings_are_a_warning(make_vault, caplog, file, content):
    assert templates(make_vault(NOTES | {file: content, "Templates/A.md": ""})) == ["Templates/A.md"]
    assert str(Path(file)) in caplog.text


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("Templates/A.md", "", True),
        ("90-templates/A.md", "", True),
        ("zz _Templates/Work/A.md", "", True),
        ("00 Meta/templater_templates/A.md", "", True),
        ("Şablonlar/A.md", "", True),
        ("模板/A.md", "", True),
        ("Templates.md", "{{title}}", False),
        ("Email templates/A.md", "", False),
        ("C++/Templates/A.md", "Write `{{title}}`.\n```\n<% tp.file.title %>\n```", False),
        ("Work/Templates/A.md", "# {{title}}", True),
        ("Work/Templates/A.md", "<% tp.date.now() %>", True),
    ],
)
def test_without_settings_the_folders_name_tells(make_vault, path, text, expected):
    assert templates(make_vault({path: text})) == [path] * expected


def test_a_changed_setting_shows_at_once_and_templates_take_no_part_in_mentions(make_vault):
    notes = {"Templates/Kafka.md": "Ask Ada Lovelace. [[A]]", "Forms/Kafka.md": "", "Ada Lovelace.md": ""}
    vault = make_vault(notes | {"A.md": "We chose Kafka."})
    before = edges(vault)
    assert before == [("A.md", "Forms/Kafka.md"), ("Templates/Kafka.md", "A.md")]
    make_vault({CORE: '{"folder": "Forms"}'})
    assert templates(vault) == ["Forms/Kafka.md"]
    assert {("A.md", "Templates/Kafka.md"), ("Templates/Kafka.md", "Ada Lovelace.md")} < set(edges(vault))
    make_vault({CORE: '{"folder": "90-templates"}'})  # as `init` writes it
    assert edges(vault) == before


def test_a_folder_of_the_vault_is_read_by_the_vaults_settings(make_vault):
    vault = make_vault(NOTES | {CORE: '{"folder": "Forms/Deep"}', "Notes/Forms/Deep/A.md": ""})
    assert templates(Vault(vault.root / "Forms")) == ["Deep/Call.md"]
    assert templates(Vault(vault.root / "Notes")) == []
