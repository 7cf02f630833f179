"""`.claude/rules/claude-learn-*.md`, whether the plugin wrote it or graphify did."""

import re
from pathlib import Path

from graphify import feedback
from graphify.importers.batch import EDITED_VIEW, Batch, ids_of, origin_id
from graphify.importers.learn_domains import domains_in, paths_in, store_domains
from graphify.importers.learn_entries import Block, blocks_of, entry_in
from graphify.memory.filenames import kebab
from graphify.memory.memories import GLOBAL
from graphify.notes.frontmatter import split_note
from graphify.views.mark import is_intact, mark_of, substance
from graphify.views.rule_files import DOMAINS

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


def import_learn_file(batch: Batch, file: Path) -> None:
    with batch.taking_over(file) as text:
        mark, title, front = mark_of(text), TITLE.search(text), _FRONT.match(text)
        name = kebab(file.stem[len(PREFIX) :]) if file.stem.lower().startswith(PREFIX) else ""
        if name == DOMAINS and not title:
            _import_domains(batch, file, text)
            return
        domain = kebab(title[1]) if title and (mark or not name) else name
        start = front.end() if front else 0
        # The frontmatter becomes empty lines, so that line numbers hold. The template escapes its fences.
        body = "\n" * text.count("\n", 0, start) + text[start:]
        blocks = list(blocks_of((body if mark else re.sub(r"(?m)^\\(?=```)", "", body)).split("\n")))
        before, seen = batch.added["memories"], set[str]()
        rest, private = [text[:start]], _private_lines(body)
        for block in feedback.track(blocks, f"Importing {file.name}", len(blocks)):
            with batch.trying(file, f"line {block.start + 1}"):
                if block.start in private and not mark:
                    raise ValueError("is marked private, so it is left out")
                if not block.title or _import_entry(batch, file, block, domain, seen, batch.made_here(mark)):
                    rest += block.lines
                if not block.title and not mark:
                    _check_is_stock(block)
        if mark and not is_intact("\n".join(rest)):
            batch.skip(file, EDITED_VIEW)
        # Our own paths may be guesses, which are not to become settings in the vault that guessed them.
        is_news = not mark or (not batch.made_here(mark) and batch.added["memories"] > before)
        if is_news and front and (batch.added["memories"] > before or not batch.was_imported(text)):
            store_domains(batch, file, {domain: paths_in(front[1])})


def _import_entry(batch: Batch, file: Path, block: Block, domain: str, seen: set[str], made_here: bool) -> bool:
    """True for an entry that graphify generated."""
    draft, created, reinforced, label, doubts = entry_in(block, "" if domain == GLOBAL else domain)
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
    if doubts:
        names = " and ".join(name.capitalize() for name in doubts)
        batch.skip(file, f"line {block.start + 1}: the entry is imported without its {names}, which cannot be read")
    return label is not None


def _private_lines(body: str) -> set[int]:
    """The filter sees one field at a time, and so would miss a span that opens in an earlier entry."""
    lines, line, at = set[int](), 0, 0
    for span in _PRIVATE.finditer(body):
        first = line + body.count("\n", at, span.start())
        line, at = first + span[0].count("\n"), span.end()
        lines.update(range(first + 1, line + 1))
    return lines


def _check_is_stock(block: Block) -> None:
    if not all(map(_STOCK.fullmatch, substance(block.lines))):
        raise ValueError("the text below is in no `###` entry, so it is no memory")


def _import_domains(batch: Batch, file: Path, text: str) -> None:
    if is_intact(text):
        return
    domains, whole = domains_in(split_note(text)[1])
    if batch.made_here(mark_of(text)):
        batch.skip(file, "graphify generated it; set `domains` in the project's note instead of changing it")
    elif not domains:
        batch.skip(file, "no domain with paths was found in it")
    else:
        if not batch.was_imported(text):
            store_domains(batch, file, domains)
        batch.left_out += not whole
