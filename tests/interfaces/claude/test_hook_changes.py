"""What becomes of the model's word on a prompt. A table stands in for the model; the real one is in `integration`."""

import time

import pytest

from graphify.agent import jobs
from graphify.agent.capture import change_gate, saving
from graphify.agent.capture.successors import capture_of
from graphify.agent.project_memory import Metadata
from graphify.errors import GraphifyError
from graphify.memory.reversals import learned
from graphify.memory.reversals.learned import Scores
from graphify.support.buffer import buffer_file, using_buffer

RULE = "The blog is built with Jekyll."
CHANGE = "Jekyll has had its day, the blog went over to Eleventy."
NEWS = "I think Jekyll has had its day, I moved the blog to Eleventy"  # the hook notes nothing of it
KEY = "sk-ant-" + "api03-Zx9Qw8Er7Ty6Ui5Op4As3Df2"
YES, NO = Scores(1, 1, 1, 1), Scores(-1, -1, -1, -1)


@pytest.fixture
def answers(monkeypatch):
    """The scores for each rule, against any passage that says `had its day`."""
    table = {RULE: YES}

    def scores_of(passage, rule):
        return table.get(rule, NO) if "had its day" in passage else NO

    monkeypatch.setattr(change_gate, "has_inference", lambda: True)
    monkeypatch.setattr(learned, "nearest_rules", lambda _, rules: range(len(rules)))
    monkeypatch.setattr(learned, "scores_of", scores_of)
    return table


@pytest.fixture
def shop(client, answers):
    client.vault.remember(RULE, project="shop")
    return client


def say(client, prompt):
    return (client.hook("UserPromptSubmit", prompt=prompt) or {}).get("systemMessage", "")


def test_the_new_word_takes_the_rules_place_and_the_next_prompt_tells_of_it(shop):
    say(shop, f"{CHANGE} Can you add a tags page?")
    assert list(shop.active_memories) == [CHANGE]
    assert "supersedes" in shop.active_memories[CHANGE]
    told = say(shop, "thanks")
    assert f"graphify retired: {RULE} (`graphify restore m" in told
    assert (say(shop, "thanks"), shop.log) == ("", "")


@pytest.mark.parametrize(("more", "is_kept"), [("", False), (" Plain HTML is fine.", True)])
def test_a_retraction_is_kept_only_if_it_says_what_holds_now(shop, monkeypatch, more, is_kept):
    monkeypatch.setattr(learned, "scores_of", lambda *_: YES)
    prompt = f"Forget what I said about Jekyll.{more}"
    assert f"graphify retired: {RULE}" in say(shop, prompt)
    assert list(shop.active_memories) == [prompt] * is_kept
    assert say(shop, "thanks") == f"graphify noted: {prompt}" * is_kept


def test_a_restored_rule_outlives_a_repeat_of_the_prompt(shop):
    say(shop, CHANGE)
    shop.vault.restore("The blog is built with Jekyll")
    say(shop, CHANGE)
    assert set(shop.active_memories) == {RULE, CHANGE}


@pytest.mark.parametrize("doubt", ["changes", "whole"])
def test_a_likely_or_partial_reversal_is_an_unsettled_pair(shop, answers, doubt):
    answers[RULE] = YES._replace(**{doubt: max(getattr(learned.weights().bars.likely, doubt), -1)})
    say(shop, CHANGE)
    assert set(shop.active_memories) == {RULE, CHANGE}
    assert "may_conflict_with" in shop.active_memories[CHANGE]


def test_a_long_pair_needs_a_higher_score():
    bars = learned.weights().bars
    verdicts = [learned.verdict_from(CHANGE * n, {"a": RULE}, {"a": bars.sure}, bars) for n in (1, 5)]
    assert verdicts == [(["a"], []), ([], ["a"])]


def test_only_the_rule_that_fits_best_is_retired(shop, answers):
    answers["Posts are written in Markdown."] = YES._replace(about=0.9)
    shop.vault.remember("Posts are written in Markdown.", project="shop")
    say(shop, CHANGE)
    assert set(shop.active_memories) == {"Posts are written in Markdown.", CHANGE}


def test_a_rule_on_another_matter_is_not_the_successor(shop):
    say(shop, f"{CHANGE}\n\nAlso, always sign your commits.")
    assert {text: "supersedes" in note for text, note in shop.active_memories.items()} == {
        CHANGE: True,
        "Always sign your commits.": False,
    }


def test_a_change_is_found_in_a_long_prompt(shop):
    tasks = " ".join(f"Look at the failing check number {number} and tell me what it needs." for number in range(6))
    say(shop, f"{tasks} {CHANGE} {tasks}")
    assert list(shop.active_memories) == [CHANGE]


