"""Structured replies from a real Ollama, through its own route and through its OpenAI-compatible one."""

import pytest

from graphify.models.chat import ChatError, ChatUnavailable, chat_for

pytestmark = pytest.mark.integration

# Every part is bounded, so that even a model this small has to finish.
SCHEMA = {
    "type": "object",
    "properties": {
        "summary": {"type": "string", "maxLength": 30},
        "kind": {"type": "string", "enum": ["failure", "decision"]},
        "tags": {"type": "array", "items": {"type": "string", "enum": ["tests", "auth"]}, "maxItems": 2},
        "importance": {"type": "integer", "minimum": 1, "maximum": 5},
        "fixed": {"type": "boolean"},
    },
    "required": ["summary", "kind", "tags", "importance", "fixed"],
}


@pytest.mark.parametrize("provider", ["ollama", "openai"])
def test_a_reply_has_the_shape_that_was_asked_for(chat_model, provider):
    chat_model.configure(provider)
    reply = chat_for("compress").ask("Sum up what happened.", "The login test failed, and a retry fixed it.", SCHEMA)
    assert list(reply) == SCHEMA["required"]
    assert reply["kind"] in ("failure", "decision")
    assert 1 <= reply["importance"] <= 5


@pytest.mark.parametrize("provider", ["ollama", "openai"])
def test_a_model_that_was_not_pulled_stops_the_asking(chat_model, provider):
    chat_model.configure(provider, triage_model="absent")
    with pytest.raises(ChatUnavailable, match=r"404.*absent"):
        chat_for("triage").ask("Sum up.", "Text.", SCHEMA)


def test_a_long_limit_does_not_crash_the_model(chat_model):
    chat_model.configure()
    long = {"type": "array", "items": {"type": "string", "maxLength": 4000}, "maxItems": 0}
    schema = {"type": "object", "properties": {"long": long}, "required": ["long"]}
    assert chat_for("compress").ask("Sum up.", "Text.", schema) == {"long": []}


def test_text_with_too_many_tokens_is_refused_and_not_cut(chat_model):
    chat_model.configure()
    chat = chat_for("compress")
    with pytest.raises(ChatError, match="context") as raised:
        chat.ask("Sum up.", "7" * chat.room, SCHEMA)  # a token for each digit
    assert not isinstance(raised.value, ChatUnavailable)


def test_a_deep_build_keeps_nothing_that_the_file_does_not_say(chat_model, make_vault, cli):
    chat_model.configure()
    text = "Rotating the token prevents a replay attack."
    vault = make_vault({"auth.txt": text})
    run = cli("build", vault.root, "--deep")
    assert (run.status, cli("deep", "list", "--json", "--vault", vault.root).json["files"]) == (0, []), run.err
    assert all(context in text for *_, context in vault.graph().edges(data="context"))
