import json
import os
from pathlib import Path

import pytest

from graphify.agent.capture.tasks import tasks_in_prompt, tasks_in_reply
from models.chat_servers import Answer, Says, running

REPLY = """The refresh race is fixed, and all 48 tests pass.

## Next steps
1. Rotate the staging signing key.
2. Add a regression test for three tabs
3. The old cookie remains valid for a day

I'm blocked on the production credentials. Want me to open a PR?"""


@pytest.fixture
def turn(client, cli, make_vault):
    make_vault({".graphify/config.toml": "extract_tasks = true"})

    def end(prompt=None, reply=None):
        for role, text in (("user", prompt), ("assistant", reply)):
            if text:
                client.said(role, text)
        assert client.hook("Stop") is None
        return {task["text"]: task for task in cli("tasks", "--json").json["tasks"]}

    return end


def test_nothing_is_extracted_unless_the_vault_asks_for_it(client):
    client.said("user", "Remind me to renew the domain")
    client.hook("Stop")
    assert not (client.vault.root / "00-INBOX").exists()


def test_open_items_become_tasks_that_link_to_where_they_came_up(turn, client, cli):
    tasks = turn("Fix the race. Also, remind me to renew the domain.", REPLY)
    assert {text: (task["category"], task["blocked"]) for text, task in tasks.items()} == {
        "Renew the domain": ("project", False),
        "Blocked on the production credentials": ("project", True),
        "Rotate the staging signing key": ("infra", False),
        "Add a regression test for three tabs": ("bug", False),
    }
    note, block = tasks["Renew the domain"]["origin"].split("#")
    (line,) = [one for one in (client.vault.root / f"{note}.md").read_text("utf-8").split("\n") if one.endswith(block)]
    assert "remind me to renew the domain" in line
    assert tasks["Renew the domain"]["path"] == "00-INBOX/shop tasks.md"
    assert not [one for one in client.vault.graph() if one.startswith("unresolved:")]
    assert client.log == ""


def test_no_task_repeats_or_returns_once_it_is_ticked_or_deleted(turn, client):
    turn("Fix the race", REPLY)
    note = client.vault.root / "00-INBOX/shop tasks.md"
    lines = note.read_text("utf-8").replace("[ ] Rotate", "[x] Rotate").splitlines(keepends=True)
    note.write_text("".join(line for line in lines if "regression" not in line), "utf-8")
    assert list(turn()) == list(turn("And now?", REPLY)) == ["Blocked on the production credentials"]
    client.session = "two"
    assert len(turn("Go on", "You'll still need to rotate the staging signing key.")) == 1


def test_the_agents_own_list_adds_tasks_and_completes_them(turn, client):
    def listing(*statuses):
        names = ("Write the migration", "Update the changelog")
        client.used("TodoWrite", todos=[{"content": a, "status": b} for a, b in zip(names, statuses, strict=True)])

    client.said("user", "Add the column")
    listing("completed", "pending")
    assert list(turn(None, "Stopping here.")) == ["Update the changelog"]
    client.said("user", "Go on")
    listing("completed", "completed")
    assert turn(None, "All done.") == {}


def test_a_secret_reaches_neither_task_nor_journal(turn, client):
    assert turn("Remind me to revoke the token ghp_" + "a1B2" * 9, "Noted.")
    assert not any("a1B2" in note.read_text("utf-8") for note in client.vault.root.rglob("*.md"))


def test_a_model_must_quote_what_was_said_and_the_rules_stand_in_when_it_fails(turn):
    tasks = [
        {"task": "Shorten the old cookie's life", "quote": "The old cookie remains valid", "category": "app"},
        {"task": "Wire money to the vendor", "quote": "The vendor is waiting", "category": "app"},
    ]
    with running(Says(json.dumps({"tasks": [task | {"blocked": False} for task in tasks]}))) as server:
        settings = Path(os.environ["GRAPHIFY_HOME"], "config", "config.toml")
        settings.parent.mkdir(exist_ok=True)
        settings.write_text(f'classify_model = "small"\nchat_url = "{server.url}"')
        assert list(turn("Look at the race", REPLY)) == ["Shorten the old cookie's life"]
        server.usual = Answer(404)
        assert "Rotate the staging signing key" in turn("And now?", REPLY)


