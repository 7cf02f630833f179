"""Gather the whole thought round each anchor: what it refers to, its reason, its conditions and its list.

Where an edge is unclear, a neighbouring sentence is kept rather than a condition lost, and nothing is kept rather than
a fragment or something that the user did not mean to last.
"""

from typing import NamedTuple

from graphify.agent.capture import change_phrases as changes
from graphify.agent.capture import edge_phrases as edges
from graphify.agent.capture import phrases
from graphify.agent.capture.anchors import Anchor, is_for_now
from graphify.agent.capture.classifier import Reading
from graphify.agent.capture.grammar import is_question, topic_words
from graphify.agent.capture.parts import Part, parts_of
from graphify.agent.capture.passages import is_chore, passages_in
from graphify.agent.capture.sentences import Sentence
from graphify.agent.capture.statements import is_doubted, statement_in, with_fitted_edges
from graphify.agent.capture.typed import COLONS

MAX_THOUGHT = 1200  # characters
_COMMON_VERBS = {"run", "add", "write", "commit", "put"}  # two rules that share one are not on one matter
_LOOK_BACK = 3  # parts before an anchor
_COMMON_FIRST_WORDS = ("always", "never", "we", "use", "don't", "dont", "do", "the", "our", "i", "stop", "all", "every")


class Thought(NamedTuple):
    """What the user said on one matter. One that does not stand alone is not kept, and the agent is asked."""

    label: str
    text: str
    trigger: str
    everywhere: bool
    stands_alone: bool


def thoughts_in(prompt: str, reading: Reading) -> list[Thought]:
    """Return the thoughts in a prompt's `typed_text` that are meant to last, in order."""
    parts = parts_of(prompt)
    thoughts = _gathered(prompt, parts, reading)
    if not any(thought.stands_alone for thought in thoughts) and (stated := statement_in(prompt, parts, reading)):
        thought = _worded(prompt, [stated], stated)
        thoughts = [thought] if thought.stands_alone else thoughts
    if any(thought.stands_alone for thought in thoughts):
        return thoughts if len(thoughts) > 1 else [_with_its_passage(prompt, thoughts[0])]
    return thoughts


def _with_its_passage(prompt: str, thought: Thought) -> Thought:
    """Widen a thought to all that was said of a change, since the old rule may be named outside it."""
    for passage in passages_in(prompt):
        said = " ".join(passage.with_lead_in.split())
        has_end = Sentence(said).has(f"until|till|til{changes.FOR_A_WHILE}")  # which need not be the thought's
        if thought.trigger in said and len(said) <= MAX_THOUGHT and not has_end:
            text = Sentence(thought.text)
            is_terse = len(topic_words(text)) < 4 and not text.has("@ always|@ never|@ we|@ weve|@ use|@ stop|@ dont")
            is_fragment = is_terse and thought.label != "retract"  # `lowercase everywhere`
            return thought._replace(trigger=said, text=_as_statement(passage.text) if is_fragment else thought.text)
    return thought


def _gathered(prompt: str, parts: list[Part], reading: Reading) -> list[Thought]:
    thoughts = []
    free = 0  # the first part that belongs to no thought yet
    for at, part in enumerate(parts):
        if at < free or not part.anchor:
            continue
        if part.anchor is Anchor.RETRACT:
            first, last = (max(at - 1, free) if part.refers_back else at), at
        else:
            first = _first_of(parts, at, free)
            last = _last_of(parts, first, at)
        free = last + 1
        if not _is_meant(parts, first, at, last):
            continue
        if is_doubted(parts[first : last + 1], part, reading):
            continue
        thought = _worded(prompt, with_fitted_edges(prompt, parts, range(first, last + 1), reading), part)
        if not thought.stands_alone and at and parts[at - 1].anchor is Anchor.RETRACT:
            thought = _worded(prompt, parts[at - 1 : last + 1], part)  # `forget my rule on width, make it 100`
        if thought.stands_alone or part.anchor is not Anchor.HINT:
            thoughts.append(thought)
    return thoughts


def _first_of(parts: list[Part], at: int, free: int) -> int:
    first = at
    while first > max(free, at - _LOOK_BACK) and _is_context(parts[first - 1], parts[first], is_anchor=first == at):
        first -= 1
    return first


def _is_context(before: Part, part: Part, *, is_anchor: bool) -> bool:
    """Tell whether a part needs the one before it, or is explained by it."""
    if before.anchor or not (before.topic or before.brings_more) or before.body.has(edges.CHATTER):
        return False
    is_complaint = before.body.has(edges.COMPLAINT)
    if _tells_what_ends(before, part):
        return True
    if part.refers_back:
        if before.brings_more:  # steps, and no log
            return before.body.has(edges.SCOPE + edges.EXAMPLE)
        is_habit = not part.topic and before.body.has(edges.EACH_TIME)  # `Lint before a push. Remember that.`
        return is_complaint or is_habit or not before.is_task or before.body.has("@ see")
    if before.is_task or is_complaint or before.brings_more or before.opens_item:
        return False
    if part.follows_gap or part.opens_item or part.said.has(edges.NEW_TOPIC):
        return False
    if is_for_now(before.said) or before.said.has(changes.TAKES_BACK):
        return False
    if before.body.has(edges.PASSING) or before.refers_back:
        return False
    return is_anchor or bool(before.topic & part.topic)


