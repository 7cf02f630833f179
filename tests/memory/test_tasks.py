import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphify.memory.tasks import category_of, take_task
from graphify.memory.writer import write
from graphify.settings import VaultSettings

BY_HAND = """---
project: Shop
---
# Errands

- [ ] Renew the domain #infra 📅 2026-03-01
    * [x] Ask for the invoice
1. [/] Draft the post ^post
> - [-] Move to Jenkins
- [ ] Get the keys from Ops #Blocked
- [ ]
- [a link](x.md)

```md
- [ ] Only an example
```
"""


@pytest.fixture
def tasks(cli, make_vault, monkeypatch):
    vault = make_vault({"Other.md": "- [ ] Outside the inbox\n"})
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    monkeypatch.chdir(vault.root)

    def run(*arguments):
        done = cli("tasks", *arguments, "--json")
        assert done.status == 0, done.err
        return done.json.get("tasks", done.json)

    run.vault, run.note = vault, vault.root / "00-INBOX" / "Tasks.md"
    return run


def test_a_task_is_a_checkbox_with_a_category_and_an_id(tasks):
    task = tasks("add", "Rotate the staging certificate")["task"]
    assert tasks.note.read_text().splitlines()[task["line"] - 1] == (
        f"- [ ] Rotate the staging certificate #infra ^{task['id']}"
    )
    assert tasks() == [task]


@pytest.mark.parametrize("spelling", ["{}", "\ufeff{}"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_checkboxes_written_by_hand_count_and_only_the_box_changes(tasks, make_vault, spelling, line_end):
    text = spelling.format(BY_HAND.replace("\n", line_end))
    note = make_vault({"00-INBOX/Errands.md": text}).root / "00-INBOX/Errands.md"
    assert [(one["text"], one["status"], one["category"], one["line"]) for one in tasks("--all")] == [
        ("Renew the domain", "open", "infra", 6),
        ("Ask for the invoice", "done", "", 7),
        ("Draft the post", "open", "", 8),
        ("Move to Jenkins", "cancelled", "", 9),
        ("Get the keys from Ops", "open", "", 10),
    ]
    assert [one["text"] for one in tasks("--blocked", "--project", "shop")] == ["Get the keys from Ops"]
    tasks("done", "post", tasks("--category", "Infra")[0]["id"])
    assert note.read_bytes().decode() == text.replace("[ ] Renew", "[x] Renew").replace("[/]", "[x]")


def test_ticking_in_obsidian_counts(tasks):
    task = tasks("add", "Renew the domain")["task"]
    tasks.note.write_text(tasks.note.read_text().replace("[ ]", "[x]").replace(" ^", " ✅ 2026-03-01 ^"), "utf-8")
    assert tasks() == []
    assert tasks("--all") == [task | {"status": "done"}]


def test_an_open_task_is_not_added_twice_but_a_done_one_may_come_up_again(tasks):
    first = tasks("add", "Rotate the staging certificate")["task"]
    assert tasks("add", "please rotate the staging certificate.") == {"task": first, "status": "unchanged"}
    assert tasks("add", "Rotate the production certificate")["status"] == "created"
    tasks("done", "staging")
    assert tasks("add", "Rotate the staging certificate")["task"]["id"] != first["id"]


def test_of_two_equal_checkboxes_the_open_one_is_completed(tasks, make_vault):
    make_vault({"00-INBOX/Tasks.md": "- [x] Water the plants\n- [ ] Water the plants\n"})
    tasks("done", "water")
    assert tasks.note.read_text() == "- [x] Water the plants\n- [x] Water the plants\n"


def test_typed_tags_and_links_are_live_and_the_rest_stays_text(tasks):
    text = "Fix #home [[Other]] ![x](http://x/y.png) ![[Embed]] [[a%%b]] [[J|origin]] <b> %% C:\\temp `a#b` ^other"
    task = tasks("add", text.replace(" <b>", "\n<b>"))["task"]
    assert (task["text"], task["origin"]) == (text, "")
    linked = {target for _, target in tasks.vault.graph().out_edges("00-INBOX/Tasks.md")}
    assert linked == {"Other.md", "tag:bug", "tag:home"}


def test_a_typed_tag_gives_the_category_or_blocks_the_task(tasks):
    task = tasks("add", "Fix the #video intro #blocked")["task"]
    assert (task["text"], task["category"], task["blocked"]) == ("Fix the intro", "video", True)
    assert tasks("add", "Fix the #video intro #blocked")["status"] == "unchanged"
    assert tasks.note.read_text().endswith(f"\n- [ ] Fix the #video intro #blocked ^{task['id']}\n")


def test_what_the_user_did_not_type_stays_text(tasks):
    task = write(tasks.vault.root, lambda writer: take_task(writer, "Fix #blocked [[Other]]")).task
    assert (task.text, task.blocked) == ("Fix #blocked [[Other]]", False)


@given(text=st.text("ab #^[]\\|<%*-x", max_size=12))
def test_any_text_reads_back_as_it_was_given(tasks, text):
    tasks.note.unlink(missing_ok=True)
    said = " ".join(f"Do {text}".split()).replace("<%", "< %")  # Templater would run it
    assert tasks("add", "--category", "app", f"Do {text}")["task"]["text"] == said


def test_secrets_are_left_out(tasks):
    tasks("add", "Revoke ghp_" + "a1B2" * 9)
    assert "a1B2" not in tasks.note.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", " "], "nothing to put"),
        (["add", "word " * 200], "limit is 500"),
        (["add", "Paint the shed", "--category", "garden"], "there are infra, n8n"),
        (["done", "the"], "fits several"),
        (["done", "t0000000"], "no task"),
    ],
)
def test_a_fault_is_named_and_changes_nothing(tasks, cli, arguments, message):
    tasks("add", "Renew the domain"), tasks("add", "Draft the post")
    before = tasks.note.read_text()
    run = cli("tasks", *arguments)
    assert (run.status, tasks.note.read_text()) == (1, before)
    assert message in run.err


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("Fix the login page", "bug"),
        ("Rotate the TLS certificate on staging", "infra"),
        ("Fix the n8n invoice workflow", "n8n"),
        ("Compare three vector databases", "research"),
        ("Add subtitles to the launch video", "video"),
        ("Add a logout button", "app"),
        ("Send the contract", "project"),
    ],
)
def test_the_words_choose_the_category(text, category):
    assert category_of(text, VaultSettings()) == category


def test_categories_are_a_setting(tasks, make_vault):
    make_vault({".graphify/config.toml": 'task_categories = ["Home Office", "garden", "other"]'})
    added = [
        tasks("add", text)["task"]["category"] for text in ("Weed the garden", "Tidy the home office", "Fix it all")
    ]
    assert added == ["garden", "home-office", "other"]
