"""Cut a prompt into the parts that thoughts are made of: sentences, or clauses where one sentence does two jobs."""

import re
from functools import cached_property
from itertools import groupby, pairwise

from graphify.agent.capture import change_phrases as changes
from graphify.agent.capture import edge_phrases as edges
from graphify.agent.capture import phrases
from graphify.agent.capture.anchors import Anchor, anchor_of, is_for_now
from graphify.agent.capture.grammar import is_question, is_task, refers_back, topic_words
from graphify.agent.capture.sentences import Sentence, sentences_of, without_quotes
from graphify.agent.capture.typed import COLONS, Line, lines_in

_JOINT = re.compile(
    r"(?i)(?:[,;]\s+|\s[-—–]+\s+|[，；])|\s(?=(?:and|but|so|also|btw|anyway|oh and|actually|now|wait) )"
)
_MAX_JOINTS = 12  # that are tried in one sentence
_REBUKE_REACH = 3  # parts after a rebuke that may still be its point


class Part:
    """A stretch of the prompt. A list or a block that it brings in lies between `words_end` and `end`."""

    def __init__(self, prompt: str, start: int, end: int) -> None:
        self.start = start
        self.end = self.words_end = end
        self.said = Sentence(without_quotes(prompt[start:end]))
        lead_in = self.said.start_after(edges.OPENERS, edges.OPENERS_ALONE)
        self.body_start = start + lead_in
        self.body = Sentence(self.said.text[lead_in:])
        self.topic = topic_words(Sentence(prompt[self.body_start : end]))
        self.follows_gap = False
        self.shares_sentence = False  # with the part before
        self.opens_item = False
        self.rebuked = False
        self.everywhere = self.said.has(phrases.EVERYWHERE)

    @cached_property
    def anchor(self) -> Anchor | None:
        """Why it seems worth keeping. `parts_of` sets this again, knowing what went before."""
        return anchor_of(self.said, self.body, rebuked=self.said.has(phrases.REBUKE))

    @cached_property
    def is_task(self) -> bool:
        """Whether it asks for work or for an answer."""
        return is_task(self.body) or is_question(self.said) or self.said.has("^ can you|^ could you")

    @cached_property
    def refers_back(self) -> bool:
        """Whether it cannot be understood without what went before."""
        gives_purpose = self.anchor is Anchor.REMEMBER and self.said.has("that so|this so|it so|that because")
        gives_purpose |= self.said.has("@ keep that in mind when*|@ keep this in mind when*")
        return not self.brings_more and (gives_purpose or all(map(str.isdecimal, self.topic)) or refers_back(self.body))

    @property
    def brings_more(self) -> bool:
        """Whether a list or a block belongs to it."""
        return self.end > self.words_end


def parts_of(prompt: str) -> list[Part]:
    """Return the parts of a prompt's `typed_text`, in order, each with its anchor."""
    parts: list[Part] = []
    heading = None  # the last part of the line before
    for kind, group in groupby(lines_in(prompt), key=lambda line: line.kind):
        lines = list(group)
        if kind == "prose":
            for line in lines:
                _add_line(prompt, line, parts)
        elif kind == "item":
            _add_list(prompt, lines, heading, parts)
        elif heading and (heading.said.text.endswith(COLONS) or heading.said.has("this $|like so $|as follows $")):
            heading.end = lines[0].end
        heading = parts[-1] if parts and kind == "prose" else None
    for part, following in pairwise(parts):
        if part.said.has(changes.RECALLS) and following.said.has(changes.IS_OVER):  # `I said no enums. Not any more.`
            part.anchor, following.anchor, following.refers_back = None, Anchor.RETRACT, True
        if part.anchor is Anchor.HINT and following.anchor and (part.refers_back or part.body.has(edges.COMPLAINT)):
            part.anchor = None  # it only leads up to the rule
    return parts


def parts_in_line(prompt: str, line: Line) -> list[Part]:
    """Return the parts of one line, whatever stands round it."""
    parts: list[Part] = []
    _add_line(prompt, line, parts)
    return parts


