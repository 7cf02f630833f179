import json
import os
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from graphify.support.buffer import open_buffer
from models.chat_servers import Answer, Says, running

NOTES = {
    "Tokens.md": "# Tokens\n\nWe sign them with Ed25519.\n\nAn access token expires after 10 minutes.\n",
    "Backups.md": "## When do backups run?\n\nEvery night at 02:00, to cold storage.\n",
    "Old queue.md": "Background jobs go through RabbitMQ.\n",
    "New queue.md": '---\nsupersedes: "[[Old queue]]"\n---\nWe moved to a table in Postgres.\n',
    "Style.md": "Our policy is four spaces for indentation.\n",
}
EXPIRY = "when does an access token expire?"


@pytest.fixture
def vault(make_vault, monkeypatch):
    vault = make_vault(NOTES)
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    return vault


@pytest.fixture
def model():
    with running(Says("")) as server:
        settings = Path(os.environ["GRAPHIFY_HOME"], "config", "config.toml")
        settings.parent.mkdir()
        settings.write_text(f'answer_model = "small"\nchat_url = "{server.url}"')
        yield server


def saying(*sentences):
    return Says(json.dumps({"sentences": [{"text": text, "sources": sources} for text, sources in sentences]}))


def test_it_quotes_the_sentence_and_cites_its_note_and_line(vault, cli):
    quote = "An access token expires after 10 minutes."
    assert cli("ask", EXPIRY).out == f"{quote} [1]\n\n[1] Tokens.md:5\n"
    assert cli("ask", EXPIRY, "--json").json == {
        "answered": True,
        "answer": f"{quote} [1]",
        "citations": [{"path": "Tokens.md", "title": "Tokens", "line": 5, "quote": quote, "location": "line 5"}],
        "model": None,
        "corrected_query": None,
        "model_failure": None,
    }


def test_a_typo_is_corrected_and_that_is_said(vault, cli):
    shown = cli("ask", "when do bakcups run?").out
    assert shown.startswith("Showing results for: when do backups run?\n\nEvery night at 02:00")


def test_a_private_note_corrects_no_typo(vault, make_vault):
    make_vault({"Secret.md": "---\nprivate: true\n---\nThe access token of Nightingale expires."})
    assert vault.ask("when does the access token of Nigthingale expire?").corrected_query is None


def test_a_heading_is_answered_by_what_stands_under_it(vault, cli):
    assert cli("ask", "when do backups run?").out.startswith("Every night at 02:00")


def test_a_replaced_note_is_answered_by_its_successor(vault, cli):
    citations = cli("ask", "what do background jobs go through?", "--json").json["citations"]
    assert [one["path"] for one in citations] == ["New queue.md"]


@pytest.mark.parametrize("question", ["how do I make pancakes?", "what is the parental leave policy?", '" * AND'])
def test_without_an_answer_it_says_so_and_cites_nothing(vault, cli, question):
    run = cli("ask", question, "--json")
    assert (run.status, run.json["answered"], run.json["citations"]) == (0, False, [])
    assert "no answer" in run.json["answer"]


@pytest.mark.parametrize(
    ("question", "cited"),
    [
        ("what time is it?", None),
        ("what day is it today?", None),
        ("which port?", None),
        ("where are the metrics stored?", "Metrics.md"),
        ("what is the plan for next week?", "Plan.md"),
        ("who directed the film Night Train?", "Night Train.md"),
        ("who directed the film Night Ferry?", None),
        ("Who Directed Night Train?", "Night Train.md"),
        ("what was painted on 9 March 2026?", "2026-03-09.md"),
    ],
)
def test_words_that_meet_by_chance_are_no_answer(make_vault, question, cited):
    notes = {
        "Metrics.md": "Metrics are stored in TimescaleDB, and shown in the portal. It saves time each day, even today.",
        "Plan.md": "The plan for next week is to rest.",
        "Night Train.md": "This film was directed by Ada Brandt.",
        "2026-03-09.md": "Painted the fence.",
    }
    citations = make_vault(notes).ask(question).citations
    assert [one.path for one in citations[:1]] == ([cited] if cited else [])


