from pathlib import Path

NOTES = {
    "Plan.md": "---\nstatus: in review\nup: '[[Goal]]'\nwhy: because the zebra said so\n"
    "说明: 这是一段关于长颈鹿的很长的说明\n---\n"
    "The okapi depends on [[Goal#Costs]] and [[Goal#Why the tapir was let go]]. #work",
    "Goal.md": "A quagga.",
    "Diary.md": "---\nprivate: true\n---\nA wombat. [[Plan]]",
}
PROSE = ["zebra", "okapi", "quagga", "tapir", "长颈鹿", "\\u957f"]


def exported(make_vault, cli, *options):
    result = cli("build", make_vault(NOTES).root, "--json", *options).json
    return "".join((Path(result["out"]) / name).read_text(encoding="utf-8") for name in result["files"])


def test_no_text_leaves_the_shape_and_none_of_the_prose(make_vault, cli):
    assert "okapi" in exported(make_vault, cli)
    shared = exported(make_vault, cli, "--no-text")
    assert [word for word in PROSE if word in shared] == []
    assert all(kept in shared for kept in ("in review", "[[Goal]]", "#Costs", "tag:work"))
    assert "okapi" in exported(make_vault, cli)


def test_a_private_note_is_in_no_export(make_vault, cli):
    everything = exported(make_vault, cli)
    assert "wombat" not in everything
    assert "Diary" not in everything
