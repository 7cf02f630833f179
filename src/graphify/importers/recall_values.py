"""What a claude-recall row says, in each of the shapes that its `value` takes."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from typing import Any

from graphify.importers.batch import origin_id
from graphify.importers.recall_store import Row, decoded
from graphify.memory.memories import CONFIDENCES, TYPES, count_in
from graphify.memory.remember import Draft
from graphify.notes.dates import day_in
from graphify.words import words

_FAILURE = {
    "why_failed": "Why",
    "what_should_do": "Instead",
    "context": "Context",
    "preventative_checks": "Checks",
    "alternative_approaches": "Alternatives",
}
_AVOID = re.compile(r"Avoid: (.*?) (?:→|->) Instead: (.*)", re.DOTALL)
_CHECKPOINT = ("completed", "remaining", "blockers", "notes")


def draft_of(row: Row) -> tuple[Draft, str]:
    """With the gist that a generated skill shows of it."""
    value = fields_of(row)
    content = value.get("content", value.get("value"))
    failure = value if "what_failed" in value else decoded(content)
    if isinstance(failure, dict) and "what_failed" in failure:
        lines = [f"{label}: {said}" for key, label in _FAILURE.items() if (said := _plain(failure.get(key)))]
        text = "\n".join([_plain(failure["what_failed"]), "", *lines])
        gist = f"{_plain(failure['what_failed'])} {_plain(failure.get('what_should_do'))}"
    else:
        text = gist = re.sub(r"^CORRECTION:\s*", "", _plain(content))
        if "content" not in value and text and (key := _plain(row.get("preference_key") or value.get("key"))):
            text = f"{key}: {text}"
    title, description = _plain(value.get("title")), _plain(value.get("description"))
    if description not in text:
        text = f"{text.strip()}\n\n{description}"
    if not (text := text.strip() or title):
        raise ValueError("its value holds no text")
    source = _source(row, value)
    draft = Draft(
        text,
        row["type"] if row.get("type") in TYPES else "fact",
        [_plain(value.get(name)) for name in ("category", "lesson_kind", "tags")],
        title,
        source=source,
        confidence=_confidence(value.get("confidence", row.get("confidence_score")), source),
        importance=1.0 if value.get("sticky") is True else 0.5,
        trigger=_plain(value.get("trigger") or value.get("raw")),
    )
    return draft._replace(tags=[tag.replace("; ", ",") for tag in draft.tags]), gist


def fields_of(row: Row) -> dict[str, Any]:
    value = row.get("value")
    if isinstance(value, str) and isinstance(inner := decoded(value), dict) and {"content", "what_failed"} & set(inner):
        value = inner
    return value if isinstance(value, dict) else {"content": value}


def checkpoint_fields(row: Row) -> dict[str, str]:
    return {name: _plain(fields_of(row).get(name)) for name in _CHECKPOINT}


def checkpoint_text(row: Row) -> str:
    if not (lines := [f"- {name.capitalize()}: {said}" for name, said in checkpoint_fields(row).items() if said]):
        raise ValueError("the checkpoint is empty")
    return "\n".join(["Checkpoint", *lines])


def reinforcements(row: Row) -> int:
    """Loads and searches do not count: they show only that the rule was there."""
    seen_again = count_in(fields_of(row).get("evidence_count")) - 1
    return max(count_in(row.get("cite_count")), count_in(row.get("times_helpful")), seen_again)


def day_of(stamp: object) -> str | None:
    """From milliseconds since 1970, or from a date as text."""
    with suppress(ValueError, OverflowError, OSError):
        if (number := float(str(stamp))) > 0:
            return datetime.fromtimestamp(number / 1000 if number > 1e11 else number).date().isoformat()
    return day_in(stamp) if isinstance(stamp, str) else None


def gist_of_bullet(text: str) -> str:
    return " ".join(avoid.groups()) if (avoid := _AVOID.fullmatch(text)) else re.sub(r"^[a-z_]+: ", "", text)


def bullet_id(project: str, gist: str) -> str:
    """The id of a memory that came from a skill's bullet."""
    return origin_id("claude-recall skill", project, *(terms_of(gist) if words(gist) else [gist]))


def terms_of(text: str) -> list[str]:
    """Its words, and then its currency signs, operators and emoji: `$50` is not `€50`."""
    return words(text) + [sign for sign in text if unicodedata.category(sign) in ("Sc", "Sm", "So")]


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {said}" for name, item in value.items() if (said := _plain(item)))
    if isinstance(value, list):
        return "; ".join(filter(None, map(_plain, value)))
    return "" if value is None else str(value).strip()


def _source(row: Row, value: dict[str, Any]) -> str:
    key = str(row.get("key"))
    if value.get("source") == "promotion-engine" or key.startswith("promoted_"):
        return "repeated"
    return "explicit" if key.startswith("memory_") and value.get("source") != "hook-auto-capture" else "inferred"


def _confidence(score: object, source: str) -> str:
    if isinstance(score, int | float) and 0 <= score <= 1:
        return next(name for name, least in (("high", 0.8), ("medium", 0.5), ("low", 0)) if score >= least)
    if score in CONFIDENCES:
        return str(score)
    return "high" if source == "explicit" else "medium"
