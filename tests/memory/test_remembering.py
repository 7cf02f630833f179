import re

import pytest
from notes_on_disk import TODAY, days_ago, files_holding, links_from, properties, snapshot, text_of

from graphify.errors import GraphifyError


@pytest.fixture
def vault(make_vault, cli, monkeypatch):
    vault = make_vault({})
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    cli("init")
    return vault


def test_a_memory_is_a_note_with_properties_and_links(vault, cli):
    near = vault.remember("Tokens are refreshed by the cookies middleware", project="shop")
    options = "--type correction --tag Auth --tag web_security --project shop --domain Backend --feature login"
    made = cli(
        "remember", "Use httpOnly cookies for tokens", *options.split(), "--trigger", 'no: "x" #1', "--json"
    ).json
    path = "40-MEMORY/correction/Use httpOnly cookies for tokens.md"
    empty = {"conflicts": [], "removed": [], "until": None, "forbids": []}
    assert made == {"id": made["id"], "path": path, "status": "created", **empty}
    assert text_of(vault, path).split("\n") == [
        *("---", f"id: {made['id']}", "type: correction", f"created: {TODAY}", "project: shop", "domain: backend"),
        *("feature: login", "source: explicit", "confidence: high", "reinforced: 0", "importance: 0.5"),
        *(r'trigger: "no: \"x\" #1"', "tags: [auth, web-security]", "---", "", "Use httpOnly cookies for tokens", ""),
        *("Tags: [[auth]] [[web-security]]", "Project: [[50-projects/shop|shop]]"),
        *("Related: [[Tokens are refreshed by the cookies middleware]]", ""),
    ]
    assert links_from(vault, path) == {near.path, "50-projects/shop.md", "unresolved:auth", "unresolved:web-security"}


def test_patterns_and_gotchas_have_their_sections(vault):
    pattern = vault.remember("Guard routes", example="    if a:\n        b()", example_at="a.py:3-4", project="global")
    gotcha = vault.remember("Builds hang", solution="Clear the lock", project="global")
    assert (pattern.path, gotcha.path) == ("40-MEMORY/pattern/Guard routes.md", "40-MEMORY/gotcha/Builds hang.md")
    example = "## Description\n\nGuard routes\n\n## Example\n\n`a.py:3-4`\n\n```py\nif a:\n    b()\n```\n"
    assert text_of(vault, pattern.path).endswith(example)
    assert text_of(vault, gotcha.path).endswith("## Problem\n\nBuilds hang\n\n## Solution\n\nClear the lock\n")
    assert vault.remember("Builds hang", solution="Clear the lock").id == gotcha.id
    assert vault.remember("Builds hang", solution="Restart the runner").status == "created"


def test_tags_are_five_at_most_and_come_from_the_vault(vault, make_vault):
    assert properties(vault, vault.remember("One", tags=[*"abc", "d,e", "f"]).path)["tags"] == [*"abcde"]
    make_vault({"Note.md": "#rate-limit", "Other.md": "#billing"})
    assert properties(vault, vault.remember("The rate limits reset hourly").path)["tags"] == ["rate-limit"]


def test_a_repeat_reinforces_and_a_reversal_is_reported(vault, cli, make_vault):
    first = vault.remember("Always use httpOnly cookies for tokens", source="inferred")
    again = vault.remember("Use httpOnly cookies for tokens.", "correction")
    assert (again.id, again.status) == (first.id, "reinforced")
    assert (
        properties(vault, first.path).items() >= {"reinforced": 1, "source": "explicit", "type": "correction"}.items()
    )
    run = cli("remember", "Never use httpOnly cookies for tokens", "--json")
    assert (run.json["status"], run.json["conflicts"], first.id in run.err) == ("created", [first.path], True)
    assert vault.remember("Always use httpOnly cookies for tokens", project="other").status == "created"
    assert first.path in vault.remember("Use httpOnly cookies for auth tokens").conflicts
    make_vault({".graphify/config.toml": "duplicate_threshold = 0.9"})
    assert vault.remember("Use httpOnly cookies for refresh tokens").conflicts == []


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("../x", "x"),
        ("..\\..\\x", "x"),
        ("/etc/x", "etc x"),
        ("CON", "CON_"),
        ("nul.txt", "nul_.txt"),
        ("🚀 Ship", "🚀 Ship"),
        ("word " * 200, " ".join(["word"] * 14)),
        ("长" * 300, "长" * 50),
        ("提交前运行测试", "提交前运行测试"),
        ("?*:...", "Deploys freeze in December"),
        ("a [[b]] #c | d^e", "a b c d e"),
        ("C# notes.md", "C sharp notes md"),
        (".hidden\n", "hidden"),
        ("Memories.base", "Memories.base 2"),
        ("home", "home 2"),
    ],
    ids=lambda text: text[:12],
)
def test_any_title_gives_a_name_that_can_be_linked(vault, title, name):
    made = vault.remember("Deploys freeze in December", title=title, project="global")
    assert made.path == f"40-MEMORY/fact/{name}.md"
    assert links_from(vault, vault.remember("Deploys freeze in August", project="global").path) == {made.path}


