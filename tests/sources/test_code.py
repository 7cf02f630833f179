"""Matches by name, scripts, secrets, and code files that cannot be read."""

import random

import pytest

GOOD = {"good.py": "def fine():\n    pass\n"}


def calls(vault, source):
    edges = vault.graph().out_edges(source, data=True)
    return {to: one["confidence"] for _, to, one in edges if one["relation"] == "calls"}


def symbols(vault):
    return sorted(node for node, kind in vault.graph().nodes(data="kind") if kind == "symbol")


@pytest.mark.parametrize(
    ("name", "classes", "confidence"),
    [("settle", "A", "INFERRED"), ("settle", "AB", "AMBIGUOUS"), ("settle", "ABCD", None), ("get", "A", None)],
)
def test_a_match_by_name_alone_says_so(make_vault, name, classes, confidence):
    models = "".join(f"class {one}:\n    def {name}(self): ...\n" for one in classes)
    vault = make_vault({"models.py": models, "app.py": f"def run(thing):\n    thing.{name}()\n"})
    assert calls(vault, "app.py::run") == {f"models.py::{one}.{name}": confidence for one in classes if confidence}


def test_a_field_that_is_called_is_not_another_class_s_method(make_vault):
    code = "class A:\n  def settle(self): ...\nclass B:\n  def run(self, f):\n    self.settle = f\n    self.settle()\n"
    assert calls(make_vault({"app.py": code}), "app.py::B.run") == {}


def test_an_edit_moves_the_calls_of_a_file_that_did_not_change(make_vault):
    files = {"a.py": "def pay(): ...\n", "b.py": "def pay(): ...\n", "app.py": "from api import pay\npay()\n"}
    assert calls(make_vault(files | {"api.py": "from a import pay\n"}), "app.py") == {"a.py::pay": "EXTRACTED"}
    assert calls(make_vault({"api.py": "from b import pay\n"}), "app.py") == {"b.py::pay": "EXTRACTED"}


@pytest.mark.parametrize(
    ("text", "is_read"),
    [
        ("#!/usr/bin/python3.11\ndef ship(): ...\n", True),
        ("#!/usr/bin/env -S node --no-warnings\nfunction ship() {}\n", True),
        ("#! /bin/sh -e\nship() { :; }\n", True),
        ("#!/usr/bin/perl\nsub ship {}\n", False),
        ("def ship(): ...\n", False),
    ],
)
def test_a_script_is_known_by_its_first_line(make_vault, text, is_read):
    assert symbols(make_vault(GOOD | {"run": text})) == ["good.py::fine"] + ["run::ship"] * is_read


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("noise.py", random.Random(1).randbytes(5000), "UTF-8"),
        ("zeros.c", bytes(100), "binary"),
        ("latin.c", "/* Zoë */ void f() {}".encode("latin-1"), "UTF-8"),
        ("bundle.js", "function f(){};" * 1000, "minified"),
        ("huge.go", "// x\n" * 500_000, "MB"),
        ("made.go", "// Code generated. DO NOT EDIT.\n" + "func f() {}\n" * 20_000, "generated"),
        ("deep.js", "x = " + "[\n" * 5000 + "]\n" * 5000, "nested"),
        ("deep.rs", "fn f() " + "{\n" * 5000 + "}\n" * 5000, "nested"),
    ],
    ids=lambda value: value[:9] if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_skipped(make_vault, tmp_path, name, content, cause):
    vault = make_vault(GOOD | {name: content})
    (warning,) = vault.build(tmp_path / "out", formats=["json"]).warnings
    assert warning.startswith(f"{name}: ")
    assert cause in warning
    assert symbols(vault) == ["good.py::fine"]


def test_a_syntax_error_leaves_the_rest(make_vault):
    vault = make_vault({"app.py": "def first(): ...\nx = = 1\ndef last():\n    first()\n"})
    assert calls(vault, "app.py::last") == {"app.py::first": "EXTRACTED"}


def test_names_that_lead_in_a_circle_lead_nowhere(make_vault):
    files = {
        "a.py": "from b import f, B\nclass A(B):\n  @property\n  def p(self) -> 'A.p': ...\nf()\nA().p.q()\n",
        "b.py": "from a import *\nfrom a import f\nclass B(A): ...\n",
    }
    assert calls(make_vault(files), "a.py") == {"a.py::A": "EXTRACTED"}


def test_a_secret_reaches_no_file_and_moves_no_line(make_vault, tmp_path):
    secret = "hunter2" + "x9Qz"
    key = "-----BEGIN " + "PRIVATE KEY-----\n" + f"{secret * 5}\n" * 3 + "-----END PRIVATE KEY-----"
    vault = make_vault({"app.py": f'KEY = """{key}"""\ndef login(**_): ...\nlogin(password="{secret}")\n'})
    vault.build(tmp_path / "out")
    written = [file for folder in ("out", "graphify-home") for file in (tmp_path / folder).rglob("*") if file.is_file()]
    assert [file for file in written if secret.encode() in file.read_bytes()] == []
    (edge,) = [one for *_, one in vault.graph().edges(data=True) if one["relation"] == "calls"]
    assert (edge["source_location"], edge["context"]) == ("L7", 'login(password="[redacted]")')


def test_recall_finds_a_function_by_the_words_of_its_name(make_vault):
    vault = make_vault(GOOD | {"http.ts": "\n\nexport function parseHeader() {}\n"})
    assert [(hit.path, hit.line) for hit in vault.recall("parse header")] == [("http.ts", 3)]
