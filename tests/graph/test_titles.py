"""What a note is called where it is shown."""

import pytest

from graphify import GraphifyError
from graphify.graph.model import bare_title


def titled(title, text=""):
    return f"---\ntitle: {title}\n---\n{text}"


def labels(vault):
    return {node: about["label"] for node, about in vault.graph().nodes.items() if about["kind"] == "note"}


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("Kyoto in May", "Kyoto in May"),
        ("[Kyoto, Kioto]", "Kyoto"),
        ("1984", "1984"),
        ("007", "007"),
        ("2024-05-06", "2024-05-06"),
        ("|\n  Two\n  lines", "Two lines"),
        ('"On [[Places/Kyoto|Kyoto]] and [tea](https://example.org)"', "On Kyoto and tea"),
        ("Plan %%for the layoffs%% B", "Plan B"),
        ("word " * 50, "word " * 23 + "word…"),
        *((unfit, "007") for unfit in ("", '""', "[]", "true", "3.10", "{a: b}", '"---"', "Untitled 2")),
        *((code, "007") for code in ("<% tp.file.title %>", "{{title}}", '"Day {{date}}"', '"`= this.file.name`"')),
        *((hidden, "007") for hidden in ("The password is fig-lantern-77", "<private>Layoffs</private>")),
    ],
)
def test_a_title_is_the_label_if_it_is_fit_to_show(make_vault, written, label):
    assert labels(make_vault({"007.md": titled(written)})) == {"007.md": label}


def test_namesakes_get_the_shortest_end_of_their_folder_that_differs(make_vault):
    wanted = {
        "index.md": "index",
        "Travel/Kyoto/index.md": "index (Travel/Kyoto)",
        "Work/Kyoto/Index.md": "Index (Work/Kyoto)",
        "Kyoto/index.md": "index (Kyoto)",
        "Travel/Lima/index.md": "index (Lima)",
        "Travel/Lima/Food.md": "Food",
    }
    vault = make_vault(dict.fromkeys(wanted, "") | {"Diary/Food.md": "---\nprivate: true\n---"})
    assert labels(vault) == wanted
    assert {bare_title(about) for about in vault.graph().nodes.values()} == {"index", "Index", "Food"}
    for path, label in list(wanted.items())[1:]:
        assert vault.explain(label).id == path


def test_notes_of_one_title_are_told_apart_by_folder_or_file_name(make_vault):
    files = {"a/1.md": titled("Standup"), "a/2.md": titled("Standup"), "b/Standup.md": ""}
    files |= {"Heat.md": titled("Heat"), "Heat (1986).md": titled("Heat")}
    assert labels(make_vault(files)) == {
        "a/1.md": "Standup (1)",
        "a/2.md": "Standup (2)",
        "b/Standup.md": "Standup (b)",
        "Heat.md": "Heat",
        "Heat (1986).md": "Heat (1986)",
    }


def test_a_title_that_a_template_left_gives_way_to_the_file_name(make_vault):
    files = {f"{name}.md": titled("Background") for name in "abcd"}
    files |= {f"{name}/index.md": titled("Overview") for name in "abcd"}
    files |= {".obsidian/templates.json": '{"folder": "T"}', "T/Song page.md": titled("New song")}
    vault = make_vault(files | {"Wheel.md": titled("Song page")})
    found = labels(vault)
    assert [found[path] for path in ("a.md", "a/index.md", "Wheel.md")] == ["a", "Overview (a)", "Wheel"]
    assert found["T/Song page.md"] == "Song page"
    make_vault({"c.md": "", "d.md": ""})
    assert labels(vault)["a.md"] == "Background (a)"


TRIP = {
    "Trips/202405.md": titled("Spring in Japan", "We saw the moss garden, see [[Kyoto/index#Temples]]."),
    "Kyoto/index.md": "# Temples\n\nMany.",
    "Lima/index.md": "Ceviche. [[Spring in Japan]]",
}


def test_a_note_is_found_by_its_title_but_a_link_goes_by_file_name(make_vault):
    vault = make_vault(TRIP | {"Novel.md": titled("1984"), "Other.md": titled("Novel")})
    assert [vault.explain(name).id for name in ("spring in japan", "202405")] == ["Trips/202405.md"] * 2
    assert [vault.explain(name).id for name in ("1984", "Novel")] == ["Novel.md"] * 2
    assert list(vault.graph()["Lima/index.md"]) == ["unresolved:spring in japan"]
    with pytest.raises(GraphifyError, match="could mean"):
        vault.explain("index")


def test_every_command_shows_titles_and_tells_namesakes_apart(make_vault, cli):
    root = make_vault(TRIP).root

    def out(*arguments):
        return cli(*arguments, "--vault", root).out

    assert " 1. Spring in Japan  " in out("recall", "moss")
    assert "via Spring in Japan -> index" in out("recall", "moss")
    assert "via index (Kyoto) -> Spring in Japan" in out("recall", "--near", "Kyoto/index")
    assert out("recall", "moss", "--budget", "99").startswith("Trips/202405.md:4 (Spring in Japan)\n")
    assert "[1] Trips/202405.md:4 (Spring in Japan)" in out("ask", "moss garden")
    assert "Spring in Japan links to index (Kyoto) #Temples\n" in out("path", "202405", "Kyoto/index")
    assert out("explain", "202405").startswith("Spring in Japan  Trips/202405.md\n")
    assert "index (Kyoto)  links_to #Temples, line 4" in out("explain", "202405")


def test_every_export_has_the_labels(make_vault, tmp_path):
    make_vault(TRIP | {"Lima/index.md": "[[202405]]"}).build(tmp_path / "out")
    for name in ("graph.json", "graph.html", "graph.svg", "graph.graphml", "graph.cypher", "GRAPH_REPORT.md"):
        text = (tmp_path / "out" / name).read_text(encoding="utf-8")
        assert all(label in text for label in ("Spring in Japan", "index (Kyoto)", "index (Lima)")), name


def test_a_label_does_not_repeat_its_title(make_vault):
    graph = make_vault({"Trips/index.md": "All trips.", "Trips/old.md": "---\ntitle: index\n---\nOld trips."}).graph()
    assert sorted(label for _, label in graph.nodes(data="label")) == ["index", "index (old)"]
