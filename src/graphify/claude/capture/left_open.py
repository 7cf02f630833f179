"""The tasks in an agent's last message: what it says is still to do, or is in the way."""

import re

from graphify.claude.capture.open_items import MUST, OPENER, Item, as_task, has_condition, is_order, is_question
from graphify.claude.capture.report import report_in
from graphify.words import ENGLISH_STOP_WORDS, words

_LEAD_IN = re.compile(
    rf"(?i){OPENER}(?:"
    r"(?:todo|next steps?|remaining(?: \w+)?|still to do|left to do|follow-ups?): "
    r"|(?:the |one |the only )?(?:next step|remaining \w+|thing left) is to "
    r"|what(?:'s left| remains) is to "
    rf"|(?:next,? )?{MUST} "
    r"|still need to |don't forget to |remember to )"
)
_LEFT_TO_USER = re.compile(
    rf"(?i){OPENER}(?:you(?:'ll| will| still)(?: also| still)? (?:need|have) to|don't forget to|remember to) "
)
# It would be over before anyone looked at the inbox.
_OF_THE_MOMENT = re.compile(
    r"(?i)\b(?:tell me|let me know|waiting (?:on|for) your?|waiting for .{0,60} to (?:finish|complete)|i'll do"
    r"|to see (?:the|it|them|this)|review the (?:diff|changes))\b"
)
_SPEAKER = re.compile(r"(?i)^(?:i'm|i am|we're|we are|i|we) (?:still )?(\w)")


def left_open(reply: str) -> list[Item]:
    report = report_in(reply)
    blocked = [Item(as_task(_without_speaker(said)), said, blocked=True) for said in report.blockers]
    to_do = [Item(_action_in(said), said) for said in [*report.left, *filter(_LEFT_TO_USER.match, report.done)]]
    return [
        item
        for item in blocked + to_do
        if item.text and not is_question(item.said) and not _OF_THE_MOMENT.search(item.said)
    ]


def _without_speaker(sentence: str) -> str:
    return _SPEAKER.sub(lambda found: found[1].upper(), sentence)


def _action_in(sentence: str) -> str:
    """Only English verbs are known, so in another language whatever is said to remain counts."""
    lead_in = _LEAD_IN.match(sentence)
    rest = sentence[lead_in.end() :] if lead_in else sentence
    is_action = is_order(rest) or _is_other_language(rest)
    return as_task(rest) if is_action and not has_condition(sentence) else ""


def _is_other_language(text: str) -> bool:
    has_its_letters = any(letter.isalpha() and not letter.isascii() for letter in text[:40])
    is_english = any(len(word) > 2 and word in ENGLISH_STOP_WORDS for word in words(text))
    return has_its_letters and not is_english and text[0].isalpha() and ":" not in text
