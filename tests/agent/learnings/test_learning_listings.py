import pytest
from learning_setup import marker, said, shop_fixture  # noqa: F401

AGENT = """# API

## Knowledge Base

Read these before you start.
<!-- Rebuilt from children/. -->

### Auth, as we call it
Tokens.
Ask Ana first.
-> [Details](children/auth.md)

---

### Queues
Old words.
-> [Details](children/queues.md)

---

### Removed
Gone now.
-> [Details](children/removed.md)

### A remark of my own
Keep it short.

## Style

Be brief.
"""
INDEX = ".claude/rules/claude-learn-wiki_index.md"
START, END = "<!-- wiki:index:start -->", "<!-- wiki:index:end -->"


def child(summary):
    return f'---\nknowledge-base-summary: "{summary}"\n---\n\n# Title\n\nBy hand.\n'


@pytest.mark.parametrize(
    ("file", "field", "folder", "link", "title"),
    [
        ("agents/api/agent.md", "agent", "agents/api/children", "children", "Knowledge Base"),
        ("agents/API.md", "agent", "agents/API/children", "API/children", "Knowledge Base"),
        ("skills/api/skill.md", "skill", "skills/api/learnings", "learnings", "Accumulated Learnings"),
        ("skills/api/SKILL.md", "skill", "skills/api/learnings", "learnings", "Accumulated Learnings"),
    ],
)
def test_every_layout(shop, file, field, folder, link, title):
    shop.put(f".claude/{file}", "# API\n")
    shop.save(marker("rate-limits", 'Allow "ten" a second: no more. It keeps the database up.', **{field: "api"}))
    summary = 'Allow "ten" a second: no more.'
    entry = f"### Rate Limits\n{summary}\n→ [Details]({link}/rate-limits.md)\n"
    assert shop.read(f".claude/{file}") == f"# API\n\n## {title}\n\n{entry}"
    assert shop.read(f".claude/{folder}/rate-limits.md").startswith(
        '---\nknowledge-base-summary: "Allow \\"ten\\" a second: no more."\n---\n\n# Rate Limits\n'
    )
    assert not (shop.vault / "10-WIKI").exists()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_knowledge_base_keeps_what_was_written_by_hand(shop, end):
    shop.put(".claude/agents/api/agent.md", AGENT.replace("\n", end))
    shop.put(".claude/agents/api/children/auth.md", child("Tokens."))
    shop.put(".claude/agents/api/children/queues.md", child("New words."))
    shop.save(marker("paging", "By cursor.", agent="api"), marker("auth", "They last a day.", agent="api"))
    expected = AGENT.replace("Old words", "New words").replace(
        "### Removed\nGone now.\n-> [Details](children/removed.md)\n\n", ""
    )
    expected = expected.replace(
        "### Queues", "### Paging\nBy cursor.\n-> [Details](children/paging.md)\n\n---\n\n### Queues"
    )
    assert shop.read(".claude/agents/api/agent.md") == expected.replace("\n", end)
    assert shop.read(".claude/agents/api/children/auth.md").startswith(child("Tokens."))
    assert ("said: Old words." in shop.journal(), "said: Gone now." in shop.journal()) == (True, True)


def test_a_summary_follows_the_newest_body_until_one_is_given(shop):
    shop.put(".claude/agents/api.md", "# API\n")
    for day, body, more, summary in [
        ("10", "By offset.", {}, "By offset."),
        ("12", "By cursor.", {}, "By cursor."),
        ("11", "By page number.", {}, "By cursor."),
        ("13", "By key.", {"knowledge-base-summary": "How lists are paged"}, "How lists are paged"),
        ("14", "By time.", {}, "How lists are paged"),
    ]:
        shop.save(said(marker("paging", body, agent="api", **more), f"2026-03-{day}"))
        assert f"### Paging\n{summary}\n→" in shop.read(".claude/agents/api.md")
        assert body in shop.read(".claude/agents/api/children/paging.md")
    assert "Until now" not in shop.journal()


def test_the_index_follows_the_pages(shop):
    shop.cli("rules", "--write", "--vault", shop.vault)
    shop.save(marker("ui", f"See @docs/ui.md and {shop.folder}/ui. More."), marker("gone", "Gone."), marker("x", "X."))
    (shop.vault / "10-WIKI/shop/gone.md").unlink()
    (shop.vault / "10-WIKI/shop/x.md").write_text("---\nprivate: true\n---\nHush.")
    (shop.vault / "10-WIKI/shop/c.md").write_text("# C\n\n> Last updated: today\n\nBy\nhand.\n")
    shop.cli("wiki", "other", "Not ours.", "--project", "blog", "--vault", shop.vault)
    shop.save(marker("db", "We use **Postgres**."))
    assert shop.read(INDEX).endswith(
        "\n\n- `10-WIKI/shop/c.md` — By hand.\n- `10-WIKI/shop/db.md` — We use Postgres.\n"
        "- `10-WIKI/shop/ui.md` — See `@docs/ui.md` and ui.\n"
    )
    assert not (shop.folder / "CLAUDE.md").exists()


def test_a_vault_inside_the_project_is_linked(shop):
    shop.vault = shop.folder / "my notes"
    shop.vault.mkdir()
    shop.cli("rules", "--write", "--vault", shop.vault)
    shop.save(marker("db", "Postgres."))
    assert shop.read(INDEX).endswith("\n\n- [db](../../my%20notes/10-WIKI/shop/db.md) — Postgres.\n")


@pytest.mark.parametrize(("inside", "told"), [("<!-- graphify rewrites the list -->", True), ("- [[7|Theirs]]", False)])
def test_a_block_in_the_instructions_is_left(shop, inside, told):
    text = f"{START}\n{inside}\n{END}\n"
    shop.put("CLAUDE.md", text)
    run = shop.save(marker("db", "Postgres."))
    assert (run.status, "Delete the block" in run.err, shop.read("CLAUDE.md")) == (0, told, text)
