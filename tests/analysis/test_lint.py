import pytest

TARGET = "---\naliases: [Pooler]\n---\n# Set-up: the *basics*\n\n## Limits\n\nA fact. ^fact\n\n![[Target]]^after-embed"


@pytest.fixture
def findings(make_vault, cli):
    def lint(text, **more):
        notes = {"Note.md": text + "\n\n[[Target]]", "Target.md": TARGET, **more}
        found = cli("lint", "--json", "--vault", make_vault(notes).root).json["findings"]
        return [(one["kind"], one["path"], one["line"], one["suggestion"]) for one in found]

    return lint


@pytest.mark.parametrize(
    "text",
    [
        "[[target#limits]] [[Target#Set-up the basics#Limits]] [[Target#^FACT]] [[Target#^after-embed]]",
        "[x](Target.md#Set-up%20the%20basics) [[Target#]] `[[Nowhere]]`",
        "# Here\n[[#Here]]",
        "---\ntags: [auth, '#db']\n---\nTags: [[auth]]",
        "---\ntags:\n---",
    ],
)
def test_what_works_is_left_alone(findings, text):
    assert findings(text) == []


@pytest.mark.parametrize(
    ("text", "kind", "line", "suggestion"),
    [
        ("\n[[Targte]]", "broken-link", 2, "Target.md"),
        ("[[Pooler]]", "broken-link", 1, "Target.md"),
        ("[[moved/Target]]", "broken-link", 1, "Target.md"),
        ("[[Nothing like it]]", "broken-link", 1, None),
        ("![[gone.png]]", "broken-link", 1, None),
        ("[[Target#Limts]]", "missing-heading", 1, "#Limits"),
        ("[[#Elsewhere]]", "missing-heading", 1, None),
        ("[[Target#^facts]]", "missing-block", 1, "#^fact"),
        ("---\na: 1\nb: c: d\n---", "invalid-frontmatter", 3, None),
        ("---\ntype: x\ntags: a, b\n---", "ignored-tag", 3, "tags: [a, b]"),
        ("---\ntags: a b\n---", "ignored-tag", 2, "tags: [a, b]"),
        ("---\ntags: [ok, two words]\n---", "ignored-tag", 2, "tags: [ok, two-words]"),
        ("---\ntags: [2024]\n---", "ignored-tag", 2, None),
        ("---\ntag: a\n---", "ignored-tag", 2, "tags: [a]"),
    ],
)
def test_a_finding(findings, text, kind, line, suggestion):
    assert findings(text) == [(kind, "Note.md", line, suggestion)]


def test_a_name_is_ambiguous_only_where_a_link_gives_no_more(findings):
    twins = {"a/Plan.md": "", "b/Plan.md": ""}
    assert findings("[[a/Plan]] [[b/Plan]]", **twins) == []
    assert findings("[[b/Plan]]\n[[Plan]]", **twins) == [("ambiguous-name", "Note.md", 2, None)]


def test_orphans_and_unreadable_files(findings):
    more = {"Alone.md": "#tag [[Alone]]", "Latin.md": b"# caf\xe9", "Secret.md": "---\nprivate: true\n---\n[[Gone]]"}
    assert findings("[[Latin#Unknown]] [[Secret#Unknown]]", **more) == [
        ("orphan", "Alone.md", 1, None),
        ("unreadable", "Latin.md", 1, None),
    ]


def test_only_strict_fails(make_vault, cli):
    root = make_vault({"a.md": "[[b]] [[Gone]]", "b.md": ""}).root
    assert cli("lint", "--vault", root) == (
        0,
        "a.md:1: broken-link: [[Gone]] leads nowhere\n1 finding: 1 broken-link\n",
        "",
    )
    assert cli("lint", "--vault", root, "--strict").status == 1
    make_vault({"Gone.md": ""})
    assert cli("lint", "--vault", root, "--strict") == (0, "Nothing to mend.\n", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\ntagsets: x\ntags: #a #b\n---", [("ignored-tag", "Note.md", 3, "tags: [a, b]")]),
        ("---\ntags:\n  - ok\n  - #a\n---", [("ignored-tag", "Note.md", 2, "tags: [ok, a]")]),
        ("---\ntags: # none yet\n---", []),
        ("---\nsupersedes: [[Target]]\n---", [("ignored-link", "Note.md", 2, 'supersedes: "[[Target]]"')]),
        ("---\nsupersedes: m-1\n---", [("ignored-link", "Note.md", 2, 'supersedes: "[[Part 1]]"')]),
        ('---\nsupersedes: "[[Target]]"\n---', []),
        ("---\nsupersedes: []\n---", []),
        ("[[{{title}}]] [[<% tp.file.title %>]] [[Target#{{date}}]]", []),
        ("[[Part 2]]", [("broken-link", "Note.md", 1, None)]),
        ("[[Parts 1]]", [("broken-link", "Note.md", 1, "Part 1.md")]),
    ],
)
def test_what_only_looks_right_or_wrong(findings, text, expected):
    assert findings(text, **{"Part 1.md": "---\nid: m-1\n---\n[[Target]]"}) == expected


def test_a_link_to_a_generated_map_is_not_broken(findings):
    assert findings("[[Auth (map)]]", **{"60-graphify/communities/Auth (map).md": ""}) == []


def test_a_date_that_could_be_either_day_is_named(findings):
    assert findings("---\ndate: 25/02/2024\nCreated: 01/02/2024\n---") == [
        ("ignored-date", "Note.md", 3, "2024-01-02 or 2024-02-01")
    ]


@pytest.mark.parametrize("text", ["\n---\ntags: [a]\n---", "---\ntags:\n  - a"])
def test_properties_that_are_read_as_text_are_named(findings, text):
    assert findings(text) == [("invalid-frontmatter", "Note.md", 1, None)]
    assert findings("---\nA ruled line, and then text.") == []
