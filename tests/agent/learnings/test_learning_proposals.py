import pytest
from learning_setup import marker, said, shop_fixture  # noqa: F401

RULE = marker("logs", "Never log tokens, because they might leak.", "convention")


def proposed(run):
    return [(one["change"], one["name"]) for one in run.json["proposals"]]


@pytest.mark.parametrize(
    ("kind", "body", "is_rule"),
    [
        ("convention", "Prices are always in cents.", True),
        ("convention", "Göçleri asla elle düzenleme.", True),
        ("anti-pattern", "It hung. Never sleep in a handler.", True),
        ("decision", "Clients must always retry: the queue may drop calls.", True),
        ("discovery", "The cache never expires.", False),
        ("bug-fix", "Always check for null.", False),
        ("convention", "We should probably always use cents.", False),
        ("convention", "Almost always use cents.", False),
        ("convention", "Always use cents where possible.", False),
        ("convention", "Never use floats. I think that is right.", False),
        ("convention", "Set `restart: always` in compose files.", False),
    ],
)
def test_only_a_plain_always_or_never_is_a_rule(shop, kind, body, is_rule):
    assert proposed(shop.save(marker("money", body, kind))) == [("new-rule", "money")] * is_rule


def test_a_hedge_is_no_rule_even_if_asked_for(shop):
    run = shop.save(marker("money", "Maybe use cents.", change="new-rule"))
    assert (proposed(run), shop.state_of("money")) == ([], "Maybe use cents.")


def test_a_skill_takes_two_occurrences(shop):
    file = shop.transcript(marker("release", "Tag, then build.", "pattern"))
    assert proposed(shop.run("save", file, file, "--json")) == []
    assert proposed(shop.run("save", file, "--json")) == []
    run = shop.save(said(marker("release", "Tag, build, then upload.", "pattern"), "2026-03-11"))
    assert [one["text"] for one in run.json["proposals"]] == ["Tag, build, then upload."]


def test_all_five_wait_in_one_batch_and_approval_carries_them_out(shop):
    shop.put(".claude/agents/api.md", "# API\n")
    shop.put(".claude/skills/deploy/SKILL.md", "# Deploy\n")
    lines = [
        RULE,
        marker("release", "Tag first.", "pattern"),
        marker("release", "Tag, then build.", "pattern"),
        marker("invoices", "Invoices need an owner.", agent="billing"),
        marker("scope", "It also owns webhooks.", agent="api", change="agent-identity"),
        marker("steps", "Migrate before the restart.", skill="deploy", change="skill-core"),
    ]
    run = shop.save(*lines)
    assert proposed(run) == [
        ("new-rule", "logs"),
        ("new-skill", "release"),
        ("new-agent", "billing"),
        ("agent-identity", "api"),
        ("skill-core", "deploy"),
    ]
    assert sorted(file.read_text() for file in shop.folder.glob(".claude/**/*.md")) == ["# API\n", "# Deploy\n"]
    assert shop.run("scan", "--json").json["proposals"] == run.json["proposals"]

    first = shop.run("approve", run.json["proposals"][0]["id"], "--json")
    assert (len(first.json["proposals"]), first.json["approved"][0]["path"].split("/")[1]) == (4, "preference")
    assert "Never log tokens" in shop.cli("rules", "--vault", shop.vault).out
    assert shop.run("approve", "--all", "--json").json["proposals"] == []
    assert shop.read(".claude/skills/release/SKILL.md").startswith(
        '---\nname: release\ndescription: "Tag, then build."'
    )
    assert shop.read(".claude/agents/billing.md").startswith("---\nname: billing\ndescription: ")
    assert shop.read(".claude/agents/api.md") == "# API\n\n## Approved Changes\n\n- It also owns webhooks.\n"
    assert shop.read(".claude/skills/deploy/SKILL.md").endswith("- Migrate before the restart.\n")
    assert shop.journal().rpartition("## User-Approved Structural Changes")[2].count("- Approved ") == 5

    before = shop.files()
    shop.lose_state()
    assert (proposed(shop.save(*lines)), shop.files()) == ([], before)


def test_a_rejected_one_is_not_proposed_again(shop):
    (proposal,) = shop.save(RULE).json["proposals"]
    assert shop.run("reject", proposal["id"]).out == f"Rejected {proposal['id']}, new-rule logs\n"
    assert "- Rejected new-rule `logs`: Never log tokens" in shop.journal()
    assert shop.run("approve", proposal["id"]).status == 1
    assert proposed(shop.save(said(RULE.replace("Never", "Please, never"), "2026-03-11"))) == []
    shop.lose_state()
    assert proposed(shop.save(RULE)) == []
    assert not (shop.vault / "40-MEMORY").exists()


def test_an_unknown_id_decides_nothing(shop):
    (proposal,) = shop.save(RULE).json["proposals"]
    assert shop.run("approve", proposal["id"], "nonsense").status == 1
    assert shop.run("scan", "--json").json["proposals"] == [proposal]


@pytest.mark.parametrize("days", [("10", "11"), ("11", "10")])
def test_of_two_opposite_rules_the_newer_waits(shop, days):
    for day in days:
        body = f"{'Always' if day == '11' else 'Never'} squash commits before merging."
        run = shop.save(said(marker("git", body, "convention"), f"2026-03-{day}"))
    assert [one["text"] for one in run.json["proposals"]] == ["Always squash commits before merging."]


def test_an_approval_that_was_killed_makes_one_memory(shop, monkeypatch):
    shop.save(RULE)

    def killed(*_, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("graphify.agent.learnings.record.add_entry", killed)
        assert shop.run("approve", "--all").status == 130
    (done,) = shop.run("approve", "--all", "--json").json["approved"]
    assert (len(list(shop.vault.glob("40-MEMORY/*/*"))), "reinforced: 0" in shop.note(done["path"])) == (1, True)
