"""FAQ entries: a question that keeps being asked, with its answer, or as a gap."""

from collections.abc import Iterator

from graphify.autopilot.ask import question_to_answer
from graphify.autopilot.ask.answer import Citation
from graphify.autopilot.ask.by_quotes import quoted
from graphify.autopilot.ask.questions import Asked, asked_lately
from graphify.autopilot.review.finding import Finding
from graphify.autopilot.review.sources import DAYS, Sources, day_of, quote_of
from graphify.inert import inert
from graphify.learnings.state import Evidence
from graphify.memory.filenames import kebab
from graphify.memory.memories import GLOBAL
from graphify.memory.visibility import SEVERAL, note_owners
from graphify.notes.paths import title_of, without_md
from graphify.recall.evidence import find_evidence

_TIMES = 3
_MOST = 30  # questions, since each is answered anew


def questions(sources: Sources) -> Iterator[Finding]:
    """Asked on more than one day, since someone who tries again at once has asked once."""
    often = [one for one in asked_lately(sources.buffer, DAYS) if len(one.times) >= _TIMES]
    owners = dict(note_owners(sources.reader).values()) if often else {}
    for asked in [one for one in often if len(set(map(day_of, one.times))) > 1][:_MOST]:
        citations, question = _answer(sources, asked), asked.question
        citations = [one for one in citations if owners.get(one.path) != SEVERAL]
        # The page quotes its answer, so it belongs to the project that the answer comes from.
        project = next((owners[one.path] for one in citations if one.path in owners), GLOBAL)
        citations = [one for one in citations if owners.get(one.path, GLOBAL) in (project, GLOBAL)]
        evidence = [Evidence(quote_of(one.quote), one.path) for one in citations]
        evidence += [Evidence(f"Asked on {', '.join(sorted(set(map(day_of, asked.times)))[-7:])}: {question}")]
        change, text = "faq-gap", f"Write down the answer to: {question}"
        if citations:
            lines = [f"{inert(one.quote)} {_link(one.path)}".strip() for one in citations]
            change, text = "faq", "\n\n".join([f"**{inert(question)}**", *lines])
        askings = [f"asked {when}" for when in asked.times]
        yield Finding(project, change, kebab(f"faq {question}"), question, text, len(askings), evidence, askings)


def _answer(sources: Sources, asked: Asked) -> list[Citation]:
    """As the vault is now. A task that asks for the answer is none."""
    reader = sources.reader

    def may_answer(path: str) -> bool:
        return path in sources.trusted and not path.startswith(f"{reader.settings.inbox_folder}/")

    found = find_evidence(reader.index, question_to_answer(reader.root, asked.question), meaning=None)
    answer = quoted(found._replace(passages=[one for one in found.passages if may_answer(one.hit.path)]))
    lasting = [one for one in answer.citations if not one.path.startswith(f"{reader.settings.journal_folder}/")]
    # A model or vectors may have found what words alone do not.
    return lasting or answer.citations or [Citation(path, 1, "See") for path in asked.cited if may_answer(path)]


def _link(path: str) -> str:
    return f"[[{without_md(path)}|{title_of(path)}]]"
