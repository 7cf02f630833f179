import pytest
from imported import snapshot

from graphify.memory.editing import section
from graphify.notes.properties import read_frontmatter

JOURNAL = """---
date: 2026-05-01
agent: api-agent
tags: [learning, decision]
---

## Summary
Moved to [JWT](../wiki/auth.md).

## Learnings
- **auth** (decision): tokens last a week
  - and they rotate
- cache: ten minutes

```
## not a heading
- nor a bullet
```

## Auto-Created
- .claude/wiki/auth.md

## User-Approved Structural Changes
(none)

## Open questions
Why ten?
"""
AUTH = """# Authentication

> Last updated: 2026-05-01
> Sources: [day one, am](../journal/2026-05-01_api-agent.md), [day two](../journal/2026-08-02.md)

## Summary
How people sign in.

## Current State
Tokens last a week. See [the code](../../src/auth.py) and `[x](cache.md)`.

## Key Decisions
| What | Where |
| --- | --- |
| Cache | [the cache](cache.md#Limits) |

## Known Issues

## Related
- [cache](cache.md)
- [all pages](index.md)
"""
ATL = {
    "journal/2026-05-01_api-agent.md": JOURNAL,
    "journal/2026-08-02.md": "# 2026-08-02\n\n- cache: one minute now\n- auth: unchanged\n",
    "wiki/auth.md": AUTH,
    "wiki/cache.md": "# Cache\n\n## Current truth\nOne minute.\n\n## Limits\nNone.\n",
    "wiki/index.md": "# Project Wiki\n\n## Pages\n- [auth](auth.md)\n",
}


