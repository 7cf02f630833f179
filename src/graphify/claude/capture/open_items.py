"""What a turn leaves open and someone can act on. In doubt, it is nothing."""

import re
from typing import NamedTuple

from graphify.claude.capture.conversation import Entry
from graphify.claude.capture.progress import sorted_out
from graphify.claude.capture.prompts import sentences_of, typed_lines

_LENGTHS = range(8, 301)  # characters
_VERBS = """add adjust apply approve archive ask audit back backfill benchmark book build bump call change check clean
clear close commit compare configure confirm connect convert copy cover create cut decide delete deploy disable document
drop edit email enable evaluate export extend extract figure file fill find finish fix follow generate get grant handle
hook implement import improve install investigate look make measure merge migrate monitor move notify open order pay pin
point port profile provision publish push raise read rebase rebuild record redeploy reduce refactor regenerate register
release remove rename render renew replace reply rerun re-run research resolve restart restore retry revert review
revisit revoke rewrite roll rotate run schedule seed send set ship sign split switch sync tag tell test try turn update
upgrade upload validate verify wire write"""
_OPENS_WITH_VERB = re.compile(
    rf"(?i)(?:re-?)?(?:{'|'.join(_VERBS.split())}) (?!of |(?:\w+ )?(?:is|are|was|were|has|passe[sd])\b)"
)
_LATER = (
    r"later(?: on)?|tomorrow|next (?:week|month|sprint)|at some point|eventually|some ?day|one day"
    r"|in a (?:follow-up|later|separate)(?: \w+)?|(?:before|by|on) (?:mon|tues|wednes|thurs|fri|satur|sun)day"
)
_MUST = r"(?:i|we|you|someone)(?:'ll| will)?(?: also| still| really)* (?:needs? to|ha(?:ve|s) to|should|must|ought to)"
_OPENER = r"(?:(?:also|and|oh|ok|okay|btw|please|but|note|note that|then)[,:]? )*"
_FROM_USER = re.compile(
    rf"""(?ix) {_OPENER.replace(" ", "[ ]")} (?:
      (?:(?:can|could|would)[ ]you[ ](?:please[ ])?)? (?:
          remind[ ](?:me|us)[ ](?:(?:{_LATER.replace(" ", "[ ]")})[ ])?to
        | (?:add|create|make|file)[ ]a[ ](?:task|todo|to-do|reminder)(?:[ ]to|:) )[ ]
    | (?:note[ ]to[ ]self|for[ ]later|follow-up|action[ ]item):[ ]
    | (?:aminte[sș]te-mi|adu-mi[ ]aminte)[ ]s[aă][ ] | 提醒我 | 待办[:：][ ]?
    ) (?P<task>.+)"""
)
_REMIND_TURKISH = re.compile(r"(?i)(?:bana )?(?P<task>.+\w) (?:bana )?hat[ıi]rlat[.!]?$")
_PUT_OFF = re.compile(rf"(?i){_OPENER}(?:(?:{_LATER}),? )?(?:{_MUST}|let's|don't forget to) (?P<task>.+)")
_IS_LATER = re.compile(rf"(?i)\b(?:{_LATER})\b")
_LEAD_IN = re.compile(
    rf"(?i){_OPENER}(?:(?:todo|next steps?|remaining(?: \w+)?|still to do|left to do|follow-ups?): "
    rf"|(?:the |one |the only )?(?:next step|remaining \w+|thing left) is to |what(?:'s left| remains) is to "
    rf"|(?:next,? )?{_MUST} |still need to |don't forget to |remember to )"
)
_LEFT_TO_USER = re.compile(
    rf"(?i){_OPENER}(?:you(?:'ll| will| still)(?: also| still)? (?:need|have) to|don't forget to|remember to) "
)
_WHO = re.compile(r"(?i)^(?:i'm|i am|we're|we are|i|we) (?:still )?(\w)")
_IF = re.compile(r"(?i)\b(?:if you|optionally|whenever|every time|each time|from now on)\b")


class Item(NamedTuple):
    text: str
    said: str  # word for word
    by_user: bool
    blocked: bool = False
    category: str = ""


def last_turn(entries: list[Entry]) -> list[Entry]:
    """From the user's last prompt on."""
    prompts = (at for at, one in enumerate(entries) if one.role == "user" and one.text and one.text[0] != "<")
    return entries[max(prompts, default=0) :]


def asked_for(prompt: str) -> list[Item]:
    """What the user put off. What they ask for now is the agent's work, and no task."""
    items = []
    for line in typed_lines(re.sub(r"(?im)^to-?do: ", "For later: ", prompt)):
        for said in sentences_of(line):
            plain = said.replace("’", "'")
            found = _FROM_USER.match(plain) or _REMIND_TURKISH.match(plain)
            if not found and _IS_LATER.search(plain) and not plain.endswith("?") and not _IF.search(plain):
                found = (put_off := _PUT_OFF.match(plain)) and _OPENS_WITH_VERB.match(put_off["task"]) and put_off
            if found and (text := as_task(found["task"])):
                items.append(Item(text, said, True))
    return items


def left_open(reply: str) -> list[Item]:
    """What the agent's last message says is still to do, or is in the way."""
    done, left, blockers = sorted_out(reply.replace("’", "'"))
    waits = [(as_task(_WHO.sub(lambda found: found[1].upper(), said)), said) for said in blockers]
    items = [Item(text, said, False, True) for text, said in waits if text and said[-1] not in "?？"]
    for said in [*left, *filter(_LEFT_TO_USER.match, done)]:
        rest = said[lead_in.end() :] if (lead_in := _LEAD_IN.match(said)) else said
        is_action = _OPENS_WITH_VERB.match(rest) or (not rest[:40].isascii() and ":" not in rest and rest[0].isalpha())
        if is_action and not _IF.search(said) and said[-1] not in "?？" and (text := as_task(rest)):
            items.append(Item(text, said, False))
    return items


def as_task(text: str) -> str:
    """Empty if it is too short or long to be one, or only points back, as `fix that` does."""
    text = " ".join(text.split()).rstrip(".!?:。！？ ")
    points_back = re.fullmatch(
        rf"(?i)\w+ (?:\w+ )?(?:it|that|this|them|these|those)(?: up| out)?(?: (?:{_LATER}))?", text
    )
    if points_back or (len(text) not in _LENGTHS and (text.isascii() or len(text) not in range(4, 8))):
        return ""
    return text[0].upper() + text[1:] if _OPENS_WITH_VERB.match(text) else text
