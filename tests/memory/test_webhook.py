import os
from pathlib import Path

import pytest

from models.chat_servers import Answer, running


@pytest.fixture
def hook(make_vault, monkeypatch):
    vault = make_vault({"Home.md": "Hello"})
    monkeypatch.setenv("GRAPHIFY_VAULT", str(vault.root))
    monkeypatch.chdir(vault.root)
    with running(Answer(200)) as server:
        settings = Path(os.environ["GRAPHIFY_HOME"], "config", "config.toml")
        settings.parent.mkdir()
        settings.write_text(f'task_webhook = "{server.url}/hook/unguessable"')
        server.pauses = []
        monkeypatch.setattr("graphify.support.network.sleep", server.pauses.append)
        yield server


def sent(hook):
    return [request.body["task"]["text"] for request in hook.requests]


def test_each_new_task_is_sent_once_with_its_id_as_the_key(hook, cli, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_WEBHOOK_TOKEN", "sesame")
    task = cli("tasks", "add", "Renew the domain", "--json").json["task"]
    cli("tasks", "add", "Renew the domain"), cli("nightly")
    (request,) = hook.requests
    assert request.body == {"version": 1, "event": "task.created", "task": task}
    assert (request.headers["idempotency-key"], request.headers["authorization"]) == (task["id"], "Bearer sesame")


def test_it_is_tried_again_with_the_same_key_after_the_pause_that_was_asked_for(hook, cli):
    hook.answers = [None, Answer(429, headers=(("retry-after", "7"),))]
    assert cli("tasks", "add", "Renew the domain").err == ""
    assert len(hook.requests) == 3
    assert len({request.headers["idempotency-key"] for request in hook.requests}) == 1
    assert hook.pauses[-1] == 7


@pytest.mark.parametrize(
    "answers", [[Answer(503)] * 3, [Answer(401)], [Answer(429, headers=(("retry-after", "900"),))]]
)
def test_a_task_that_is_not_taken_waits_for_the_next_run(hook, cli, answers):
    hook.answers = list(answers)
    run = cli("tasks", "add", "Renew the domain")
    assert (run.status, len(hook.requests)) == (0, len(answers))
    assert "waits for the next run" in run.err and "unguessable" not in run.err
    cli("nightly"), cli("nightly")
    assert len(hook.requests) == len(answers) + 1


def test_one_refused_task_holds_up_no_other(hook, cli):
    hook.answers = [Answer(422), Answer(422)]
    cli("tasks", "add", "Renew the domain"), cli("tasks", "add", "Draft the post")
    assert sent(hook) == ["Renew the domain", "Renew the domain", "Draft the post"]


def test_a_task_that_was_deleted_meanwhile_is_not_sent(hook, cli):
    hook.answers = [Answer(401)]
    cli("tasks", "add", "Renew the domain")
    Path("00-INBOX/Tasks.md").unlink()
    cli("tasks", "add", "Draft the post")
    assert sent(hook) == ["Renew the domain", "Draft the post"]
