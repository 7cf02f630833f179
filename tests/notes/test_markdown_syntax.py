import pytest

from notes.edge_rows import edges, targets

LINKS = {
    "spaces are trimmed": ("[[ a ]] [[b |shown]]", "a b"),
    "subpaths": ("[[a#H#I]] [[b#^id]] [x](c.md#H) ![[d.pdf#page=2]]", "a b c d.pdf"),
    "a caret is part of the name": ("[[a^b]]", "a^b"),
    "only Markdown links are decoded": ("[x](caf%C3%A9) [[b%41]]", "b%41 café"),
    "reserved escapes stay": ("[x](a%23b)", "a%23b"),
    "titles": ("[x](a \"t\") [x](b 't') [x](c (1))", "a b c"),
    "angle brackets": ("[x](<a.md>)", "a"),
    "parentheses in a destination": ("[x](a(1).md)", "a(1)"),
    "a bare space": ("[x](a b.md)", ""),
    "schemes": ("[x](mailto:a@b.c) [x](obsidian://open) <https://a.b/#c>", ""),
    "references": ("[x][r]\n\n[r]: a.md", ""),
    "a reference's title has an end": ('[r]: x "\n' + "y\n" * 10 + '[[a]]"', "a"),
    "an image in a link": ("[![alt](a.png)](b)", "a.png b"),
    "in emphasis": ("**[[a]]** _[[b]]_ ~~[[c]]~~ ==[[d]]==", "a b c d"),
    "between inline HTML": ('x <b>[[a]]</b> <a href="b.md">y</a>', "a"),
    "an HTML block": ("<div>\n[[a]]\n</div>\n\n[[b]]", "b"),
    "code spans": ("``[[a]] ` [[b]]`` ` [[c]]", "c"),
    "a fence in a quote": ("> ```\n> [[a]]\n> ```\n> [[b]]", "b"),
    "an open fence ends with its list item": ("- ```\n  [[a]]\n- [[b]]", "b"),
    "maths": ("$[[a]]$ $$[[b]]$$\n\n$$\n[[c]]\n$$\n[[d]]", "d"),
    "prices are not maths": ("$5 for [[a]] and $6", "a"),
    "a comment of several lines": ("%%\n[[a]]\n\n#b\n%%", "#b a"),
    "nothing but an extension": ("[[.md]]", ".md"),
    "lists nested beyond the limit": ("- " * 60 + "[[a]]\n\n[[b]]", "a b"),
    "quotes nested beyond the limit": ("> " * 120 + "[[a]]\n\n[[b]]", "a b"),
    "footnotes nested beyond the limit": ("[^1]: " * 120 + "x [[a]]\n\n[[b]]", "a b"),
    "dashes that are never closed": ("---\nup: [[a]]", "a"),
}
TAGS = {
    "marks end a tag": ("#a, #b. #c) #d=1 #e—f", "#a #b #c #d #e"),
    "digits": ("#1984 #4-2 #2nd", "#2nd #4-2"),
    "any script": ("#中文 #Şehir #😀", "#şehir #中文 #😀"),
    "after markup": ("**#a** _#b_ ==#c==", "#a #b #c"),
    "after text": ("x#a (#b) https://x.y/#c &#35;d", ""),
    "in a heading": ("# Title #a", "#a"),
    "in an HTML attribute": ('x <font color="#ff0000">y</font>', ""),
}
PROPERTIES = {
    "a list": ('up:\n  - "[[a]]"\n  - "[[b|shown]]"', "a b"),
    "a nested map": ('x:\n  y: "[[a]]"', "a"),
    "a link in a longer text": ('x: "see [[a]]"\ny: "[[b]] and [[c]]"', ""),
    "an external link": ('x: "[a](https://a.b)"', ""),
    "a YAML alias": ('x: &one "[[a]]"\ny: *one', "a a"),
    "tags": ('Tags: [a, "#B", c d, 2024, ""]', "#a #b"),
}


@pytest.mark.parametrize(("markdown", "expected"), (LINKS | TAGS).values(), ids=LINKS | TAGS)
def test_body(make_vault, markdown, expected):
    assert targets(make_vault({"Note.md": markdown})) == expected.split()


@pytest.mark.parametrize(("yaml", "expected"), PROPERTIES.values(), ids=PROPERTIES)
def test_links_in_properties(make_vault, yaml, expected):
    assert targets(make_vault({"Note.md": f"---\n{yaml}\n---\n"})) == expected.split()


@pytest.mark.parametrize(
    ("yaml", "expected"),
    [
        ("a: no\nb: true\nc:\nd: 1.5\ne: '7'", {"a": "no", "b": True, "c": None, "d": 1.5, "e": "7"}),
        (
            "a: 2024-01-02\nb: 2024-13-45\nc: =\nd: 12:30",
            {"a": "2024-01-02", "b": "2024-13-45", "c": "=", "d": "12:30"},
        ),
        ("id: 12345678901234567890", {"id": "12345678901234567890"}),
        ("a: {{title}}", {"a": {"{title}": None}}),
        ("a: one\u2028two\x92s", {"a": "one two s"}),
        (r'{"a": "\ud83d\ude00"}', {"a": "😀"}),
        ("# only a comment", {}),
    ],
)
def test_property_values(make_vault, caplog, yaml, expected):
    assert make_vault({"Note.md": f"---\n{yaml}\n---\n"}).graph().nodes["Note.md"]["properties"] == expected
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("source", "link", "files", "expected"),
    [
        ("a/b/S.md", "[[N]]", ["a/N.md", "N.md", "a/b/N.md"], "N.md"),
        ("a/S.md", "[[N]]", ["z/N.md", "a/deep/N.md"], "a/deep/N.md"),
        ("S.md", "[[N]]", ["longer/N.md", "a/b/N.md"], "a/b/N.md"),
        ("S.md", "[[N]]", ["b/N.md", "a/N.md"], "a/N.md"),
        ("a/S.md", "[x](./N.md)", ["N.md", "a/N.md"], "a/N.md"),
        ("a/b/S.md", "[[../c/N]]", ["a/c/N.md", "c/N.md"], "a/c/N.md"),
        ("a/S.md", "[[/N]]", ["a/N.md"], "unresolved:/n"),
        ("S.md", "[[a.png]]", ["a.png.md", "a.png"], "a.png"),
        ("S.md", "[[St. Ives]]", ["St. Ives.md"], "St. Ives.md"),
        ("S.md", "[[N]]", ["N.MD"], "N.MD"),
        ("S.md", "[[москва]]", ["Москва.md"], "Москва.md"),
        ("S.md", "[[ΟΔΟΣ]]", ["ΟΔΟΣ.md"], "ΟΔΟΣ.md"),
        ("S.md", "[x](Cafe%CC%81)", ["Café.md"], "Café.md"),
        ("S.md", "![[9 AM.png]]", ["9\u202fAM.png"], "9 AM.png"),
        ("S.md", "[[Gone.md#H]]", [], "unresolved:gone"),
    ],
)
def test_resolution(make_vault, source, link, files, expected):
    assert edges(make_vault({source: link} | dict.fromkeys(files, ""))) == [(source, expected)]