@pytest.mark.parametrize("text", ["```py\nopen", "$$\nx", "<!-- open", "---\na: 1\n---", "<script>", "- ```\n  open"])
def test_no_text_swallows_the_links(vault, text):
    assert links_from(vault, vault.remember(text, project="shop").path) == {"50-projects/shop.md"}


def test_an_open_comment_does_not_hide_the_rest(vault):
    assert "%%a%% `%%` 5%\\% more" in text_of(vault, vault.remember("%%a%% `%%` 5%% more").path)


def test_tag_links_never_lead_into_another_project(vault, cli):
    early = {name: vault.remember("Sessions end at night", tags="auth", project=name) for name in ("shop", "blog")}
    cli("wiki", "auth", "By cookies", "--project", "shop")
    late = vault.remember("Logins are throttled", tags="auth", project="blog")
    assert links_from(vault, early["shop"].path) == {"10-WIKI/shop/auth.md", "50-projects/shop.md"}
    assert links_from(vault, early["blog"].path) == {"unresolved:tags/auth", "50-projects/blog.md"}
    assert links_from(vault, late.path) == {"unresolved:tags/auth", "50-projects/blog.md", early["blog"].path}
    assert cli("lint", "--json").json == {"findings": []}


def test_a_new_name_takes_no_link_from_a_tag_or_a_memory(vault, cli):
    tagged = vault.remember("Queues drain slowly", tags="redis", project="global")
    assert vault.remember("Version seven", title="Redis").path == "40-MEMORY/fact/Redis (fact).md"
    assert links_from(vault, tagged.path) == {"unresolved:redis"}
    first = vault.remember("Invoices are sent monthly", title="Billing", project="global")
    second = vault.remember("Invoices are sent weekly", "decision", project="global")
    cli("wiki", "billing", "By card", "--global")
    assert links_from(vault, second.path) == {first.path}


def test_an_id_survives_renaming_and_moving(vault, cli):
    made = vault.remember("Use pnpm for installs", "preference")
    (vault.root / made.path).rename(vault.root / "00-INBOX/Renamed.md")
    assert cli("reinforce", made.id, "--json").json == {"id": made.id, "path": "00-INBOX/Renamed.md", "reinforced": 1}
    assert vault.remember("Use pnpm for installs").id == made.id
    new = vault.remember("Switch to bun", supersedes=made.id)
    assert links_from(vault, new.path) == {"40-MEMORY/archive/Renamed.md", "50-projects/work.md"}


def test_a_note_written_by_hand_is_a_memory(vault, make_vault, cli):
    make_vault({(path := "40-MEMORY/correction/Tabs.md"): "Indent with tabs\n"})
    rule = {"id": path, "type": "correction", "project": "global", "path": path, "text": "Indent with tabs"}
    assert cli("rules", "--json").json["rules"] == [rule | {"created": None, "until": None, "doubt": ""}]
    assert cli("cleanup", "--json").json["memories"] == [{"id": path, "path": path, "score": -10, "action": "review"}]
    made = vault.remember("Always indent with tabs")
    assert (made.path, properties(vault, path)["id"], properties(vault, path)["reinforced"]) == (path, made.id, 1)


def test_a_superseded_memory_is_marked_and_the_past_can_be_asked_for(vault, cli):
    old = vault.remember("Builds run on Jenkins", "devops", "ci")
    (vault.root / old.path).write_text(text_of(vault, old.path).replace(TODAY, days_ago(10)))
    new = vault.remember("Builds run on Buildkite", supersedes=old.id)
    archived = "40-MEMORY/archive/Builds run on Jenkins.md"
    assert (new.path, new.conflicts) == ("40-MEMORY/devops/Builds run on Buildkite.md", [])

    def found(**options):
        return [(hit.path, hit.superseded_by) for hit in vault.recall("builds", type="devops", **options)]

    assert found() == [(new.path, None), (archived, new.path)]
    assert found(as_of=days_ago(5)) == [(archived, None)]
    assert [rule["id"] for rule in cli("rules", "--json").json["rules"]] == [new.id]


def test_narrowing_a_global_memory_is_said(vault, cli):
    old = vault.remember("Builds run on Jenkins", project="global")
    assert "holds only in work" in cli("remember", "Builds run on Buildkite", "--supersedes", old.id).err


