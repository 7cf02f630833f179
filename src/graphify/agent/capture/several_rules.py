"""Keep a memory of several rules from being retired whole by a prompt that speaks of only some of them."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from graphify.agent.capture.classifier import weights
from graphify.agent.capture.clauses import Clause, clauses_in, lasting_features
from graphify.agent.capture.typed import lines_in
from graphify.memory.reversals.judging import Judgement
from graphify.memory.reversals.statements import read_statement

_CONJUNCTION = re.compile(r"(?i)(?:(?:and|also)\b\s*)*")
_POINTERS = frozenset(("IT", "ITS", "THIS", "THAT"))  # kinds of word in a clause's outline
_NAMED = 0.5  # of a rule's own terms; a prompt that has this share of them speaks of it


def sparing_other_rules(judgement: Judgement, passage: str, memories: Mapping[str, str]) -> Judgement:
    """Put a memory in doubt, and do not retire it, if it holds a rule that the passage leaves untouched."""
    spared = [key for key in judgement.retires if leaves_a_rule(passage, memories[key])]
    return Judgement([key for key in judgement.retires if key not in spared], spared + judgement.unsure)


def leaves_a_rule(passage: str, memory: str) -> bool:
    """Tell whether a memory holds several rules, of which the passage does not name one."""
    rules = [read_statement(rule).mentioned for rule in _rules_in(memory)]
    said = read_statement(passage).mentioned
    for at, terms in enumerate(rules if len(rules) > 1 else []):
        own = terms.difference(*rules[:at], *rules[at + 1 :])
        if len(own & said) < _NAMED * len(own):
            return True
    return False


def _rules_in(memory: str) -> Iterator[str]:
    """Yield each item of a list, and each part of the prose that is a rule by itself."""
    yield from (memory[line.start : line.end] for line in lines_in(memory) if line.kind == "item")
    parts = _parts_of(memory)

    def text_of(clauses: list[Clause]) -> str:
        return _CONJUNCTION.sub("", memory[clauses[0].start : clauses[-1].end], count=1).rstrip(",;")

    # Of "run lint and typecheck before a commit", one half reads as a rule, and that makes the other one too.
    beside_a_rule = set()
    for at, (before, after) in enumerate(pairwise(parts)):
        if not after[0].opens_sentence and (_is_lasting(text_of(before[-1:])) or _is_lasting(text_of(after))):
            beside_a_rule |= {at, at + 1}
    for at, part in enumerate(parts):
        text = text_of(part)
        only_describes = all(claim.is_remark for claim in read_statement(text).claims)
        points_back = not _POINTERS.isdisjoint(part[0].outline)
        is_comment = at > 0 and (only_describes or points_back)
        if not is_comment and (at in beside_a_rule or _is_lasting(text)):
            yield text


def _parts_of(memory: str) -> list[list[Clause]]:
    """Cut prose at a sentence's end, a semicolon and "and". After a mere comma comes a reason or a detail."""
    parts: list[list[Clause]] = []
    for clause in clauses_in(memory):
        if clause.words == ["and"]:  # of "and also"
            continue
        if clause.opens_sentence or not parts or parts[-1][-1].mark == ";" or clause.words[:1] in (["and"], ["also"]):
            parts.append([])
        parts[-1].append(clause)
    return parts


def _is_lasting(text: str) -> bool:
    clauses = clauses_in(text)
    return bool(clauses) and weights("lasting").score(lasting_features(clauses, range(len(clauses)))) > 0
