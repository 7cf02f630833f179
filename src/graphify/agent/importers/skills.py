"""Import `.claude/skills/auto-*/SKILL.md`, as claude-recall or graphify generated it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graphify.agent.importers.batch import EDITED_GENERATED_FILE, ImportBatch, ids_of
from graphify.agent.importers.claude_recall import bullet_id, gist_of_bullet, row_id, terms_of
from graphify.agent.rule_files.entries import fenced
from graphify.agent.rule_files.ledger import LABEL_TAIL, is_intact, label_in, mark_of
from graphify.agent.rule_files.skills import HEADINGS, TYPE_TOPICS
from graphify.memory.lifecycle import was_purged
from graphify.memory.memories import GLOBAL, text_in
from graphify.memory.neighbours import find_nearby_notes
from graphify.memory.remember import Draft
from graphify.support.frontmatter import split_note

# claude-recall's own lines: the title, the count and the footer.
_STOCK = re.compile(r"(?i)#.*|\W*|.*\b(?:auto-generated|claude[ -]recall|\d+ memories)\b.*")


class _Bullet(NamedTuple):
    line: int
    heading: str
    lines: list[str]


def import_skill(batch: ImportBatch, file: Path) -> None:
    """Import each bullet of a generated skill as a memory, unless the vault has it already."""
    with batch.taking_over(file) as text:
        mark, lines = mark_of(text), text.split("\n")
        topic = file.parent.name.removeprefix("auto-")
        usual = next((kind for kind, name in TYPE_TOPICS.items() if f"{topic}-".startswith(f"{name}-")), "fact")
        keys = []
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            keys = [row_id(key) for key in json.loads(file.with_name("manifest.json").read_bytes())["memoryKeys"]]
        rows = [set(terms_of(text_in(batch.writer.read_note(batch.paths[key])))) for key in keys if key in batch.paths]
        are_known = all(key in batch.paths or was_purged(batch.writer.root, key) for key in keys)
        settled = bool(keys) and are_known and batch.was_imported(text)
        start = split_note(text)[0].count("\n")
        rest: dict[int, str] = dict(enumerate(lines))
        for bullet in _bullets(lines, start):
            kind = next((kind for kind, heading in HEADINGS.items() if heading == bullet.heading), usual)
            with batch.reporting_errors(file, f"line {bullet.line + 1}"):
                if labelled := mark and LABEL_TAIL.search(bullet.lines[0]):
                    said = re.sub(r"(?<!\\)\\\$", "$", bullet.lines[0][2 : labelled.start()])
                    label = label_in(labelled)
                    if batch.made_here(mark):
                        batch.known += 1
                    elif not batch.has(*ids_of(label)):
                        draft = Draft(said, kind, source="inferred", confidence="medium")
                        project = GLOBAL if label.is_global else batch.writer.project
                        batch.add_memory(ids_of(label)[-1], draft, project, {})
                    continue
                for at in range(len(bullet.lines)):
                    del rest[bullet.line + at]
                if settled:
                    batch.known += 1
                else:
                    _import_bullet(batch, "\n".join(bullet.lines)[2:].strip(), kind, topic, rows)
        if mark and not is_intact("\n".join(rest.values())):
            batch.skip(file, EDITED_GENERATED_FILE)
        elif not mark and (stray := [at for at, line in rest.items() if at >= start and not _STOCK.fullmatch(line)]):
            batch.skip(file, f"line {stray[0] + 1}: this text is in no bullet, so it is no memory")


def _import_bullet(batch: ImportBatch, said: str, kind: str, topic: str, rows: list[set[str]]) -> None:
    """Import a bullet of claude-recall's. It is short for a database row, which may be imported already."""
    writer, text = batch.writer, re.sub(r"^CORRECTION:\s*", "", said)
    gist = gist_of_bullet(text)
    if batch.has(memory_id := bullet_id(writer.project, gist)):
        return
    terms = set(terms_of(gist))
    in_a_row = terms and any(terms <= row for row in rows)
    if in_a_row or find_nearby_notes(writer, text, writer.project).duplicate:
        batch.known += 1
        return
    tags = [] if topic in TYPE_TOPICS.values() else [topic.removeprefix("devops-")]
    batch.add_memory(memory_id, Draft(text, kind, tags, source="inferred", confidence="medium"), writer.project, {})


def _bullets(lines: list[str], start: int) -> Iterator[_Bullet]:
    bullet, heading = None, ""
    for at, (line, code) in enumerate(zip(lines[start:], fenced(lines[start:]), strict=True), start):
        opens = not code and re.match(r"[-*+] +\S", line)
        if bullet and not opens and (code or re.match(r"(?!#|---)\s*\S", line)):
            bullet.lines.append(line)
            continue
        if bullet:
            yield bullet
        heading = line[3:].strip() if line.startswith("## ") else heading
        bullet = _Bullet(at, heading, [line]) if opens else None
    if bullet:
        yield bullet