def test_a_forgotten_memory_is_archived_and_not_recalled(vault, cli):
    made = vault.remember("Builds run on Jenkins")
    path = "40-MEMORY/archive/Builds run on Jenkins.md"
    assert cli("forget", made.id, "--json").json == {"id": made.id, "path": path, "status": "archived"}
    assert properties(vault, path)["archived_because"] == "forgotten"
    assert vault.recall("Jenkins") == []
    assert vault.remember("Builds run on Jenkins").status == "created"


@pytest.mark.parametrize("built", [False, True])
def test_a_purged_memory_leaves_no_byte(vault, cli, tmp_path, built):
    made = vault.remember("Zanzibar is the launch codename", trigger="zanzibar!")
    related = vault.remember("The launch codename is announced in May")
    successor = vault.remember("The launch has no codename", supersedes=made.id)
    assert files_holding("zanzibar", vault.root / "40-MEMORY/fact")
    if built:
        cli("build", "--out", tmp_path / "out")
    assert cli("forget", "Zanzibar is the launch codename", "--purge").status == 1
    assert cli("forget", made.id, "--purge", "--json").json["status"] == "purged"
    assert files_holding("zanzibar", vault.root, tmp_path / "graphify-home") == []
    cli("build", "--out", tmp_path / "out")
    assert files_holding("zanzibar", vault.root, tmp_path / "graphify-home", tmp_path / "out") == []
    assert {hit.path for hit in vault.recall("codename", graph=False)} == {related.path, successor.path}


def test_no_argument_carries_a_secret_in(vault, cli, tmp_path):
    key = "ghp_" + "q7Zk2Lm9" * 5
    text = f"a {key} <private>q7Zk2Lm9</private>"
    flags = ["title", "tag", "trigger", "domain", "feature", "solution", "example", "example-at", "project"]
    run = cli("remember", text, *(f"--{flag}={text}" for flag in flags), "--json")
    assert run.json["removed"] == ["API key", "private text"]
    assert cli("journal", text, "--agent", text, "--project", text).status == 0
    assert cli("wiki", text, text, *(f"--{flag}={text}" for flag in ("source", "tag", "agent", "project"))).status == 0
    assert "API key" in run.err
    assert files_holding("q7Zk2Lm9", vault.root, tmp_path / "graphify-home") == []


def test_contacts_can_be_kept(vault):
    assert "ana@example.com" in text_of(vault, vault.remember("Ask ana@example.com").path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "nothing to remember$"),
        (" \n", "nothing to remember$"),
        ("<private>all</private>", "nothing to remember but private text"),
        ("x" * 100_001, "the limit is 100,000"),
    ],
    ids=range(4),
)
def test_nothing_or_too_much_is_refused(vault, text, cause):
    before = snapshot(vault.root)
    with pytest.raises(GraphifyError, match=cause):
        vault.remember(text)
    assert snapshot(vault.root) == before


@pytest.mark.parametrize("value", ["{{title}}", '"{{title}}"', "'{{title}}'"])
def test_the_users_template_overrides_ours(vault, make_vault, value):
    template = (
        f"---\n# mine\nname: {value}\naliases: [{value}]\ntags: [mine]\n---\n# {{{{title}}}}\n\n> {{{{content}}}}\n"
    )
    make_vault({"90-templates/memory.md": template})
    made = vault.remember("It works", title=(title := "@Bob's, {really}"), tags="ours", project="global")
    assert properties(vault, made.path).items() >= {"name": title, "id": made.id}.items()
    assert (properties(vault, made.path)["aliases"], properties(vault, made.path)["tags"]) == (
        [title],
        ["mine", "ours"],
    )
    assert re.fullmatch(
        rf"(?s)---\n# mine\n.*---\n# {re.escape(title)}\n\n> It works\n\nTags: \[\[ours]]\n", text_of(vault, made.path)
    )


def test_a_templates_own_lines_are_no_part_of_the_rule(vault, make_vault, cli):
    make_vault({"90-templates/memory.md": "# {{title}}\n\nLearned on {{date}}\n\n{{content}}\n\n## My thoughts\n"})
    vault.remember("Never push to main")
    assert [rule["text"] for rule in cli("rules", "--json").json["rules"]] == ["Never push to main"]


def test_neither_a_template_nor_a_broken_note_hides_a_repeat(vault, make_vault):
    make_vault(
        {"90-templates/memory.md": "# {{title}}\n\nLearned on {{date}}\n", "40-MEMORY/Push.md": b"push main \xe9"}
    )
    assert vault.remember("Never push to main").id == vault.remember("Never push to main").id
