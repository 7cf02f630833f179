"""Choose the memories to offer: the ranker proposes a few, and each is then read against the prompt."""

import re
from heapq import nlargest
from typing import NamedTuple

from graphify.agent.offers.bearing import BY_ALIGNMENT, BY_MEANING, BY_WORDS, Scale, Signs
from graphify.agent.offers.wording import Lexicon, Wording
from graphify.errors import GraphifyError
from graphify.memory.memories import GLOBAL, Memory, find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text, one_line
from graphify.models.embeddings import Model
from graphify.models.model_files import ENGLISH_MODEL, model_folder
from graphify.recall.auto_embed import model_for, uses_vectors
from graphify.recall.fusion import Meaning
from graphify.recall.rank import Question, recall
from graphify.recall.scope import Scope
from graphify.support import feedback

_CANDIDATES = 10
_MOST_ALIGNED = 5  # the model reads each in about 6 ms
_LONG_SHOT = 1.5  # log-odds; an alignment never makes up for more
_LONGEST_TEXT = 500  # characters; of a longer memory, the passage that matches is read
_MOST_TO_EMBED = 8  # passages; if more lack a vector, the prompt goes by words
_RUNNERS_UP = 10
_LEAST_BACKGROUND = 0.1  # the closeness that runners-up have in a vault of some fifty memories
_MARGIN = 2  # log-odds; a memory that is so far behind the best is left out
_SECOND_STEP = 0.1  # the least cosine of rare words, for a memory that another leads to
_RARE_WORD = 0.6  # which the two must share: in up to 5 of 100 notes, or 40 of 10,000
_SHOWN_WORDS = 3


class Choice(NamedTuple):
    """A memory to offer."""

    memory: Memory
    text: str
    kind: str  # of the reason: words, meaning or link
    reason: str


class _Candidate(NamedTuple):
    memory: Memory
    text: str
    wording: Wording
    signs: Signs = Signs()

    def with_signs(self, **more: float) -> "_Candidate":
        return self._replace(signs=self.signs._replace(**more))


def memories_for(reader: Reader, subject: str, *, use_model: bool) -> list[Choice]:
    """Return the memories that bear on a prompt's subject, best first."""
    if not (among := reader.index.memory_paths(reader.settings)):
        return []
    lexicon = Lexicon(reader.index, subject)
    asked = lexicon.wording(subject)
    model = _local_model(reader) if use_model else None
    meaning = _meaning(reader, subject, among) if model else None
    if not (candidates := _candidates(reader, lexicon, subject, among, meaning)):
        return []
    candidates = [one._replace(signs=_by_words(asked, one.wording)) for one in candidates]
    if not (model and meaning):
        best = _best(candidates, BY_WORDS)
    elif model.name != ENGLISH_MODEL:  # the weights of an alignment hold for one model
        best = _best(_with_leads(candidates, among, meaning), BY_MEANING)
    else:
        best = _best(_with_alignments(_with_leads(candidates, among, meaning), lexicon, subject), BY_ALIGNMENT)
    choices = [_choice(asked, candidate) for candidate in best]
    if best and (second := _second_step(reader, lexicon, asked, best[0], among)):
        choices = [choices[0], second, *(other for other in choices[1:] if other.memory.id != second.memory.id)]
    return choices


def gist_of(reader: Reader, memory: Memory) -> str:
    """Return what a memory says, on one line and without the heading that its type starts with."""
    return re.sub(r"^(?:Problem|Description): ", "", one_line(memory_text(reader, memory)))


def _local_model(reader: Reader) -> Model | None:
    """Return the vault's model if it is on this machine. A prompt is sent to no server, and waits for no download."""
    if not uses_vectors(reader.root):
        return None
    model = model_for(reader.index, reader.root)
    return model if model.provider == "local" and model.is_ready else None


def _meaning(reader: Reader, subject: str, among: dict[int, str]) -> Meaning | None:
    from graphify.recall.embed import compare_each  # numpy is slow to import

    try:
        return next(compare_each(reader.index, reader.root, [subject], among, most_to_embed=_MOST_TO_EMBED), None)
    except GraphifyError as error:
        feedback.warn(f"offers go without vectors: {error}")
        return None


