"""The inline field `private:: true` hides a note wherever the property does."""

import pytest

from graphify import GraphifyError, Vault
from graphify.notes.exclusions import is_withheld
from graphify.notes.parse import parse_note
from graphify.notes.privacy import is_private_note
from graphify.support.frontmatter import is_private


@pytest.mark.parametrize(
    "text",
    [
        "private:: true",
        "Text.\n\nPrivate::Yes\n",
        "**Private**:: true",
        "**private:: true**",
        "_private_ :: 1",
        'private:: "true" ^id',
        "🔒 private:: on",
        "> [!info] private:: true",
        "> - private:: true",
        "1. private:: true",
        "- [x] private:: true",
        "- a\n\n\t- private:: true",
        "- [ ] See the doctor [private:: true]",
        "A day (private:: true) off.",
        "| a | private:: true |\n| - | - |",
        "Text. %% private:: true %%",
        "%%\nmood:: low\nprivate:: true\n%%",
        "<!-- private:: true -->",
        "---\nprivate:: true\n---\n",
        "---\nprivate: false\n---\nprivate:: true",
        "---\nPrivate: false\n---\nprivate:: true",
        "```\ncode\n```\nprivate:: true",
        "A stray ` mark\n\nprivate:: true",
    ],
)
def test_the_field_marks_a_note_private(text):
    assert is_private_note(text)
    assert is_private(parse_note(text).properties)


@pytest.mark.parametrize(
    "text",
    [
        "private:: false",
        "private::\ntrue",
        "private:: 10",
        "private:: 1.5",
        "private:: on the beach",
        "private:: yesterday",
        "not private:: true",
        "semi-private:: true",
        "Write private:: true to hide a note.",
        "`private:: true`",
        "```md\nprivate:: true\n```",
        "> ~~~\n> [private:: true]\n> ~~~",
    ],
)
def test_other_values_names_and_examples_do_not(text):
    assert not is_private_note(text)
    assert not is_private(parse_note(text).properties)


def test_such_a_note_is_in_no_export_or_answer_and_is_not_written_to(tmp_path):
    root = tmp_path / "vault"
    root.mkdir()
    diary = "\ufeffprivate:: true\r\nThe walrus and [[To_do]].\r\n".encode()
    (root / "Diary.md").write_bytes(diary)
    (root / "To do.md").write_text("Nothing.\n")
    vault = Vault(root)
    vault.build(tmp_path / "out")
    exported = "".join(file.read_text(encoding="utf-8") for file in (tmp_path / "out").iterdir() if file.is_file())
    assert "To do" in exported
    assert "walrus" not in exported
    assert "Diary" not in exported
    assert vault.recall("walrus") == []
    assert is_withheld(root / "Diary.md")
    with pytest.raises(GraphifyError):
        vault.read("Diary.md")
    with pytest.raises(GraphifyError, match="private"):
        vault.wiki("Diary", "More about the walrus.")
    vault.lint(fix=True)
    assert (root / "Diary.md").read_bytes() == diary
