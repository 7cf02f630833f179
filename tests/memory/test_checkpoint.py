import json
import os
from datetime import datetime

import pytest
from notes_on_disk import files_holding, links_from, properties, text_of

from graphify.errors import GraphifyError
from graphify.index.database import with_index
from graphify.memory.checkpoint import close_checkpoint, load_checkpoint, save_checkpoint
from graphify.memory.reader import Reader
from graphify.memory.writer import write

PATH = "20-JOURNAL/work/checkpoint.md"
MARCH = datetime(2026, 3, 4, 12, 30)


@pytest.fixture
def vault(make_vault):
    return make_vault({})


def save(vault, *texts, **more):
    return write(vault.root, lambda writer: save_checkpoint(writer, *texts, **more))


def load(vault, folder=None):
    return with_index(vault.root, lambda db: load_checkpoint(Reader(vault.root, db, folder)))


def edit(vault, old, new):
    (vault.root / PATH).write_text(text_of(vault, PATH).replace(old, new))


def test_it_is_one_note_for_each_project(vault, tmp_path):
    assert load(vault) is None
    save(vault, "Login", "Logout", "No test account", "See the spec")
    saved = save(vault, "Login and logout", "- Reset\n- Invites", manual=False)
    assert load(vault) == saved == ("Login and logout", "- Reset\n- Invites", "", "", saved.saved, False, PATH)
    assert properties(vault, PATH)["type"] == "checkpoint"
    assert links_from(vault, PATH) == {"50-projects/work.md"}
    (other := tmp_path / "other").mkdir()
    assert load(vault, other) is None


def test_closing_keeps_the_text_and_saving_opens_it_again(vault):
    write(vault.root, close_checkpoint)
    assert not list(vault.root.iterdir())
    save(vault, "Login", "Logout")
    write(vault.root, close_checkpoint)
    assert load(vault) is None and "Logout" in text_of(vault, PATH)
    assert save(vault, "", "Invites") == load(vault)


def test_an_edit_by_hand_is_a_manual_save_but_a_sync_is_not(vault):
    save(vault, "Login", "Logout", manual=False, saved=MARCH)
    assert load(vault)[4:6] == (MARCH, False)
    edit(vault, "Logout", "Invites")
    os.utime(vault.root / PATH, (1_800_000_000, 1_800_000_000))
    assert load(vault)[1:6] == ("Invites", "", "", datetime.fromtimestamp(1_800_000_000), True)


@pytest.mark.parametrize("line", ["done: true", "Done: yes", "private: true"])
def test_a_checkpoint_that_is_done_or_private_is_not_loaded(vault, line):
    save(vault, "Login", "Logout")
    edit(vault, "done: false", line)
    assert load(vault) is None


def test_the_users_own_text_stays(make_vault):
    note = "\ufeff---\nmine: 1 # why\n---\nAbove\n\n## remaining\n\nOld\n\n## Ideas\n\nBelow\n".replace("\n", "\r\n")
    vault = make_vault({(path := "20-JOURNAL/work/Checkpoint.md"): note})
    assert write(vault.root, load_checkpoint).remaining == "Old"
    assert save(vault, "Login", "Logout")[:2] == ("Login", "Logout\n\nOld")
    for kept in ("\ufeff---\r\nmine: 1 # why\r\n", "Above\r\n", "## Ideas\r\n\r\nBelow\r\n"):
        assert kept in text_of(vault, path)


def test_text_stays_in_its_section_and_secrets_stay_out(vault, tmp_path):
    token = "ghp_" + "a1B2" * 9
    for _ in range(2):
        saved = save(vault, "## Remaining\nNothing\n```", f"Rotate {token}", "# Notes", "Last")
    assert saved[::2][:2] == ("### Remaining:\nNothing\n```\n```", "### Notes:")
    assert saved.remaining.startswith("Rotate") and saved.notes == "Last"
    assert not files_holding(token, tmp_path)
    with pytest.raises(GraphifyError, match="nothing to save"):
        save(vault, " ", "")


def test_an_imported_checkpoint_loads_but_replaces_none(vault, cli, tmp_path):
    def bring(remaining):
        value = {"completed": "Login", "remaining": remaining, "updated_at": MARCH.timestamp() * 1000}
        row = {"key": "task-checkpoint:work", "type": "task-checkpoint", "project_id": "work", "value": value}
        (tmp_path / "export.json").write_text(json.dumps({"memories": [row]}))
        assert cli("import", tmp_path / "export.json", "--vault", vault.root).status == 0

    bring("Logout")
    bring("Invites")
    assert load(vault)[:5] == ("Login", "Logout", "", "", datetime(2026, 3, 4))
