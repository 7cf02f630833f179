"""A loopback server that speaks the three chat protocols, and refuses what their specifications say is refused."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple

ROUTES = {"/api/chat": "ollama", "/v1/chat/completions": "openai", "/v1/messages": "anthropic"}
_NOT_FOR_ANTHROPIC = {"minimum", "maximum", "minLength", "maxLength", "maxItems"}


class Says(NamedTuple):
    """A model's reply. `end` is "done", "cut" or "refused"."""

    text: str
    end: str = "done"


class Answer(NamedTuple):
    status: int
    body: object = ""
    headers: tuple = ()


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
            answer = _answer(ROUTES.get(self.path), headers, body, answer)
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
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.usual = f"http://127.0.0.1:{server.server_port}", usual
        server.requests, server.answers = [], []
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        try:
            yield server
        finally:
            server.shutdown()


def _answer(provider, headers, body, says):
    if provider == "ollama":
        if body.get("stream", True):
            return Answer(200, '{"done": false}\n{"done": true}\n')
        reason = "length" if says.end == "cut" else "stop"
        return Answer(
            200, {"message": {"role": "assistant", "content": says.text}, "done": True, "done_reason": reason}
        )
    if provider == "openai":
        form = body["response_format"]["json_schema"]
        if form["strict"] and any(_is_open(part) or _has_optional(part) for part in _parts(form["schema"])):
            return Answer(400, {"error": {"message": "Invalid schema for response_format"}})
        message = {"content": None, "refusal": says.text} if says.end == "refused" else {"content": says.text}
        return Answer(
            200, {"choices": [{"message": message, "finish_reason": "length" if says.end == "cut" else "stop"}]}
        )
    if provider == "anthropic":
        parts = list(_parts(body["output_config"]["format"]["schema"]))
        if (
            headers.get("anthropic-version") != "2023-06-01"
            or not {"model", "max_tokens", "messages"} <= set(body)
            or {"temperature", "top_p", "top_k"} & set(body)
            or any(_is_open(part) or _NOT_FOR_ANTHROPIC & set(part) for part in parts)
        ):
            return Answer(400, {"type": "error", "error": {"type": "invalid_request_error", "message": "not allowed"}})
        reason = {"done": "end_turn", "cut": "max_tokens", "refused": "refusal"}[says.end]
        content = [{"type": "thinking", "thinking": "Let me see."}, {"type": "text", "text": says.text}]
        return Answer(200, {"content": content, "stop_reason": reason})
    return Answer(404, "404 page not found")


def _parts(schema):
    yield schema
    for part in filter(None, [*schema.get("properties", {}).values(), schema.get("items")]):
        yield from _parts(part)


def _is_open(schema):
    return schema.get("type") == "object" and schema.get("additionalProperties") is not False


def _has_optional(schema):
    return set(schema.get("properties", ())) != set(schema.get("required", ()))
