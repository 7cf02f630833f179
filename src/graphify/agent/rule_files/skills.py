"""`.claude/skills/auto-*/SKILL.md`: a skill for each topic that has enough memories."""

import json
import re
from collections.abc import Sequence
from functools import cache, partial

from graphify.agent.rule_files import entries
from graphify.agent.rule_files.entries import MAX_ENTRIES, OPENING_HEADING, PlannedFile, Row, shortened, without_section
from graphify.agent.rule_files.folder import SKILLS
from graphify.agent.rule_files.ledger import Label, digest
from graphify.memory.editing import yaml_text
from graphify.memory.filenames import kebab
from graphify.memory.memories import GLOBAL, TYPES
from graphify.memory.reading import one_line
from graphify.memory.writer import Writer
from graphify.support.words import words

TOPIC_OF = {"correction": "corrections", "devops": "devops", "preference": "preferences", "failure": "failure-lessons"}
HEADINGS = {kind: f"{kind.capitalize()}s" for kind in TYPES} | {"devops": "DevOps"}

_DESCRIPTIONS = {
    "corrections": "Mistakes that the user has corrected in this project. Use before writing or changing code.",
    "devops": "How this project is built, tested and released. Use for git, CI, builds and deployment.",
    "preferences": "How the user likes things done in this project. Use when choosing a style, tool or convention.",
    "failure-lessons": "What has failed in this project, and what worked instead. Use when debugging or planning.",
}
# Claude Code lists all skills in 1% of the context, about 8,000 characters, and beyond that drops descriptions.
_LISTING_SHARE = 1000  # characters
_MAX_TOPIC = 59  # a skill's name has at most 64 characters
_MAX_BULLET = 500


def plan_skills(writer: Writer, rows: Sequence[Row]) -> list[PlannedFile]:
    """Return a skill for each topic that has enough memories, as far as the client's listing has room."""
    topics = {name: own for name, own in _topics(rows).items() if len(own) >= (5 if name == "preferences" else 3)}
    pairs = entries.unsettled_among(writer, rows)
    planned_files = []
    for topic in sorted(_within_share(topics)):
        count = len(topics[topic])
        notice = entries.unsettled_notice(writer, pairs, topics[topic][:MAX_ENTRIES])
        inputs = digest(
            count, notice, _description(topic), *(row.path + row.digest for row in topics[topic][:MAX_ENTRIES])
        )
        text = partial(_text, writer, topic, topics[topic][:MAX_ENTRIES], count, notice)
        planned_files.append(PlannedFile(SKILLS.replace("*", topic), count, inputs, text))
    return planned_files


def _within_share(topics: dict[str, list[Row]]) -> list[str]:
    """Return the topics that fit our share of the listing: those of a type first, then the largest."""
    chosen = []
    room = _LISTING_SHARE
    for topic in sorted(topics, key=lambda name: (name not in _DESCRIPTIONS, -len(topics[name]), name)):
        length = len(f"- auto-{topic}: {_description(topic)}\n")
        if length <= room:
            chosen.append(topic)
            room -= length
    return chosen


def _description(topic: str) -> str:
    return _DESCRIPTIONS.get(topic) or f"This project's lessons. Use when a task involves {topic.replace('-', ' ')}."


def _topics(rows: Sequence[Row]) -> dict[str, list[Row]]:
    shortened_name = cache(lambda name: kebab(name)[:_MAX_TOPIC].rstrip("-"))
    tags = json.loads(f"[{','.join(row.tags for row in rows)}]")  # one call is several times as fast as one a row
    order = {kind: number for number, kind in enumerate(TYPES)}
    topics: dict[str, list[Row]] = {}
    for row, own in sorted(zip(rows, tags, strict=True), key=lambda pair: order[pair[0].type]):
        for topic in {TOPIC_OF.get(row.type, ""), shortened_name(row.domain), *map(shortened_name, own)}:
            topics.setdefault(topic, []).append(row)
    return {topic: own for topic, own in topics.items() if topic not in ("", GLOBAL)}


def _text(writer: Writer, topic: str, shown: list[Row], count: int, notice: str) -> str:
    subject = topic.replace("-", " ")
    front = {"name": f"auto-{topic}", "description": _description(topic)}
    bullets: dict[str, list[str]] = {}
    for memory, said in entries.read_rows(writer, shown):
        text = entries.with_until(shortened(_summary(memory.title, said), _MAX_BULLET), memory)
        label = Label(memory.id, memory.project == GLOBAL)
        bullets.setdefault(memory.type, []).append(_defused(f"- {text} ({label})"))
    parts = [
        f"# {subject.capitalize()}",
        "Memories from earlier work, the most important first. When one is of use, run `graphify reinforce ID`.",
        *([_defused(notice)] if notice else []),
        *(f"## {HEADINGS[kind]}\n\n" + "\n".join(items) for kind, items in bullets.items()),
    ]
    if count > len(shown):
        parts.append(f"{count - len(shown):,} more left out for lack of room; `graphify recall` finds them.")
    properties = "".join(f"{name}: {yaml_text(value)}\n" for name, value in front.items())
    return f"---\n{properties}---\n" + "\n\n".join(parts) + "\n"


def _summary(title: str, said: str) -> str:
    """Return a memory on one line: without its code, and with its title only if that adds to the text."""
    text = one_line(OPENING_HEADING.sub("", without_section(said, "Example")[0]))
    title = " ".join(title.split())
    adds_words = {word for word in words(title) if not word.isdecimal()} - set(words(said[:_MAX_BULLET]))
    return f"{title}: {text}" if text and len(adds_words) > 1 else text or title


def _defused(line: str) -> str:
    """Defuse a line for a skill, where the client fills in arguments and variables and runs what follows `!`."""
    line = re.sub(r"(?<!\\)\\*+\$(?=ARGUMENTS|\d)", r"\\$", line).replace("${CLAUDE_", "$\\{CLAUDE_")
    return re.sub(r"(?<=!)(?=`)|(?<=```)(?=!)", " ", line)