@pytest.mark.parametrize(
    "prompt",
    [
        f"Off the record: {CHANGE}",
        f"Have a look at this <private>{CHANGE}</private>",
        f"What does this mean?\n```\n{CHANGE}\n```",
        "Jekyll has had its day, nu mai folosim asta pentru că este prea încet și nu ne place",
    ],
)
def test_what_is_not_the_users_open_word_in_english_is_not_weighed(shop, prompt):
    say(shop, prompt)
    assert RULE in shop.active_memories


def test_a_change_for_a_while_retires_no_lasting_rule(shop):
    say(shop, "Jekyll has had its day, the blog went over to Eleventy until Friday.")
    assert RULE in shop.active_memories


def test_a_global_rule_is_only_doubted(client, answers):
    client.vault.remember(RULE, project="global")
    say(client, CHANGE)
    assert set(client.active_memories) == {RULE, CHANGE}


def test_a_secret_never_reaches_the_queue(shop, monkeypatch):
    monkeypatch.setattr(jobs, "start_worker", lambda _: None)
    say(shop, f"{CHANGE} The key is now {KEY}")
    [(payload,)] = shop.rows("SELECT payload FROM jobs WHERE kind = 'prompt'")
    assert "had its day" in payload
    assert KEY not in payload


def test_a_prompt_that_reverses_nothing_leaves_no_word(shop):
    prompt = "the zeppelin page is no longer loading now, can you look"
    assert change_gate.passages_to_weigh(prompt)
    say(shop, prompt)
    files = buffer_file(shop.vault.root).parent.iterdir()
    assert (
        list(shop.active_memories),
        [file for file in files if file.is_file() and b"zeppelin" in file.read_bytes()],
    ) == (
        [RULE],
        [],
    )


def test_a_plain_task_is_not_queued(answers):
    assert change_gate.passages_to_weigh("why is the checkout test failing?") == []


def test_taking_it_back_restores_the_rule(shop):
    say(shop, CHANGE)
    say(shop, "don't remember that")
    assert list(shop.active_memories) == [RULE]


def test_taking_back_a_prompt_that_left_nothing_spares_the_one_before(shop):
    say(shop, "Always sign your commits.")
    say(shop, "the zeppelin page is no longer loading now, can you look")
    say(shop, "don't remember that")
    assert "Always sign your commits." in shop.active_memories


def test_what_the_agent_stored_in_answer_is_not_retired(client, answers, monkeypatch):
    monkeypatch.setattr(jobs, "start_worker", lambda _: None)
    say(client, CHANGE)
    client.rows(f"UPDATE jobs SET time = {time.time() - 5}")
    client.vault.remember(RULE, project="shop")
    client.work()
    assert RULE in client.active_memories


def test_a_model_that_fails_loses_no_capture(shop, monkeypatch):
    def fail(*_):
        raise GraphifyError("holds no model that can be run")

    monkeypatch.setattr(learned, "scores_of", fail)
    say(shop, "From now on, always sign your commits.")
    assert set(shop.active_memories) == {RULE, "Always sign your commits."}
    assert "weighed without the model" in shop.log


@pytest.mark.parametrize(
    "memory",
    [
        f"{RULE} Never publish on Fridays.",
        "Always build the blog with Jekyll, and never commit generated images.",
        "For the website:\n- build the blog with Jekyll\n- check the links\n- purge the CDN",
    ],
)
def test_a_memory_with_a_rule_that_the_prompt_does_not_touch_is_only_doubted(client, answers, memory):
    answers[memory] = YES
    client.vault.remember(memory, project="shop")
    say(client, CHANGE)
    assert set(client.active_memories) == {memory, CHANGE}
    assert "may_conflict_with" in client.active_memories[CHANGE]


@pytest.mark.parametrize(
    "memory",
    [
        f"{RULE} It came with the theme and everyone knows it.",
        "Always build the blog with Jekyll, the host has nothing else.",
        "Always use Jekyll. Always use Jekyll for the blog.",
    ],
)
def test_a_reason_or_a_repetition_is_retired_with_its_rule(client, answers, memory):
    answers[memory] = YES
    client.vault.remember(memory, project="shop")
    say(client, CHANGE)
    assert list(client.active_memories) == [CHANGE]


def test_a_restored_rule_is_only_doubted_when_the_change_comes_in_other_words(shop):
    say(shop, CHANGE)
    shop.vault.restore("The blog is built with Jekyll")
    say(shop, "That generator has had its day, we went over to something newer.")
    assert RULE in shop.active_memories
    assert sum("may_conflict_with" in note for note in shop.active_memories.values()) == 1


