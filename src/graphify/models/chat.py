"""Ask the chat model that the user's settings name, and get JSON of a known shape or an error."""

import json
import re
from base64 import b64encode
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from graphify.errors import GraphifyError
from graphify.models.chat_protocols import (
    CUT_OFF,
    PROVIDERS,
    Image,
    Manner,
    Reply,
    Request,
    expected_manner,
    manner_asked_for,
)
from graphify.models.chat_schema import parse_reply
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

_learned: dict[tuple[str, str], Manner] = {}  # by address and model: the manner in which it last replied


class ChatError(GraphifyError):
    """This request got no usable reply. The next one may. If the reply was cut off, `start` is what there is."""

    def __init__(self, message: str, start: str = "") -> None:
        super().__init__(message)
        self.start = start


class ChatUnavailable(ChatError):
    """The server is down or stays busy, the key is wrong, money has run out or there is no such model. Stop asking."""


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
        """Return a reply that fits the JSON schema, though it may be longer than `maxLength` and `maxItems` ask.

        The text is sent as it is, so filter secrets out first.
        """
        if len(text) > self.room:
            raise ChatError(f"{self.name}: {len(text):,} characters do not fit; `chat_context` allows {self.room:,}")
        # A server enforces the schema without showing it to the model.
        instructions += f"\n\nReply with only a JSON object that fits this schema:\n{json.dumps(schema)}"
        pictures = list(map(_image, images))
        reply = self._reply(Request(self.name, self.context, self.longest_reply, instructions, text, schema, pictures))
        if reply.fault:
            raise ChatError(f"{self.name}: the reply {reply.fault}", start=reply.text if reply.fault == CUT_OFF else "")
        try:
            return parse_reply(reply.text, schema)
        except ValueError as error:
            raise ChatError(f"{self.name}: the reply {error}") from None

    def _reply(self, request: Request) -> Reply:
        """Ask, and once more if the answer shows that this model has to be asked in another manner."""
        manner = _learned.pop((self.address, self.name), expected_manner(self.provider, self.address, self.name))
        try:
            reply = self._post(request, manner)
        except ChatError as error:
            if manner is not Manner.PLAIN or not (needed := manner_asked_for(self.provider, str(error))):
                raise
            return self._post(request, needed)
        if manner is not Manner.PLAIN or not reply.needs:
            return reply
        try:
            return self._post(request, reply.needs)
        except ChatUnavailable:
            raise
        except ChatError:  # it is no such model, so the first fault is the real one
            return reply

    def _post(self, request: Request, manner: Manner) -> Reply:
        from graphify.models.server import TRIES, Server, ServerError

        provider = PROVIDERS[self.provider]
        server = Server(self.provider, self.address, key_variable="GRAPHIFY_CHAT_KEY")
        timeout, tries = (self.wait, 1) if self.wait else (_TIMEOUT, TRIES)
        try:
            answer = server.post(provider.route, provider.body(request, manner), timeout, tries)
        except ServerError as error:
            raise (ChatUnavailable if error.lasting else ChatError)(str(error)) from None
        try:
            reply = provider.reply(answer)
            is_empty = not reply.text.strip()
        except (LookupError, TypeError, AttributeError):
            raise ChatError(f"{self.name}: the server's answer holds no reply") from None
        _learned[self.address, self.name] = manner
        return reply._replace(fault=reply.fault or "is empty") if is_empty else reply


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


def _image(content: bytes) -> Image:
    for kind, start in _IMAGES.items():
        if re.match(start, content, re.DOTALL):
            return Image(f"image/{kind}", b64encode(content).decode())
    raise ChatError("an image for a model must be a PNG, JPEG, GIF or WebP")
