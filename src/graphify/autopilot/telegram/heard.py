"""The little of an update that is kept, with its secrets taken out."""

from collections.abc import Callable
from typing import Any, NamedTuple

from graphify.memory.off_record import off_record


class Heard(NamedTuple):
    """A message, or the press of a button."""

    chat: int
    message: int
    text: str = ""
    recording: str = ""  # its file id
    seconds: int = 0
    size: int = 0
    forwarded: bool = False
    reply_to: int = 0
    press: str = ""  # the id to answer it by
    button: str = ""  # the button's data
    off_record: bool = False  # it asks not to be kept, so its text is not here


def chat_of(update: dict[str, Any]) -> dict[str, Any]:
    """Empty for a kind of update that we did not ask for."""
    chat: dict[str, Any] = _message_of(update).get("chat", {})
    return chat


def heard_in(update: dict[str, Any], clean: Callable[[str], str]) -> Heard:
    message = _message_of(update)
    heard = Heard(message["chat"]["id"], message["message_id"])
    if press := update.get("callback_query"):
        return heard._replace(press=press["id"], button=clean(press.get("data", "")))
    marks = message.get("entities") or message.get("caption_entities") or []
    hidden_links = [mark["url"] for mark in marks if mark.get("type") == "text_link"]
    recording = message.get("voice") or message.get("audio") or message.get("video_note") or {}
    text = message.get("text") or message.get("caption") or ""
    forwarded = "forward_origin" in message or "via_bot" in message
    if not forwarded and off_record(text):
        return heard._replace(off_record=True)
    return heard._replace(
        text=clean("\n".join([text, *hidden_links])),
        recording=recording.get("file_id", ""),
        seconds=recording.get("duration", 0),
        size=recording.get("file_size", 0),
        forwarded=forwarded,
        reply_to=message.get("reply_to_message", {}).get("message_id", 0),
    )


def _message_of(update: dict[str, Any]) -> dict[str, Any]:
    message: dict[str, Any] = update.get("callback_query", update).get("message", {})
    return message
