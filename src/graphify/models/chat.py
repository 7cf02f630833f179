"""Ask the chat model that the user's settings name, and get JSON of a known shape or an error."""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Collection, Sequence
from typing import Any, Literal, NamedTuple

from graphify.errors import GraphifyError
from graphify.models import OLLAMA_ADDRESS
from graphify.settings import user_settings
from graphify.support.folders import user_folder

Job = Literal["compress", "classify", "triage", "answer", "vision"]

_CONTEXTS = range(2048, 10_000_001)  # tokens
_LONGEST_REPLY = 8192
_INSTRUCTIONS = 1024  # tokens kept for them and the schema
_CHARACTERS_A_TOKEN = 3  # prose has about four, code and logs fewer
_TIMEOUT = 600  # seconds; a full context is slow on a CPU
# No user name or query, since a key belongs in the environment.
_ADDRESS = re.compile(r"https?://[^\s/@?#]+(/[^\s?#]*)?")
_IMAGES = {"png": rb"\x89PNG", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8[79]a", "webp": rb"RIFF....WEBP"}
_CUT_OFF = "was cut off"
_REFUSED = "is a refusal"
_STOPS = dict.fromkeys(["length", "max_tokens", "model_context_window_exceeded"], _CUT_OFF)
_STOPS |= dict.fromkeys(["content_filter", "refusal"], _REFUSED)
# Anthropic answers 400 to these. The model still reads them in the instructions, and the reply is held to them.
_LIMITS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
)
Schema = dict[str, Any]
_Reply = tuple[str, str | None]  # its text, and what is wrong with it

# A local server spells out a length as so many grammar rules, and a few thousand crash Ollama's model runner.
_MOST_REPEATS = 500
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


class ChatError(GraphifyError):
    """This request got no usable reply. The next one may."""


class ChatUnavailable(ChatError):
    """The server is down or stays busy, the key is wrong, or there is no such model. Stop asking."""


