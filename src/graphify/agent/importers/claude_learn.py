"""Import `.claude/rules/claude-learn-*.md` and its domains, whether the plugin, a person or graphify wrote them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from graphify.agent.importers.batch import EDITED_GENERATED_FILE, ImportBatch, ids_of, origin_id
from graphify.agent.rule_files.entries import fenced, unescaped
from graphify.agent.rule_files.ledger import LABEL_LINE, Label, is_intact, label_in, mark_of, substance
from graphify.agent.rule_files.rules import DOMAINS, chosen_globs, scoped, split_globs
from graphify.memory.editing import properties_of, with_properties
from graphify.memory.filenames import kebab
from graphify.memory.memories import CONFIDENCES, GLOBAL, SOURCES
from graphify.memory.remember import Draft
from graphify.notes.dates import day_in
from graphify.support import feedback
from graphify.support.frontmatter import split_note

PREFIX = "claude-learn-"
TITLE = re.compile(r"^# +Claude Learn Memory: *(.+)", re.MULTILINE | re.IGNORECASE)
_FRONT = re.compile(
    r"\A\s*(?><!--.*?-->\s*)?(---[ \t]*\n(?:(?!\n# Claude|\n### ).)*?\n---[ \t]*)$", re.DOTALL | re.MULTILINE
)
# What the plugin's template says by itself, in Romanian or in English.
_STOCK = re.compile(
    r"(?i)#.*|patterns \w+ gotchas\b.*|[_*(<!\s-]*(?:none|(?:no|niciun) (?:pattern|gotcha|entr)\w*)\b.{0,30}|\W*"
)
_PRIVATE = re.compile(r"(?is)(?:(?<!`)<private>|<private>(?!`)).*?(?:</private>|\Z)")
_NAMES = "Discovered|Source|Confidence|Reinforced|Trigger|Description|Problem|Solution|Example|Tags"
_FIELD = re.compile(rf"(?i)(?:[-*] )?\*\*({_NAMES})(?::\*\*|\*\*(?:\s*\((.*)\))?\s*[:：]|\*\*\s*$)\s*(.*)")
_ONE_LINE = ("discovered", "source", "confidence", "reinforced", "trigger", "tags")
_CODE = re.compile(r"\s*(`{3,}+|~{3,}+)([^\n]*)\n(.*?)\n?[ \t]*\1[`~]*[ \t]*(?:\n|\Z)(.*)", re.DOTALL)
_RULER = re.compile(r"\s*(?:-{3,}|\*{3,}|_{3,})\s*")
_PATHS = re.compile(r"""(?im)^["']?(?:paths|globs)["']?[ \t]*:(.*(?:\n(?:[ \t#\]-].*|$))*)""")
_YAML_SIGNS = re.compile(r"^\s*(?:-\s+|#.*|[>|][+-]?\s*$)|(?<!\s)\s+#\s.*")  # dashes, comments, block marks
_KEYS = ("paths", "path", "globs", "glob", "files", "patterns")
_NAMED = re.compile(r"[\s*+-]*[`\"]?(\w[\w -]{0,100})[`\"*]*\s*(?::\*\*|:|=|→|->|—| - )\s*(.*)")


class Block(NamedTuple):
    """An entry, or what stands between entries."""

    start: int  # as an index into the lines
    title: str | None
    section: str
    lines: list[str]


class LearnEntry(NamedTuple):
    """A parsed entry: the memory to create, and what else the entry says about it."""

    draft: Draft
    created: str | None
    reinforced: int
    label: Label | None
    unreadable: list[str]  # fields with a value that could not be read


def import_learn_file(batch: ImportBatch, file: Path) -> None:
    """Import each entry of a claude-learn file as a memory, and its `paths:` as the domain's globs."""
    with batch.taking_over(file) as text:
        mark = mark_of(text)
        title = TITLE.search(text)
        front = _FRONT.match(text)
        name = kebab(file.stem[len(PREFIX) :]) if file.stem.lower().startswith(PREFIX) else ""
        if name == DOMAINS and not title:
            _import_domains(batch, file, text)
            return
        domain = kebab(title[1]) if title and (mark or not name) else name
        start = front.end() if front else 0
        # The frontmatter becomes empty lines, so that line numbers hold. The template escapes its fences.
        body = "\n" * text.count("\n", 0, start) + text[start:]
        blocks = list(blocks_of((body if mark else re.sub(r"(?m)^\\(?=```)", "", body)).split("\n")))
        before = batch.added["memories"]
        seen: set[str] = set()
        rest = [text[:start]]
        private = _private_lines(body)
        for block in feedback.track(blocks, f"Importing {file.name}", len(blocks)):
            with batch.reporting_errors(file, f"line {block.start + 1}"):
                if block.start in private and not mark:
                    raise ValueError("is marked private, so it is left out")
                if not block.title or _import_entry(batch, file, block, domain, seen, batch.made_here(mark)):
                    rest += block.lines
                if not block.title and not mark and not all(map(_STOCK.fullmatch, substance(block.lines))):
                    raise ValueError("the text below is in no `###` entry, so it is no memory")
        if mark and not is_intact("\n".join(rest)):
            batch.skip(file, EDITED_GENERATED_FILE)
        # Our own paths may be guesses, which are not to become settings in the vault that guessed them.
        is_news = not mark or (not batch.made_here(mark) and batch.added["memories"] > before)
        if is_news and front and (batch.added["memories"] > before or not batch.was_imported(text)):
            _store_domains(batch, file, {domain: _paths_in(front[1])})


def _import_entry(batch: ImportBatch, file: Path, block: Block, domain: str, seen: set[str], made_here: bool) -> bool:
    """Import one entry, and return whether graphify generated it."""
    draft, created, reinforced, label, unreadable = entry_in(block, "" if domain == GLOBAL else domain)
    project = batch.writer.project
    if label and label.id in seen:  # an entry of ours was copied as the start of a new one
        label = None
    if label:
        seen.add(label.id)
        project = GLOBAL if label.is_global else project
        ids = ids_of(label)
    else:
        said = " ".join(f"{draft.title} {draft.text} {draft.solution} {draft.example}".split())
        ids = [origin_id("claude-learn", project, domain, said)]
    if label and made_here:
        batch.known += 1
    elif not batch.has(*ids):
        batch.add_memory(ids[-1], draft, project, {"created": created, "reinforced": reinforced})
    if unreadable:
        names = " and ".join(name.capitalize() for name in unreadable)
        batch.skip(file, f"line {block.start + 1}: the entry is imported without its {names}, which cannot be read")
    return label is not None


def _private_lines(body: str) -> set[int]:
    """Return the lines inside `<private>` spans. The filter sees one field at a time, so would miss them."""
    lines: set[int] = set()
    line = at = 0
    for span in _PRIVATE.finditer(body):
        first = line + body.count("\n", at, span.start())
        line = first + span[0].count("\n")
        at = span.end()
        lines.update(range(first + 1, line + 1))
    return lines


def _import_domains(batch: ImportBatch, file: Path, text: str) -> None:
    if is_intact(text):
        return
    domains, whole = _domains_in(split_note(text)[1])
    if batch.made_here(mark_of(text)):
        batch.skip(file, "graphify generated it; set `domains` in the project's note instead of changing it")
    elif not domains:
        batch.skip(file, "no domain with paths was found in it")
    else:
        if not batch.was_imported(text):
            _store_domains(batch, file, domains)
        batch.left_out += int(not whole)


def blocks_of(lines: list[str]) -> Iterator[Block]:
    """Split a file's lines into entries and the text between them."""
    block = Block(0, None, "", [])
    for at, (line, code) in enumerate(zip(lines, fenced(lines), strict=True)):
        if not code and (heading := re.match(r" {0,3}(#{1,3})\s+(\S.*)", line)):
            yield block
            name = heading[2].strip()
            block = Block(at, name, block.section, []) if len(heading[1]) == 3 else Block(at, None, name.lower(), [])
        block.lines.append(line)
        if not code and block.title and LABEL_LINE.match(line):  # what follows is not ours
            yield block
            block = Block(at + 1, None, block.section, [])
    yield block


def entry_in(block: Block, domain: str) -> LearnEntry:
    """Parse an entry. An old one has no source, confidence, count or trigger."""
    found = LABEL_LINE.match(block.lines[-1])
    label = label_in(found) if found else None  # only an entry of ours has one
    fields, place = _fields(block.lines[1:-1] if label else block.lines[1:])
    language = code = ""
    after = fields.get("example", "")
    if example := _CODE.match(after):
        language = example[2].strip().partition(" ")[0]
        code = example[3]
        after = example[4].strip()
    text = "\n\n".join(filter(None, [*(fields.get(name) for name in ("description", "problem", "")), after]))
    solution = fields.get("solution", "")
    if label:
        text = unescaped(text)
        solution = unescaped(solution)
    is_gotcha = "gotcha" in block.section or ("problem" in fields and "description" not in fields)
    values = {name: re.sub(r"[`*]", "", fields.get(name, "")).lower().partition(" ")[0] for name in _ONE_LINE}
    feature = re.search(r"(?i)\(feature:\s*(.*)\)", fields.get("discovered", ""))
    draft = Draft(
        text=text or block.title or "",
        type="gotcha" if is_gotcha else "pattern",
        tags=re.split(r"[,;，]|(?<=[`\]])\s+|\s(?=#)", fields.get("tags", "")),
        title=block.title or "",
        domain=domain,
        feature=feature[1] if feature else "",
        source=values["source"] if values["source"] in SOURCES else "inferred",
        confidence=values["confidence"] if values["confidence"] in CONFIDENCES else "medium",
        importance=label.importance if label else 0.5,
        trigger=re.sub(r'^["“„](.*)["”“]$', r"\1", fields.get("trigger", "")),
        solution=solution,
        example=code,
        example_at=place,
        language=language,
    )
    created = day_in(fields.get("discovered", "").partition("(")[0])
    count = re.match(r"\d{1,9}", values["reinforced"])
    understood = {"source": draft.source == values["source"], "confidence": draft.confidence == values["confidence"]}
    understood |= {"discovered": bool(created), "reinforced": bool(count)}
    unreadable = [name for name, good in understood.items() if not good and values[name] not in ("", "-")]
    return LearnEntry(draft, created, int(count[0]) if count else 0, label, unreadable)


def _fields(lines: list[str]) -> tuple[dict[str, str], str]:
    """Return an entry's fields by name, with stray text under "", and the place of its example."""
    fields: dict[str, list[str]] = {}
    name = place = ""
    for line, code in zip(lines, fenced(lines), strict=True):
        if code or not (found := _FIELD.match(line)) or (found[1].lower() == "example" and "example" in fields):
            if code or not _RULER.fullmatch(line):
                fields.setdefault(name, []).append(line)
        elif found[1].lower() in ("discovered", "source", "confidence", "reinforced"):
            name = ""
            for part in filter(None, map(_FIELD.match, re.split(r"[|,;]\s*(?=\*\*)", line))):
                fields.setdefault(part[1].lower(), [part[3]])
        elif found[1].lower() in _ONE_LINE:
            name = ""
            fields.setdefault(found[1].lower(), []).append(found[3])
        else:
            name = found[1].lower()
            place = (found[2] or "").strip("` ") if name == "example" else place
            fields.setdefault(name, []).append(found[3])
    return {key: (" " if key in _ONE_LINE else "\n").join(value).strip() for key, value in fields.items()}, place


def _paths_in(front: str) -> list[str]:
    """Return the globs under `paths:` in frontmatter, which need not be valid YAML."""
    if not (found := _PATHS.search(re.sub(r"(?m)^---.*", "", front))):
        return []
    lines = (_YAML_SIGNS.sub("", line).strip() for line in found[1].split("\n"))
    return split_globs(", ".join(filter(None, lines)))


def _domains_in(body: str) -> tuple[dict[str, list[str]], bool]:
    """Return each domain's globs, from headings, a table, a list or YAML, and whether that was all it said."""
    domains: dict[str, list[str]] = {}
    domain = ""
    whole = True
    for line in body.split("\n"):
        globs: list[str] = []
        if heading := re.match(r"(#+)\s+(?:(?i:domain|domeniu)\s*:)?(.*)", line):
            domain = kebab(heading[2].partition("(")[0]) if len(heading[1]) > 1 else ""
            continue
        if line.lstrip().startswith("|"):
            name, *cells = line.strip().strip("|").split("|")
            domain = kebab(name)
            globs = next(filter(None, map(_globs_in, cells)), [])
        elif (named := _NAMED.match(line)) and kebab(named[1]) in _KEYS:
            globs = _globs_in(named[2])
        elif named and kebab(named[1]) in ("name", "domain"):
            domain = kebab(named[2])
        elif named and ((globs := _globs_in(named[2])) or not named[2]):
            domain = kebab(named[1])
        elif item := re.match(r"\s*[-*+]\s+(.*)", line):
            globs = _globs_in(item[1])
        if domain and globs:
            domains.setdefault(domain, []).extend(globs)
        elif any(map(str.isalnum, line)):
            whole = False
    return domains, whole


def _store_domains(batch: ImportBatch, file: Path, domains: dict[str, list[str]]) -> None:
    """Add the domains' globs to the project's note, beside those that the user has chosen already."""
    writer = batch.writer
    chosen = chosen_globs(writer, writer.project)
    new = {
        kebab(writer.clean(name)): [*chosen.get(name, ()), *spelled]
        for name, globs in domains.items()
        if name != GLOBAL and not set(spelled := scoped(map(writer.clean, globs))) <= set(chosen.get(name, ()))
    }
    if not new:
        return
    if not (note := writer.project_note(writer.project)):
        batch.skip(file, "its paths belong in a project's note; pass --project, or set [domains] in the vault")
        return

    def change(text: str) -> str:
        if not isinstance(old := properties_of(text).get("domains") or {}, dict):
            raise ValueError("its `domains` is not a table of lists")
        merged = dict(old)
        for name, globs in new.items():
            earlier = old[name] if isinstance(old.get(name), list) else []
            merged[name] = list(dict.fromkeys([*map(str, earlier), *globs]))
        return with_properties(text, {"domains": merged})

    writer.edit_note(note, change)


def _globs_in(text: str) -> list[str]:
    """Return the globs in the text, or none if it is prose."""
    globs = re.findall(r"`([^`,]+|[^`]*\{[^`]*)`", text) or split_globs(text)
    like_paths = all(re.search(r"[/*]|\.\w|file$", glob) and " " not in glob for glob in globs)
    return globs if like_paths else []
