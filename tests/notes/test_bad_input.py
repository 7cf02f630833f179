import builtins
import errno
import json
import os
import sys

import pytest

from graphify.index.inventory import SourceFile
from graphify.index.parsing import parse_batch
from graphify.notes import body, parse
from graphify.notes.body import sort_body
from graphify.notes.canvas import MAX_CARDS
from notes.edge_rows import edges, targets

NOTE = '---\ntags: [x]\nup: "[[a]]"\n---\nOne.\nTwo [[b]].\n\n```\n[[code]]\n```\n| x | y |\n|---|---|\n| [[c]] | 2 |\n'
ALIAS_BOMB = "l0: &l0 [x, x]\n" + "\n".join(f"l{n + 1}: &l{n + 1} [{f'*l{n}, ' * 9}]" for n in range(20))
TOO_MUCH = "has too many lines or too much markup, so only its first part is read"

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes or any bytes in a name")


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_bom_and_line_ends_change_nothing(make_vault, start, line_end):
    assert edges(make_vault({"N.md": start + NOTE.replace("\n", line_end)}), "source_location", "context") == [
        ("N.md", "tag:x", "L2", "tags: x"),
        ("N.md", "unresolved:a", "L3", "up: a"),
        ("N.md", "unresolved:b", "L6", "Two b."),
        ("N.md", "unresolved:c", "L13", "c | 2"),
    ]


@pytest.mark.parametrize(
    ("yaml", "line", "cause"),
    [
        ("tags: [x]\na: b: c", 3, "mapping values are not allowed"),
        ("a: 1\na: 2", 3, "`a` is given twice"),
        ("- a list", 2, "expected `name: value` lines"),
        ("a: &a [*a]", 2, "`*a` refers to nothing"),
        pytest.param(ALIAS_BOMB, 7, "more than 50,000 values", id="alias bomb"),
        pytest.param("a: " + "[" * 200_000, 2, "", id="brackets"),  # the words depend on libyaml
        pytest.param("a: " + "[" * 40 + "]" * 40, 2, "nested more than 32 deep", id="deep"),
        pytest.param("? " + "k" * 2000 + "\n: 1", 2, "a name is longer than 1,024", id="long name"),
    ],
)
def test_invalid_yaml_loses_only_the_properties(make_vault, caplog, yaml, line, cause):
    graph = make_vault({"N.md": f"---\n{yaml}\n---\n[[a]]"}).graph()
    assert graph.nodes["N.md"]["properties"] == {}
    assert list(graph["N.md"]) == ["unresolved:a"]
    [warning] = caplog.messages
    assert warning.startswith(f"N.md: invalid YAML at line {line}, so its properties are ignored: {cause}")


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("N.md", "café [[a]]".encode("cp1252"), "is not UTF-8 text"),
        ("N.md", "[[a]]".encode("utf-16"), "is not UTF-8 text"),
        ("N.md", b"[[a]]".ljust(10_000_001), "is over the size limit of 10 MB"),
        ("N.canvas", b'{"nodes": [', "is not a valid canvas"),
        ("N.canvas", b'{"nodes": [1]}', "is not a valid canvas"),
        ("N.canvas", b"[" * 200_000, "is not a valid canvas"),
        ("N.canvas", json.dumps({"nodes": [{}] * (MAX_CARDS + 1)}), "has more than 50,000 cards"),
    ],
    ids=["cp1252", "utf-16", "too large", "cut canvas", "odd canvas", "deep canvas", "many cards"],
)
def test_a_file_that_cannot_be_used_stays_a_node_and_is_named(make_vault, cli, name, content, problem):
    vault = make_vault({name: content, "Good.md": f"[[{name}]]"})
    for _ in ("cold", "cached"):
        run = cli("build", vault.root, "--format", "json", "--json")
        assert run.status == 0
        assert [warning.startswith(f"{name}: {problem}") for warning in run.json["warnings"]] == [True]
    assert edges(vault) == [("Good.md", name)]


def test_the_size_limit_is_a_setting(make_vault):
    assert targets(make_vault({"N.md": "[[a]]".ljust(2000), ".graphify/config.toml": "max_file_mb = 0.001"})) == []
    assert targets(make_vault({".graphify/config.toml": "max_file_mb = 0.002"})) == ["a"]


def refuse(monkeypatch, module, function, name):
    """File modes would not do: they do not stop root."""
    real = getattr(module, function)

    def refusing(path, *arguments, **options):
        if str(path).endswith(name):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return real(path, *arguments, **options)

    monkeypatch.setattr(module, function, refusing)


def test_an_unreadable_note_is_tried_again(make_vault, monkeypatch, caplog):
    vault = make_vault({"N.md": "[[a]]"})
    with monkeypatch.context() as patch:
        refuse(patch, builtins, "open", "N.md")
        assert list(vault.graph()) == ["N.md"]
    assert caplog.messages == ["N.md: cannot be read: Permission denied"]
    assert targets(vault) == ["a"]