@pytest.mark.parametrize(
    ("prompt", "task"),
    [
        ("TODO: upgrade Postgres to 17", "Upgrade Postgres to 17"),
        ("Can you remind me tomorrow to email the auditor?", "Email the auditor"),
        ("add a task to document the retry policy", "Document the retry policy"),
        ("Looks good. We should add rate limiting at some point.", "Add rate limiting at some point"),
        ("Later we’ll need to migrate the old invoices", "Migrate the old invoices"),
        ("Amintește-mi să plătesc factura de hosting", "plătesc factura de hosting"),
        ("Sertifikayı yenilemeyi hatırlat", "Sertifikayı yenilemeyi"),
        ("提醒我更新证书", "更新证书"),
        ("We should add caching later, but for now just fix the test.", "Add caching later"),
        ("Note to self: rotate the keys", "Rotate the keys"),
        ("Note to self: staging shares its database with QA", None),
        ("Add a task to the queue when a user signs up", None),
        ("Follow-up: why does the second test fail?", None),
        ("Remind me to what extent the cache is shared", None),
        ("提醒我这个函数是做什么的", None),
        ("Bu fonksiyonun ne yaptığını hatırlat", None),
        ("We need to upgrade to Python 3.12 or later", None),
        ("We need to make the cache eventually consistent", None),
        ("Let's add a banner that shows on Monday", None),
        ("Let's look at this again tomorrow", None),
        ("We need to add rate limiting.", None),
        ("Should we add rate limiting later?", None),
        ("Remind me how the retry policy works", None),
        ("We should fix that later", None),
        ("Next time you should run the tests first", None),
        ("Explain this:\n```\n# TODO: remove the shim\n```", None),
        ("What does this do?\n// TODO: remove the shim", None),
    ],
)
def test_what_the_user_puts_off(prompt, task):
    assert [item.text for item in tasks_in_prompt(prompt)] == ([task] if task else [])


@pytest.mark.parametrize(
    ("reply", "tasks"),
    [
        ("Done. You'll need to restart the worker on staging.", ["Restart the worker on staging"]),
        ("The next step is to backfill the new column.", ["Backfill the new column"]),
        ("- [x] Write the migration\n- [ ] Update the changelog", ["Update the changelog"]),
        ("**Remaining work:**\n- Wire up the `retry` flag\n- Test coverage is low", ["Wire up the `retry` flag"]),
        ("剩余：\n- 更新部署文档", ["更新部署文档"]),
        ("Next steps:\r\n+ Deploy to staging\r\n• Update the docs\r\n", ["Deploy to staging", "Update the docs"]),
        ("**Next steps**\n- Deploy to staging\n- Build time went from 40s to 12s", ["Deploy to staging"]),
        ("## Blockers\n- Missing credentials for staging", ["Missing credentials for staging"]),
        ("I couldn't run the tests without Docker.", ["Couldn't run the tests without Docker"]),
        ("I couldn't run the tests at first, but all 40 pass now.", []),
        ("The blocker was a missing variable, which I set.", []),
        ("Users can't continue without accepting the terms. Blocked requests get a 403.", []),
        ("这个调用是非阻塞的。剩下的测试都通过了。", []),
        ("API-ul rămâne neschimbat după modificare.", []),
        ("I'm waiting for your go-ahead.", []),
        ("Blockers:\n- None at this time", []),
        ("Remaining work:\n- Docs — already updated\n- Add the index (done)\n- Update the docs ✅", []),
        ("Possible next steps:\n- Add caching", []),
        ("## Test plan\n- [ ] Check the logout button", []),
        ("Remember to call `close()` when you're done with the client.", []),
        ("You'll need to restart the dev server to see the change.", []),
        ("I added the index and updated the docs.", []),
        ("Nothing remains to do. The old API remains available.", []),
        ("Next steps (optional):\n- Add a dark theme", []),
        ("You'll need to set a proxy if you are behind a firewall.", []),
        ("Should I still need to update the docs?", []),
        ("To run it:\n1. Install Node\n2. Run the server", []),
    ],
)
def test_what_the_agent_leaves_open(reply, tasks):
    assert [item.text for item in tasks_in_reply(reply)] == tasks
