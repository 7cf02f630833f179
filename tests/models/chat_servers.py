"""A loopback server that speaks the three chat protocols, and refuses what their specifications say is refused."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple

_NOT_FOR_HOSTED = {"minimum", "maximum", "multipleOf", "minLength", "maxLength", "maxItems", "uniqueItems"}
_OLD_LIMIT = (
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
)
THOUGHT = 5000  # the tokens that a hosted model thinks before it replies


class Says(NamedTuple):
    """A model's reply. `end` is "done", "cut" or "refused"."""

    text: str
    end: str = "done"


class Answer(NamedTuple):
    status: int
    body: object = ""
    headers: tuple = ()


def anthropic_error(status, kind, message, **more):
    return Answer(status, {"type": "error", "error": {"type": kind, "message": message, **more}})


SPEND_LIMIT = anthropic_error(
    400,
    "invalid_request_error",
    "You have reached your specified API usage limits. You will regain access on 2027-01-01 at 00:00 UTC.",
)


class Received(NamedTuple):
    path: str
    headers: dict
    body: object


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.requests.append(Received(self.path, headers, body))
        answer = self.server.answers.pop(0) if self.server.answers else self.server.usual
        if answer is None:  # hang up
            return
        if isinstance(answer, Says):
            reply = ROUTES.get(self.path)
            answer = reply(self.server.model, headers, body, answer) if reply else Answer(404, "404 page not found")
        content = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        for name, value in (("content-length", len(content)), *answer.headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def do_CONNECT(self):
        """As a proxy, it notes the request and connects to nothing."""
        self.server.requests.append(Received(self.path, dict(self.headers), None))
        self.send_error(403)

    def log_message(self, *_):
        pass


@contextmanager
def running(usual):
    """`server.model` is how the model behaves, whatever its name: "plain", "thinking", "azure" or "azure thinking"."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.usual = f"http://127.0.0.1:{server.server_port}", usual
        server.requests, server.answers, server.model = [], [], "plain"
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        try:
            yield server
        finally:
            server.shutdown()


def _ollama(model, _, body, says):
    if body.get("stream", True):
        return Answer(200, '{"done": false}\n{"done": true}\n')
    if model == "plain" and body.get("think"):
        return Answer(400, {"error": f'"{body["model"]}" does not support thinking'})
    if model == "thinking" and body.get("think") is False:  # as gpt-oss, which takes only a level
        says = Says("")
    reason = "length" if says.end == "cut" else "stop"
    return Answer(200, {"message": {"role": "assistant", "content": says.text}, "done": True, "done_reason": reason})


def _openai(model, _, body, says):
    form = body["response_format"]["json_schema"]
    parts = list(_parts(form["schema"])) if form["strict"] else []
    if model == "azure thinking" and "max_tokens" in body:
        return Answer(400, {"error": {"message": _OLD_LIMIT, "param": "max_tokens", "code": "unsupported_parameter"}})
    if any(_is_open(part) or _has_optional(part) for part in parts):
        return Answer(400, {"error": {"message": "Invalid schema for response_format"}})
    if "azure" in model and (refused := _NOT_FOR_HOSTED & {keyword for part in parts for keyword in part}):
        message = f"Invalid schema for response_format 'reply': In context=(), '{min(refused)}' is not permitted."
        return Answer(400, {"error": {"message": message, "param": "response_format"}})
    limit = body.get("max_completion_tokens") or body["max_tokens"]
    if limit > 16_384:
        return Answer(400, {"error": {"message": "This model supports at most 16384 completion tokens"}})
    thought = min(THOUGHT, limit) if "thinking" in model else 0
    if thought == limit:
        says = Says("", "cut")
    message = {"content": None, "refusal": says.text} if says.end == "refused" else {"content": says.text}
    choice = {"message": message, "finish_reason": "length" if says.end == "cut" else "stop"}
    return Answer(200, {"choices": [choice], "usage": {"completion_tokens_details": {"reasoning_tokens": thought}}})


def _anthropic(model, headers, body, says):
    parts = list(_parts(body["output_config"]["format"]["schema"]))
    if (
        headers.get("anthropic-version") != "2023-06-01"
        or not {"model", "max_tokens", "messages"} <= set(body)
        or {"temperature", "top_p", "top_k"} & set(body)
        or any(_is_open(part) or _NOT_FOR_HOSTED & set(part) or part.get("minItems", 0) > 1 for part in parts)
        or (model == "thinking" and body.get("thinking", {}).get("type") in ("disabled", "enabled"))
        or (model == "plain" and "effort" in body["output_config"])
    ):
        return anthropic_error(400, "invalid_request_error", "not allowed")
    thinking = {"type": "thinking", "thinking": "", "signature": "signed"}
    if model == "thinking" and body["max_tokens"] <= THOUGHT:
        return Answer(200, {"content": [thinking], "stop_reason": "max_tokens"})
    reason = {"done": "end_turn", "cut": "max_tokens", "refused": "refusal"}[says.end]
    return Answer(200, {"content": [thinking, {"type": "text", "text": says.text}], "stop_reason": reason})


ROUTES = {"/api/chat": _ollama, "/v1/chat/completions": _openai, "/v1/messages": _anthropic}


def _parts(schema):
    yield schema
    for part in filter(None, [*schema.get("properties", {}).values(), schema.get("items")]):
        yield from _parts(part)


def _is_open(schema):
    return schema.get("type") == "object" and schema.get("additionalProperties") is not False


def _has_optional(schema):
    return set(schema.get("properties", ())) != set(schema.get("required", ()))