def _add_line(prompt: str, line: Line, parts: list[Part]) -> None:
    first = len(parts)
    start = line.start
    for sentence in filter(None, sentences_of(prompt[line.start : line.end])):
        start = prompt.index(sentence, start)
        for part in _clauses(prompt, start, start + len(sentence)):
            part.rebuked = any(one.said.has(phrases.REBUKE) for one in [*parts[-_REBUKE_REACH:], part])
            reconsidered = _reconsiders(part, parts)
            part.anchor = anchor_of(part.said, part.body, rebuked=part.rebuked, reconsidered=reconsidered)
            parts.append(part)
        start += len(sentence)
    if parts[first:]:
        parts[first].follows_gap = line.follows_gap
        parts[first].opens_item = line.kind == "item"


def _reconsiders(part: Part, earlier: list[Part]) -> bool:
    """Tell whether a part follows a change of mind about a rule, and not about a task of the same prompt."""
    if any(one.is_task and not one.anchor for one in earlier):
        return False
    if earlier and earlier[-1].anchor is Anchor.RETRACT:
        return True
    voiced = [part, *(one for one in earlier[-1:] if not one.anchor or not one.topic)]
    takes_back = any(one.anchor for one in earlier) and any(one.said.has(changes.TAKES_BACK) for one in voiced)
    return takes_back or any(one.said.has(changes.CHANGED_MIND) for one in voiced)


def _add_list(prompt: str, items: list[Line], heading: Part | None, parts: list[Part]) -> None:
    """Give a list to its heading. Under none, or under one that names nothing, each item is on its own."""
    if heading and not heading.said.text.endswith((*COLONS, ",")) and (not heading.anchor or items[0].follows_gap):
        heading = None
    entries = [Part(prompt, item.start, item.end) for item in items]
    lists_rules = heading is not None and heading.said.has(edges.RULES) and not heading.is_task
    if heading and lists_rules and not heading.anchor:
        heading.anchor = Anchor.STANDING
    if heading and (heading.topic or (heading.anchor and _are_steps(heading, items, entries))):
        heading.end = items[-1].end
        if not heading.anchor and heading.body.has(edges.SCOPE) and not is_for_now(heading.said):
            heading.anchor = next((entry.anchor for entry in entries if entry.anchor), None)
        return
    for item in items:
        first = len(parts)
        _add_line(prompt, item, parts)
        part = parts[first]
        is_one_off = is_for_now(part.said) or is_question(part.said) or part.body.has(f"{edges.THIS_WORK}@ fix the")
        if heading and heading.anchor and not is_one_off:
            part.anchor = part.anchor if part.anchor in (Anchor.RETRACT, Anchor.CHANGE) else heading.anchor
            part.everywhere |= heading.everywhere
    if heading:
        parts.remove(heading)


def _are_steps(heading: Part, items: list[Line], entries: list[Part]) -> bool:
    is_numbered = items[0].mark[0].isdecimal()
    in_order = any(entry.refers_back or entry.said.has("@ then|@ finally") for entry in entries)
    is_procedure = is_numbered and all(entry.is_task and not entry.anchor for entry in entries)
    return not heading.said.has(edges.SEVERAL) and (in_order or is_procedure)


def _clauses(prompt: str, start: int, end: int) -> list[Part]:
    """Return a sentence as one part, or as several where a rule shares it with a task or another rule."""
    clauses = []
    offset = start
    for joint in list(_JOINT.finditer(without_quotes(prompt[start:end])))[:_MAX_JOINTS]:
        left = Part(prompt, start, offset + joint.start())
        right = Part(prompt, offset + joint.end(), end)
        if left.body.length and _comes_apart(left, right, at_pause=bool(joint[0].strip())):
            clauses.append(left)
            start = right.start
    clauses.append(Part(prompt, start, end))
    for clause in clauses[1:]:
        clause.shares_sentence = True
    return clauses


