"""Cut typed text into clauses, and name the features by which the fitted weights judge them.

After a change here, `python benchmarks/fit_capture.py` fits the weights again.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from graphify.agent.capture.sentences import sentences_of, without_quotes
from graphify.agent.capture.typed import lines_in
from graphify.support.known_tools import TOOLS

Features = dict[str, float]

_MAX_CLAUSES = 60  # that are judged in one prompt
_SHORT = 25  # features; those of a longer text count for less
_JOINT = re.compile(r"(?i)(?<=[,;:])\s+|\s+(?=(?:[-—–]+|and|but|so|also|btw|anyway|can you|could you|please|pls) )")
_TOKEN = re.compile(r"[\w@#/~$-]+(?:[.'’][\w/-]+)*|[?!:=(]")
_TOOLS = frozenset(tool for tools, _ in TOOLS for tool in tools.split())
# Words of one kind stand for each other in a clause's outline.
_KINDS = {
    "THE": "the",
    "A": "a an another some",
    "THIS": "this these those",
    "THAT": "that thats",
    "IT": "it them",
    "ITS": "its theyre theres heres",
    "ALL": "all every each any anything everything everywhere anywhere throughout whenever",
    "ALWAYS": "always never ever",
    "NOT": "no not dont doesnt isnt arent cant wont nothing",
    "WE": "we weve were our us",
    "I": "i im ive id ill my me",
    "YOU": "you u your youre",
    "IS": "is",
    "ARE": "are r",
    "WAS": "was did didnt had been got",
    "MUST": "must should shouldnt need needs have has",
    "CAN": "can could would might maybe",
    "GO": "go goes live lives belong belongs get gets come comes stay stays",
    "USE": "use keep put write prefer avoid name store follow stick treat",
    "FIX": "fix add make update remove delete change check find look show rename move create try start set run",
    "WH": "why what whats how where which who",
    "IF": "if when before after unless until once",
    "IN": "in on at under into from to with by through of as",
    "FOR": "for",
    "AND": "and or but so also",
    "NOW": "now anymore instead",
    "JUST": "just only still again",
    "PLEASE": "please pls ok okay btw actually",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}


class Clause:
    """A stretch of text between two joints. `outline` has the kind of each word, such as `USE TOOL FOR -s`."""

    def __init__(self, text: str, start: int, end: int, *, opens_sentence: bool) -> None:
        self.start = start
        self.end = end
        self.opens_sentence = opens_sentence
        self.line = text.count("\n", 0, start)
        self.mark = text[end - 1] if text[end - 1] in ",;:.?!" else ""
        tokens = _TOKEN.findall(without_quotes(text[start:end]))
        self.outline = [_kind_of(token) for token in tokens]
        kinds = zip(tokens, self.outline, strict=True)
        self.words = [kind if kind in ("CODE", "NUMBER") else _plain(token) for token, kind in kinds]


def clauses_in(text: str) -> list[Clause]:
    """Return the clauses of the prose in a prompt's `typed_text`. Quotes and brackets are never cut."""
    prose = (line for line in lines_in(text) if line.kind == "prose")
    return [clause for line in prose for clause in _clauses_of_line(text, line.start, line.end)][:_MAX_CLAUSES]


def _clauses_of_line(text: str, start: int, end: int) -> list[Clause]:
    clauses = []
    for sentence in filter(None, sentences_of(text[start:end])):
        start = text.index(sentence, start)
        plain = without_quotes(sentence)
        joints = [joint for joint in _JOINT.finditer(plain) if not _is_in_brackets(plain, joint.start())]
        starts = [0, *(joint.end() for joint in joints)]
        ends = [*(joint.start() for joint in joints), len(sentence)]
        for first, last in zip(starts, ends, strict=True):
            if first < last:
                clauses.append(Clause(text, start + first, start + last, opens_sentence=not first))
        start += len(sentence)
    return clauses


def _is_in_brackets(sentence: str, at: int) -> bool:
    return sentence.rfind("(", 0, at) > sentence.rfind(")", 0, at) and ")" in sentence[at:]


def _plain(token: str) -> str:
    return token.lower().replace("'", "").replace("’", "")