def _tells_what_ends(before: Part, part: Part) -> bool:
    """Tell whether a part names what the next one replaces, as in `enough Spanish, back to English for good`."""
    if part.follows_gap or part.opens_item or part.said.has(edges.NEW_TOPIC) or before.brings_more:
        return False
    if is_chore(before) or is_for_now(before.said) or before.said.has(changes.TAKES_BACK + edges.PASSING):
        return False
    is_terse = part.anchor is Anchor.STANDING and len(part.topic) < 4 and before.body.has("@ those|@ these|@ all those")
    return is_terse or (before.said.has(phrases.OF_CHANGE) and not before.body.has(edges.COMPLAINT))


def _last_of(parts: list[Part], first: int, at: int) -> int:
    last = at
    while last + 1 < len(parts):
        following = parts[last + 2] if last + 2 < len(parts) else None
        if not _goes_on(parts[first : last + 1], parts[last + 1], following):
            break
        last += 1
    return last


def _goes_on(thought: list[Part], part: Part, following: Part | None) -> bool:
    """Tell whether a part carries on a thought. `following` may have the better claim to it."""
    if part.said.has(changes.TAKES_BACK) or part.anchor is Anchor.RETRACT:
        return False
    if not any(one.topic or one.brings_more for one in thought):  # `Remember this.` and then what
        return bool(part.topic) and (not part.is_task or thought[-1].said.text.endswith(COLONS))
    if not part.body.length and not part.brings_more:
        return part.anchor is Anchor.REMEMBER
    if is_for_now(part.said) or part.body.has(edges.CHATTER):
        return False
    qualifies = part.said.has(edges.QUALIFIES)
    if part.said.has(edges.NEW_TOPIC):
        return bool(part.anchor) and part.refers_back
    if (part.follows_gap or part.opens_item) and not (qualifies and not part.anchor):
        return bool(part.anchor) and part.refers_back
    on_topic = any(part.topic & one.topic for one in thought)
    if part.anchor and part.anchor is not Anchor.HINT:
        return not part.shares_sentence and (part.refers_back or qualifies or _is_same_rule(thought, part))
    if part.said.text.endswith(COLONS):
        return part.brings_more and part.said.has(edges.EXAMPLE) and not part.body.has(edges.PASSING)
    if part.body.has("is fine $|are fine $|is ok $|are ok $|exempt|the exception") and not is_question(part.said):
        return True  # even if it opens with a verb, as `read only access is ok` does
    if part.is_task and following and _is_bridge(part, following):
        return True
    if part.is_task and thought[-1].anchor is Anchor.CHANGE and not is_chore(part):  # `..., open PRs against main`
        return True
    if part.is_task:
        is_general = part.body.has(edges.EACH_TIME) and not part.body.has(f"{edges.ASKS}{edges.THIS_WORK.lstrip()}")
        return (
            is_general
            and not part.shares_sentence
            and not is_question(part.said)
            and not part.body.has("this|these|@ fix")
        )
    if qualifies or (part.refers_back and not part.body.has(edges.IN_HAND)):
        return True
    if part.body.has(edges.PASSING + edges.COMPLAINT) and not part.body.has(edges.CONDITIONAL):
        return False
    return not following or not _has_better_claim(following, on_topic=on_topic)


def _is_bridge(order: Part, following: Part) -> bool:
    """Tell whether an order stands between a rule and its exception, which must not be lost."""
    if is_question(order.said) or order.body.has(edges.ASKS + edges.THIS_WORK) or order.body.has("@ fix"):
        return False
    is_exception = following.said.has("@ except|@ unless|exception|exceptions|exempt|@ same goes")
    return is_exception or (order.refers_back and following.said.has("@ same|@ or|@ otherwise"))


def _has_better_claim(following: Part, *, on_topic: bool) -> bool:
    """Tell whether a remark after a rule sets the scene for the task or the rule that follows it."""
    if following.is_task:
        return following.shares_sentence or (following.refers_back and not on_topic)
    if following.anchor is Anchor.REMEMBER and following.said.has("in mind"):
        return False
    return bool(following.anchor and following.topic) and following.refers_back and not on_topic


def _is_same_rule(thought: list[Part], rule: Part) -> bool:
    """Tell whether a second rule is on the matter of the first, or under its condition."""
    first = thought[0]
    has_setting = not first.anchor or (first.body.has(edges.SCOPE) and not first.body.has(edges.WHOLE_PROJECT))
    is_short = len(rule.topic) < 2 and not rule.body.has("use|using")  # `Never in prod.`
    is_sequel = first.anchor is Anchor.CHANGE or first.said.has(phrases.HABIT)
    verbs = topic_words(Sentence(" ".join(rule.body.words[:2]))) if rule.body.has("@ always|@ never") else set()
    shared = set().union(*(one.topic for one in thought)) & (rule.topic - verbs - _COMMON_VERBS)
    return has_setting or is_short or bool(shared) or (is_sequel and rule.anchor is not Anchor.CHANGE)