@pytest.fixture
def vault(make_vault, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_VAULT", str(root := make_vault({}).root))
    return root


@pytest.fixture
def shop(make_vault):
    return make_vault({f".atl/{path}": text for path, text in ATL.items()}, "shop").root


def links_from(make_vault, note):
    edges = make_vault({}).graph().out_edges(note, data="relation")
    return {target for _, target, relation in edges if relation in ("links_to", "property")}


def test_journals_of_each_generation(cli, vault, shop):
    before = snapshot(shop)
    assert cli("import", shop).out == "Imported 7 journal entries, 2 wiki pages\n"
    assert snapshot(shop) == before
    note = (vault / "20-JOURNAL/shop/2026-05-01_api-agent.md").read_text()
    assert read_frontmatter(note).properties["tags"] == ["learning", "decision"]
    assert "Moved to [[10-WIKI/shop/auth|JWT]]." in section(note, "Summary")
    assert "**Open questions**\n\n  Why ten?" in section(note, "Summary")
    assert "- **auth** (decision): tokens last a week\n  - and they rotate" in section(note, "Learnings")
    assert "  ## not a heading\n  - nor a bullet" in section(note, "Learnings")
    assert section(note, "User-Approved Structural Changes") == ""
    assert "- cache: one minute now" in section(
        (vault / "20-JOURNAL/shop/2026-08-02_claude.md").read_text(), "Learnings"
    )


def test_a_page_keeps_its_sections_date_and_links(cli, vault, shop, make_vault):
    cli("import", shop / ".atl")
    note = (vault / "10-WIKI/shop/auth.md").read_text()
    properties = read_frontmatter(note).properties
    assert (properties["updated"], properties["aliases"]) == ("2026-05-01", ["Authentication"])
    assert section(note, "Current state") == "Tokens last a week. See the code (`src/auth.py`) and `[x](cache.md)`."
    assert section(note, "Summary") == "How people sign in."
    assert "| [[10-WIKI/shop/cache#Limits\\|the cache]] |" in section(note, "Key Decisions")
    assert links_from(make_vault, "10-WIKI/shop/auth.md") == {
        *("10-WIKI/shop/cache.md", "50-projects/shop.md"),
        *("20-JOURNAL/shop/2026-05-01_api-agent.md", "20-JOURNAL/shop/2026-08-02_claude.md"),
    }


def test_a_repeat_adds_nothing_even_in_parts_or_after_a_rename(cli, vault, shop):
    for part in ("wiki/auth.md", "journal", "wiki"):
        assert cli("import", shop / ".atl" / part).status == 0
    cli("wiki", "cache", "Two minutes.", "--project", "shop")
    (vault / "10-WIKI/shop/auth.md").rename(vault / "10-WIKI/shop/Signing in.md")
    before = snapshot(vault)
    assert cli("import", shop).out == "Imported nothing new; 9 already in the vault\n"
    assert snapshot(vault) == before


def test_a_newer_page_in_the_vault_stays(cli, vault, shop, make_vault):
    page = "---\nupdated: 2026-06-01\n---\n## Current state\n\nTokens last a day.\n"
    make_vault({"10-WIKI/shop/auth.md": page})
    assert "stays as it is" in cli("import", shop).err
    assert (vault / "10-WIKI/shop/auth.md").read_text() == page
    assert "Tokens last a week." in (vault / "20-JOURNAL/shop/2026-05-01_import.md").read_text()
    assert cli("import", shop).err == ""


def test_a_newer_source_replaces_the_state_and_the_journal_keeps_the_old(cli, vault, shop):
    cli("import", shop)
    newer = AUTH.replace("updated: 2026-05-01", "updated: 2026-09-01").replace("a week", "an hour")
    (shop / ".atl/wiki/auth.md").write_text(newer.replace("How people", "How admins"))
    assert cli("import", shop).out.startswith("Imported 1 wiki page;")
    assert "an hour" in section((vault / "10-WIKI/shop/auth.md").read_text(), "Current state")
    journal = (vault / "20-JOURNAL/shop/2026-09-01_import.md").read_text()
    assert "a week" in journal and "How people sign in." in journal


def test_wikis_in_the_wild(cli, vault, make_vault):
    pages = {
        "decisions/сеть.md": "---\ntitle: Выбор сети\ntype: decision\ntags: [infra]\nupdated: 2026-02-03\n"
        "status: accepted\nrelated: ['[[log]]']\n---\n# Выбор сети\n\n## Почему\nСм. [[concept:сеть]].\n### Детали\nx",
        "concepts/сеть.md": "Из [[decision:сеть|решения]], [[Выбор сети]], [[My_Model]] и [[not yet]].",
        "pages/My_Model.md": "# Модель\n**Category:** ML\n**Created:** 2026-01-02\n**Updated:** 2026-01-09\n\n"
        "Див. [журнал][1].\n\n[1]: ../log.md",
        "log.md": "Began [the model](pages/My_Model.md).",
        "AGENTS.md": "Keep the wiki tidy.",
        "empty.md": "",
    }
    files = {f".claude/wiki/{path}": text for path, text in pages.items()} | {".claude/journal/notes.md": "Undated."}
    result = cli("import", make_vault(files, "shop").root, "--json").json
    assert [one["problem"][:11] for one in result["unread"]] == ["has no date", "is empty"]
    decision, concept, model, log = (
        f"10-WIKI/shop/{name}.md" for name in ("decisions-сеть", "concepts-сеть", "my-model", "log")
    )
    assert {file.relative_to(vault).as_posix() for file in vault.glob("10-WIKI/*/*")} == {decision, concept, model, log}
    assert links_from(make_vault, decision) >= {concept, log}
    assert links_from(make_vault, concept) == {decision, model, "unresolved:not yet", "50-projects/shop.md"}
    assert model in links_from(make_vault, log) and f"[1]: <{log}>" in (vault / model).read_text()
    assert "### Почему\n\nСм." in (text := (vault / decision).read_text()) and "#### Детали" in text
    assert read_frontmatter(text).properties["status"] == "accepted"
    properties = read_frontmatter((vault / model).read_text()).properties
    assert [properties[name] for name in ("created", "updated", "tags")] == ["2026-01-02", "2026-01-09", ["ml"]]


def test_secrets_are_left_out(cli, vault, make_vault):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    files = {
        ".claude/wiki/ci.md": f"---\ntitle: CI {token}\nnote: {token}\n---\nUse {token}.",
        ".claude/journal/2026-01-01_a.md": f"- Set {token}",
        ".claude/rules/claude-learn-global.md": f'### Key {token}\n**Trigger**: "{token}"\nIt is {token}',
    }
    assert cli("import", make_vault(files, "shop").root).out == "Imported 1 memory, 1 journal entry, 1 wiki page\n"
    assert "a1b2c3d4" not in str(snapshot(vault)).lower()
