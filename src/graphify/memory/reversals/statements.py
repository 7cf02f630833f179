"""Read a whole thought: split it into clauses, set its reasons aside, and give each claim its conditions."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from graphify.memory.reversals import phrasing
from graphify.memory.reversals.claims import Claim, Stance, Terms, claims_in, read_claim, stance_of
from graphify.memory.reversals.languages import language_of, with_english_markers
from graphify.memory.reversals.phrasing import Signal
from graphify.memory.reversals.terms import CHOICES, OPTIONS, SCOPES, is_number, is_telling, words_in
from graphify.support.lazy_pattern import LazyPattern
from graphify.support.words import fold

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|\n+\s*(?:[-*+] |\d+[.)] )?")
_JOINT = re.compile(r"((?:[,;:] +|,(?=\D)| +(?=(?:and|or|nor|but|so|then) ))(?:(?:and|or|nor|but|so|then) )?)")
_REASON = LazyPattern(
    r"\b(?:because|since|cause|so that(?! rule)|otherwise|now that|that is what"
    r"|given that|due to|to avoid|as (?:it|we|they))\b"
    r".*?(?=;|, so |$)"
)
_PURPOSE = LazyPattern(
    r"(\b(?!(?:want|you|needs?|have|has|remember|try|sure|ok|okay|fine|going|us|free|allowed|decided|not|forget)\b)\S+)"
    r" (?:to (?:cut|reduce|keep|make|save|speed|match|simplify|prevent|improve|ensure)\b[^,;]*"
    r"|for (?:speed|consistency|performance|simplicity|readability|safety|clarity|\w+ reasons)\b)"
)
_ASIDE = LazyPattern(r" \((?!only|just|in |for |on |not )[^()]*\)")
_EXCEPTION = re.compile(r"\b(?:except|unless|apart from|other than)\b[^,;]*")
_NAME = re.compile(r"`[^`\n]+`|(?<=[\w,] )[a-z]*[A-Z][a-z]\w*")
_CONDITION_ALONE = re.compile(
    r"(?:(?:that|this|it)(?: rule)? (?:is |only |just |applies |holds |goes )+(?:to )?|only |just )*"
    r"(?P<opening>in|inside|for|on|under|when|whenever|if|while|during|before|after|as long as|provided)\b"
    r"|(?:that|this|it)(?: rule)? (?:only )?applies\b|(?:\S+ ){1,2}only$"
)
_INSTRUCTING = re.compile(
    r"^(?:do not|no|every|all|only)\b|\b(?:must|should|always|never|needs?|requires?|required|have to|has to|uses?"
    r"|prefer|want(?! to)|go(?:es)? (?:in|to|through|out)|lives?)\b|\b(?:is|are) (?!\w+ed (?:it|us))\w+ed\b"
)
_DESCRIBING = re.compile(
    r"^(?:it|that|this|they|which|there|we|i|nobody|people)\b|\w (?:is|are|was|were|has|have|had|does|did|got|gets"
    r"|will|would|can|keeps?|kept|makes?|takes?|breaks?|broke|fails?|causes?|hates?|\w{3,}ed)\b"
)
# What the agent did, or what is found in the code, is no rule.
_REPORT = LazyPattern(
    r"^you (?:just |still )?(?:did|have (?!to)|keep \w+ing|are (?:still |not )*\w+ing|(?!need)\w+ed\b|ran|wrote|forgot)"
    r"|^(?:this|that|the) (?:file|code|line|diff|function) (?:\w+ )?(?:has|contains)\b|\bdid not\b"
    r"|^files have (?!to)|^(?:we|i) \w+ed \d+ times\b"
)
# A complaint is the reason for a change, and no word in favour of what it names.
_COMPLAINT = LazyPattern(r"\b(?:is|are|was|were|got) (?:way |far |just )?too \w+|^(?:\w+ )?mistake\b")
_COMMENT = re.compile(r"(?:it|that|this|they|which) (?!\w+ (?:must|should|needs?))(?!must|should|needs?|has to)")
# "The bot does it" tells why a rule is needless, and does not state it again.
_DONE_BY_ANOTHER = LazyPattern(
    r"(?!we |i |you |always |never )(?:\S+ ){1,3}(?:does|handles|covers|reads?|checks|runs|generates|catches|wants)"
    r" (?:it|them|that)\b"
)
_POINTING = re.compile(
    r"(?<=\w) (?:it|them)\b|\b(?:do|doing) (?:that|this|so)\b|^(?:it|that|they) (?:is|are)\b(?!.* to \w)"
)
_POINTING_AT_A_PLACE = re.compile(r"\w there\b(?! (?:is|are))|\b(?:in|for|on) (?:it|them|those|these|that)\b")
_OWN_VERB = LazyPattern(r"^(?:always|use|run|keep|we|i|you|it|put|write|add|make|just)\b|\b(?:is|are|should|must)\b")
_THE_WAY_INSTEAD = LazyPattern(r"\binstead$|\bgo(?:es)? (?:through|via)\b|\b(?:a|feature) (?:pr|pull request|branch)\b")
_LONGEST_HEADING = 3  # words


class Statement(NamedTuple):
    """What a text claims, and how it relates itself to what was said before."""

    claims: list[Claim]
    signal: Signal
    mentioned: Terms  # also in its reasons
    excepted: Terms  # after "except" or "unless"
    is_addition: bool  # "also"
    is_exception: bool  # "just this once"
    is_everywhere: bool
    is_lasting: bool  # "from now on"
    is_go_ahead: bool  # it gives leave that may be only for the moment
    holders: Terms  # who is said to have a job
    is_normative: bool  # it speaks of how things are to be, and not only of how they are


@lru_cache(maxsize=1024)
def read_statement(text: str) -> Statement:
    """Return the claims of a memory or a prompt. Questions, ideas, reasons and quoted earlier rules make none."""
    folded = fold(text)
    language = language_of(folded)
    folded = phrasing.spelled_out(with_english_markers(folded, language))
    sentences = [sentence for sentence in _SENTENCE_END.split(folded) if not phrasing.MUSING.search(sentence)]
    sentences = [_without_reasons(sentence.rstrip(".! ")) for sentence in sentences]
    said = ". ".join(sentences) + "."

    def terms_in(part: str) -> Terms:
        return frozenset(word.term for word in words_in(part, language) if is_telling(word))

    thought = _Thought(language, names=terms_in(fold(" ".join(_NAME.findall(text)))))
    for sentence in sentences:
        thought.read_sentence(_EXCEPTION.sub("", sentence))
    if not thought.claims and thought.condition and stance_of(said) is Stance.WANTED:  # "icons: lucide only"
        thought.claims.append(read_claim(said, Stance.WANTED, language, thought.names))
    signal = max(phrasing.signal_in(said), Signal.CHANGED if " now that " in folded else Signal.NONE)
    is_lasting = bool(phrasing.LASTING.search(said))
    is_for_once = signal < Signal.REPLACED and phrasing.ONE_OCCASION.search(said)
    return Statement(
        claims=thought.claims,
        signal=signal,
        mentioned=terms_in(folded).union(*(claim.terms for claim in thought.claims)),
        excepted=terms_in(" ".join(_EXCEPTION.findall(said))),
        is_addition=bool(phrasing.ADDING.search(said)),
        is_exception=bool(is_for_once or phrasing.EXCEPTING.search(said)),
        is_everywhere=bool(phrasing.EVERYWHERE.search(said)),
        is_lasting=is_lasting,
        is_go_ahead=signal < Signal.REPLACED and not is_lasting and bool(phrasing.GO_AHEAD.search(said)),
        holders=terms_in(" ".join(found[found.lastindex or 0] for found in phrasing.HOLDER.finditer(said))),
        is_normative=signal is Signal.RECANTED or bool(phrasing.NORM.search(said)),
    )


class _Thought:
    """The claims of a text so far, and what its next clause may refer to."""

    def __init__(self, language: str, names: Terms) -> None:
        self.language = language
        self.names = names
        self.claims: list[Claim] = []
        self.condition: Terms = frozenset()  # from "In YAML," or "Staging:"
        self.referent: Terms = frozenset()  # what "it" stands for

    def read_sentence(self, sentence: str) -> None:
        """Add the claims of a sentence."""
        clauses = list(_clauses(sentence))
        for number, (joint, clause, ending) in enumerate(clauses):
            if retraction := phrasing.RETRACTION.search(clause):
                retracted = self._read(retraction[retraction.lastgroup or 0], Stance.RETRACTED)
                self._add([retracted], is_same_rule=False)
                self.referent = retracted.terms
            elif phrasing.QUOTING.search(clause) or _REPORT.search(clause) or _COMPLAINT.search(clause):
                self.referent = self._read(clause).terms
            elif _is_condition(clause, ending):
                self._add_condition(self._read(clause).terms, is_afterthought=number == len(clauses) - 1 and not ending)
            else:
                self._add_clause(joint, clause)

    def _read(self, clause: str, stance: Stance = Stance.WANTED) -> Claim:
        return read_claim(clause, stance, self.language, self.names)

    def _add_condition(self, condition: Terms, *, is_afterthought: bool) -> None:
        if is_afterthought:
            self.claims = [_within(claim, condition) for claim in self.claims]
        self.condition = condition
        self.referent = self.referent or condition

    def _add_clause(self, joint: str, clause: str) -> None:
        claims = claims_in(clause, self.language, self.names)
        if _is_comment(claims[0], clause):
            return
        last = self.claims[-1] if self.claims else None
        is_remark = bool(_DESCRIBING.search(clause)) and not _INSTRUCTING.search(clause)
        is_same_rule = last is not None and _is_other_side(claims[0], last, joint, clause)
        if last and _continues_a_list(claims[0], joint, clause):  # "never A or B in C"
            claims = [claim._replace(stance=last.stance) for claim in claims]
            self.claims[-1] = _within(last, claims[0].scope)
            is_remark = last.is_remark
            # "Never push, make a branch and open a PR" is still one rule.
            is_same_rule = last.is_for and any(claim.rule == last.rule and not claim.is_for for claim in self.claims)
        claims = self._with_referent(claims, joint, clause)
        if not any(claim.terms for claim in claims):  # "..., ever"
            return
        claims = [_within(claim, self.condition | self._scope_so_far(claim)) for claim in claims]
        self._add([claim._replace(is_remark=is_remark) for claim in claims], is_same_rule=is_same_rule)

    def _with_referent(self, claims: list[Claim], joint: str, clause: str) -> list[Claim]:
        """Fill in what a clause points back at, and note what the next one may point at."""
        own, referent = claims[0].terms, self.referent
        has_pronoun = bool(_POINTING.search(clause))
        if own and not has_pronoun:
            subject = re.split(r" (?:is|are|was|has|have) ", clause)[0]
            self.referent = self._read(subject).core or own
        if _POINTING_AT_A_PLACE.search(clause):
            return [_within(claim, referent) for claim in claims]
        if clause.startswith("it is") and own & OPTIONS:  # "it is tabs now" points at nothing
            return claims
        is_bare_number = joint == ":" and claims[0].numbers and own == claims[0].numbers
        is_bare_stance = not own and claims[0].stance is not Stance.WANTED and " " in clause  # "so please don't"
        if has_pronoun or is_bare_number or is_bare_stance:
            return [_about(claim, referent) for claim in claims]
        return claims

    def _scope_so_far(self, claim: Claim) -> Terms:
        """Return the scope that earlier clauses set: after "Go uses tabs", "never spaces" holds only for Go."""
        if claim.scope or claim.terms & SCOPES or not self.claims:
            return frozenset()
        last = self.claims[-1]
        is_same_choice = any(choice.options & claim.terms and choice.options & last.terms for choice in CHOICES)
        if is_same_choice and not last.is_remark:
            return frozenset(term for term in last.terms - OPTIONS if not is_number(term))
        return last.terms & SCOPES - {"ci"}

    def _add(self, claims: list[Claim], *, is_same_rule: bool) -> None:
        rule = self.claims[-1].rule + (not is_same_rule) if self.claims else 0
        self.claims += [claim._replace(rule=rule) for claim in claims if claim.terms]


def _without_reasons(sentence: str) -> str:
    return _PURPOSE.sub(r"\1", _REASON.sub("", _ASIDE.sub("", sentence)))


def _clauses(sentence: str) -> Iterator[tuple[str, str, str]]:
    """Split a sentence. Each clause comes with the word or sign that joins it on, and a colon if one ends it."""
    if not phrasing.RETRACTION.search(sentence):
        sentence = phrasing.in_plain_words(sentence)
    sentence = re.sub(r"(?:,| \() *(?:and )?(?:not|instead of) (?!even|just|only|that)", " instead of ", sentence)
    pieces = _JOINT.split(re.sub(r" \(", ", ", sentence) + " ")
    joints = ["", *(piece.strip(", ").split(" ")[-1] or "," for piece in pieces[1::2]), ""]
    for joint, clause, ending in zip(joints, pieces[::2], joints[1:], strict=False):
        if not phrasing.RETRACTION.search(clause):
            clause = phrasing.in_plain_words(clause)
        if clause := " ".join(clause.split()).removeprefix("but "):
            yield joint, clause, ":" if ending == ":" else ""


def _is_condition(clause: str, ending: str) -> bool:
    """Tell whether a clause only says where or when the others hold."""
    is_plain = stance_of(clause) is Stance.WANTED and not re.search(r"\b(?:use|instead|always)\b", clause)
    if condition := _CONDITION_ALONE.match(clause):
        has_own_verb = condition["opening"] in ("in", "for", "on") and _OWN_VERB.search(clause[condition.end() :])
        return (is_plain and not has_own_verb) or condition["opening"] in ("if", "when")
    return is_plain and ending == ":" and len(clause.split()) <= _LONGEST_HEADING


def _is_comment(claim: Claim, clause: str) -> bool:
    """Tell whether a clause only says something about the one before it, such as "it is faster"."""
    if _DONE_BY_ANOTHER.match(clause):
        return True
    has_value = claim.numbers or claim.terms & OPTIONS
    is_plain = claim.stance in (Stance.WANTED, Stance.BANNED)
    return bool(_COMMENT.match(clause) and is_plain and claim.terms and not has_value)


def _continues_a_list(claim: Claim, joint: str, clause: str) -> bool:
    has_own_stance = stance_of(clause) is not Stance.WANTED or _OWN_VERB.search(clause) or claim.names_replaced
    return joint in ("and", "or", "nor") and not has_own_stance


def _is_other_side(claim: Claim, last: Claim, joint: str, clause: str) -> bool:
    """Tell whether a clause completes the one before it, as in "never print, use the logger"."""
    if claim.is_for == last.is_for:
        return False
    if _THE_WAY_INSTEAD.search(clause):
        return True
    if clause.startswith("use ") and last.slot == "means" and not joint:  # "Never use enums. Use unions."
        return not claim.scope - last.terms and claim.terms.isdisjoint(OPTIONS)
    if joint not in (",", ";", ":", "so") or "always" in clause:
        return False
    return claim.is_for or (len(claim.core - last.terms) == 1 and last.terms.isdisjoint(OPTIONS))


def _within(claim: Claim, scope: Terms) -> Claim:
    return claim._replace(scope=(claim.scope | scope) - claim.core)


def _about(claim: Claim, referent: Terms) -> Claim:
    """Put what a pronoun stands for into a claim, without an old value that the claim replaces."""
    if claim.numbers or claim.terms & OPTIONS:
        referent = frozenset(term for term in referent - OPTIONS if not is_number(term))
    return claim._replace(core=claim.core | referent, scope=claim.scope - referent)
