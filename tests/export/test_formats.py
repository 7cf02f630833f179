"""What each export holds."""

import json
import re
from importlib.resources import files
from xml.etree import ElementTree

import awkward
import jsonschema
import networkx
import pytest
from markdown_it import MarkdownIt

from export.mixed import mixed_vault
from graphify.graph.topics import tag_links

SVG = "{http://www.w3.org/2000/svg}"
SECTIONS = [
    "Communities",
    "Hubs",
    "Bridges",
    "Surprising links",
    "Most wanted missing notes",
    "Orphans",
    "Skipped files",
]
VAULTS = {
    "awkward": awkward.FILES,
    "one empty note": {"Only.md": ""},
    "no links": {f"{name}.md": "Text." for name in "abcde"},
    "only self-links": {f"{name}.md": f"[[{name}]]" for name in "abcde"},
    "one link": {"a.md": "[[b]]", "b.md": ""},
    "a canvas": {"Board.canvas": '{"nodes": [{"id": "1", "type": "text", "text": "[[Gone]] #x"}]}'},
    "no letters": {"---.md": "[[🦊]] [[ ]]", "🦊.md": "[[\u0301]]"},
}


@pytest.fixture(params=["example", "mixed", *VAULTS])
def vault(request, make_vault, example_vault):
    if request.param == "mixed":
        return mixed_vault(make_vault)
    return example_vault if request.param == "example" else make_vault(VAULTS[request.param])


def export(vault, form):
    result = vault.build(formats=[form])
    return (result.out / result.files[0]).read_bytes().decode()


def sections(report):
    parts = re.split(r"^## (.*)$", report, flags=re.MULTILINE)
    return dict(zip(parts[1::2], map(str.strip, parts[2::2]), strict=True))


def as_graphml_holds(attributes):
    def held(value):
        if isinstance(value, list | dict):
            value = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe]", "\ufffd", value) if isinstance(value, str) else value

    return {name: held(value) for name, value in attributes.items()}


def test_json_follows_its_schema_and_loads_as_the_graph(vault):
    data = json.loads(export(vault, "json"))
    jsonschema.validate(data, json.loads((files("graphify.exporters") / "graph.schema.json").read_bytes()))
    loaded, graph = networkx.node_link_graph(data, edges="links"), vault.graph()
    assert type(loaded) is type(graph) is networkx.MultiDiGraph
    assert (loaded.graph, dict(loaded.nodes), dict(loaded.edges)) == (graph.graph, dict(graph.nodes), dict(graph.edges))
    assert len(data["links"]) == graph.number_of_edges()


def test_json_keeps_awkward_text_as_it_is(make_vault):
    data = json.loads(export(make_vault(awkward.FILES), "json"))
    nodes = {node["label"]: node for node in data["nodes"]}
    assert nodes.keys() >= set(awkward.TITLES)
    assert nodes["Properties"]["properties"] == awkward.PROPERTIES


def test_no_export_holds_an_absolute_path(make_vault, tmp_path):
    result = make_vault({"a.md": "[[b]]", "bad.md": b"\xff", "yaml.md": "---\n[\n---"}).build()
    assert [name for name in result.files if tmp_path.name in (result.out / name).read_text("utf-8")] == []


def test_networkx_reads_graphml_back_whole(vault):
    read, graph = networkx.parse_graphml(export(vault, "graphml"), force_multigraph=True), vault.graph()
    colors = {community["id"]: community["color"] for community in graph.graph["communities"]}
    ids = as_graphml_holds({node: node for node in graph})
    assert read.graph.items() >= as_graphml_holds(graph.graph).items()
    assert (len(read), len(read.edges)) == (len(graph), len(graph.edges))
    assert len({(about["x"], about["y"]) for about in read.nodes.values()}) == len(graph)
    for node, about in graph.nodes.items():
        found = read.nodes[ids[node]]
        assert found.items() >= as_graphml_holds(about).items()
        assert found["color"] == "#{r:02x}{g:02x}{b:02x}".format(**found) == colors[about["community"]]
    for (source, target, key), link in graph.edges.items():
        assert read.edges[ids[source], ids[target], key].items() >= as_graphml_holds(link).items()


def test_svg_is_well_formed_and_has_every_node_inside_the_picture(vault):
    svg = ElementTree.fromstring(export(vault, "svg"))
    dots = [circle for circle in svg.iter(f"{SVG}circle") if circle.find(f"{SVG}title") is not None]
    assert len(dots) == len(vault.graph()) - len(tag_links(vault.graph()))
    assert all(0 < float(dot.get("cx")) < int(svg.get("width")) for dot in dots)
    assert all(0 < float(dot.get("cy")) < int(svg.get("height")) for dot in dots)
    assert {element.tag.removeprefix(SVG) for element in svg.iter()} <= {
        "svg",
        "title",
        "rect",
        "text",
        "g",
        "path",
        "circle",
    }


