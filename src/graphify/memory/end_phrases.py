"""The phrases that end a memory, as `until Friday` does, and those that only seem to."""

import re
from datetime import date, timedelta

from graphify.notes.dates import MONTHS
from graphify.notes.last_day import LENGTH, PERIOD, REVIEW_DAYS, WEEKDAY, last_day

_MONTH = f"(?:{'|'.join(MONTHS)})"
_DATE = (
    r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}"
    rf"|(?:\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}|{_MONTH} \d\d?(?:st|nd|rd|th)?)(?: \d{{4}})?"
)
_DAY = (
    rf"(?:{WEEKDAY} )?(?:the )?(?:{_DATE})|(?:this |next )?{WEEKDAY}|tomorrow|tonight|the weekend|next {PERIOD}"
    rf"|(?:the )?end of (?:the |this |next )?(?:{PERIOD}|day)|(?:(?:the )?end of )?(?:{_MONTH}|q[1-4])(?: \d{{4}})?"
    r"|the \d\d?(?:st|nd|rd|th)(?! (?!of|or|and|at|because|so)\w)"
)
_EVENT = "(?:release|launch|migration|freeze|audit|demo|upgrade|rewrite|refactor|cutover|go-live|beta|holidays|rollout)"
_OVER = r"(?:(?:is|are|has|have) (?:done|over|out|finished|completed?|shipped|live|lifted)|ships|lands|ends|goes out)"
_UNTIL = r"\b(?:until|till|til|up to and including|through|thru) (?:after |at least |eod |end of day )?"
# Each of the next four needs one of the `_CUES` in `expiry.py`.
_UNTIL_DAY = re.compile(rf"{_UNTIL}(?P<when>{_DAY})(?![\w'/-])")
_UNTIL_EVENT = re.compile(
    r"\b(?:until|till|til) (?:after )?"
    rf"(?:(?:(?:the|our|this|next) (?:[\w.-]+ ){{0,2}})?{_EVENT}(?: {_OVER}| on (?:the )?\w+| next \w+)?"
    rf"|(?:version |release )?v?\d+(?:\.\w+)* {_OVER}|v\d[\w.]*"
    r"|we (?:ship|launch|release|go live)(?: v?\d[\w.]*)?|further notice"
    r"|(?:(?:i|we)(?:'?m|'re| am| are| get)|\w+(?<!\bit) (?:is|gets)) back(?: from [\w ]+)?)"
    r"(?=$| (?:don'?t|do not|no|never|always|use|only|keep|avoid|skip) )"
)
_FOR_A_WHILE = re.compile(
    rf"\b(?:(?:for|over|during) the (?:next|coming) (?:(?P<length>{LENGTH})|(?P<one>week|month|sprint|fortnight))"
    rf"|(?:for )?the (?P<rest>rest of (?:the |this )?(?:{PERIOD}|day))"
    rf"|(?:(?:for|during|all) )?(?P<period>this {PERIOD}|(?<=for )today|today(?= only)))(?![\w'/-]| of )"
)
# A bare length is as often the rule's own, as in "keep logs for 30 days". It ends a rule that it opens, or a pause.
_FOR_A_LENGTH = re.compile(
    rf"\bfor (?:another |about )?(?P<length>{LENGTH})(?![\w'/-]| of | after | before | in a row)"
)
_PAUSE = re.compile(
    r"\b(?:(?:don'?t|do not) (?:touch|deploy|merge|push|release|upgrade|bump|use|run|edit)|hold off|frozen|off limits"
    r"|paused|on (?:call|leave|holiday|vacation)|(?:is|are|be) (?:down|away|out))\b|^no \w+s\b"
)

