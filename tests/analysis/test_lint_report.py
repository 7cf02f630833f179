"""How `lint` groups, ranks and narrows its findings."""

import pytest

from graphify import GraphifyError


def causes(findings):
    return [(cause.kind, cause.name, cause.level, len(cause.findings)) for cause in findings.causes]


@pytest.fixture
def vault(make_vault):
    return make_vault(
        {
            "Work/Plan.md": "---\nalias: Roadmap\n---\n[[Bob]] [[Trip#Nope]]\n![[gone.png]]",
            "Work/Old/Trip.md": "[[bob]] [[Ann]]",
            "Workshop/Alone.md": "Text",
        }
    )


def test_faults_come_before_hints_and_wide_causes_before_narrow_ones(vault):
    assert causes(vault.lint()) == [
        ("ignored-alias", "alias:", "fault", 1),
        ("broken-link", "[[gone.png]]", "fault", 1),
        ("missing-heading", "Work/Old/Trip.md#nope", "fault", 1),
        ("broken-link", "[[bob]]", "hint", 2),
        ("broken-link", "[[Ann]]", "hint", 1),
        ("orphan", "Workshop/", "hint", 1),
    ]


def test_a_heading_that_many_notes_lack_is_one_cause(make_vault):
    notes = {f"{name}.md": "Text" for name in "abc"} | {"All.md": "![[a#Bio]]\n\n![[b#Bio]]\n\n![[c#Bio]] [[a#Job]]"}
    assert causes(make_vault(notes).lint()) == [
        ("missing-heading", "#bio", "fault", 3),
        ("missing-heading", "a.md#job", "fault", 1),
    ]


def test_a_link_in_a_comment_is_only_a_hint(make_vault):
    findings = make_vault({"a.md": "%% ![[b#Bio]] ![[gone.png]] %%", "b.md": "Text"}).lint()
    assert [finding.level for finding in findings] == ["hint", "hint"]


def test_a_template_is_named_first_among_the_notes_that_it_spoiled(make_vault):
    note = "---\ntag: day\n---\n"
    vault = make_vault({".obsidian/templates.json": '{"folder": "T"}', "T/Day.md": note, "Monday.md": note})
    (cause,) = vault.lint(kind="ignored-tag").causes
    assert (cause.template, [finding.path for finding in cause.findings]) == ("T/Day.md", ["T/Day.md", "Monday.md"])


def test_a_long_report_fits_a_screen_and_the_rest_can_be_had(make_vault, cli):
    notes = {f"Alone/{number}.md": "Text" for number in range(40)}
    notes |= {f"Days/{number}.md": f"![[{number}.png]] [[Bob]]" for number in range(40)}
    root = make_vault(notes | {"Days/0.md": "[[Days/1#Nope]]"}).root
    short = cli("lint", "--vault", root).out
    assert len(short.splitlines()) <= 22
    assert all(part in short for part in ("'Nope'", "[[Bob]] (39)", "Alone/ (40)", "119 findings", "--all"))
    assert cli("lint", "--vault", root, "--all").out.count(".md:1") == 119
    assert cli("lint", "--vault", root, "--kind", "orphan").out.count(".md:1") == 40
    assert len(cli("lint", "--vault", root, "--json").json["findings"]) == 119


def test_kinds_and_folders_narrow(vault):
    def paths(**which):
        return {finding.path for finding in vault.lint(**which)}

    assert paths(kind=["orphan", "ignored-alias"]) == {"Work/Plan.md", "Workshop/Alone.md"}
    assert paths(folder="work") == paths(folder=vault.root / "Work") == {"Work/Plan.md", "Work/Old/Trip.md"}
    assert paths(folder=["Work/Old/", "Workshop"], kind="broken-link") == {"Work/Old/Trip.md"}


def test_strict_counts_hints_too_but_only_what_is_chosen(vault, cli):
    assert cli("lint", "--vault", vault.root, "--strict", "--kind", "orphan").status == 1
    assert cli("lint", "--vault", vault.root, "--strict", "--kind", "orphan", "--folder", "Work").status == 0


def test_a_mistyped_kind_or_folder_does_not_pass_for_a_clean_vault(vault, cli):
    assert cli("lint", "--vault", vault.root, "--kind", "orphans").status == 2
    with pytest.raises(ValueError, match="no kind 'orphans'"):
        vault.lint(kind="orphans")
    for folder in ("Wrok", ".."):
        with pytest.raises(GraphifyError, match="is no folder of the vault"):
            vault.lint(folder=folder)