def store(client, text, **metadata):
    client.vault.project_memory(client.project).store(text, Metadata(**metadata))


@pytest.mark.parametrize("names_the_rule", [False, True])
def test_a_change_that_the_agent_stores_too_is_kept_once(shop, names_the_rule):
    old = shop.active_memories[RULE]["id"]
    say(shop, NEWS)
    store(shop, "Build the blog with Eleventy.", supersedes=old * names_the_rule)
    assert list(shop.active_memories) == ["Build the blog with Eleventy."]
    assert f"graphify retired: {RULE}" in say(shop, "thanks")


def test_the_agents_wording_takes_over_the_doubt(shop, answers):
    answers[RULE] = YES._replace(whole=-1)
    say(shop, NEWS)
    store(shop, "The blog went to Eleventy.")
    assert set(shop.active_memories) == {RULE, "The blog went to Eleventy."}
    assert "may_conflict_with" in shop.active_memories["The blog went to Eleventy."]


def test_another_lesson_on_the_subject_replaces_nothing(shop):
    say(shop, NEWS)
    store(shop, "Eleventy needs a restart when the blog's image cache is cleared.")
    assert NEWS in shop.active_memories


def test_the_middle_of_a_long_comment_is_not_queued(answers):
    filler = "The weather was fine and we walked along the river for a while. " * 4
    assert "Jekyll" not in str(change_gate.passages_to_weigh(f"Tidy this up. %% {filler}{CHANGE} {filler}%%"))


def files_with(client, word):
    files = buffer_file(client.vault.root).parent.iterdir()
    return [file.name for file in files if file.is_file() and word in file.read_bytes()]


def test_no_word_stays_in_the_log_of_a_buffer_that_another_process_has_open(shop):
    with using_buffer(shop.vault.root):
        say(shop, "the zeppelin page is no longer loading now, can you look")
        assert files_with(shop, b"zeppelin") == []


def test_a_job_that_cannot_be_done_keeps_only_its_captures_after_an_hour(shop, monkeypatch):
    monkeypatch.setattr(jobs, "start_worker", lambda _: None)
    say(shop, "the zeppelin page is no longer loading now, can you look")
    say(shop, "From now on, always sign your commits. Why is the zeppelin page no longer loading?")
    shop.rows("UPDATE jobs SET time = time - 4000")
    assert len(shop.rows("SELECT 1 FROM jobs WHERE instr(payload, 'zeppelin')")) == 2
    monkeypatch.setattr(saving, "save_prompt", lambda *_: 1 / 0)
    shop.work()
    [(payload,)] = shop.rows("SELECT payload FROM jobs")
    assert ("sign your commits" in payload, files_with(shop, b"zeppelin")) == (True, [])


def test_a_task_is_cut_off_though_the_rest_scores_under_the_bar(shop, monkeypatch):
    prompt = f"{NEWS}. Add a page for the tags."
    faint = Scores(0, 0, 0, 0)
    monkeypatch.setattr(learned, "scores_of", lambda passage, _: {prompt: YES, f"{NEWS}.": faint}.get(passage, NO))
    say(shop, prompt)
    assert list(shop.active_memories) == [f"{NEWS}."]


def test_a_task_is_cut_off_the_end_of_a_sentence(answers):
    assert capture_of(f"{NEWS}, update the footer today", RULE).text == NEWS


def test_a_task_that_tells_of_the_change_is_kept(answers):
    passage = "The build is slow. Remove the Jekyll config that has had its day."
    assert "had its day" in capture_of(passage, RULE).text


@pytest.mark.parametrize(
    ("rule", "said", "subject"),
    [
        ("The page size is 20.", "20 has had its day, lets try 50", "The page size: "),
        ("Lists are paged. The page size is 20.", "20 has had its day, lets try 50", "The page size: "),
        ("The page size is 20.", "a page of 20 has had its day, lets try 50", ""),
        ("20 rows make a page.", "20 has had its day, lets try 50", ""),
        ("Never use port 80.", "80 has had its day, lets try 50", ""),
        ("Uploads go to s3.", "that has had its day, we have 2 disks", ""),
    ],
)
def test_a_new_value_without_a_subject_gets_the_rules(client, answers, monkeypatch, rule, said, subject):
    monkeypatch.setattr(change_gate, "likelihood_of", lambda _: 1)
    answers[rule] = YES
    client.vault.remember(rule, project="shop")
    say(client, said)
    assert subject + said in client.active_memories