def test_a_model_writes_prose_and_only_what_its_sources_bear_out_stays(vault, model, cli):
    model.usual = saying(
        ("It expires after 10 minutes [7].", [1, 99]),
        ("An access token can be stretched to 45 minutes.", [1]),
        ("Tokens are stored in Redis.", [99]),
        ("Pancakes need flour.", [1]),
    )
    run = cli("ask", EXPIRY, "--json")
    assert (run.json["answer"], run.json["model"]) == ("It expires after 10 minutes. [1]", "small")
    assert [(one["path"], one["line"]) for one in run.json["citations"]] == [("Tokens.md", 5)]
    assert "left out 3 sentences" in run.err


def test_a_model_may_find_no_answer_and_is_not_asked_when_nothing_was_recalled(vault, model, cli):
    model.usual = saying()
    assert cli("ask", "what is the parental leave policy?", "--json").json["citations"] == []
    cli("ask", "how do I make pancakes?"), cli("ask", EXPIRY, "--no-model")
    assert len(model.requests) == 1


@pytest.mark.parametrize("reply", [Answer(404), Says("Sure!"), saying(("Tokens never expire.", [42]))])
def test_when_the_model_fails_the_notes_are_quoted(vault, model, cli, reply):
    model.usual = reply
    run = cli("ask", EXPIRY, "--json")
    assert (run.json["model"], run.json["citations"][0]["path"]) == (None, "Tokens.md")
    assert "so the notes are quoted" in run.err


def test_secrets_reach_neither_the_model_nor_the_log(vault, make_vault, model, cli):
    secret = "ghp_" + "a1B2" * 9
    make_vault({"Tokens.md": f"An access token such as {secret} expires after 10 minutes."})
    model.usual = saying()
    cli("ask", f"when does the access token {secret} expire?")
    with closing(open_buffer(vault.root)) as buffer:
        seen = f"{buffer.execute('SELECT question FROM questions').fetchall()} {model.requests[0].body}"
    assert "10 minutes" in seen and "a1B2" not in seen


def test_the_report_lists_the_weeks_most_asked_and_the_unanswered(vault, cli):
    for question in ("when do backups run?", EXPIRY, "When do access tokens expire", "what is [[the]] leave policy?"):
        cli("ask", question)
    with closing(open_buffer(vault.root)) as buffer:
        buffer.execute("UPDATE questions SET time = time - 8 * 86400 WHERE question LIKE '%backups%'")
    cli("nightly")
    report = (vault.root / f"40-DAILY-REPORTS/{date.today()}.md").read_text()
    most, unanswered = report.split("## Most asked this week\n\n")[1].split("\n\n## Unanswered this week\n\n")
    assert most.split("\n")[0] == "- When do access tokens expire (2 times): [[Tokens|Tokens]]"
    assert unanswered == "- what is \\[\\[the]] leave policy? (1 time)\n"
    assert "backups" not in report


def test_a_report_of_questions_is_no_answer_to_them(vault, cli):
    cli("ask", "parental leave policy"), cli("nightly")
    assert cli("ask", "parental leave policy", "--json").json["answered"] is False


def test_purging_a_memory_erases_the_questions_that_it_answered(vault, cli):
    memory = vault.remember("The staging database listens on port 5433")
    assert cli("ask", "which port does the staging database listen on?", "--json").json["answered"]
    cli("forget", memory.id, "--purge")
    with closing(open_buffer(vault.root)) as buffer:
        assert buffer.execute("SELECT * FROM questions").fetchall() == []


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        ("- [ ] Feed the okapi\n- [x] Wash the okapi", "☐ Feed the okapi ☑ Wash the okapi"),
        ("- [/] Feed the okapi", "☐ Feed the okapi"),
        ("[1] Feed the okapi", "[1] Feed the okapi"),
        ("Feed the okapi with feed <animal name> or a List<String>.", None),
        ("Feed<br>the <abbr>okapi</abbr> <img src=a.png><b>hay.", "Feed the okapi hay."),
    ],
)
def test_a_quote_has_boxes_for_task_marks_and_keeps_placeholders(make_vault, written, quoted):
    vault = make_vault({"Zoo.md": written})
    assert (
        vault.ask("feed the okapi").citations[0].quote == vault.recall("feed okapi")[0].snippet == (quoted or written)
    )
