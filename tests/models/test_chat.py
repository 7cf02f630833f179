"""The chat interface, against servers on loopback."""

import json
import os
import subprocess
import sys
from base64 import b64encode
from copy import deepcopy
from pathlib import Path

import httpx
import pytest
from chat_servers import SPEND_LIMIT, Answer, Says, anthropic_error, running

from graphify.errors import GraphifyError
from graphify.models.chat import ChatError, ChatUnavailable, chat_for

PROVIDERS = ["ollama", "openai", "anthropic"]
FACT = {"type": "object", "properties": {"maximum": {"type": "boolean"}}, "required": ["maximum"]}
SCHEMA = {
    "type": "object",
    "properties": {
        "summary": {"type": "string", "minLength": 1},
        "kind": {"type": "string", "enum": ["failure", "decision"]},
        "importance": {"type": "number", "minimum": 0, "maximum": 1},
        "facts": {"type": "array", "items": FACT, "maxItems": 2},
    },
    "required": ["summary", "kind", "importance", "facts"],
}
GOOD = {"summary": "Café fixed", "kind": "failure", "importance": 0.5, "facts": [{"maximum": True}]}
TIER_CAP = "enforced_spend_limit_reached"
every_provider = pytest.mark.parametrize("provider", PROVIDERS)


def configure(**settings):
    file = Path(os.environ["GRAPHIFY_HOME"], "config", "config.toml")
    file.parent.mkdir(exist_ok=True)
    file.write_text("".join(f"{name} = {value!r}\n" for name, value in settings.items()))


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that would have been slept. The user's keys and proxies are out of reach as well."""
    for name in [name for name in os.environ if name.upper().endswith(("_API_KEY", "_PROXY"))]:
        monkeypatch.delenv(name)
    slept = []
    monkeypatch.setattr("graphify.support.network.sleep", slept.append)
    return slept


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("graphify.models.chat._learned", {})  # a port may be used again
    with running(Says(json.dumps(GOOD))) as server:
        yield server


@pytest.fixture
def ask(server):
    def ask(provider="ollama", text="The text.", schema=SCHEMA, images=(), url=None):
        configure(chat_provider=provider, chat_model="tiny", chat_url=url or server.url + "/v1/")
        return chat_for("compress").ask("Sum up.", text, schema, images)

    return ask


@pytest.fixture
def hosted(monkeypatch):
    """The requests for hosted services, which are answered in this process."""
    requests = []

    def answer(_, request):
        requests.append(request)
        return httpx.Response(401, stream=httpx.ByteStream(b'{"error": {"message": "invalid key"}}'))

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", answer)
    return requests


def failure(ask, *arguments, **more):
    with pytest.raises(ChatError) as raised:
        ask(*arguments, **more)
    assert len(str(raised.value).splitlines()) == 1
    return raised.type, str(raised.value)