_QUOTED = re.compile(r"```.*?```|`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”", re.DOTALL)
_SENTENCE_END = re.compile(r"[.!?]+(?:\s+|$)|\n")
_CLAUSE_END = re.compile(r"[,;:()—] ?| - | (?=(?:because|since|while|so|as we|as the)\b)")
# The text as a whole outlasts the time that it names.
_LASTS = re.compile(
    r"\b(?:from now on|going forward|for good|permanently|except|after that|afterwards|thereafter|and beyond|onwards?"
    rf"|(?:every|each) (?:time|day|release|{PERIOD}|{WEEKDAY})|whenever|weekly|by default|{WEEKDAY}s|weekends)\b"
    rf"|\b(?:from|on) {WEEKDAY}\b.*\b(?:until|till|through) {WEEKDAY}|\b{WEEKDAY} (?:until|till|through|thru)\b"
    r"|\b(?:until|till)\b.*\bthen\b"
)
_STANDING = re.compile(r"\b(?:always|never|usually|normally)\b")
_REFERS_BACK = re.compile(r"(?:but )?(?:only|just|at least|(?:that|this|it)(?:'s| is| holds| applies| goes))\b")
# What has happened, or will, is as true afterwards. So is a date that is itself the fact.
_REPORT = re.compile(
    r"\b(?:was|were|had|did|didn't|went|made|broke|found|got|took|wrote|built|ran|began|learnt|saw|lost|told|said"
    r"|(?:i|we|they|he|she|you|it)(?:'ve| have| has)?(?: just| finally| also)? (?!need|agreed|decided)\w+ed"
    r"|(?:switch|mov|migrat|upgrad|chang|renam|replac|adopt|introduc|launch|shipp|releas|dropp)(?:ed|ing)"
    r"|starting|beginning|valid|supported|expires|due)\b"
)
_LOOP = re.compile(r"\b(?:wait|retry|poll|loop|repeat|sleep|block)(?:s|ing)?\b|\b(?:when|if|before|each|every)\b")
_NOT_A_SPAN = re.compile(
    r"\b(?:from|of|since|by|in|to|is|be|than|as|like|earlier|later|early|late|sometime|decided|agreed) $"
    r"|\b(?:shows?|displays?|lists?|returns?|includes?|filters?|forecasts?|reports?|fetch(?:es)?)\b"
)
_INSTRUCTION_OR_STATE = re.compile(
    r"\b(?:don'?t|do not|never|not?|nobody|only|just|must|should|please|always|avoid|skip|ignore|prefer|hold off"
    r"|frozen|freeze|down|off|offline|away|out|closed|broken|flaky|disabled|paused|unavailable|read-only"
    r"|on (?:call|leave|holiday|vacation)|on-call)\b"
    r"|(?:^|\b(?:we|we're|we are|let's|to) )(?:use|using|keep|run|send|ask|deploy|push|target|work|focus|put|leave|pin"
    r"|point|route|test|treat|stay|stick|commit|merge|assign|tag|base|pause|disable|stop)\b"
    r"|\b(?:go|goes) (?:to|through|behind|against)\b"
)


def end_of(text: str, *, said_on: date) -> date | None:
    """Return the last day that the text's phrases give the whole of it, if any."""
    text = _QUOTED.sub("it", text.lower().replace("’", "'"))
    text = re.sub(rf"\b({_MONTH})\.(?= \d)|(?<=\w),(?= \d{{4}}\b)|\b({WEEKDAY}),(?= \d| {_MONTH} \d)", r"\1\2", text)
    if _LASTS.search(text):
        return None
    days: list[date] = []
    has_standing_rule = False
    for sentence in _SENTENCE_END.split(text):
        found = _ends_in(sentence.strip(), said_on)
        if found and has_standing_rule and not _REFERS_BACK.match(sentence):
            return None
        if not found and days and re.search(r"\balways\b", sentence):
            return None
        has_standing_rule |= not found and bool(_STANDING.search(sentence))
        days += found
    return max((day for day in days if day >= said_on), default=None)


def _ends_in(sentence: str, today: date) -> list[date]:
    """Return the day on which each of a sentence's clauses ends, for those that do."""
    clauses = [clause.strip() for clause in _CLAUSE_END.split(sentence) if clause.strip()]
    days = []
    for at, clause in enumerate(clauses):
        found = _UNTIL_DAY.search(clause) or _UNTIL_EVENT.search(clause) or _FOR_A_WHILE.search(clause)
        found = found or _FOR_A_LENGTH.search(clause)
        if not found:
            continue
        before, after = clause[: found.start()], clause[found.end() :]
        # In "This week, skip the tests" the time stands alone, and is about the other clauses.
        about = f"{before}{after}".strip() or " ".join(clauses[:at] + clauses[at + 1 :])
        follows_a_rule = bool(before or after) and any(map(_STANDING.search, clauses[:at]))
        # A time that opens the sentence covers it all. After any other, "always" may outlast it.
        has_other_rule = follows_a_rule or (before and any("always" in later for later in clauses[at + 1 :]))
        if _REPORT.search(about) or has_other_rule:
            continue
        if found.re is _FOR_A_WHILE:
            is_span = not _NOT_A_SPAN.search(before) and (not found["period"] or _INSTRUCTION_OR_STATE.search(about))
            when = found["length"] or found["rest"] or found["period"] or f"one {found['one']}"
            day = last_day(when, said_on=today) if is_span else None
        elif found.re is _FOR_A_LENGTH:
            is_span = (not before or _PAUSE.search(before)) and not re.search(r"\b(?:been|when|if|after)\b", sentence)
            day = last_day(found["length"], said_on=today) if is_span else None
        elif found.re is _UNTIL_DAY:
            day = None if re.search(r"\b(?:when|if)\b", sentence) else last_day(found["when"], said_on=today)
        else:
            day = None if _LOOP.search(sentence) else today + timedelta(REVIEW_DAYS)
        days += [day] if day else []
    return days
