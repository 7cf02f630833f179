"""What `lint` suggests for a link, and when it keeps silent."""

import pytest


@pytest.mark.parametrize(
    ("link", "file", "is_certain"),
    [
        ("Derek’s Blue", "Derek's Blue.md", True),
        ("meeting_notes", "Meeting notes.md", True),
        ("Old/Lease", "Archive/Old/2/Lease.md", False),
        ("Acme/Lease", "Globex/Lease.md", False),
        ("Cafe", "Café.md", False),
        ("Obsidian Publish.", "Obsidian Publish.md", False),
        ("Kuberentes", "Kubernetes.md", False),
        ("banner.jpg", "banner.jpeg", False),
        ("Floor plan", "Floor plan.pdf", False),
    ],
)
def test_a_likely_file_is_suggested(make_vault, link, file, is_certain):
    (finding,) = make_vault({"Note.md": f"[[{link}]]", file: ""}).lint(kind="broken-link")
    assert (finding.suggestion, finding.fixable, finding.level) == (file, is_certain, "fault")


@pytest.mark.parametrize(
    ("link", "files"),
    [
        ("Daniela", ["Daniel.md"]),
        ("Plant", ["Plan.md"]),
        ("Atypical", ["Typical.md"]),
        ("Microeconomics", ["Macroeconomics.md"]),
        ("Henry VII", ["Henry VIII.md"]),
        ("2024-01-02", ["2024-01-03.md"]),
        ("Version 1.2", ["Version 12.md"]),
        ("C++", ["C.md"]),
        ("数据库设计", ["数据库设置.md"]),
        ("Taxes/2024/Return", ["Taxes/2023/Return.md"]),
        ("Boat/index", ["Car/index.md"]),
        ("Gone/Lease", ["a/Lease.md", "b/Lease.md"]),
        ("Kyoto", ["Kyoto.jpg"]),
        ("example.com/About", ["About.md"]),
    ],
)
def test_another_name_is_not_taken_for_a_slip(make_vault, link, files):
    (finding,) = make_vault({"Note.md": f"[[{link}]]", **dict.fromkeys(files, "")}).lint(kind="broken-link")
    assert finding.suggestion is None


def test_a_word_that_other_notes_use_is_no_slip(make_vault):
    vault = make_vault({"Note.md": "[[Casual inference]]", "Causal inference.md": ""})
    assert vault.lint(kind="broken-link")[0].suggestion == "Causal inference.md"
    make_vault({"Dress.md": "Casual on Fridays."})
    assert vault.lint(kind="broken-link")[0].suggestion is None


def test_an_alias_is_not_certain_beside_a_file_of_that_name_with_a_qualifier(make_vault):
    vault = make_vault({"Note.md": "[[Mercury]]", "Quicksilver.md": "---\naliases: [Mercury]\n---"})
    assert vault.lint(kind="broken-link")[0].fixable
    make_vault({"Mercury (planet).md": ""})
    assert not vault.lint(kind="broken-link")[0].fixable


@pytest.mark.parametrize(
    ("written", "headings", "suggestion"),
    [
        ("Numbers", ["Numbers & Logic", "Strings"], "#Numbers & Logic"),
        ("Formatul proprietății", ["Formatul proprietăților"], "#Formatul proprietăților"),
        ("Numbers", ["Numbers in", "Numbers out"], None),
        ("Step 1", ["Step 2"], None),
        ("Supported", ["Not supported"], None),
        ("Export notes", ["Import notes"], None),
    ],
)
def test_headings(make_vault, written, headings, suggestion):
    vault = make_vault({"a.md": f"[[b#{written}]]", "b.md": "\n".join(f"# {heading}" for heading in headings)})
    assert [finding.suggestion for finding in vault.lint()] == [suggestion]


def test_a_private_note_is_never_suggested(make_vault):
    private = "---\nprivate: true\naliases: [Clinic]\n---"
    vault = make_vault({"Note.md": "[[Clinic]] [[my_diagnosis]]", "My diagnosis.md": private})
    assert [finding.suggestion for finding in vault.lint()] == [None, None]


@pytest.mark.parametrize(
    ("written", "kind", "suggestion"),
    [
        ("alias: Pooler", "ignored-alias", "aliases: [Pooler]"),
        ("aliases: [A]\nAlias: [B]", "ignored-alias", "aliases: [A, B]"),
        ("cssclass: wide", "ignored-cssclass", "cssclasses: [wide]"),
    ],
)
def test_a_singular_property_is_reported(make_vault, written, kind, suggestion):
    vault = make_vault({"a.md": f"---\n{written}\n---\n[[b]]", "b.md": "---\nalias:\n---\n```\nalias: x\n```"})
    assert [(finding.path, finding.kind, finding.suggestion) for finding in vault.lint()] == [
        ("a.md", kind, suggestion)
    ]