def _candidates(
    reader: Reader, lexicon: Lexicon, query: str, among: dict[int, str], meaning: Meaning | None
) -> list[_Candidate]:
    """Return the ranker's best hits among the memories that hold in this project."""
    settings = reader.settings
    scope = Scope(archive=settings.archive_folder, memory_folder=settings.memory_folder, among=among)
    question = Question(query, k=2 * _CANDIDATES, near=None, use_graph=True, scope=scope, budget=None)
    hits = recall(reader.index, question.checked(), meaning)
    found = {memory.path: memory for memory in find_memories(reader.index, settings, paths=[hit.path for hit in hits])}
    candidates = []
    for hit in hits:
        memory = found[hit.path]
        if not memory.active or memory.copy_of or memory.project not in (reader.project, GLOBAL):
            continue
        if text := gist_of(reader, memory):
            text = text if len(text) <= _LONGEST_TEXT else hit.snippet
            candidates.append(_Candidate(memory, text, lexicon.wording(_with_occasion(memory, text), memory.tags)))
        if len(candidates) == _CANDIDATES:
            break
    return candidates


def _with_occasion(memory: Memory, text: str) -> str:
    return f"{memory.text_of('applies_when')[:_LONGEST_TEXT]} {text}".strip()


def _by_words(asked: Wording, said: Wording) -> Signs:
    return Signs(
        words=asked.cosine(said),
        phrases=min(2, len(asked.pairs & said.pairs)),
        code_name=bool(asked.code_names & said.code_names),
    )


def _with_leads(candidates: list[_Candidate], among: dict[int, str], meaning: Meaning) -> list[_Candidate]:
    """A prompt in the project's own language is close to many memories, and the more so the more there are."""
    closeness = {among[note]: value for note, value in meaning.closeness.items()}
    runners_up = nlargest(1 + _RUNNERS_UP, closeness.values())[1:]
    background = max(_LEAST_BACKGROUND, sum(runners_up) / _RUNNERS_UP)
    return [one.with_signs(lead=closeness.get(one.memory.path, 0) - background) for one in candidates]


def _with_alignments(candidates: list[_Candidate], lexicon: Lexicon, subject: str) -> list[_Candidate]:
    """Return those of the candidates that have a chance, each with its alignment."""
    from graphify.agent.offers.alignment import alignments
    from graphify.models.local import load

    hopeful = [one for one in candidates if BY_MEANING.score(one.signs) >= -_LONG_SHOT]
    if not (hopeful := nlargest(_MOST_ALIGNED, hopeful, key=lambda one: BY_MEANING.score(one.signs))):
        return []
    texts = [_with_occasion(one.memory, one.text) for one in hopeful]
    aligned = alignments(load(model_folder(ENGLISH_MODEL)), lexicon, subject, texts)
    return [one.with_signs(**alignment._asdict()) for one, alignment in zip(hopeful, aligned, strict=True)]


def _best(candidates: list[_Candidate], scale: Scale) -> list[_Candidate]:
    ranked = sorted(candidates, key=lambda one: -scale.score(one.signs))
    return [one for one in ranked if scale.score(one.signs) >= max(0, scale.score(ranked[0].signs) - _MARGIN)]


def _choice(asked: Wording, candidate: _Candidate) -> Choice:
    said = candidate.wording
    if shared := sorted(asked.code_names & said.code_names) or said.shared_words(asked):
        return Choice(candidate.memory, candidate.text, "words", f"shares {_listed(shared)}")
    return Choice(candidate.memory, candidate.text, "meaning", "is close in meaning")


def _second_step(
    reader: Reader, lexicon: Lexicon, asked: Wording, first: _Candidate, among: dict[int, str]
) -> Choice | None:
    """Follow a fact about a file or symbol that the prompt names, to what is known of the thing that it points to.

    `Invoice.html is rendered by WeasyPrint` matters because `WeasyPrint ignores CSS grid`, which the prompt never says.
    """
    if first.memory.type != "fact" or not asked.code_names & first.wording.code_names:
        return None
    said = lexicon.wording(first.text)
    rest = {key: rarity for key, rarity in said.rarities.items() if key not in asked.rarities}
    pointer = said._replace(rarities=rest)
    query = " ".join(pointer.spelled[key] for key in rest)
    others = [one for one in _candidates(reader, lexicon, query, among, None) if one.memory.id != first.memory.id]
    second = max(others, key=lambda other: BY_WORDS.score(_by_words(pointer, other.wording)), default=None)
    if not second or pointer.cosine(second.wording) < _SECOND_STEP:
        return None
    shared = pointer.shared_words(second.wording)
    if lexicon.rarity(shared[0]) < _RARE_WORD:
        return None
    return Choice(second.memory, second.text, "link", f"follows by {_listed(shared)}")


def _listed(found: list[str]) -> str:
    whole = [word for word in found if not any(word in other for other in found if other != word)]  # no parts of names
    return ", ".join(word.replace(" ", "") for word in whole[:_SHOWN_WORDS])
