"""What recall returns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from graphify.index.database import Index
from graphify.notes.paths import cited, place_in
from graphify.notes.sentences import sentence_starts
from graphify.recall.query import Term
from graphify.words import tokens, words

SNIPPET_CHARACTERS = 320
_LINK_LINES = ("Tags: ", "Project: ", "Related: ")  # they end a memory, and say as little as a property
_WRAPPED = range(60, 121)  # the lengths of a line that an editor has filled
_PREFERENCE = {"text": 3, "code": 2, "heading": 1, "property": 0}
_LEAST_QUOTE = 10  # tokens


@dataclass(frozen=True, kw_only=True)
class Hit:
    path: str
    title: str
    score: float  # the best hit has 1; scores of different queries cannot be compared
    snippet: str
    line: int  # where the snippet starts; in a PDF its page, and in a recording its second
    via: list[str]  # node ids from the seed to this note; only the note, if it matched by itself
    superseded_by: str | None = None
    location: str = field(init=False)  # the same in words: `line 12`, `page 3` or `at 1:23`

    def __post_init__(self) -> None:
        object.__setattr__(self, "location", place_in(self.path, self.line))

    def for_prompt(self) -> str:
        """Return the hit as a prompt shows it, and as `budget` counts it."""
        outdated = f" (superseded by {self.superseded_by})" if self.superseded_by else ""
        return f"{cited(self.path, self.line)}{outdated}\n{self.snippet}\n\n"


class Quote(NamedTuple):
    line: int
    text: str


class Sentence(NamedTuple):
    line: int
    kind: str
    text: str


def quote(index: Index, note: int, passages: Mapping[int, float], weights: Mapping[Term, float], whole: bool) -> Quote:
    """The note's best passage: `whole`, or from its best sentence on."""
    numbers = index.passages(note)
    best = max(numbers, key=lambda number: passages.get(number, 0), default=None)
    # With no match to go by, take the opening; the first passage may hold only properties.
    chosen = [best] if best in passages else numbers[:3]
    sentences = [sentence for number in chosen if number is not None for sentence in sentences_in(index, number)]
    if not sentences:
        return _template_text(index, note)

    of_property = 0.5 if best in passages else 0

    def worth(at: int) -> tuple[float, int]:
        kind, text = sentences[at][1:]
        return matched(text, weights) * (of_property if kind == "property" else 1), _PREFERENCE[kind]

    start = max(range(len(sentences)), key=worth)
    rest = [one for one in dict.fromkeys(sentences[start + 1 :]) if one.kind != "property" and one != sentences[start]]
    if whole and len(chosen) == 1:
        shown = [one for one in sentences[:start] if one.kind != "property"] + [sentences[start], *rest]
        return Quote(shown[0].line, _joined(shown))
    text = from_first_match(sentences[start].text, weights)
    line = sentences[start].line
    for sentence in rest:
        # A heading, or a gap where one was left out as template text, starts another subject.
        turns = sentence.kind == "heading" or sentence.line > line + 3
        if len(text) + len(sentence.text) >= SNIPPET_CHARACTERS or (turns and len(text) > 60):
            break
        text, line = f"{text} {sentence.text}", sentence.line
    return Quote(sentences[start].line, cut(text, SNIPPET_CHARACTERS))


def where_named(index: Index, path: str, node: str) -> Quote | None:
    """The sentence of the file's own edge to the node."""
    quotes = [Quote(link.line, link.context) for link in index.links_from(path) if link.target == node and link.context]
    return min(quotes, default=None)


def cut(text: str, length: int) -> str:
    """At a space, if there is one near."""
    if len(text) <= length:
        return text
    space = text.rfind(" ", max(0, length - 30), length)
    return text[: space if space > 0 else max(0, length - 1)] + "…"


def sentences_in(index: Index, passage: int) -> list[Sentence]:
    sentences = []
    for first, kind, text in _unwrapped(index.pieces(passage)):
        starts = sentence_starts(text)
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
            line, sentence = first + text.count("\n", 0, start), " ".join(text[start:end].split())
            sentences.append(Sentence(line, "property" if text.startswith(_LINK_LINES) else kind, sentence))
    return sentences


def _unwrapped(pieces: list[tuple[int, str, str]]) -> list[Sentence]:
    """With the lines of a wrapped paragraph together again, so that a quote does not start in mid-sentence."""
    joined: list[Sentence] = []
    last = Sentence(0, "", "")
    for piece in (Sentence(*piece) for piece in pieces if piece[2]):
        is_prose = piece.kind == last.kind == "text" and not piece.text.startswith(_LINK_LINES)
        if is_prose and piece.line == last.line + 1 and len(last.text) in _WRAPPED and "|" not in last.text:
            joined[-1] = joined[-1]._replace(text=f"{joined[-1].text}\n{piece.text}")
        else:
            joined.append(piece)
        last = piece
    return joined


def _joined(sentences: list[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def matched(text: str, weights: Mapping[Term, float]) -> float:
    spaced = " " + " ".join(words(text))
    return sum(weight for term, weight in weights.items() if any(f" {start}" in spaced for start in term.beginnings))


def from_first_match(text: str, weights: Mapping[Term, float]) -> str:
    """Of a sentence too long to show, the part that matters."""
    if len(text) <= SNIPPET_CHARACTERS:
        return text
    step = SNIPPET_CHARACTERS // 2
    start = max(range(0, len(text), step), key=lambda at: matched(text[at : at + 2 * step - 30], weights))
    return "…" + text[max(start, text.find(" ", start, start + 20) + 1) :] if start else text


def _template_text(index: Index, note: int) -> Quote:
    """For a note that has no words of its own."""
    line, _, text, _ = max(index.blocks(note), key=lambda block: _PREFERENCE[block[1]], default=(1, "", "", []))
    return Quote(line, cut(" ".join(text.split()), SNIPPET_CHARACTERS))


def pack(hits: Iterable[tuple[Hit, Hit]], budget: int) -> list[Hit]:
    """Each hit comes with its whole passage, and with its snippet in case it is the last and must be cut short."""
    packed: list[Hit] = []
    for whole, brief in hits:
        if (size := tokens(whole.for_prompt())) > budget:
            return [*packed, *_cut_to_fit(brief, budget)]
        packed.append(whole)
        budget -= size
    return packed


def _cut_to_fit(hit: Hit, budget: int) -> list[Hit]:
    for length in range(len(hit.snippet), 0, -1):
        shown = replace(hit, snippet=cut(hit.snippet, length))
        if tokens(shown.for_prompt()) <= budget:
            return [shown] if shown == hit or tokens(shown.snippet) >= _LEAST_QUOTE else []
    return []