def _comes_apart(left: Part, right: Part, *, at_pause: bool) -> bool:
    if left.said.words[-1] in ("and", "oh", "but", "so") or left.said.text.count("(") > left.said.text.count(")"):
        return False
    opening = Sentence(" ".join(right.said.words[:4]))
    if opening.has(changes.TAKES_BACK):
        return True
    if right.said.has("@ now") and not (at_pause or is_task(Sentence(" ".join(right.said.words[1:])))):
        return False  # `we use vitest now not jest`
    if left.anchor is Anchor.RETRACT:
        return at_pause or right.is_task or bool(right.anchor)
    if not right.body.length:
        return right.said.has(phrases.REMEMBER)  # `..., remember that`
    if left.anchor and left.topic:
        return _leaves_rule(left, right, at_pause=at_pause)
    if right.anchor:
        return bool(right.topic) and _starts_rule(left, right)
    is_remark = not left.is_task and not left.body.has(edges.SCOPE) and not left.said.has(edges.QUALIFIES)
    if left.body.has("@ dont|@ do not|my mind about|my mind on|was wrong about"):
        return False  # what follows is what to do instead
    return is_remark and (at_pause or right.said.has("@ so")) and right.is_task and _is_definite(right)


def _is_definite(task: Part) -> bool:
    """Tell whether a task is about a thing in hand, as `fix the test` and `clean those up` are."""
    is_pointed = not set(edges.DEFINITE.split()).isdisjoint(task.body.words[1:3]) or task.body.has(edges.THIS_WORK)
    return is_pointed and not task.body.has(edges.EACH_TIME)


def _leaves_rule(rule: Part, rest: Part, *, at_pause: bool) -> bool:
    """Tell whether the rest of a rule's sentence is a task or another rule. Mostly it is more of the same."""
    if rest.said.has(edges.NEW_TOPIC) and not rest.said.has("@ also|@ and also"):
        return True
    if rule.body.has(edges.SCOPE) and not rule.body.has(edges.WHOLE_PROJECT):
        return rest.body.has("@ now|@ can you|@ go ahead")  # `whenever you change a model, fix its migration`
    if is_for_now(rest.said):
        return rest.said.has("@ but|@ and|@ so") or rest.is_task
    if rest.anchor and rest.anchor is not Anchor.HINT:
        is_added = rest.said.has("@ also|@ and also|@ and always|@ and never") and rest.body.length > 3
        return is_added and not rest.refers_back and not rule.topic & rest.topic
    if rest.body.has(edges.THIS_WORK):
        return at_pause or not rest.said.has("@ and fix")
    if is_question(rest.said) and at_pause:
        return rest.said.text.endswith(("?", "？")) or rest.said.has("@ why|@ so why|@ what|@ whats")
    if not rest.is_task or rest.body.has(edges.EACH_TIME) or rest.body.has("then"):
        return False
    is_definite = _is_definite(rest) and rest.body.words[0] not in rule.body.words
    is_statement = rule.body.has("@ we|@ weve|@ were|@ this|@ our") or rule.anchor is Anchor.CHANGE
    if rest.said.has("@ and") or rule.body.has("by hand|hand edit|manually"):  # `..., change the schema`
        return False
    if rest.said.has("@ so|@ also|@ pls|@ please"):
        return is_definite or is_statement
    return is_definite and (
        is_statement or rule.anchor is not Anchor.ORDER or rest.body.has("@ fix") or rule.body.has("never")
    )


def _starts_rule(before: Part, rule: Part) -> bool:
    """Tell whether a rule starts afresh in the middle of a sentence."""
    if before.body.has(edges.SCOPE) or (rule.anchor is Anchor.HINT and not is_question(before.said)):
        return False
    if rule.anchor is Anchor.CHANGE and before.said.has(changes.WITHDRAWS):
        return False  # `drop the 80 column limit, we use 120 now`
    if rule.said.has(edges.NEW_TOPIC):
        return True
    opening = Sentence(rule.said.text.partition(",")[0])
    joins_two_of_a_kind = before.body.has("@ im|@ i am") or before.body.length < 4  # `you can drop and recreate ...`
    if rule.said.has("@ and") and joins_two_of_a_kind and not opening.has("^ always|^ never|^ from now on|^ remember"):
        return False
    is_other_business = before.is_task or any(map(before.body.has, (edges.PASSING, edges.CHATTER, edges.COMPLAINT)))
    opens_rule = rule.said.has(f"{edges.OPENS_RULE}@ and|@ but|@ so") or is_question(before.said)
    return is_other_business and (opens_rule or (not before.is_task and rule.body.has("@ always|@ never")))
