"""The requests and answers of the three chat protocols."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

from graphify.models import OLLAMA_ADDRESS
from graphify.models.chat_schema import Schema, requires_everything, strict_schema

CUT_OFF = "was cut off"
_REFUSED = "is a refusal"
_STOPS = dict.fromkeys(["length", "max_tokens", "model_context_window_exceeded"], CUT_OFF)
_STOPS |= dict.fromkeys(["content_filter", "refusal"], _REFUSED)
# Tokens for a reply and the thinking before it. Only those that are used are paid for, and GPT-4o takes no more.
_WITH_THINKING = 16_384
_OPENAI_ADDRESS = re.compile(r"https://([\w-]+\.)*(api\.openai|openai\.azure)\.com(/|$)")
_OPENAI_REFUSAL = re.compile(r"status 400: .*(max_completion_tokens|'max_tokens' is not supported|' is not permitted)")


class Manner(Enum):
    """How a model has to be asked. Its name seldom tells, since users name their deployments and copies."""

    PLAIN = auto()
    THINKING = auto()  # it thinks whatever it is told, and that counts towards the reply's tokens
    OPENAI = auto()  # OpenAI's own, anywhere: it may think, and may refuse `max_tokens` or a schema's limits


class Image(NamedTuple):
    """A picture for the model."""

    media_type: str
    base64: str


class Request(NamedTuple):
    """What a model is asked. `context` and `longest_reply` are in tokens."""

    model: str
    context: int
    longest_reply: int
    instructions: str
    text: str
    schema: Schema
    images: list[Image]


class Reply(NamedTuple):
    """A model's text, what is wrong with it, and the manner of asking that may mend that."""

    text: str
    fault: str | None
    needs: Manner | None = None


def expected_manner(provider: str, address: str, model: str) -> Manner:
    """Return the manner to try first."""
    if provider == "ollama" and "gpt-oss" in model.lower():
        return Manner.THINKING
    return Manner.OPENAI if provider == "openai" and _OPENAI_ADDRESS.match(address) else Manner.PLAIN


def manner_asked_for(provider: str, error: str) -> Manner | None:
    """Return the manner that a server's refusal asks for, if any."""
    return Manner.OPENAI if provider == "openai" and _OPENAI_REFUSAL.search(error) else None


def _to_ollama(request: Request, manner: Manner) -> dict[str, Any]:
    images = {"images": [image.base64 for image in request.images]} if request.images else {}
    thinks = manner is Manner.THINKING
    tokens = min(request.context, _WITH_THINKING) if thinks else request.longest_reply
    return {
        "model": request.model,
        "messages": [
            {"role": "system", "content": request.instructions},
            {"role": "user", "content": request.text, **images},
        ],
        "format": strict_schema(request.schema, limits=True),
        "options": {"num_ctx": request.context, "num_predict": tokens, "temperature": 0},
        "stream": False,
        "think": "low" if thinks else False,
        # Otherwise it drops the start of a prompt that is too long, and says nothing.
        "truncate": False,
        "shift": False,
    }


def _from_ollama(answer: Any) -> Reply:
    fault = _STOPS.get(answer.get("done_reason")) if answer.get("done") else CUT_OFF
    text = answer["message"]["content"]
    # Told not to think, gpt-oss says nothing, or with an older Ollama thinks all the same.
    must_think = not text or (fault == CUT_OFF and answer["message"].get("thinking"))
    return Reply(text, fault, Manner.THINKING if must_think else None)


def _to_openai(request: Request, manner: Manner) -> dict[str, Any]:
    """Build a request. It has no temperature, nor has Anthropic's, since newer models answer 400 to one."""
    images = [
        {"type": "image_url", "image_url": {"url": f"data:{image.media_type};base64,{image.base64}"}}
        for image in request.images
    ]
    content = [*images, {"type": "text", "text": request.text}] if images else request.text
    schema = strict_schema(request.schema, limits=manner is not Manner.OPENAI)
    form = {"name": "reply", "schema": schema, "strict": requires_everything(request.schema)}
    limit = "max_completion_tokens" if manner is Manner.OPENAI else "max_tokens"  # other servers ignore the new name
    return {
        "model": request.model,
        "messages": [{"role": "system", "content": request.instructions}, {"role": "user", "content": content}],
        "response_format": {"type": "json_schema", "json_schema": form},
        limit: request.longest_reply if manner is Manner.PLAIN else _WITH_THINKING,
    }


def _from_openai(answer: Any) -> Reply:
    choice = answer["choices"][0]
    message = choice["message"]
    text = message.get("content") or ""
    fault = _REFUSED if message.get("refusal") else _STOPS.get(choice.get("finish_reason"))
    tokens = (answer.get("usage") or {}).get("completion_tokens_details") or {}
    has_thought = not text or tokens.get("reasoning_tokens") or message.get("reasoning_content")
    return Reply(text, fault, Manner.THINKING if fault == CUT_OFF and has_thought else None)


def _to_anthropic(request: Request, _: Manner) -> dict[str, Any]:
    images = [
        {"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.base64}}
        for image in request.images
    ]
    text = [{"type": "text", "text": request.text}] if request.text.strip() else []  # a blank block is a 400
    return {
        "model": request.model,
        "system": request.instructions,
        "messages": [{"role": "user", "content": [*images, *text]}],
        "output_config": {"format": {"type": "json_schema", "schema": strict_schema(request.schema, limits=False)}},
        # Newer models refuse to have thinking switched off, and older ones refuse `effort`. All take more tokens.
        "max_tokens": _WITH_THINKING,
    }


def _from_anthropic(answer: Any) -> Reply:
    text = "".join(block["text"] for block in answer["content"] if block["type"] == "text")
    return Reply(text, _STOPS.get(answer.get("stop_reason")))


class Provider(NamedTuple):
    """A protocol: where a request goes, how it is built, and how the answer is read."""

    address: str  # by default
    route: str
    body: Callable[[Request, Manner], dict[str, Any]]
    reply: Callable[[Any], Reply]


PROVIDERS = {
    "ollama": Provider(OLLAMA_ADDRESS, "/api/chat", _to_ollama, _from_ollama),
    "openai": Provider("", "/chat/completions", _to_openai, _from_openai),
    "anthropic": Provider("https://api.anthropic.com", "/v1/messages", _to_anthropic, _from_anthropic),
}
