"""Files, symbols and concepts, wherever the graph is shown."""

from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from export.mixed import FILES, NAME, mixed_vault
from export.obsidian.mapped_vaults import linked_files


@pytest.fixture
def vault(make_vault):
    return mixed_vault(make_vault)


def read(result, name):
    return (result.out / name).read_text("utf-8")


def package(folder, modules):
    """Each module's functions call those of the one before."""
    return {
        f"{folder}/{folder}{number}.py": f"from {folder}.{folder}{(number - 1) % modules} import step0 as last\n"
        + "".join(f"def step{step}():\n    last()\n" for step in range(4))
        for number in range(modules)
    }


def test_the_build_counts_each_kind(vault, cli):
    assert cli("build", vault.root).out.startswith("2 notes, 4 files, 4 symbols, 2 concepts, ")
    again = cli("build", vault.root, "--json").json
    assert [again[key] for key in ("changed", "notes", "sources", "symbols", "concepts")] == [False, 2, 4, 4, 2]


def test_a_concepts_name_stays_text(vault):
    result = vault.build()
    report = ElementTree.fromstring(f"<a>{MarkdownIt().enable('table').render(read(result, 'GRAPH_REPORT.md'))}</a>")
    assert NAME[:40] in "".join(report.itertext())
    assert {element.tag for element in report.iter()}.isdisjoint({"img", "script", "code"})
    assert NAME in ElementTree.fromstring(read(result, "graph.svg")).itertext()
    assert NAME in ElementTree.fromstring(read(result, "graph.graphml")).itertext()
    assert "<img src=x" not in read(result, "graph.html")
    assert r"""it's \"so\" `a|b` \\u0027""" in read(result, "graph.cypher")


def test_no_text_leaves_out_docstrings_code_and_quotes(vault):
    def found(result):
        everything = "".join(read(result, name) for name in result.files)
        return [text in everything for text in ("zebra", "quagga", "return Store()", "each of the keys")]

    assert (found(vault.build()), found(vault.build(text=False))) == ([True] * 4, [False] * 4)


@pytest.mark.parametrize("text", [True, False])
def test_maps_link_only_what_obsidian_can_open(vault, text):
    copy = vault.build(obsidian=True, text=text).out / "obsidian-vault"
    assert linked_files(copy) & set(FILES) == {"Decision.md", "Plan.md", *["ring.pdf"] * text}
    maps = "".join(file.read_text("utf-8") for file in copy.rglob("* (map).md"))
    assert all(said in maps for said in ("## Key files", "tokens.py", "## Concepts", "consistent hashing"))


def test_explain_and_path_cite_the_page_or_the_line(vault, cli):
    explained = cli("explain", "consistent hashing", "--vault", vault.root).out
    assert all(said in explained for said in ("mentions, page 2", "mentions, line 3", "depends on, ring.pdf, page 2"))
    assert "named in plain text" not in explained
    assert "auth/tokens.py:10\n" in cli("path", "Decision", "Store", "--vault", vault.root).out


def test_lint_finds_no_fault_with_code_and_documents(vault, make_vault, cli):
    make_vault({"README.md": "How to install it."})
    assert cli("lint", "--vault", vault.root, "--json").json["findings"] == []


def test_code_is_grouped_by_whole_files_and_named_for_its_folders(make_vault):
    files = package("billing", 4) | package("search", 4) | {"search/tool.py": "def reindex():\n    pass\n"}
    graph = make_vault(files).graph()
    names = {(about["source_file"].partition("/")[0], about["community_name"]) for about in graph.nodes.values()}
    assert names == {("billing", "billing/"), ("search", "search/")}


def test_files_in_one_folder_name_their_community_together(make_vault):
    files = {
        f"{own}.py": f"import {other}\ndef run():\n    pass\n" for own, other in [("cart", "tax"), ("tax", "cart")]
    }
    assert [community["name"] for community in make_vault(files).graph().graph["communities"]] == ["cart.py, tax.py"]


def test_tests_neither_name_nor_lead_a_community(make_vault):
    tests = "from cart import total\n" + "".join(f"def test_{number}():\n    total()\n" for number in range(9))
    (community,) = (
        make_vault({"cart.py": "def total():\n    pass\n", "test_cart.py": tests}).graph().graph["communities"]
    )
    assert (community["name"], community["top_notes"]) == ("cart.py", ["cart.py", "test_cart.py"])


def test_a_program_in_one_file_is_not_unlinked(make_vault):
    graph = make_vault({"app.py": "def one():\n    two()\n\ndef two():\n    pass\n"}).graph()
    assert [community["name"] for community in graph.graph["communities"]] == ["app.py, one, two"]