class Chat(NamedTuple):
    """A chat model on a server."""

    provider: str
    name: str
    address: str
    context: int
    wait: float | None = None  # seconds, for someone who is waiting; the request is then made only once

    @property
    def room(self) -> int:
        """The characters of text that fit beside the instructions and the reply."""
        return (self.context - self.longest_reply - _INSTRUCTIONS) * _CHARACTERS_A_TOKEN

    @property
    def longest_reply(self) -> int:
        """The tokens kept for the reply."""
        return min(self.context // 4, _LONGEST_REPLY)

    def ask(self, instructions: str, text: str, schema: dict[str, Any], images: Sequence[bytes] = ()) -> dict[str, Any]:
        """Return a reply that fits the JSON schema. The text is sent as it is, so filter secrets out first."""
        from graphify.models.server import TRIES, Server, ServerError

        if len(text) > self.room:
            raise ChatError(f"{self.name}: {len(text):,} characters do not fit; `chat_context` allows {self.room:,}")
        # A server enforces the schema without showing it to the model.
        instructions += f"\n\nReply with only a JSON object that fits this schema:\n{json.dumps(schema)}"
        request = _Request(self, instructions, text, schema, images=list(map(_image, images)))
        provider = PROVIDERS[self.provider]
        server = Server(self.provider, self.address, key_variable="GRAPHIFY_CHAT_KEY")
        timeout, tries = (self.wait, 1) if self.wait else (_TIMEOUT, TRIES)
        try:
            answer = server.post(provider.route, provider.body(request), timeout, tries)
        except ServerError as error:
            raise (ChatUnavailable if error.lasting else ChatError)(str(error)) from None
        try:
            reply, fault = provider.reply(answer)
            fault = fault or (None if reply.strip() else "is empty")
        except (LookupError, TypeError, AttributeError):
            raise ChatError(f"{self.name}: the server's answer holds no reply") from None
        if fault:
            raise ChatError(f"{self.name}: the reply {fault}")
        try:
            return _parse_reply(reply, schema)
        except ValueError as error:
            raise ChatError(f"{self.name}: the reply {error}") from None


def chat_for(job: Job) -> Chat | None:
    """Return the model that the user named for the job, or None. A key in the environment never chooses one."""
    settings = user_settings()
    file = user_folder("config") / "config.toml"
    usual = "" if job == "vision" else settings.chat_model  # pictures go only to a model that was named for them
    if not (name := getattr(settings, f"{job}_model").strip() or usual.strip()):
        return None
    if (provider := settings.chat_provider) not in PROVIDERS:
        raise GraphifyError(f"{file}: `chat_provider` must be one of {', '.join(PROVIDERS)}")
    address = settings.chat_url.strip().rstrip("/") or PROVIDERS[provider].address
    if not _ADDRESS.fullmatch(address):
        raise GraphifyError(f"{file}: `chat_url` must start with http:// or https://, and hold no password or query")
    if (context := int(settings.chat_context)) not in _CONTEXTS:
        raise GraphifyError(f"{file}: `chat_context` must be from {_CONTEXTS[0]:,} to {_CONTEXTS[-1]:,} tokens")
    return Chat(provider, name, address if provider == "openai" else address.removesuffix("/v1"), context)


def _image(content: bytes) -> "_Image":
    for kind, start in _IMAGES.items():
        if re.match(start, content, re.DOTALL):
            return _Image(f"image/{kind}", b64encode(content).decode())
    raise ChatError("an image for a model must be a PNG, JPEG, GIF or WebP")


def _strict_schema(schema: Schema, without: Collection[str] = ()) -> Schema:
    """Return a copy in which objects allow only the properties they name, and with some keywords left out."""
    copy = {keyword: value for keyword, value in schema.items() if keyword not in without}
    for keyword in ("minLength", "maxLength", "minItems", "maxItems"):
        if copy.get(keyword, 0) > _MOST_REPEATS:
            del copy[keyword]
    if "minimum" in copy and [copy.get(key) for key in ("type", "minimum", "maximum")] == ["number", 0, 1]:
        copy["enum"] = [tenths / 10 for tenths in range(11)]  # a local server holds a model to a list, and to no range
    if "properties" in copy:
        copy["properties"] = {name: _strict_schema(part, without) for name, part in copy["properties"].items()}
        copy["additionalProperties"] = False
    if "items" in copy:
        copy["items"] = _strict_schema(copy["items"], without)
    return copy


def _requires_everything(schema: Schema) -> bool:
    parts = [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]
    is_required = set(schema.get("properties", ())) <= set(schema.get("required", ()))
    return is_required and all(map(_requires_everything, parts))


def _parse_reply(reply: str, schema: Schema) -> dict[str, Any]:
    """Return the reply's value. A ValueError says what is wrong with it, and quotes none of it."""
    from jsonschema import Draft202012Validator

    fenced = _FENCED.fullmatch(reply.strip())  # from a server that ignores the format
    try:
        value = json.loads(fenced[1] if fenced else reply)
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()  # NaN passes any limit; half a letter, no file
    except (ValueError, RecursionError):
        raise ValueError("is not JSON") from None
    if not isinstance(value, dict):
        raise ValueError("is not a JSON object")
    for error in Draft202012Validator(schema).iter_errors(value):
        rule = f"{error.validator} {json.dumps(error.validator_value)}"
        raise ValueError(f"breaks the schema at {error.json_path}: {rule}")
    return value


class _Image(NamedTuple):
    media_type: str
    base64: str


class _Request(NamedTuple):
    chat: Chat
    instructions: str
    text: str
    schema: Schema
    images: list[_Image]


class _Provider(NamedTuple):
    address: str  # by default
    route: str
    body: Callable[[_Request], dict[str, Any]]
    reply: Callable[[Any], _Reply]


def _to_ollama(request: _Request) -> dict[str, Any]:
    images = {"images": [image.base64 for image in request.images]} if request.images else {}
    return {
        "model": request.chat.name,
        "messages": [
            {"role": "system", "content": request.instructions},
            {"role": "user", "content": request.text, **images},
        ],
        "format": _strict_schema(request.schema),
        "options": {"num_ctx": request.chat.context, "num_predict": request.chat.longest_reply, "temperature": 0},
        "stream": False,
        "think": False,  # thinking would use up the reply's tokens
        # Otherwise it drops the start of a prompt that is too long, and says nothing.
        "truncate": False,
        "shift": False,
    }


def _from_ollama(answer: Any) -> _Reply:
    fault = _STOPS.get(answer.get("done_reason")) if answer.get("done") else _CUT_OFF
    return answer["message"]["content"], fault


def _to_openai(request: _Request) -> dict[str, Any]:
    """Build a request. It has no temperature, nor has Anthropic's, since newer models answer 400 to one."""
    images = [
        {"type": "image_url", "image_url": {"url": f"data:{image.media_type};base64,{image.base64}"}}
        for image in request.images
    ]
    content = [*images, {"type": "text", "text": request.text}] if images else request.text
    form = {"name": "reply", "schema": _strict_schema(request.schema), "strict": _requires_everything(request.schema)}
    # OpenAI's reasoning models refuse the old name, and other servers ignore the new one.
    limit = "max_completion_tokens" if request.chat.address.startswith("https://api.openai.com/") else "max_tokens"
    return {
        "model": request.chat.name,
        "messages": [{"role": "system", "content": request.instructions}, {"role": "user", "content": content}],
        "response_format": {"type": "json_schema", "json_schema": form},
        limit: request.chat.longest_reply,
    }


def _from_openai(answer: Any) -> _Reply:
    choice = answer["choices"][0]
    fault = _REFUSED if choice["message"].get("refusal") else _STOPS.get(choice.get("finish_reason"))
    return choice["message"].get("content") or "", fault


def _to_anthropic(request: _Request) -> dict[str, Any]:
    images = [
        {"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.base64}}
        for image in request.images
    ]
    text = [{"type": "text", "text": request.text}] if request.text.strip() else []  # a blank block is a 400
    return {
        "model": request.chat.name,
        "system": request.instructions,
        "messages": [{"role": "user", "content": [*images, *text]}],
        "output_config": {"format": {"type": "json_schema", "schema": _strict_schema(request.schema, without=_LIMITS)}},
        "max_tokens": request.chat.longest_reply,
    }


def _from_anthropic(answer: Any) -> _Reply:
    text = "".join(block["text"] for block in answer["content"] if block["type"] == "text")
    return text, _STOPS.get(answer.get("stop_reason"))


PROVIDERS = {
    "ollama": _Provider(OLLAMA_ADDRESS, "/api/chat", _to_ollama, _from_ollama),
    "openai": _Provider("", "/chat/completions", _to_openai, _from_openai),
    "anthropic": _Provider("https://api.anthropic.com", "/v1/messages", _to_anthropic, _from_anthropic),
}
