"""Ask the chat model that the user's settings name, and get JSON of a known shape or an error."""

import json
import re
from base64 import b64encode
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from graphify.errors import GraphifyError
from graphify.folders import user_folder
from graphify.models.providers import PROVIDERS, Image, Request
from graphify.models.schemas import checked
from graphify.settings import user_settings

Job = Literal["compress", "classify", "triage", "answer", "vision"]

_CONTEXTS = range(2048, 10_000_001)  # tokens
_LONGEST_REPLY = 8192
_INSTRUCTIONS = 1024  # tokens kept for them and the schema
_CHARACTERS_A_TOKEN = 3  # prose has about four, code and logs fewer
_TIMEOUT = 600  # seconds; a full context is slow on a CPU
# No user name or query, since a key belongs in the environment.
_ADDRESS = re.compile(r"https?://[^\s/@?#]+(/[^\s?#]*)?")
_IMAGES = {"png": rb"\x89PNG", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8[79]a", "webp": rb"RIFF....WEBP"}


class ChatError(GraphifyError):
    """This request got no usable reply. The next one may."""


class ChatUnavailable(ChatError):
    """The server is down or stays busy, the key is wrong, or there is no such model. Stop asking."""


class Chat(NamedTuple):
    provider: str
    name: str
    address: str
    context: int

    @property
    def room(self) -> int:
        """The characters of text that fit beside the instructions and the reply."""
        return (self.context - self._longest_reply - _INSTRUCTIONS) * _CHARACTERS_A_TOKEN

    @property
    def _longest_reply(self) -> int:
        return min(self.context // 4, _LONGEST_REPLY)

    def ask(self, instructions: str, text: str, schema: dict[str, Any], images: Sequence[bytes] = ()) -> dict[str, Any]:
        """A reply that fits the JSON schema. The text is sent as it is, so filter secrets out of it first."""
        from graphify.models.server import Server, ServerError

        if len(text) > self.room:
            raise ChatError(f"{self.name}: {len(text):,} characters do not fit; `chat_context` allows {self.room:,}")
        # A server enforces the schema without showing it to the model.
        instructions += f"\n\nReply with only a JSON object that fits this schema:\n{json.dumps(schema)}"
        pictures = list(map(_image, images))
        request = Request(
            self.name, self.address, instructions, text, schema, pictures, self.context, self._longest_reply
        )
        provider, server = PROVIDERS[self.provider], Server(self.provider, self.address, "GRAPHIFY_CHAT_KEY")
        try:
            answer = server.post(provider.route, provider.body(request), _TIMEOUT)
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
            return checked(reply, schema)
        except ValueError as error:
            raise ChatError(f"{self.name}: the reply {error}") from None


def chat_for(job: Job) -> Chat | None:
    """None if the user named no model for the job. A key in the environment is never enough to choose one."""
    settings, file = user_settings(), user_folder("config") / "config.toml"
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