def _kind_of(token: str) -> str:
    word = _plain(token)
    if word in _KIND_OF:
        return _KIND_OF[word]
    if word in _TOOLS:
        return "TOOL"
    if word[0].isdecimal():
        return "NUMBER"
    if word in "?!:=(-":
        return word
    has_humps = token[1:] != token[1:].lower() and not token.isupper()
    is_quote = token.startswith("XXX")  # as `without_quotes` leaves it
    if has_humps or is_quote or not word.replace("-", "").isalpha():
        return "CODE"
    if word.endswith(("ing", "ed", "ly")):
        return f"-{word[-2:]}"
    return "-s" if word.endswith("s") and not word.endswith(("ss", "us")) else "WORD"


def _wording(clause: Clause) -> Iterator[str]:
    words = ["^", *clause.words, "$"]
    outline = ["^", *clause.outline, "$"]
    yield from clause.words
    yield from (f"~{kind}" for kind in clause.outline)
    yield from map(" ".join, pairwise(words))
    yield from (f"~{first} {second}" for first, second in pairwise(outline))
    yield from ("~" + " ".join(outline[at : at + 3]) for at in range(len(outline) - 2))
    yield "~" + " ".join(outline[:4])
    for word, kind in zip(words, outline[1:], strict=False):
        yield f"{word} ~{kind}"
    for kind, word in zip(outline, words[1:], strict=False):
        yield f"~{kind} +{word}"
    for word in clause.words:  # a word that was never seen may still start or end like a known one
        yield from (f"{word[:4]}*", f"*{word[-3:]}") if len(word) > 4 else ()


def _scaled(names: Iterator[str], prefix: str = "") -> Features:
    """Long text must not win by its length alone."""
    unique = dict.fromkeys(names)
    value = (_SHORT / max(len(unique), _SHORT)) ** 0.5
    return {prefix + name: value for name in unique}


def edge_features(clauses: Sequence[Clause], at: int) -> Features:
    """Return what tells whether a clause belongs to the thought of its line, or is an aside."""
    clause = clauses[at]
    sentence = max(before for before in range(at + 1) if clauses[before].opens_sentence or not before)
    is_last_sentence = not any(later.opens_sentence for later in clauses[at + 1 :])
    place = ("first" if not sentence else "last" if is_last_sentence else "middle") + ("" if at == sentence else "+")
    opening = " ".join(clause.outline[:2])
    names = [
        "@bias",
        f"@{place}",
        f"@{place} {opening}",
        f"@{place} {' '.join(clause.words[:1])}",
        f"@{place} {clause.mark}",
    ]
    names.append(f"@length {min(len(clause.words), 6)} {at == 0} {at == len(clauses) - 1}")
    figures = sum(kind in ("CODE", "NUMBER", ":") for kind in clause.outline)
    if clause.line < clauses[-1].line:
        names += ["@above", f"@above {min(figures, 3)}", f"@above {clause.mark}"]
    if at > sentence:
        head = clauses[sentence]
        names += [f"@in {' '.join(head.words[:1])}", f"@in ~{' '.join(head.outline[:2])}"]
        names.append(f"@after {' '.join(clauses[at - 1].outline[:1])} {opening}")
    if at + 1 < len(clauses):
        names.append(f"@before {' '.join(clauses[at + 1].words[:1])}")
        names.append(f"@before ~{' '.join(clauses[at + 1].outline[:2])}")
    return _scaled(_wording(clause)) | dict.fromkeys(names, 1.0)


def lasting_features(clauses: Sequence[Clause], run: range) -> Features:
    """Return what tells whether a run of clauses states something that lasts, given what else the prompt says."""
    thought = clauses[run.start : run.stop]
    rest = [*clauses[: run.start], *clauses[run.stop :]]
    said = (name for clause in thought for name in _wording(clause))
    round_it = (name for clause in rest for name in (*clause.words, "~" + " ".join(clause.outline[:2])))
    length = sum(len(clause.words) for clause in thought)
    names = ["@bias", f"@length {min(length, 6) if length < 10 else 10}", f"@rest {bool(rest)}"]
    return _scaled(said) | _scaled(round_it, "&") | dict.fromkeys(names, 1.0)