def test_a_key_or_a_provider_alone_chooses_no_model(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    assert chat_for("compress") is None
    configure(chat_provider="anthropic")
    assert chat_for("compress") is None


def test_a_job_can_have_its_own_model():
    configure(chat_model="small", answer_model="large")
    assert [chat_for(job).name for job in ("compress", "classify", "triage", "answer")] == [*["small"] * 3, "large"]
    configure(triage_model="only")
    assert (chat_for("triage").name, chat_for("answer")) == ("only", None)


def test_looking_for_a_model_loads_nothing_slow():
    configure(chat_model="small")
    code = "import sys, graphify.models.chat as c; c.chat_for('answer').room; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"httpx", "jsonschema", "numpy"} & set(loaded)


@pytest.mark.parametrize(
    "settings",
    [
        {"chat_provider": "nobody"},
        {"chat_provider": "openai"},
        {"chat_url": "localhost:11434"},
        {"chat_url": "http://me:hunter2@localhost"},
        {"chat_url": "http://localhost/v1?key=hunter2"},
        {"chat_context": 8},
        {"chat_context": 1e300},
    ],
)
def test_wrong_settings_name_their_file(settings):
    configure(chat_model="tiny", **settings)
    with pytest.raises(GraphifyError, match=r"config\.toml") as raised:
        chat_for("answer")
    assert "hunter2" not in str(raised.value)


@every_provider
def test_a_reply_comes_back_as_a_value(server, ask, provider):
    before = deepcopy(SCHEMA)
    assert ask(provider) == GOOD
    (request,) = server.requests
    assert (request.body["model"], "The text." in str(request.body["messages"][-1])) == ("tiny", True)
    instructions = request.body.get("system") or request.body["messages"][0]["content"]
    assert instructions.startswith("Sum up.")
    assert json.dumps(SCHEMA) in instructions
    assert before == SCHEMA


def test_ollama_is_given_its_limits(server, ask):
    ask()
    body = server.requests[0].body
    assert body["options"] == {"num_ctx": 8192, "num_predict": 2048, "temperature": 0}
    assert (body["truncate"], body["shift"], body["format"]["required"]) == (False, False, SCHEMA["required"])


def test_a_property_may_have_the_name_of_a_limit(server, ask):
    ask("anthropic")
    facts = server.requests[0].body["output_config"]["format"]["schema"]["properties"]["facts"]
    assert facts["items"]["properties"] == FACT["properties"]


def test_a_long_limit_is_not_sent(server, ask):
    schema = {"type": "object", "properties": {"summary": {"type": "string", "maxLength": 4000}}}
    ask(schema=schema)
    assert server.requests[0].body["format"]["properties"] == {"summary": {"type": "string"}}


def test_openai_is_strict_unless_a_property_is_optional(server, ask):
    assert ask("openai") == ask("openai", schema=SCHEMA | {"required": ["summary"]}) == GOOD
    assert [one.body["response_format"]["json_schema"]["strict"] for one in server.requests] == [True, False]


@every_provider
def test_images_go_with_the_text(server, ask, provider):
    png, webp = b"\x89PNG\r\n\x1a\npixels", b"RIFF\n\0\0\0WEBPpixels"
    ask(provider, images=[png, webp])
    sent = json.dumps(server.requests[0].body["messages"][-1])
    assert all(b64encode(image).decode() in sent for image in (png, webp))
    assert provider == "ollama" or ("image/png" in sent and "image/webp" in sent)


def test_what_cannot_be_sent_is_refused_here(server, ask):
    assert failure(ask, images=[b"<svg/>"])[0] is ChatError
    room = chat_for("compress").room
    assert "chat_context" in failure(ask, text="x" * (room + 1))[1]
    assert server.requests == []
    assert ask(text="x" * room) == ask(text="half an emoji \ud83d") == GOOD
    configure(chat_model="tiny", chat_context=2048)
    assert 0 < chat_for("compress").room < room


@pytest.mark.parametrize(
    "change",
    [
        {"summary": 7},
        {"summary": ""},
        {"summary": "\ud83d"},
        {"kind": "gossip"},
        {"importance": 1.5},
        {"importance": -1},
        {"importance": True},
        {"importance": float("nan")},
        {"facts": [{}]},
        {"facts": [{"maximum": 1}]},
    ],
    ids=ascii,
)
def test_a_reply_that_breaks_the_schema_is_an_error(server, ask, change):
    server.usual = Says(json.dumps(GOOD | change))
    kind, message = failure(ask, "anthropic")
    assert (kind, "gossip" in message, len(server.requests)) == (ChatError, False, 1)


@every_provider
def test_an_unusable_reply_spoils_only_its_own_request(server, ask, provider):
    faults = {Says(" \n"): "empty", Says(json.dumps(GOOD), "cut"): "cut off", Says("Sure!"): "not JSON"}
    faults |= {Says("[" * 100_000): "not JSON", Says("[]"): "not a JSON object", Says("{}"): "required"}
    faults |= {Says("No.", "refused"): "refusal"} if provider != "ollama" else {}
    shapes = [Answer(200, body) for body in ({}, [], None, {"choices": [], "content": 1, "message": None})]
    for answer, words in [*faults.items(), *((shape, "no reply") for shape in shapes)]:
        server.answers = [answer]
        kind, message = failure(ask, provider)
        assert (kind, words in message) == (ChatError, True), message


@every_provider
def test_a_reply_that_is_only_too_long_is_kept_whole(server, ask, provider):
    schema = deepcopy(SCHEMA)
    schema["properties"]["summary"]["maxLength"] = 5
    long = GOOD | {"facts": GOOD["facts"] * 3}
    server.usual = Says(json.dumps(long))
    assert ask(provider, schema=schema) == long


def test_a_choice_may_come_in_another_case(server, ask):
    names = {"type": "array", "items": {"type": "string", "enum": ["Übung", "ops", "OPS"]}}
    schema = SCHEMA | {"properties": SCHEMA["properties"] | {"names": names}}
    server.usual = Says(json.dumps(GOOD | {"kind": "Failure", "names": ["übung", "OPS", "ops"]}))
    assert ask("anthropic", schema=schema) == GOOD | {"names": ["Übung", "OPS", "ops"]}


def test_a_bad_item_does_not_take_the_good_ones_with_it(server, ask):
    server.usual = Says(json.dumps(GOOD | {"facts": [{}, *GOOD["facts"], "no fact"]}))
    assert ask("openai") == GOOD


@every_provider
def test_a_rating_is_held_to_its_range_by_a_list(server, ask, provider):
    ask(provider)
    assert '"enum": [0.0, 0.1, ' in json.dumps(server.requests[0].body)


@pytest.mark.parametrize(
    ("provider", "model", "tries"),
    [
        ("ollama", "thinking", 2),
        ("openai", "thinking", 2),
        ("openai", "azure", 2),
        ("openai", "azure thinking", 2),
        ("anthropic", "thinking", 1),
    ],
)
def test_what_a_model_needs_is_found_out_once(server, ask, provider, model, tries):
    server.model = model
    assert (ask(provider), len(server.requests)) == (GOOD, tries)
    assert (ask(provider), len(server.requests)) == (GOOD, tries + 1)


def test_gpt_oss_is_given_a_level_at_once(server):
    server.model = "thinking"
    configure(chat_model="gpt-oss:20b", chat_url=server.url)
    assert chat_for("answer").ask("Sum up.", "Text.", SCHEMA) == GOOD
    assert [request.body["think"] for request in server.requests] == ["low"]


def test_a_model_whose_thinking_cut_its_reply_off_gets_more_tokens(server, ask):
    server.model = "thinking"
    server.answers = [
        Answer(200, {"message": {"content": "{", "thinking": "Hm."}, "done": True, "done_reason": "length"})
    ]
    assert ask() == GOOD
    assert [request.body["options"]["num_predict"] for request in server.requests] == [2048, 8192]


def test_an_empty_reply_from_a_model_that_cannot_think_is_called_empty(server, ask):
    server.answers = [Says("")]
    assert failure(ask) == (ChatError, "tiny: the reply is empty")
    assert (ask(), server.requests[-1].body["think"]) == (GOOD, False)


def test_a_name_that_passes_to_another_model_is_found_out_again(server, ask):
    server.model = "thinking"
    ask()
    server.model = "plain"
    failure(ask)
    assert ask() == GOOD


def test_azure_is_never_sent_the_old_limit(hosted, ask):
    failure(ask, "openai", url="https://example.openai.azure.com/openai/v1")
    assert json.loads(hosted[0].content).keys() & {"max_tokens", "max_completion_tokens"} == {"max_completion_tokens"}


def test_a_reply_in_a_code_fence_is_read(server, ask):
    server.usual = Says(f"```json\n{json.dumps(GOOD)}\n```\n")
    assert ask("openai") == GOOD


@pytest.mark.parametrize(
    ("provider", "answer", "kind", "requests"),
    [
        ("ollama", Answer(404, {"error": "model 'tiny' not found"}), ChatUnavailable, 1),
        ("ollama", Answer(400, {"error": "the input length exceeds the context length"}), ChatError, 1),
        ("ollama", Answer(500, {"error": "this model is missing data required for image input"}), ChatError, 1),
        ("ollama", Answer(503, {"error": "server busy"}), ChatUnavailable, 4),
        ("ollama", Answer(200, "<html>\nAnother program\n</html>"), ChatUnavailable, 1),
        ("ollama", None, ChatUnavailable, 1),
        ("openai", Answer(401, {"error": {"message": "Incorrect API key"}}), ChatUnavailable, 1),
        ("openai", Answer(400, {"error": {"message": "Invalid model name passed in"}}), ChatUnavailable, 1),
        ("openai", Answer(429, {"error": {"code": "insufficient_quota"}}), ChatUnavailable, 1),
        ("openai", Answer(429, {"error": {"code": "project_spend_limit_exceeded"}}), ChatUnavailable, 1),
        ("openai", Answer(400, {"error": {"code": "billing_hard_limit_reached"}}), ChatUnavailable, 1),
        ("openai", Answer(429, {"error": {"code": "rate_limit_exceeded"}}), ChatUnavailable, 4),
        ("openai", Answer(400, {"error": {"code": "content_filter"}}), ChatError, 1),
        ("openai", Answer(502, "<html>\nBad gateway\n</html>"), ChatUnavailable, 4),
        ("anthropic", Answer(403), ChatUnavailable, 1),
        ("anthropic", Answer(413), ChatError, 1),
        ("anthropic", Answer(400, {"error": {"message": "Your credit balance is too low"}}), ChatUnavailable, 1),
        ("anthropic", SPEND_LIMIT, ChatUnavailable, 1),
        ("anthropic", anthropic_error(400, "", "your specified workspace API usage limits"), ChatUnavailable, 1),
        ("anthropic", anthropic_error(429, "", "", details={"error_code": TIER_CAP}), ChatUnavailable, 1),
        ("anthropic", anthropic_error(400, "", "'tiny' does not support output format."), ChatUnavailable, 1),
        ("anthropic", Answer(529), ChatUnavailable, 4),
        ("anthropic", Answer(500, headers=[("x-should-retry", "false")]), ChatError, 1),
        ("anthropic", Answer(429, headers=[("retry-after", "3600")]), ChatUnavailable, 1),
    ],
)
def test_a_failure_says_whether_to_go_on(server, ask, pauses, provider, answer, kind, requests):
    server.usual = answer
    assert failure(ask, provider)[0] is kind
    assert (len(server.requests), pauses) == (requests, [1, 2, 4][: requests - 1])


def test_a_busy_server_sets_the_pause(server, ask, pauses):
    server.answers = [
        Answer(429, headers=[("retry-after", when)]) for when in ("7", "Sun, 06 Nov 1994 08:49:37 GMT", "?")
    ]
    assert (ask("anthropic"), pauses) == (GOOD, [7, 0, 4])


def test_a_server_that_is_down_is_named(ask):
    with running(None) as stopped:
        pass
    kind, message = failure(ask, url=stopped.url)
    assert (kind, stopped.url in message) == (ChatUnavailable, True)


def test_a_port_that_is_no_number_is_one_line(ask):
    assert failure(ask, url="http://localhost:port")[0] is ChatUnavailable


@every_provider
def test_the_key_is_sent_but_never_shown(server, ask, monkeypatch, provider):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GRAPHIFY_EMBEDDING_KEY"):
        monkeypatch.setenv(name, "meant-for-another")
    ask(provider)
    assert "meant-for-another" not in str(server.requests)
    monkeypatch.setenv("GRAPHIFY_CHAT_KEY", "sk-secret\n")
    server.usual = Answer(401, {"error": {"message": "sk-secret is wrong"}})
    assert failure(ask, provider)[1].endswith("[key] is wrong (check GRAPHIFY_CHAT_KEY)")
    header, value = ("x-api-key", "sk-secret") if provider == "anthropic" else ("authorization", "Bearer sk-secret")
    assert server.requests[-1].headers[header] == value


def test_a_badly_pasted_key_is_not_shown(server, ask, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_CHAT_KEY", "sk-sec\nret”")
    kind, message = failure(ask)
    assert (kind, "sk-sec" in message, server.requests) == (ChatUnavailable, False, [])


def test_a_service_gets_its_own_key_and_only_over_https(hosted, ask, monkeypatch):
    assert "set ANTHROPIC_API_KEY" in failure(ask, "anthropic", url="https://api.anthropic.com")[1]
    assert hosted == []
    monkeypatch.setenv("ANTHROPIC_API_KEY", "for-anthropic")
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    configure(chat_provider="anthropic", chat_model="tiny")
    failure(chat_for("answer").ask, "Sum up.", "Text.", SCHEMA)
    failure(ask, "openai", url="https://api.openai.com/v1")
    failure(ask, "openai", url="http://api.openai.com/v1")
    assert [(str(one.url), one.headers.get("x-api-key"), one.headers.get("authorization")) for one in hosted] == [
        ("https://api.anthropic.com/v1/messages", "for-anthropic", None),
        ("https://api.openai.com/v1/chat/completions", None, "Bearer for-openai"),
        ("http://api.openai.com/v1/chat/completions", None, None),
    ]
    assert json.loads(hosted[1].content)["max_completion_tokens"] == 16_384


def test_a_redirect_is_not_followed(server, ask):
    with running(server.usual) as elsewhere:
        server.usual = Answer(307, headers=[("location", elsewhere.url + "/api/chat")])
        kind, message = failure(ask)
    assert (kind, "redirect" in message, elsewhere.requests) == (ChatUnavailable, True, [])


def test_a_proxy_sees_nothing_that_is_meant_for_this_machine(server, ask, monkeypatch):
    with running(server.usual) as proxy, running(None) as stopped:
        stopped.shutdown()
        stopped.server_close()
        for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        assert ask() == GOOD
        for host in ("127.0.0.1", "localhost"):
            assert failure(ask, url=f"https://{host}:{stopped.server_port}")[0] is ChatUnavailable
    assert proxy.requests == []


def test_a_proxy_only_tunnels_to_another_machine(server, ask, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", server.url)
    monkeypatch.setenv("GRAPHIFY_CHAT_KEY", "sk-secret")
    assert failure(ask, url="https://models.invalid")[0] is ChatUnavailable
    (request,) = server.requests
    assert (request.path, "sk-secret" in str(request)) == ("models.invalid:443", False)
