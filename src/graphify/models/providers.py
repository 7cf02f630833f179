"""What each kind of chat server wants in a request, and where it puts the reply."""

from collections.abc import Callable
from typing import Any, NamedTuple

from graphify.models.schemas import Schema, closed, requires_everything

LOCAL_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
OLLAMA_ADDRESS = "http://localhost:11434"
_CUT_OFF, _REFUSED = "was cut off", "is a refusal"
_STOPS = {
    "length": _CUT_OFF,
    "max_tokens": _CUT_OFF,
    "model_context_window_exceeded": _CUT_OFF,
    "content_filter": _REFUSED,
    "refusal": _REFUSED,
}
# Anthropic answers 400 to these. The model still reads them in the instructions, and the reply is held to them.
_LIMITS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
)


class Image(NamedTuple):
    media_type: str
    base64: str


class Request(NamedTuple):
    model: str
    address: str
    instructions: str
    text: str
    schema: Schema
    images: list[Image]
    context: int
    longest_reply: int  # tokens, like the context


class Reply(NamedTuple):
    text: str
    fault: str | None


class Provider(NamedTuple):
    address: str  # by default
    route: str
    body: Callable[[Request], dict[str, Any]]
    reply: Callable[[Any], Reply]


def _to_ollama(request: Request) -> dict[str, Any]:
    images = {"images": [image.base64 for image in request.images]} if request.images else {}
    return {
        "model": request.model,
        "messages": [
            {"role": "system", "content": request.instructions},
            {"role": "user", "content": request.text, **images},
        ],
        "format": closed(request.schema),
        "options": {"num_ctx": request.context, "num_predict": request.longest_reply, "temperature": 0},
        "stream": False,
        "think": False,  # thinking would use up the reply's tokens
        # Otherwise it drops the start of a prompt that is too long, and says nothing.
        "truncate": False,
        "shift": False,
    }


def _from_ollama(answer: Any) -> Reply:
    fault = _STOPS.get(answer.get("done_reason")) if answer.get("done") else _CUT_OFF
    return Reply(answer["message"]["content"], fault)


def _to_openai(request: Request) -> dict[str, Any]:
    """With no temperature, here or for Anthropic, since newer models answer 400 to one."""
    images = [
        {"type": "image_url", "image_url": {"url": f"data:{image.media_type};base64,{image.base64}"}}
        for image in request.images
    ]
    content = [*images, {"type": "text", "text": request.text}] if images else request.text
    form = {"name": "reply", "schema": closed(request.schema), "strict": requires_everything(request.schema)}
    # OpenAI's reasoning models refuse the old name, and other servers ignore the new one.
    limit = "max_completion_tokens" if request.address.startswith("https://api.openai.com/") else "max_tokens"
    return {
        "model": request.model,
        "messages": [{"role": "system", "content": request.instructions}, {"role": "user", "content": content}],
        "response_format": {"type": "json_schema", "json_schema": form},
        limit: request.longest_reply,
    }


def _from_openai(answer: Any) -> Reply:
    choice = answer["choices"][0]
    fault = _REFUSED if choice["message"].get("refusal") else _STOPS.get(choice.get("finish_reason"))
    return Reply(choice["message"].get("content") or "", fault)


def _to_anthropic(request: Request) -> dict[str, Any]:
    images = [
        {"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.base64}}
        for image in request.images
    ]
    text = [{"type": "text", "text": request.text}] if request.text.strip() else []  # a blank block is a 400
    return {
        "model": request.model,
        "system": request.instructions,
        "messages": [{"role": "user", "content": [*images, *text]}],
        "output_config": {"format": {"type": "json_schema", "schema": closed(request.schema, without=_LIMITS)}},
        "max_tokens": request.longest_reply,
    }


def _from_anthropic(answer: Any) -> Reply:
    text = "".join(block["text"] for block in answer["content"] if block["type"] == "text")
    return Reply(text, _STOPS.get(answer.get("stop_reason")))


PROVIDERS = {
    "ollama": Provider(OLLAMA_ADDRESS, "/api/chat", _to_ollama, _from_ollama),
    "openai": Provider("", "/chat/completions", _to_openai, _from_openai),
    "anthropic": Provider("https://api.anthropic.com", "/v1/messages", _to_anthropic, _from_anthropic),
}
