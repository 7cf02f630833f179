import pytest


@pytest.fixture
def ask(make_vault, cli):
    return lambda notes, *arguments: cli(*arguments, "--vault", make_vault(notes).root)


def test_a_path_follows_links_both_ways_and_quotes_them(ask):
    notes = {"A.md": "Intro.\n\nWe rely on [[B]] here. More.", "B.md": "", "C.md": '---\nreplaces: "[[B]]"\n---'}
    found = ask(notes, "path", "a", "c", "--json").json
    assert found["path"] == ["A.md", "B.md", "C.md"]
    assert [tuple(step.values()) for step in found["steps"]] == [
        ("A.md", "B.md", "links_to", "EXTRACTED", "A.md", 3, "We rely on B here.", []),
        ("C.md", "B.md", "replaces", "EXTRACTED", "C.md", 2, "replaces: B", []),
    ]
    assert ask(notes, "path", "a", "c").out.startswith("A -> B <- C\n")


def test_a_path_avoids_hubs_unless_there_is_no_other_way(ask):
    notes = {f"n{number}.md": "[[Hub]]" for number in range(20)} | {"Hub.md": "", "x.md": "[[y]]", "y.md": "[[n1]]"}
    notes["n0.md"] += " [[x]]"
    assert ask(notes, "path", "n0", "n1", "--json").json["path"] == ["n0.md", "x.md", "y.md", "n1.md"]
    assert ask(notes, "path", "n2", "n3", "--json").json["path"] == ["n2.md", "Hub.md", "n3.md"]


def test_of_equal_paths_the_first_by_id_is_taken_from_either_end(ask):
    notes = {"A.md": "[[q]] [[p]]", "p.md": "[[y]]", "q.md": "[[x]]", "x.md": "[[B]]", "y.md": "[[B]]", "B.md": ""}
    assert ask(notes, "path", "A", "B").out.startswith("A -> p -> y -> B\n")
    assert ask(notes, "path", "B", "A").out.startswith("B <- y <- p <- A\n")


def test_no_path_and_the_path_to_oneself(ask):
    notes = {"A.md": "", "B.md": ""}
    assert ask(notes, "path", "A", "B") == (0, "No path connects A and B.\n", "")
    assert ask(notes, "path", "A", "A", "--json").json["path"] == ["A.md"]


def test_explain(ask):
    notes = {
        "A.md": "Builds on [[B]] today. Quokka habitat.",
        "B.md": "",
        "C.md": "Text.\n\nUnlike [[A]], it is slow.",
        "Sibling.md": "Also [[B]].",
        "Alike.md": "The quokka habitat.",
        "Far.md": "Nothing in common.",
    }
    about = ask(notes, "explain", "a", "--json").json
    assert about["community"]["size"] > 1
    assert [(link["node"], link["context"]) for link in about["links_out"]] == [("B.md", "Builds on B today.")]
    assert [(link["node"], link["line"], link["context"]) for link in about["links_in"]] == [
        ("C.md", 3, "Unlike A, it is slow.")
    ]
    assert about["close"] == ask(notes, "related", "a", "--json").json["hits"]
    assert {note["path"]: note["via"] for note in about["close"]} == {
        "Sibling.md": ["A.md", "B.md", "Sibling.md"],
        "Alike.md": [],
    }
    assert "Sibling\n      Both link to “B”" in ask(notes, "explain", "a").out


NAMES = {
    ".obsidian/app.json": "{}",
    "one/Plan.md": "#Işık/oda [[Not yet]]",
    "two/Plan.md": "",
    "Ștergere.md": "---\naliases: [Bin]\n---",
    "Connection pooling.md": "![[pic.png]]",
    "pic.png": "",
    "Diary.md": "---\nprivate: true\n---",
}


@pytest.mark.parametrize(
    ("typed", "node"),
    [
        ("one/plan", "one/Plan.md"),
        ("two\\Plan.md", "two/Plan.md"),
        ("stergere", "Ștergere.md"),
        ("bin", "Ștergere.md"),
        ("[[Connection pooling|pools]]", "Connection pooling.md"),
        ("connection-pooling", "Connection pooling.md"),
        ("pic.png", "pic.png"),
        ("#Işık/oda", "tag:işık/oda"),
        ("not yet", "unresolved:not yet"),
    ],
)
def test_ways_to_name_a_note(ask, typed, node):
    assert ask(NAMES, "explain", typed, "--json").json["id"] == node


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Plan", "'Plan' could mean 'one/Plan.md' or 'two/Plan.md'; give its path"),
        ("conection poling", "no note is called 'conection poling'; did you mean 'Connection pooling.md'?"),
        ("pool", "no note is called 'pool'; did you mean 'Connection pooling.md'?"),
        ("Diary", "no note is called 'Diary'"),
        ("", "no note is called ''"),
    ],
)
def test_a_mistyped_or_ambiguous_name(ask, typed, message):
    assert ask(NAMES, "explain", typed) == (1, "", f"error: {message}\n")
