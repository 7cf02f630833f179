import shutil
import unicodedata

import pytest
from imported import has, memories, snapshot

from graphify.notes.properties import read_frontmatter

BACKEND = """---
paths: src/api/**/*.ts, src/{a,b}/**
---

# Claude Learn Memory: backend

Patterns și Gotchas pentru domeniul **backend**.

---

## Patterns

### Validate at the edge
**Discovered**: 2026-01-15 (feature: user-dashboard)
**Source**: explicit | **Confidence**: high | **Reinforced**: 3
**Trigger**: "ține minte să folosești zod"
**Description**: Parse every body.
Then trust it.

**Example** (`src/api/user.ts:10-20`):
```markdown
### Not an entry
---
**Tags**: nor, tags
```

**Tags**: zod, Vue.js

---

## Gotchas

### Pool runs dry
**Problem**: Connections leak.
**Solution**: Release in finally.

---

## Domain Statistics

- **Total Patterns**: 1
- **Last Cleanup**: -
"""
FILE = ".claude/rules/claude-learn-backend.md"


@pytest.fixture
def vault(make_vault, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_VAULT", str(root := make_vault({}).root))
    return root


def domains(vault):
    return read_frontmatter((vault / "50-projects" / "shop.md").read_text()).properties.get("domains")


@pytest.mark.parametrize("inside", ["", ".claude", ".claude/rules", FILE])
def test_entries_keep_their_metadata(cli, vault, make_vault, inside):
    shop = make_vault({FILE: BACKEND}, "shop").root
    before = snapshot(shop)
    run = cli("import", shop / inside)
    assert (run.status, run.out, run.err, snapshot(shop)) == (0, "Imported 2 memories\n", "", before)
    pattern, old = memories(vault)["Validate at the edge"], memories(vault)["Pool runs dry"]
    has(pattern, type="pattern", project="shop", domain="backend", created="2026-01-15", feature="user-dashboard")
    has(pattern, source="explicit", confidence="high", reinforced=3, trigger="ține minte să folosești zod")
    assert pattern["tags"] == ["zod", "vue-js"]
    assert "Parse every body.\nThen trust it." in pattern["body"]
    assert "`src/api/user.ts:10-20`\n\n```markdown\n### Not an entry\n---\n**Tags**: nor, tags\n```" in pattern["body"]
    has(old, type="gotcha", source="inferred", confidence="medium", reinforced=0, trigger="")
    assert "## Problem\n\nConnections leak.\n\n## Solution\n\nRelease in finally." in old["body"]


def test_a_repeat_adds_nothing_whatever_became_of_the_notes(cli, vault, make_vault, monkeypatch, tmp_path):
    shop = make_vault({FILE: BACKEND}, "shop").root
    cli("import", shop)
    note = vault / "40-MEMORY/pattern/Validate at the edge.md"
    (vault / "Moved.md").write_text(note.read_text().replace("Parse every body", "Reworded"))
    note.unlink()
    cli("forget", "Pool runs dry")
    before = snapshot(vault)
    assert cli("import", shop).out == "Imported nothing new; 2 already in the vault\n"
    monkeypatch.chdir(shop)
    assert cli("rules", "--write").err == ""
    assert "Reworded" in (shop / FILE).read_text() and '  - "src/{a,b}/**"\n' in (shop / FILE).read_text()
    assert cli("import", shop).out == "Imported nothing new; 1 already in the vault\n"
    assert snapshot(vault) == before


def test_the_plugins_file_is_not_replaced_before_it_is_imported(cli, vault, make_vault, monkeypatch):
    monkeypatch.chdir(shop := make_vault({FILE: BACKEND}, "shop").root)
    cli("setup")
    run = cli("remember", "Log the request id.", "--type", "pattern", "--domain", "backend")
    assert f"graphify import {(shop / FILE).as_posix()}" in run.err and (shop / FILE).read_text() == BACKEND
    cli("import", ".")
    (shop / FILE).write_text(grown := BACKEND.replace("## Gotchas\n", "## Gotchas\n### New\n**Problem**: Late.\n"))
    assert "graphify import" in cli("rules", "--write").err and (shop / FILE).read_text() == grown


@pytest.mark.parametrize(
    "front",
    [
        "---\npaths: **/*.{ts,tsx}, lib/**\n---",
        '---\npaths: "**/*.{ts,tsx}, lib/**"\n---',
        '---\npaths: "**/*.{ts,tsx}", "lib/**"\n---',
        '---\npaths: ["**/*.{ts,tsx}", ./lib/**]  # both\nother: x\n---',
        '---\npaths: [\n  "**/*.{ts,tsx}",\n  "lib/**"\n]\n---',
        "---\ndescription: x\npaths:\n  # code\n  - **/*.{ts,tsx}\n\n  - 'lib/**'\n---",
        "---\nglobs:\n- '**/*.{ts,tsx}'\n- lib/**\n---",
        "\ufeff<!-- by hand -->\r\n---\r\npaths: >\r\n  **/*.{ts,tsx},\r\n  lib/**\r\n---",
    ],
)
def test_every_spelling_of_paths(cli, vault, make_vault, front):
    shop = make_vault({FILE: front + BACKEND.split("\n---", 1)[1]}, "shop").root
    assert cli("import", shop).err == ""
    assert domains(vault) == {"backend": ["**/*.{ts,tsx}", "lib/**"]}


@pytest.mark.parametrize(
    "text",
    [
        "# Domenii\n\n## ui\n**Paths**: `web/**`, `*.css`\n**Descriere**: Ce vede omul\n\n## ops\npaths: Dockerfile",
        "### ui\n- Paths:\n  - web/**\n  - *.css\n### ops\n- `Dockerfile`",
        "| Domain | About | Paths |\n|---|---|---|\n| ui | The looks | web/**, *.css |\n| **ops** | x | `Dockerfile` |",
        "- **ui**: web/**, *.css\n- ops: Dockerfile",
        '```yaml\ndomains:\n  ui:\n    paths: ["web/**", "*.css"]\n  ops:\n    paths:\n      - Dockerfile\n```',
    ],
)
def test_the_domains_file(cli, vault, make_vault, text):
    assert cli("import", make_vault({".claude/rules/claude-learn-domains.md": text}, "shop").root).status == 0
    assert domains(vault) == {"ui": ["web/**", "*.css"], "ops": ["Dockerfile"]}


def test_bad_entries_and_files_are_named_and_stop_nothing(cli, vault, make_vault):
    text = (
        "## Patterns\n\nA remark.\n\n### Open fence\n**Discovered**: 01/02/2026\n**Example** (`a.py`):\n```py\nx\n\n"
        f"### Huge\n**Description**: {'word ' * 30_000}\n\n"
        "### Fine\n**Description:** Works.\n**Example** (`b.py`):\n```py\ny\n```\n"
    )
    files = {".claude/rules/claude-learn-global.md": text, ".claude/rules/claude-learn-a.md": b"caf\xe9"}
    run = cli("import", make_vault(files, "shop").root, "--json", "--project", "Store")
    assert sorted(memories(vault)) == ["Fine", "Open fence"]
    has(memories(vault)["Fine"], project="store", domain="")
    problems = [one["problem"] for one in run.json["unread"]]
    assert [problem.partition(":")[0] for problem in problems] == [
        *("is not UTF-8 text; save it as UTF-8", "line 1", "line 5", "line 11")
    ]
    assert run.status == 0 and all(problem in run.err for problem in problems)


def test_private_text_that_spans_entries_stays_out(cli, vault, make_vault):
    text = "### One\nOpen. <private>\n### Two\nDana's idea\n</private>\n### Three\nOpen too.\n"
    cli("import", make_vault({FILE: text}, "shop").root)
    assert sorted(memories(vault)) == ["One", "Three"]


def test_the_same_entry_in_two_projects_is_two_memories(cli, vault, make_vault):
    for name in ("shop", "blog", "home"):
        cli("import", make_vault({FILE: BACKEND}, name).root / ".claude")
    assert sorted(one["project"] for one in memories(vault).values()) == sorted(["blog", "global", "shop"] * 2)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("", "nothing to import"),
        ("README.md", "nothing to import"),
        ("gone", "no such file"),
        ("package.json", "no claude-recall export"),
        ("cut.json", "not valid JSON"),
        ("x.db", "cannot be read as a claude-recall database"),
    ],
)
def test_nothing_to_import_is_one_error(cli, vault, make_vault, name, said):
    files = {"README.md": "# Shop", "package.json": "{}", "cut.json": '{"memories": [', "x.db": "no database " * 99}
    run = cli("import", make_vault(files, "shop").root / name)
    assert (run.status, run.out, run.err.count("\n"), said in run.err, snapshot(vault)) == (1, "", 1, True, {})


def test_a_file_is_backed_up_if_the_vault_was_emptied_since_its_import(cli, vault, make_vault, monkeypatch, tmp_path):
    monkeypatch.chdir(make_vault({FILE: BACKEND}, "shop").root)
    cli("import", ".")
    shutil.rmtree(vault / "40-MEMORY")
    assert "a copy is kept" in cli("rules", "--write").err
    assert [copy.read_text() for copy in (tmp_path / "graphify-home").rglob("claude-learn-*")] == [BACKEND]


def test_a_repeat_adds_nothing_after_an_editor_respelled_the_file(cli, vault, make_vault):
    text = BACKEND.replace("Pool runs dry", "Pool ține")
    cli("import", make_vault({FILE: text}, "shop").root)
    respelled = "\ufeff" + unicodedata.normalize("NFD", text).replace("\n", "\r\n").replace("### ", "###\xa0")
    assert cli("import", make_vault({FILE: respelled}, "shop").root).out.startswith("Imported nothing new; 2 ")
