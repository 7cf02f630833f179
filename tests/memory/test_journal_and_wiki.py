import re

import pytest
from notes_on_disk import TODAY, days_ago, links_from, properties, snapshot, text_of

from graphify.memory.editing import section

HEADINGS = ["Summary", "Learnings", "Auto-Created", "User-Approved Structural Changes", "Notes for Other Agents"]
JOURNAL = f"20-JOURNAL/work/{TODAY}_user.md"
AWKWARD = ["```\ncode\n```", "```\nopen", "## Learnings\nnot a section", "a\n\n```md\n## Sources\n```", "$$\nx\n$$"]


@pytest.fixture
def vault(make_vault, monkeypatch):
    vault = make_vault({})
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    monkeypatch.delenv("CLAUDECODE", raising=False)
    return vault


def entries(vault, heading):
    return re.sub(r"\s+\^\w+", "", section(text_of(vault, JOURNAL), heading))


def test_a_journal_has_five_sections_and_no_entry_twice(vault, cli):
    runs = [cli("journal", text, "--json").json for text in ("First one", "Second", "First  one")]
    assert runs == [{"path": JOURNAL, "status": status} for status in ("added", "added", "unchanged")]
    cli("journal", "Mind the cache", "--section", "notes")
    assert re.findall("(?m)^## (.*)", text_of(vault, JOURNAL)) == HEADINGS
    assert [entries(vault, name) for name in HEADINGS] == ["- First one\n- Second", "", "", "", "- Mind the cache"]
    assert cli("journal", "x", "--agent", "../Bot", "--global", "--json").json["path"] == f"20-JOURNAL/{TODAY}_bot.md"


@pytest.mark.parametrize("text", AWKWARD)
def test_no_text_breaks_out_of_its_section(vault, cli, text):
    for command in (["journal", text], ["journal", "Next"], ["wiki", "a", text], ["wiki", "a", "Plain"]):
        assert cli(*command).status == 0
    assert entries(vault, "Summary").endswith("\n- Next")
    assert re.findall("(?m)^## (.*)", text_of(vault, JOURNAL)) == HEADINGS
    assert section(text_of(vault, "10-WIKI/work/a.md"), "Current state") == "Plain"
    assert cli("lint", "--json").json == {"findings": []}


def test_an_update_replaces_the_state_and_the_journal_keeps_the_old_one(vault, cli):
    path = "10-WIKI/work/auth-refresh.md"
    cli("wiki", "auth-refresh", "Tokens last a day.", "--project", "blog")
    assert cli("wiki", "Auth Refresh", "Tokens last an hour.", "--json").json == {"path": path, "status": "created"}
    (vault.root / path).write_text(text_of(vault, path).replace("an hour", "two hours") + "\n## Mine\n\nKept.\n")
    update = ("wiki", "auth_refresh", "Tokens last ten minutes.", "--source", "RFC\n6749", "--source", "", "--json")
    assert [cli(*update).json["status"] for _ in range(2)] == ["updated", "unchanged"]
    page = text_of(vault, path)
    assert (section(page, "Current state"), section(page, "Mine")) == ("Tokens last ten minutes.", "Kept.")
    assert [line for line in section(page, "Sources").split("\n") if "[[" not in line] == ["- RFC 6749"]
    assert "Tokens last two hours." in entries(vault, "Learnings")
    assert links_from(vault, path) == {JOURNAL, "50-projects/work.md"}
    assert links_from(vault, JOURNAL) == {path, "50-projects/work.md"}
    assert cli("lint", "--json").json == {"findings": []}


def test_a_page_written_by_hand_is_updated_in_place(vault, make_vault, cli):
    make_vault({(path := "10-WIKI/Rate Limits.md"): "# Rate limits\n\nIntro\n\n## Current Truth\n\nTen\n"})
    assert cli("wiki", "rate-limits", "Twenty", "--global", "--json").json == {"path": path, "status": "updated"}
    assert "# Rate limits\n\nIntro\n\n## Current Truth\n\nTwenty\n\n## Sources\n" in text_of(vault, path)
    assert properties(vault, path) == {"updated": TODAY}


@pytest.mark.parametrize(
    ("topic", "name"), [("../x", "x"), ("CON", "con_"), ("认证", "认证"), ("C++", "cpp"), ("?!", None)]
)
def test_a_topic_names_a_page_in_the_vault(vault, cli, topic, name):
    assert cli("wiki", topic, "Text", "--global").status == (0 if name else 1)
    assert [path for path in snapshot(vault.root) if "WIKI" in path] == ([f"10-WIKI/{name}.md"] if name else [])


def test_lint_finds_stale_pages_and_duplicate_topics(vault, make_vault, cli):
    def page(age, state="x"):
        return f"---\nupdated: {days_ago(age)}\n---\n## Current state\n{state}\n"

    state = "Invoices are sent monthly through the payment provider"
    make_vault(
        {
            "10-WIKI/fresh.md": page(30),
            "10-WIKI/behind.md": page(31),
            "10-WIKI/quiet.md": page(180),
            "10-WIKI/ancient.md": page(181),
            f"20-JOURNAL/{TODAY}_me.md": "[[fresh]] [[behind]]",
            "10-WIKI/shop/refresh-tokens.md": page(0),
            "10-WIKI/shop/token-refresh.md": page(0),
            "10-WIKI/blog/token-refresh.md": page(0),
            "10-WIKI/billing.md": page(0, state),
            "10-WIKI/invoices.md": page(0, state + "."),
            "90-templates/billing.md": "---\ntype: wiki\nproject: global\n---\n",
        }
    )
    assert [
        (one["path"], one["kind"]) for one in cli("lint", "--json").json["findings"] if one["kind"] != "orphan"
    ] == [
        ("10-WIKI/ancient.md", "stale-page"),
        ("10-WIKI/behind.md", "stale-page"),
        ("10-WIKI/invoices.md", "duplicate-topic"),
        ("10-WIKI/shop/token-refresh.md", "duplicate-topic"),
    ]