@pytest.mark.parametrize(
    ("ignored", "warnings"), [("", ["shut/: this folder cannot be read: Permission denied"]), ("shut/", [])]
)
def test_an_unreadable_folder_is_named_unless_excluded(make_vault, monkeypatch, caplog, ignored, warnings):
    vault = make_vault({"A.md": "", "shut/B.md": "", ".graphifyignore": ignored})
    refuse(monkeypatch, os, "scandir", "shut")
    assert list(vault.graph()) == ["A.md"]
    assert caplog.messages == warnings


@linux_only
def test_symbolic_links_are_followed_once(make_vault, caplog):
    vault, outside = make_vault({"d/A.md": ""}), make_vault({"B.md": ""}, "outside").root
    links = {"d/up": "..", "d/here": ".", "twin": "d", "out": outside, "out2": outside, "loop.md": "loop.md"}
    for name, target in links.items():
        (vault.root / name).symlink_to(target)
    (outside / "back").symlink_to(vault.root)
    assert list(vault.graph()) == ["d/A.md", "loop.md", "out/B.md"]
    assert caplog.messages == ["loop.md: cannot be read: Too many levels of symbolic links"]


@linux_only
@pytest.mark.parametrize("name", ["N.md", "GRAPH_REPORT.md"])
def test_a_pipe_is_not_opened(make_vault, caplog, name):
    vault = make_vault({})
    os.mkfifo(vault.root / name)
    assert list(vault.graph()) == [name]
    assert caplog.messages == [f"{name}: is not a regular file"]


@linux_only
def test_odd_file_names(make_vault):
    names = ["a\nb.md", "a\\b.md", "\"q'.md", "a#b|[c].md", " .md", "-rf.md", "%s{0}.md", "😀.md", "x" * 250 + ".md"]
    names += ["folder.md/inside.md", "tag:x.md"]
    vault = make_vault(dict.fromkeys([*names, os.fsdecode(b"caf\xe9.md")], "#t"))
    assert vault.build("out").warnings == []
    assert edges(vault) == [(name, "tag:t") for name in sorted([*names, "caf\\udce9.md"])]


@linux_only
def test_of_two_unicode_spellings_of_a_name_one_is_read(make_vault, caplog):
    assert edges(make_vault({"Café.md": "#composed", "Cafe\u0301.md": "#apart"})) == [("Café.md", "tag:apart")]
    assert caplog.messages == ["Café.md: two files have this name, spelled in different Unicode forms; one is skipped"]


def test_a_null_character_reaches_no_node(make_vault):
    assert targets(make_vault({"N.md": "[[a\0b]]"})) == ["a\ufffdb"]


def test_200_000_opening_brackets(make_vault, caplog):
    assert targets(make_vault({"N.md": "[" * 200_000 + "\n\n[[a]]"})) == ["a"]
    assert caplog.messages == []


@pytest.mark.parametrize(
    "unit", ["![[", "[x](", "[^1]: ", "x<!--", "*x ", "_", "x~~", "$x ", "`x", "\\", "> ", "- ", "|"]
)
def test_a_flood_of_markup_hides_nothing_after_it(make_vault, unit):
    assert targets(make_vault({"N.md": unit * 5_000 + "x\n\n[[a]]"})) == ["a"]


@pytest.mark.parametrize(
    "flood",
    ["*x" * 200, "\n" * 2000, "> " * 2000, "- x\n" * 400, "> # x\ny\n" * 50, "x|y\n-|-\n" + "x|" * 200],
    ids=["marks", "lines", "quote marks", "blocks", "lazy quotes", "cells"],
)
def test_a_note_is_read_as_far_as_its_budget_goes(make_vault, monkeypatch, caplog, flood):
    for name, limit in {"MAX_LINES": 1000, "MAX_STEPS": 1000, "MAX_MARKS": 100}.items():
        monkeypatch.setattr(body, name, limit)
    assert targets(make_vault({"N.md": f"---\ntags: [t]\n---\n[[a]]\n\n{flood}\n\n[[late]]"})) == ["#t", "a"]
    assert caplog.messages == [f"N.md: {TOO_MUCH}"]


def test_the_cards_of_a_canvas_share_one_budget(make_vault, monkeypatch, caplog):
    monkeypatch.setattr(body, "MAX_MARKS", 100)
    cards = [{"type": "text", "text": "*x" * 40 + f" [[{name}]]"} for name in "abcd"]
    assert targets(make_vault({"N.canvas": json.dumps({"nodes": cards})})) == ["a", "b"]
    assert caplog.messages == [f"N.canvas: {TOO_MUCH}"]


def test_a_note_that_breaks_the_parser_takes_no_other_note_of_its_batch_along(tmp_path, monkeypatch):
    def sort_or_fail(markdown, is_drawing):
        if "poison" in markdown:
            raise RuntimeError("broken")
        return sort_body(markdown, is_drawing=is_drawing)

    monkeypatch.setattr(parse, "sort_body", sort_or_fail)
    sources = []
    for name, text in {"A.md": "[[B]]", "B.md": "poison", "C.md": "[[A]]"}.items():
        (tmp_path / name).write_text(text)
        sources.append(SourceFile(name, str(tmp_path / name), stamp="1", max_file_mb=1))
    parsed = parse_batch(sources)
    assert [file.problem for file in parsed] == ["", "could not be parsed: RuntimeError('broken')", ""]
    assert [[link[1] for link in file.links] for file in parsed] == [["B"], [], ["A"]]
