"""The ways in which people signal a change, and one plain wording for the many ways to say a thing."""

import re
from enum import IntEnum

from graphify.support.lazy_pattern import LazyPattern, Rewrites


class Signal(IntEnum):
    """How plainly a text says that something has changed."""

    NONE = 0
    FRESH = 1  # "from now on", which opens any new rule too
    CHANGED = 2  # "now"
    REPLACED = 3  # "switched", "no longer"
    RECANTED = 4  # "scratch that"


_SAID = r"(?:i|we) (?:\w+ )?(?:said|told you|asked(?: you)?|wrote|mentioned)(?: earlier| before| yesterday| last \w+)?"
_DISMISS = r"(?<!not )(?<!never )\b(?:forget|ignore|disregard|scratch|scrap|drop|cancel|never ?mind|take back|undo"
_DISMISS += "|lift|lifting|dropping|withdraw(?:ing)?|relax(?:ing)?|ditch|kill|(?:give|giving|gave) up on)"
_RULE = r"(?:rule|note|instruction|preference|thing|requirement|policy|advice|restriction|ban|comment)s?"
_ABOUT = r"(?:about|on|regarding|re|that|to|of|against)"
# Each is followed by its subject, or holds it.
RETRACTION = LazyPattern(
    rf"{_DISMISS} (?:about )?(?:(?:what|everything|all|whatever) {_SAID}|(?:my|the|that|our) (?:\w+ )?{_RULE})"
    rf"(?: (?:i|we) \w+(?: you)?)?(?: earlier| before)? {_ABOUT} (?P<after>.+)"
    rf"|(?:changed my mind|i was wrong|change of heart|c[oa]me a?round) (?:about|on|regarding) (?P<topic>.+)"
    rf"|{_DISMISS} (?:about )?(?:my|the|that|our) (?P<before>.+) (?:rule|thing|requirement|policy|restriction|ban)\b"
    r"|^forget (?:about )?(?!that$|it$|what|to )(?P<bare>[^,;:]+)"
    rf"|(?:the|my|that) (?:rule {_ABOUT} (?P<rule>.+)|(?P<named>.+) (?:rule|requirement|restriction|ban))"
    r" (?:no longer|does not (?:apply|hold)|is (?:gone|dead|obsolete|lifted|dropped|outdated|void|cancell?ed|off))"
)
RECANTING = LazyPattern(
    rf"{_DISMISS} (?:that(?= *[,.;:!])|(?:what|everything) {_SAID})|\bchang(?:ed|ing) my mind|\bnever ?mind\b"
    r"|\bchange of (?:plans?|heart|mind)|\bon second thoughts?|\bi was wrong|\bi take (?:that|it) back"
    rf"|\b(?:contrary to|despite|unlike|reversing) what {_SAID}|\brevers(?:al|ing (?:myself|course|my \w+ \w+))"
)
QUOTING = LazyPattern(rf"^(?:i know |earlier |yesterday )?{_SAID}")
_SIGNAL_WORDS = {
    Signal.REPLACED: r"instead(?! of)|switch(?:ed|ing)|switch (?:\w+ )?(?:to|from)|mov(?:ed|ing)|migrat(?:ed|ing)"
    r"|chang(?:ed|ing)|replac(?:ed|es|ing)|swapp\w+|no longer|any ?more|no more|adopted|bump\w*|raised|lowered"
    r"|increased|cut|reduced|extended|shortened|upgraded|renamed|relax\w+|lifted|back (?:to|on)|(?:is|are) back"
    r"|dropp\w+|ditch\w+|stop(?:ped)?|used to|after all|revert(?:ed|ing)|got rid of|turned o(?:n|ff)|disabled"
    r"|removed|dumped|abandon\w+|quit|g[ai]ve up on|done with|decided against|enough with|was a mistake"
    r"|(?:is|are) (?:gone|dead|history)|any longer|postponed|rescheduled|(?:was|got|been) pushed (?:back )?to",
    Signal.CHANGED: r"(?<!for )(?<!from )(?<!right )now|again|these days|nowadays|as of|^update(?= *[:,])",
    Signal.FRESH: r"from now on|going forward|from here on|actually|instead of|new (?:rule|policy)|^correction",
}
_SIGNALS = {signal: LazyPattern(rf"\b(?:{words})\b") for signal, words in _SIGNAL_WORDS.items()}
ADDING = LazyPattern(r"\b(?:also|as well|in addition|additionally|alongside|another|supports?)\b|\btoo(?! (?!now)\w)")
EXCEPTING = LazyPattern(
    r"\b(?:(?:an|one|the|only|single) exception|^exception|is (?:different|special)|this (?:once|time)|for now"
    r"|temporarily|for the moment|(?:just|only) (?:for )?today|for today|(?:other|side|last) (?:project|repo|job)"
    r"|(?:dropped|removed|disabled) (?:some|a few|a couple)|but (?:came|went|switched) back"
    r"|dropped the (?:\w+ )?(?:database|db|table|column)|not (?:replacing|dropping|ditching)"
    r"|(?:not|never) (?:going to )?(?:switch|mov|migrat)\w* (?:from|to|off|away))\b"
)
UNTIL = LazyPattern(r"(?i)\buntil (?!i |you |now|last|recently)")
ONE_OCCASION = LazyPattern(r"\bthis (?:\w+day|week|sprint|pr|task|commit|change|session|branch|release|run)\b")
LASTING = LazyPattern(
    r"\b(?:from (?:now|here|today) on|(?:going|moving) forward|in (?:the )?future|new (?:rule|policy))\b"
)
# Leave for the thing in hand, or with news of the moment as its reason.
GO_AHEAD = LazyPattern(
    r"\b(?:you (?:can|may)|feel free to|go ahead and|(?:ok|okay|fine|safe) to) "
    r"(?!.*\b(?:yourself|without|again|any ?time)\b)"
    r"(?:(?:edit|touch|install|restart|run|delete|drop|push|merge|deploy|commit) (?:the|that|this|those|these|my)\b"
    r"|.* now[,.;] (?:i|nobody|no one|everyone"
    r"|(?!it is just).*\b(?:done|ready|up|green|over|finished|passed|free))\b)"
)
HOLDER = LazyPattern(
    r"(\w+) (?:now )?(?:owns|reviews|approves|maintains|leads|manages|handles|signs off"
    r"|is (?:now )?(?:our|in charge))\b"
    r"|\b(?:owned|reviewed|approved|maintained|led|managed|handled) by (\w+)"
    r"|\b(?:owner|manager|lead|contact|reviewer|maintainer|on.call)(?: (?:for|of) [\w ]+?)?"
    r" is (?:now )?(?!the|our)(\w+)"
    r"|\bassign [\w ]+? to (\w+)|\bcall me (\w+)"
)
EVERYWHERE = LazyPattern(r"\b(?:everywhere|for everything|across the board|altogether)\b")
NORM = re.compile(
    r"\b(?:limit|threshold|max|min|cap|target|budget|bar\b|gate|floor|requir|allow|need|must|should|can\b|keep|make"
    r"|at (?:least|most)|up to|under|fine|ok|enough|rule|raise|lower|bump|relax|instead|from now on|going forward)"
)
MUSING = LazyPattern(
    r"\?$|\b(?:might|maybe|perhaps|considering|thinking (?:of|about)|someday|eventually|what if)\b"
    r"|\b(?:was|were) going to\b|\bin most \w+ projects"
)