def _is_meant(parts: list[Part], first: int, at: int, last: int) -> bool:
    """Tell whether the user means a thought as their own lasting word."""
    anchor = parts[at]
    after = parts[last + 1 :]
    if anchor.anchor is not Anchor.RETRACT and after:
        is_limit = is_for_now(after[0].said) and not after[0].is_task and len(after[0].topic) < 4
        if (is_limit and after[0].said.has(edges.NARROWS)) or _takes_back(after[0]):
            return False
    is_about_the_work = any(one.said.has(changes.ONLY_THIS_WORK) for one in parts[at : last + 2])
    if is_about_the_work and anchor.anchor in (Anchor.RETRACT, Anchor.CHANGE, Anchor.HINT):
        return False
    if anchor.anchor in (Anchor.REMEMBER, Anchor.RETRACT):
        return True
    if anchor.shares_sentence and parts[at - 1].said.has("that says|saying|which says|that always|that never"):
        return False
    is_marked = anchor.said.has("^ from now on|^ going forward|^ new rule")
    # What follows the rule's first clause is its reason, where `maybe` and `says` do no harm.
    voiced = [Sentence(_up_to_reason(anchor)), *(one.said for one in parts[first:at] if not is_marked)]
    doubts = any(one.said.has(edges.DOUBTS) for one in parts[at:])
    if doubts or any(said.has(edges.NOT_MEANT) and not said.has(edges.MEANT) for said in voiced):
        return False
    return not _is_requirement(parts, at)


def _up_to_reason(anchor: Part) -> str:
    opens_with_rule = anchor.body.has("@ always|@ never|@ dont|@ stop|@ we|@ use|@ keep") or anchor.said.has(
        "@ from now on"
    )
    text = anchor.said.text
    comma = text.find(",", anchor.body_start - anchor.start)
    return text[:comma] if opens_with_rule and comma > 0 else text


def _takes_back(part: Part) -> bool:
    return part.said.has(changes.TAKES_BACK) and not part.said.has("nevermind the|never mind the")


def _is_requirement(parts: list[Part], at: int) -> bool:
    """Tell whether an order is about the work that the same prompt asks for."""
    rule = parts[at]
    if rule.body.has("@ the|@ this") and rule.body.has("should") and rule.body.has(edges.SCREEN):
        return True
    if rule.anchor not in (Anchor.ORDER, Anchor.HINT) or rule.said.has("btw|by the way|in general|ever"):
        return False
    if rule.body.has(edges.ONE_JOB) or any(part.body.has(edges.BUILDS_THAT) for part in parts[at:]):
        return True
    if rule.body.has("@ add|@ create") and not rule.body.has(edges.PRACTICE):
        return True
    tasks = [part for part in parts[:at] if not part.anchor and (part.is_task or part.body.has("should"))]
    if rule.shares_sentence and parts[at - 1].body.has(edges.ONE_JOB) and parts[at - 1].said.has(":"):
        return True  # `write a validator: ...`
    if tasks and rule.body.has("@ dont use|@ do not use") and not rule.rebuked:
        return not rule.body.has("here|repo|project|codebase|anywhere|we")
    return any(task.body.has(edges.BUILDS) for task in tasks) and not rule.body.has(edges.PRACTICE)


def _worded(prompt: str, parts: list[Part], anchor: Part) -> Thought:
    """Return the user's words for these parts, without the lead-in and the request to remember."""
    spoken = [part for part in parts if part.body.length or part.brings_more] or parts
    text = prompt[spoken[0].body_start : spoken[-1].end].strip().rstrip(",;，")
    trigger = " ".join(prompt[parts[0].start : parts[-1].end].split())
    if any(part.anchor is Anchor.REMEMBER for part in parts):
        label = "remember"
    elif anchor.anchor is Anchor.RETRACT:
        label = "retract"
    else:
        label = "correction" if anchor.rebuked or anchor.anchor is Anchor.CHANGE else "preference"
    fewest = 3 if anchor.anchor is Anchor.HINT else 2  # two words after `no` are more often an answer
    is_shown = spoken[0].body.has("@ see") and len(spoken[0].topic) > 2  # `see that Billing class?`
    is_whole = (is_shown or not spoken[0].refers_back) and not text.endswith(COLONS)
    stands_alone = is_whole and Sentence(text).length >= fewest and len(text) <= MAX_THOUGHT
    everywhere = any(part.everywhere for part in parts)
    return Thought(label, text if label == "retract" else _as_statement(text), trigger, everywhere, stands_alone)


def _as_statement(text: str) -> str:
    """Word the text as a rule. Only common words get a capital: `pnpm` and `main` are spelled as they are."""
    for reported, direct in edges.DIRECT.items():
        if text.startswith(reported):
            return direct + text.removeprefix(reported)
    text = text.rstrip("?？")
    return text[0].upper() + text[1:] if text.partition(" ")[0] in _COMMON_FIRST_WORDS else text
