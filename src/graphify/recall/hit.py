"""What recall returns: hits, the part of each note that they quote, and how they fit into a prompt."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from graphify.index.database import Index
from graphify.notes.paths import cited, place_in, title_after
from graphify.notes.sentences import LINK_LINES, sentence_starts, with_box
from graphify.recall.query import Term
from graphify.support.words import estimate_tokens, word_parts, words

SNIPPET_CHARACTERS = 320
_WRAPPED = range(60, 121)  # the lengths of a line that an editor has filled
_PREFERENCE = {"text": 3, "code": 2, "heading": 1, "property": 0}
_LEAST_QUOTE = 10  # tokens


@dataclass(frozen=True, kw_only=True)
class Hit:
    """A note that recall found, with the text to show of it."""

    path: str
    title: str
    score: float  # the best hit has 1; scores of different queries cannot be compared
    confidence: float  # from 0 to 1, that the note bears on the query; it can be compared across queries and vaults
    snippet: str
    line: int  # where the snippet starts; or its page in a PDF, cell in a notebook or second in a recording
    via: list[str]  # node ids from the seed to this note; only the note, if it matched by itself
    superseded_by: str | None = None
    labels: dict[str, str] = field(default_factory=dict)  # what to show for the other nodes that those two name
    corrected_query: str | None = None  # what was searched for in its place, if the query had a typo
    location: str = field(init=False)  # the same in words: `line 12`, `page 3` or `at 1:23`

    def __post_init__(self) -> None:
        object.__setattr__(self, "location", place_in(self.path, self.line))

    def for_prompt(self) -> str:
        """Return the hit as a prompt shows it, and as `budget` counts it."""
        outdated = f" (superseded by {self.superseded_by})" if self.superseded_by else ""
        return f"{cited(self.path, self.line)}{title_after(self.path, self.title)}{outdated}\n{self.snippet}\n\n"


class Quote(NamedTuple):
    """Text from a note, and the line where it starts."""

    line: int
    text: str


class Sentence(NamedTuple):
    """A sentence of a passage, and the kind of block that it is in."""

    line: int
    kind: str
    text: str


def quote(index: Index, note: int, passages: Mapping[int, float], weights: Mapping[Term, float], whole: bool) -> Quote:
    """Return the note's best passage: `whole`, or from its best sentence on."""
    numbers = index.passages(note)
    best = max(numbers, key=lambda number: passages.get(number, 0), default=None)
    if best not in passages and (named := _named_property(index, note, weights)):
        return named
    # With no match to go by, take the opening; the first passage may hold only properties.
    chosen = [best] if best in passages else numbers[:3]
    sentences = [sentence for number in chosen if number is not None for sentence in sentences_in(index, number)]
    if not sentences:  # the note has only its template's words
        line, _, text, _ = max(index.blocks(note), key=lambda block: _PREFERENCE[block[1]], default=(1, "", "", []))
        return Quote(line, cut(" ".join(text.split()), SNIPPET_CHARACTERS))
    property_weight = 0.5 if best in passages else 0

    def worth(at: int) -> tuple[float, int]:
        kind, text = sentences[at][1:]
        return matched(text, weights) * (property_weight if kind == "property" else 1), _PREFERENCE[kind]

    start = max(range(len(sentences)), key=worth)
    if not whole and _heading_over(sentences, start) == "Asked" and _is_conversation(index, note):
        sentences, start = _conclusion(index, numbers, sentences[start], weights) or (sentences, start)
    if (earlier := _line_start(sentences, start)) < start and _is_conversation(index, note):
        start = earlier  # there a line is one thought, and the reason often comes before the choice
    opening = sentences[start]
    rest = [later for later in dict.fromkeys(sentences[start + 1 :]) if later.kind != "property" and later != opening]
    if whole and len(chosen) == 1:
        shown = [earlier for earlier in sentences[:start] if earlier.kind != "property"] + [opening, *rest]
        return Quote(shown[0].line, " ".join(sentence.text for sentence in shown))
    text = from_first_match(opening.text, weights)
    line = opening.line
    for sentence in rest:
        # A heading, or a gap where one was left out as template text, starts another subject.
        changes_subject = sentence.kind == "heading" or sentence.line > line + 3
        if len(text) + len(sentence.text) >= SNIPPET_CHARACTERS or (changes_subject and len(text) > 60):
            break
        text += f" {sentence.text}"
        line = sentence.line
    return Quote(opening.line, cut(text, SNIPPET_CHARACTERS))


def _is_conversation(index: Index, note: int) -> bool:
    return index.properties(note).get("type") == "conversation"


def _heading_over(sentences: list[Sentence], at: int) -> str:
    return next((sentence.text for sentence in reversed(sentences[:at]) if sentence.kind == "heading"), "")


