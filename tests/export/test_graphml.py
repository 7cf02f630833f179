"""What graph.graphml holds for other tools. tests/integration/test_gephi.py has Gephi itself read it."""

import json
from xml.etree import ElementTree

import networkx
import pytest

from graphify.export.columns import MAX_COLUMNS

Y = "{http://www.yworks.com/xml/graphml}"


def note(properties):
    return f"---\n{json.dumps(properties)}\n---\n"


def export(vault, **options):
    return (vault.build(formats=["graphml"], **options).out / "graph.graphml").read_bytes()


def column(text, name):
    """Its type, and its values in the order of the notes' names."""
    types = [key.get("attr.type") for key in ElementTree.fromstring(text) if key.get("attr.name") == name]
    nodes = networkx.parse_graphml(text).nodes
    return (*types, [nodes[node].get(name) for node in sorted(nodes) if node.endswith(".md")]) if types else None


def export_values(make_vault, values):
    return export(make_vault({f"{number}.md": note({"p": value}) for number, value in enumerate(values)}))


@pytest.mark.parametrize(
    ("values", "kind", "held"),
    [
        ([True, False, None], "boolean", [True, False, None]),
        ([1, 0, "", []], "int", [1, 0, None, None]),
        ([1, 2**31], "long", [1, 2**31]),
        ([1, 2.5], "double", [1.0, 2.5]),
        ([2**53 + 1, 0.5], "string", [str(2**53 + 1), "0.5"]),
        ([1, True, "7"], "string", ["1", "true", "7"]),
        ([["a", "b"], "a < b", {"c": 1}], "string", ['["a","b"]', "a < b", '{"c":1}']),
    ],
)
def test_a_property_is_a_column_of_the_narrowest_type(make_vault, values, kind, held):
    text = export_values(make_vault, values)
    assert (column(text, "p"), column(text, "p_number")) == ((kind, held), None)


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        ([4, "n/a", 3.5], ("double", [4.0, None, 3.5])),
        (["2024-05-06", "2023-01-02T10:30", "soon", "2024-13-01"], ("int", [20240506, 20230102, None, None])),
        (["2024-05-06", "soon", "never"], None),
    ],
)
def test_a_text_column_of_mostly_days_or_numbers_also_comes_as_numbers(make_vault, values, numbers):
    text = export_values(make_vault, values)
    assert column(text, "p") == ("string", list(map(str, values)))
    assert column(text, "p_number") == numbers


def test_a_notes_date_is_text_and_a_number(make_vault):
    text = export(make_vault({"2024-05-06.md": "", "Undated.md": ""}))
    assert column(text, "date") == ("string", ["2024-05-06", None])
    assert column(text, "date_number") == ("int", [20240506, None])


def test_spellings_of_a_name_are_one_column_and_a_template_has_no_say(make_vault):
    notes = {"a.md": note({"Rating": 1}), "b.md": note({"rating": 2}), "c.md": note({"rating": 3})}
    text = export(make_vault(notes | {"templates/Book.md": note({"rating": "{{stars}}"})}))
    assert (column(text, "rating"), column(text, "Rating")) == (("int", [1, 2, 3, None]), None)


def test_an_inline_field_shares_the_column_of_a_property_which_wins(make_vault):
    text = export(make_vault({"a.md": "rating:: 4", "b.md": note({"rating": 5}) + "[rating:: 1]"}))
    assert column(text, "rating") == ("int", [4, 5])
    assert column(text, "fields") == ("string", ['{"rating":4}', '{"rating":1}'])


def test_a_property_takes_no_name_that_we_or_a_reader_use(make_vault):
    names = ["x", "Label", "SUID", "self", "id", "properties.x", "date_number"]
    text = export(make_vault({"a.md": note(dict(zip(names, "abcdefg", strict=True)))}))
    node = networkx.parse_graphml(text).nodes["a.md"]
    assert (node["label"], type(node["x"])) == ("a", float)
    held = {name: value for name, value in node.items() if name.startswith("properties.")}
    assert sorted(held.values()) == list("abcdefg")
    assert held["properties.Label"] == "b"


def test_only_the_most_used_properties_are_columns(make_vault):
    many = {f"a{number:03}": number for number in range(MAX_COLUMNS)}
    text = export(make_vault({"a.md": note(many | {"zoo": 1}), "b.md": note({"zoo": 2})}))
    assert (column(text, "zoo"), column(text, "a098"), column(text, "a099")) == (
        ("int", [1, 2]),
        ("int", [98, None]),
        None,
    )
    assert json.loads(column(text, "properties")[1][0])["a099"] == 99


def test_without_text_no_column_has_prose(make_vault):
    text = export(make_vault({"a.md": note({"why": "because the zebra said so", "status": "done"})}), text=False)
    assert (b"zebra" in text, column(text, "status")) == (False, ("string", ["done"]))


def test_yed_gets_each_label_colour_and_place(make_vault):
    text = export(make_vault({"A & B.md": note({"up": "[[<html>C]]"}) + "[[<html>C]]"}))
    nodes = networkx.parse_graphml(text).nodes
    root = ElementTree.fromstring(text)
    for element in root.iterfind(".//{*}node"):
        node = nodes[element.get("id")]
        box = {name: float(value) for name, value in element.find(f".//{Y}Geometry").items()}
        centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        assert centre == pytest.approx((node["x"], node["y"]), abs=0.1)
        assert element.find(f".//{Y}Fill").get("color") == node["color"]
    assert [label.text for label in root.iter(f"{Y}NodeLabel")] == ["A & B", " <html>C"]
    assert [label.text for label in root.iter(f"{Y}EdgeLabel")] == ["up"]
    assert [edge.get("label") for edge in root.iterfind(".//{*}edge")] == ["links_to", "property:up"]