def test_svg_names_every_community_and_labels_main_notes(example_vault):
    texts = [text.text for text in ElementTree.fromstring(export(example_vault, "svg")).iter(f"{SVG}text")]
    graph = example_vault.graph()
    for community in graph.graph["communities"]:
        assert any(community["name"].startswith(text.removesuffix("…")) for text in texts)
    assert {"checkout-flow", "sync-protocol", "readings-schema"} <= set(texts)


def test_html_holds_the_graph_as_data_and_only_its_own_scripts(vault):
    page, graph = export(vault, "html"), vault.graph()
    data = json.loads(re.search('<script id="data" type="application/json">([^<]*)</script>', page)[1])
    tag_of = tag_links(graph)
    drawn = [row[0] for row in data["nodes"]]
    assert drawn == [node for node in graph if node not in tag_of]
    pairs = {(source, tag_of.get(target, target)) for source, target in graph.edges()}
    assert {(drawn[source], drawn[target]) for source, target, *_ in data["links"]} == pairs
    assert len(data["links"]) == len(graph.edges) or tag_of
    assert page.count("</script") == 3


def test_cypher_escapes_text_and_merges_in_batches(make_vault):
    cypher = export(make_vault(awkward.FILES | {f"many/{number}.png": b"" for number in range(500)}), "cypher")
    assert "CREATE CONSTRAINT graphify_node IF NOT EXISTS" in cypher
    assert "CREATE FULLTEXT INDEX graphify_text IF NOT EXISTS" in cypher
    assert r'`text2`:"C:\\users\\new",`text3`:"\\u0027 \\\\u0027 \\u0060"' in cypher
    assert r'`text5`:"one\ntwo;\r\n:exit\n\tthree"' in cypher
    assert '`due`:date("2024-02-29"),`no day`:"2023-02-29"' in cypher
    assert cypher.isascii()
    assert r'`text7`:"\ud83e\udd8a ' in cypher
    assert (cypher.count("n:Attachment,"), cypher.count("n:Community,")) == (2, 1)


def test_the_report_has_its_sections(vault):
    assert [heading for heading in sections(export(vault, "report")) if heading != "Concepts"] == SECTIONS


def test_the_report_tells_of_hubs_bridges_gaps_and_skipped_files(make_vault):
    notes = {f"{name}{number}.md": f"[[{name}0]] [[{name}1]]" for name in ("Tea", "Wine") for number in range(6)}
    notes["Tea5.md"] += "\n\nTannin dries the mouth in tea just as it does in [[Wine5]].\n\n[[Kettle]] [[Cup]]"
    notes["Tea4.md"] += " [[Kettle]]"
    found = sections(export(make_vault(notes | {"Latin.md": b"caf\xe9", "Lone.md": "#misc"}), "report"))
    assert found["Hubs"].startswith("Tea0 (5) · Tea1 (5) · Tea5 (5)")
    assert re.findall(r"\*\*(\w+)\*\*", found["Bridges"])[:2] == ["Tea5", "Wine5"]
    assert "line 3: “Tannin dries the mouth in tea just as it does in Wine5.”" in found["Surprising links"]
    assert found["Most wanted missing notes"] == "Kettle (2) · Cup (1)"
    assert found["Orphans"] == "Latin · Lone"
    assert found["Skipped files"] == "- Latin.md: is not UTF-8 text; save it as UTF-8"


@pytest.mark.parametrize("title", ["1. a|b *c* _d_ `e`", "- item", "+ item", "2) two", "---", "<b>&amp; [x](y)"])
def test_a_title_in_the_report_is_plain_text(make_vault, title):
    orphans = sections(export(make_vault({f"{title}.md": ""}), "report"))["Orphans"]
    (shown,) = ElementTree.fromstring(f"<body>{MarkdownIt().render(orphans)}</body>")
    assert (shown.tag, shown.text, len(shown)) == ("p", title, 0)


def test_the_report_is_safe_to_print_on_a_terminal(make_vault):
    assert sections(export(make_vault({"red\x1b\a\x9bbell.md": ""}), "report"))["Orphans"] == "red bell"


def test_the_report_of_a_large_vault_fits_two_screens(make_vault):
    def title(group, number):
        return f"A rather long title, as some people write them, {group % 20}-{number % 15}"

    notes = {
        f"{title(group, number)}.md": f"[[{title(group, number + 1)}]] [[{title(group, 0)}]] [[Missing {group}]]"
        + (f" {'Many words. ' * 3}{'more ' * 80}because of [[{title(group + 1, 3)}]]" if number == 7 else "")
        for group in range(20)
        for number in range(15)
    }
    report = export(make_vault(notes | {f"Broken {number}.md": b"\xff" for number in range(50)}), "report")
    assert "None." not in sections(report).values()
    assert "- and 44 more files" in report
    assert sum(len(line) // 120 + 1 for line in report.splitlines()) <= 100


def test_a_vault_whose_folder_name_is_not_utf_8_is_exported(make_vault):
    try:
        vault = make_vault({"a.md": "[[b]]"}, "caf\udce9")
    except OSError:
        pytest.skip("this file system takes only Unicode names")
    assert "\n# caf\\\\udce9\n" in (vault.build().out / "GRAPH_REPORT.md").read_text("utf-8")
