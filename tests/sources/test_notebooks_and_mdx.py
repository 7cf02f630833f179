"""Jupyter notebooks and MDX pages, which are text and code at once."""

import json

import jsonschema
import pytest

from graphify.sources import readers
from graphify.sources.code.magics import without_magics
from graphify.sources.mdx_syntax import split_mdx


def cell(kind, source, **more):
    return {"cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True), **more}


def notebook(*cells, language="python"):
    return json.dumps({"nbformat": 4, "metadata": {"kernelspec": {"language": language}}, "cells": cells})


def edges(vault):
    found = vault.graph().edges(data=True)
    return {(source, edge["relation"], target, edge["source_location"]) for source, target, edge in found}


def exported(vault, tmp_path):
    assert vault.build(tmp_path / "out").warnings == []
    return "".join(file.read_text(encoding="utf-8") for file in (tmp_path / "out").iterdir())


def test_a_notebook_is_text_and_code_and_is_cited_by_cell(make_vault, tmp_path, request):
    study = notebook(
        cell("markdown", "# Churn\n\nSee [the plan](../Plan.md).\n```\nleft open"),
        cell("code", "%matplotlib inline\n!pip install x\nfrom loaders import load"),
        cell("code", "broken = ((\n'''"),
        cell("code", '%%time\ndef tidy():\n    """Drop the walrus rows."""\n    !ls\n    return load()'),
        cell("code", "%%bash\nimport other"),
        cell("markdown", "---\r\nOne: a: b\r\n\r\nRetention by cohort.\r\n\r\n---"),
        cell("code", "tidy()"),
    )
    vault = make_vault({"nb/s.ipynb": study, "loaders.py": "def load(): ...", "other.py": "", "Plan.md": "x"})
    assert {edge for edge in edges(vault) if edge[0].startswith("nb/")} == {
        ("nb/s.ipynb", "links_to", "Plan.md", "c1"),
        ("nb/s.ipynb", "imports", "loaders.py", "c2"),
        ("nb/s.ipynb", "imports", "loaders.py::load", "c2"),
        ("nb/s.ipynb", "contains", "nb/s.ipynb::tidy", "c4"),
        ("nb/s.ipynb::tidy", "calls", "loaders.py::load", "c4"),
        ("nb/s.ipynb", "calls", "nb/s.ipynb::tidy", "c7"),
    }
    assert [vault.recall(word)[0].location for word in ("walrus", "retention")] == ["cell 4", "cell 6"]
    exported(vault, tmp_path)
    schema = json.loads((request.config.rootpath / "exporters/graph.schema.json").read_bytes())
    jsonschema.validate(json.loads((tmp_path / "out/graph.json").read_bytes()), schema)


def test_outputs_pictures_and_what_is_private_are_not_read(make_vault, tmp_path):
    picture = "QUJD" * 700_000
    study = notebook(
        cell("markdown", f"Shown ![plot](data:image/png;base64,{picture}) <!-- walrus --> <private>walrus"),
        cell("code", "def walrus(): ..."),
        cell("markdown", "walrus</private> otters"),
        cell("code", "def go(password='walrus9walrus9'): ...", outputs=[{"text": "walrus", "image/png": picture}]),
        cell("raw", "walrus"),
    )
    hidden = notebook(cell("raw", "---\nprivate: true\n---"), cell("markdown", "walrus"))
    vault = make_vault({"s.ipynb": study, "walrus.ipynb": hidden, "walrus.mdx": "---\nprivate: true\n---\nwalrus"})
    text = exported(vault, tmp_path)
    assert ("walrus" in text, "QUJD" * 3 in text, "s.ipynb::go" in text) == (False, False, True)
    assert (vault.recall("walrus"), vault.recall("otters")[0].location) == ([], "cell 3")


def test_other_kernels_and_the_old_format(make_vault, tmp_path):
    old = {"worksheets": [{"cells": [{"cell_type": "code", "input": ["def old(): ..."]}]}]}
    files = {
        "deno.ipynb": notebook(cell("code", 'import "./a.ts"'), language="TypeScript"),
        "r.ipynb": notebook(cell("code", "x <- 1"), cell("markdown", "Walrus counts"), language="R"),
        "old.ipynb": json.dumps(old),
        "cut.ipynb": '{"cells": [',
        "other.ipynb": "[1]",
        "new.ipynb": "",
        "a.ts": "",
    }
    vault = make_vault(files)
    assert vault.build(tmp_path / "out", formats=["json"]).warnings == [
        "cut.ipynb: is not valid JSON (line 1)",
        "other.ipynb: is not a Jupyter notebook",
        "r.ipynb: has code in a language that is not read (r); only its text is",
    ]
    assert edges(vault) == {("deno.ipynb", "imports", "a.ts", "c1"), ("old.ipynb", "contains", "old.ipynb::old", "c1")}
    assert vault.recall("walrus")[0].path == "r.ipynb"


def test_a_call_is_not_guessed_to_lead_into_a_notebook(make_vault):
    study = notebook(cell("code", "class A:\n    def settle(self): ..."))
    vault = make_vault({"s.ipynb": study, "app.py": "def run(thing):\n    thing.settle()"})
    assert "calls" not in {edge[1] for edge in edges(vault)}


@pytest.mark.parametrize(
    ("code", "left"),
    [
        ("for x in y:\n    !echo it's \\\n  $x\nf()", "for x in y:\n    None\n\nf()"),
        ("files = !ls\nlen?\n??len\npip install x", "files = None\nNone\nNone\nNone"),
        ("# a query\n%%sql\nselect 1", "\n\n"),
        ("a = (b\n  % c\n  != d)", None),
        ("a = '''\n%d\n!'''\nrun = 1\na %= 2\nb = a % 2", None),
    ],
)
def test_magics_go_and_python_stays(code, left):
    assert without_magics(code, "python") == (left or code)


PAGE = """---
title: Rotating signing keys
---
import Chart, {
  Legend,
} from '$/chart'
import Intro from "./intro.mdx"
export const walrus = {
  a: <b>walrus's</b>,

  b: "}",
}

{/* walrus

walrus */}
<Tabs walrus="a > b" items={[{ a: "}walrus" }]}
  onClick={() => <Walrus />}>
    <Card href="/guide/setup#top">
        Keys expire **monthly**, as [the plan](../Plan.md) and [nothing](/gone) say. {walrus}
    </Card>
</Tabs>

<private>walrus</private>

```js
import other from "./other"
```
"""


def test_an_mdx_page_is_prose_with_links_and_imports(make_vault, tmp_path):
    files = {"docs/keys.mdx": PAGE, "docs/intro.mdx": "Hello", "docs/guide/setup/index.mdx": "Hi", "Plan.md": "x"}
    code = {"ui/chart.tsx": "export function Legend() {}", "docs/other.js": "", "app.js": 'import "./docs/keys.mdx"'}
    vault = make_vault(files | code | {"tsconfig.json": '{"compilerOptions": {"paths": {"$/*": ["./ui/*"]}}}'})
    assert {edge[1:] for edge in edges(vault) if edge[0] == "docs/keys.mdx"} == {
        ("imports", "ui/chart.tsx", "L5"),
        ("imports", "ui/chart.tsx::Legend", "L5"),
        ("imports", "docs/intro.mdx", "L7"),
        ("links_to", "docs/guide/setup/index.mdx", "L19"),
        ("links_to", "Plan.md", "L20"),
    }
    assert ("app.js", "imports", "docs/keys.mdx", "L1") in edges(vault)
    hit = vault.recall("expire monthly")[0]
    assert (hit.line, hit.snippet.partition(" say.")[0]) == (20, "Keys expire monthly, as the plan and nothing")
    assert ("walrus" in exported(vault, tmp_path).lower(), vault.recall("walrus")) == (False, [])
    make_vault({"docs/gone.mdx": "Back", "Plan.md": "---\nprivate: true\n---"})
    assert {edge[2] for edge in edges(vault) if edge[1] == "links_to"} == {
        "docs/gone.mdx",
        "docs/guide/setup/index.mdx",
    }


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Press <kbd>X</kbd>.<br/>", "Press X."),
        ("<><td>a</td><td>b</td></>", "a b "),
        ("a {open\n\nb", "a \n\nb"),
        ("a {/* open\n\nb", "a \n\n"),
        ("{ok && <p>don't see https://x.org</p>} it's", " it's"),
        ("`<A b={c}>` \\{d} 1 < 2, a <b, <https://x.org>", None),
        ("import duties rose, and\nexport fell", None),
    ],
)
def test_what_is_left_of_mdx(text, left):
    assert split_mdx(text).markdown == (left or text)


def test_mdx_needs_no_extra_for_its_prose_and_a_vault_reads_neither_unasked(make_vault, monkeypatch):
    monkeypatch.setattr(readers, "is_installed", lambda extra: extra != "code")
    vault = make_vault({"keys.mdx": PAGE, "s.ipynb": notebook(), "A.md": "x"})
    assert vault.recall("monthly")[0].path == "keys.mdx"
    assert list(make_vault({".obsidian/app.json": "{}"}).graph()) == ["A.md"]