def _conclusion(
    index: Index, passages: Iterable[int], question: Sentence, weights: Mapping[Term, float]
) -> tuple[list[Sentence], int] | None:
    """Return a conversation's sentences and the place of the conclusion that answers a matched `question`, if any."""
    sentences = [sentence for passage in passages for sentence in sentences_in(index, passage)]
    answers = {
        at: matched(sentence.text, weights)
        for at, sentence in enumerate(sentences)
        if sentence.kind != "heading" and _heading_over(sentences, at) in ("Decided", "Outcome")
    }
    best = max(answers, key=answers.__getitem__, default=None)
    if best is None or 2 * answers[best] < matched(question.text, weights):
        return None
    return sentences, best


def _line_start(sentences: list[Sentence], at: int) -> int:
    """Return the first sentence of a sentence's line from which a snippet still reaches its end."""
    line = sentences[at].line
    length = len(sentences[at].text)
    while at and sentences[at - 1].line == line and length + len(sentences[at - 1].text) + 1 < SNIPPET_CHARACTERS:
        at -= 1
        length += len(sentences[at].text) + 1
    return at


def _named_property(index: Index, note: int, weights: Mapping[Term, float]) -> Quote | None:
    """Return a property whose name is a word of the query, with its values."""
    asked = {word for term in weights for word in (term.phrase, term.phrase.removesuffix("s"), *term.forms)}
    for name, value in index.properties(note).items():
        if value in (None, "", []) or isinstance(value, dict) or asked.isdisjoint(words(name) + word_parts(name)):
            continue
        values = [str(item).strip("[]") for item in (value if isinstance(value, list) else [value])]
        lines = [line for line, kind, text, _ in index.blocks(note) if kind == "property" and text in values]
        return Quote(min(lines, default=1), cut(" ".join(f"{name}: {', '.join(values)}".split()), SNIPPET_CHARACTERS))
    return None


def where_named(index: Index, path: str, node: str) -> Quote | None:
    """Return the first sentence in which the file links to or mentions the node."""
    quotes = [Quote(link.line, link.context) for link in index.links_from(path) if link.target == node and link.context]
    return min(quotes, default=None)


def cut(text: str, length: int) -> str:
    """Shorten text to `length` characters, at a space if there is one near."""
    if len(text) <= length:
        return text
    space = text.rfind(" ", max(0, length - 30), length)
    return text[: space if space > 0 else max(0, length - 1)] + "…"


def sentences_in(index: Index, passage: int) -> list[Sentence]:
    """Split a passage into sentences."""
    sentences = []
    for first, kind, text in _unwrapped(index.pieces(passage)):
        starts = sentence_starts(text)
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
            line = first + text.count("\n", 0, start)
            sentence = " ".join(text[start:end].split())
            if kind == "text" and start == 0:
                sentence = with_box(sentence)
            sentences.append(Sentence(line, "property" if text.startswith(LINK_LINES) else kind, sentence))
    return sentences


def _unwrapped(pieces: list[tuple[int, str, str]]) -> list[Sentence]:
    """Join the lines of each wrapped paragraph, so that a quote does not start in mid-sentence."""
    joined: list[Sentence] = []
    last = Sentence(0, "", "")
    for piece in (Sentence(*piece) for piece in pieces if piece[2]):
        is_prose = piece.kind == last.kind == "text" and not piece.text.startswith(LINK_LINES)
        if is_prose and piece.line == last.line + 1 and len(last.text) in _WRAPPED and "|" not in last.text:
            joined[-1] = joined[-1]._replace(text=f"{joined[-1].text}\n{piece.text}")
        else:
            joined.append(piece)
        last = piece
    return joined


def matched(text: str, weights: Mapping[Term, float]) -> float:
    """Return the total weight of the terms that the text has."""
    spaced = " " + " ".join([*words(text), *word_parts(text)])
    return sum(weight for term, weight in weights.items() if any(f" {start}" in spaced for start in term.beginnings))


def from_first_match(text: str, weights: Mapping[Term, float]) -> str:
    """Drop the start of a sentence that is too long to show, up to the part that matches best."""
    if len(text) <= SNIPPET_CHARACTERS:
        return text
    step = SNIPPET_CHARACTERS // 2
    start = max(range(0, len(text), step), key=lambda at: matched(text[at : at + 2 * step - 30], weights))
    return "…" + text[max(start, text.find(" ", start, start + 20) + 1) :] if start else text


def pack(hits: Iterable[tuple[Hit, Hit]], budget: int) -> list[Hit]:
    """Fit hits into `budget` tokens. Each comes with its whole passage, and with a snippet to cut if it is the last."""
    packed: list[Hit] = []
    for whole, brief in hits:
        if (size := estimate_tokens(whole.for_prompt())) > budget:
            for length in range(len(brief.snippet), 0, -1):
                shown = replace(brief, snippet=cut(brief.snippet, length))
                if estimate_tokens(shown.for_prompt()) <= budget:
                    is_worth_showing = shown == brief or estimate_tokens(shown.snippet) >= _LEAST_QUOTE
                    return [*packed, shown] if is_worth_showing else packed
            break
        packed.append(whole)
        budget -= size
    return packed