_PART = r"(?:(?![,;:!?]|\.(?: |$)).)"  # a character that ends no clause
_START = r"(?:^|(?<=[,;:]))"
_MOVE = r"(?:switch|mov|migrat|chang|went|gone|bump|rais|lower|increas|reduc|upgrad|renam|extend|shorten|dropp|cut)"
_MOVE += "(?:e|ed|ing)?"
_REPLACE = "(?:replac|swap|ditch)(?:e|ed|ing|ped|ping)?"
_REWRITES = Rewrites(
    (
        r"`any`(?: types?)?|\bany types?\b|(?<=use )any(?= in\b|[,.]|$)|(?<=using )any(?= i[ns]\b)"
        r"|(?<=no )any(?= in\b)|^any(?= is\b)",
        "anytype",
    ),
    (r"`(make|just) (\w+)`|\b(make) (test|lint|fmt|build|check)\b", r"\1\3.\2\4"),
    (r"(`\w+`)|`([^`]*)`", r"\1\2"),  # a single word stays marked, since `let` is then no filler
    (r"[\"“”]|(?<!\w)'|'(?!\w)", ""),
    (r" only(?= from now on| going forward| now\b)", ""),
    (r"\b(?:from (?:now|here) on(?: out)?|going forward|these days|after all|as of \w+|at all|in general)\b", ""),
    (r"\b(?:in|for|on|across) (?:this|the whole|the entire|our|all) (?:repo|project|codebase|service|package)\w*", ""),
    (r"\bthe (?:whole|entire) (?=repo|project|codebase|team)", ""),
    (r"\bon your own\b|\bfor me\b|\bturns out\b|\b(?:entirely|fully)\b", ""),
    (
        r"\b(?:do not|never) (?:(?:forget|hesitate) to|stop(?= \w+ing))\b"
        r"|\bmake sure(?: that| to)?\b|\b(?:remember|note) that\b",
        "always",
    ),
    (r"^no (?=we|i|use|it|do|never|always)\b", ""),
    (
        r"^(?:quick |small |new )?(?:update|one|note|thing|direction|policy|plan|important)(?= *[:,])",
        "",
    ),
    (r"^.*?\b(?:asked|told|wants?|needs?) us to\b|\bon-(?=call)", ""),
    (r"\b(\d+%?) or (?:higher|more|above|newer|later)\b", r"at least \1"),
    (r"\b(\d+%?(?: \w+)?) or (?:lower|less|fewer|below)\b", r"at most \1"),
    (r"\bgo ahead and\b|\bfeel free to\b|(?<=you )may\b", "can"),
    (r"\b(?:across|between) (?=\w+s\b)", "for cross "),
    (r", never (?=\w+s(?:[,;]|$)|`\w+`(?:[,;]|$)|\.\w)", " instead of "),
    (r"\ball (?:of )?the\b|(?<=not )(?:every|always|all)\b", "full"),
    (r"\b(?:not|no longer|never) optional\b", "required"),
    (r"\b(?:do not|no longer) mind\b", "can"),
    (r"\b(?:over the|last|this) (?:weekend|night|morning|quarter|year|sprint)\b|\ba while ago\b|\bfor good\b", ""),
    (rf"\bkeep ({_PART}+?) up.to.date\b", r"update \1"),
    (r"\bwith no\b", "without"),
    (r"\b(?:no need for|(?:do not|no need to) (?:worry|care) about)\b", "no need"),
    (r"\b(?:with|to|at) (?=each|every|all\b)", "for "),
    (rf"\b(add(?:ing)? {_PART}+?) to\b", r"\1 for"),
    (r"(?<!-)\bno-(?=\w)", "no "),
    (r"\b(not|never|can) change\b", r"\1 edit"),
    (r"\b(in|for|and) go\b|^go(?= uses| is)|\bgo(?= v?1\.\d)", r"\1 golang"),
    (r"\b(?:the|this|that|old|new|a|no) one\b|\bones\b|\bone(?=[- ](?:off|more|thing|of)\b| *$)", ""),
    (r"\b(on|(?<=moved )to) :?(?=[1-9]\d{3,4}\b(?! ?[a-z]{1,2}\b))", r"\1 port "),
    (r"(?<=\d),(?=\d{3})|(?<=\d)(?:st|nd|rd|th)\b", ""),
    (r"\b(?:was|got|been|is) (?:pushed|postponed|rescheduled)(?: back)? to\b", "moved to"),
    (r"\b(single|double)( quotes)? (instead of|over|not|to) (single|double)( quotes)?", r"\1 quotes \3 \4 quotes"),
    (r"\b(?:no|not) (?:more|longer|larger|bigger) than\b", "at most"),
    (r"\b(?:no|not) (?:less|fewer) than\b", "at least"),
    (r"\bnext to\b|\balongside\b|\bcolocated with\b", "in beside"),
    (r"\b(?:we|i) used to\b", "we no longer"),
    # One thing takes the place of another.
    (rf"\b{_MOVE} ({_PART}*?)from ({_PART}+?) (?:over |back )?to ({_PART}+)", r"\1 use \3 instead of \2"),
    (rf"\b(?:mov|migrat|switch)\w+ (?:off(?: of)?|away from) ({_PART}+?) (?:on)?to ", r"no longer \1, use "),
    (rf"(?<!be )\b{_REPLACE} ({_PART}+?) (?:with|for) ({_PART}+)", r"use \2 instead of \1"),
    (rf"\brenamed (?:the )?(\S+) to ({_PART}+)", r"use \2 instead of \1"),
    (rf"\b(?:dropp|ditch)\w+ ({_PART}+?) in favou?r of ({_PART}+)", r"use \2 instead of \1"),
    (rf"{_START}({_PART}+) (?:is|was|has been) replaced (?:by|with) ({_PART}+)", r" use \2 instead of \1"),
    (rf"{_START}({_PART}+) (?:replaces|has replaced) ", r" use \1 instead of "),
    (rf"\b(prefer {_PART}+?) (?:over|to) ", r"\1 instead of "),
    (r"\brather than\b|\bin place of\b|,? (?:up|down) from\b", " instead of"),
    (rf"\b(?:switch\w*|migrat(?:ed|ing)|standardi[sz]\w+) ((?:(?!off){_PART})*?)(?:to|on) ", r"\1 use "),
    (r"\b(?:mov|migrat|switch)\w+ (?:off(?: of)?|away from)\b|\b(?:got|get|getting) rid of\b", "no longer"),
    (
        r"\b(?:are|am) (?:done with|off)\b|\b(?:gave up on|decided against|enough with|(?<=we )(?:dumped|left))\b",
        "no longer",
    ),
    (r"\b(?:was a mistake|is history)\b", "is gone"),
    (r"\b(?:is|are) (?:no longer|not) off.limits\b", "can edit"),
    (r"\b(?:is|are) off.limits\b", "never edit"),
    (r"\bpin(?:ned)? to\b|\bgoing with\b|\bgo with\b|\badopted\b", "use"),
    (r"\b(?:ripped|took|taken|phased|phasing) out\b|\bcancell?ed\b", "dropped"),
    (r"\bturn(?:ed)? off\b", "disable"),
    (r"\bturn(?:ed)? on\b|\bre-?enabled?\b", "enable"),
)
_CONTRACTIONS = Rewrites(
    (r"\b(?:can'?t|cannot|won'?t)\b", "must not"),
    (r"\b(do|does|did|is|are|was|were|should|must|need|have|has|would)n'?t\b", r"\1 not"),
    (r"\b(it|that|there|what)'s\b", r"\1 is"),
    (r"'re\b", " are"),
    (r"'m\b", " am"),
    (r"'(?:s|ve|ll|d)\b", ""),
    (r" +[-–—]+ +|[–—]", "; "),
)


def spelled_out(text: str) -> str:
    """Return a folded text without contractions, and with a semicolon for each dash."""
    return _CONTRACTIONS.applied_to(text.replace("’", "'"))


def signal_in(text: str) -> Signal:
    """Return the plainest signal of a change in a `spelled_out` text."""
    if RECANTING.search(text) or RETRACTION.search(text) or (QUOTING.search(text) and " but " in text):
        return Signal.RECANTED
    return next((signal for signal, words in _SIGNALS.items() if words.search(text)), Signal.NONE)


def in_plain_words(sentence: str) -> str:
    """Reword a `spelled_out` sentence, so that "moved from A to B" and its like become "use B instead of A"."""
    return _REWRITES.applied_to(RECANTING.sub("", sentence))
