"""Decide which of several stored texts a new one retires, and of which it is unsure."""

from collections.abc import Mapping
from typing import NamedTuple

from graphify.memory.reversals.claims import Claim, Stance
from graphify.memory.reversals.clashes import Clash, Pair
from graphify.memory.reversals.statements import Statement, read_statement
from graphify.memory.reversals.subjects import weighed_clash
from graphify.memory.reversals.terms import OPTIONS, SCOPES, purposes_of

LONGEST = 1000  # characters; a longer text is a document, and holds more than one rule
_MOST_CLAIMS = 16  # of one text that are compared, since each meets each
_MOST_UNSURE = 3
_LONGEST_RULE = 40  # words; two longer texts on one subject are faintly at odds somewhere by chance


class Judgement(NamedTuple):
    """The keys of the stored texts that are reversed, and of those that may be."""

    retires: list[str]
    unsure: list[str]


class _Finding(NamedTuple):
    clash: Clash
    is_whole: bool  # the stored text holds no other rule


def judge(text: str, stored: Mapping[str, str], *, trigger: str = "") -> Judgement:
    """Compare a new text with the stored ones, which are given by any key.

    `trigger` is the text as it was said. It may have a lead-in that the text lacks, such as "scratch that".
    """
    said = read_statement(text[:LONGEST])
    as_said = read_statement(trigger[:LONGEST])
    said = said._replace(
        signal=max(said.signal, as_said.signal),
        is_lasting=said.is_lasting or as_said.is_lasting,
        is_go_ahead=as_said.is_go_ahead if trigger else said.is_go_ahead,
    )
    if said.is_exception:
        return Judgement([], [])
    findings = {}
    for key, old in stored.items():
        finding = _compare(said, read_statement(old[:LONGEST]))
        are_explanations = min(len(text.split()), len(old.split())) > _LONGEST_RULE
        findings[key] = _Finding(Clash.NONE, False) if are_explanations and finding.clash < Clash.SURE else finding
    clashing = sorted((key for key in stored if findings[key].clash), key=lambda key: -findings[key].clash)
    sure = [key for key in clashing if findings[key].clash is Clash.SURE]
    likely = [key for key in clashing if findings[key].clash is Clash.LIKELY]
    meant = sure or (likely if len(likely) == 1 else [])
    retires = [key for key in meant if findings[key].is_whole and max(len(text), len(stored[key])) <= LONGEST]
    # Once the rule that was meant is found, a faint likeness to another is no reason to ask.
    doubtful = sure + likely if meant else clashing
    return Judgement(retires, [key for key in doubtful if key not in retires][:_MOST_UNSURE])


def _compare(said: Statement, stored: Statement) -> _Finding:
    """Return the surest clash of any two claims, and whether it leaves nothing of the stored text standing."""
    is_read_whole = max(len(said.claims), len(stored.claims)) <= _MOST_CLAIMS
    standing = [claim for claim in stored.claims if claim.stance is not Stance.RETRACTED]
    said = said._replace(claims=said.claims[:_MOST_CLAIMS])
    stored = stored._replace(claims=standing[:_MOST_CLAIMS])
    clashes = []
    for old in stored.claims:
        pairs = [Pair(new, old, said, stored) for new in said.claims]
        is_said_again = any(pair.agrees() for pair in pairs)
        clashes.append(Clash.NONE if is_said_again else max(map(weighed_clash, pairs), default=Clash.NONE))
    reversed_ = [old for old, clash in zip(stored.claims, clashes, strict=True) if clash >= Clash.LIKELY]
    return _Finding(max(clashes, default=Clash.NONE), _is_all_of(stored.claims, reversed_) and is_read_whole)


def _is_all_of(claims: list[Claim], fallen: list[Claim]) -> bool:
    return all(any(_falls_with(claim, one) for one in fallen) for claim in claims)


def _falls_with(claim: Claim, fallen: Claim) -> bool:
    """Tell whether a claim is only the other side of a reversed one, a detail of it, or its reason."""
    own = claim.terms - fallen.terms - purposes_of(fallen.terms)
    if claim.rule == fallen.rule and claim.is_for != fallen.is_for and (claim.names_replaced or not own & OPTIONS):
        return True
    if not own:
        return True
    rivals = frozenset(term for term in own & OPTIONS if purposes_of(frozenset([term])) & purposes_of(fallen.terms))
    if claim.is_remark:
        has_own_value = own & OPTIONS - rivals or own & claim.numbers or (claim.slot == "place" and own & claim.picked)
        is_own_fact = fallen.is_remark and not rivals and claim.terms.isdisjoint(fallen.terms)
        return not has_own_value and not is_own_fact and not (rivals and own & SCOPES)
    return claim.is_for != fallen.is_for and own <= rivals
