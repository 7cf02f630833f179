"""The words by which a choice, a reason or small talk is noticed. They only choose what is quoted, and reword nothing.

Most are English, and the commonest are known in Romanian, Turkish and Chinese.
"""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("'", "['’]?"), re.IGNORECASE)


_PICK = r"(?:keep|use|go with|go for|stick (?:with|to)|stay (?:with|on)|switch to|move to|drop|skip|avoid|leave|pick)"

# What the agent says
ADVICE = _cue(
    r"\b(?:i(?: would| do)? (?:recommend|suggest|advise|vote|lean|prefer|think (?:we|you) should)"
    r"|i(?:[\x27’]d| would(?:n't)?) (?!need|have to|be (?:happy|glad)|like|expect)\w+"
    r"|my (?:recommendation|advice|suggestion|pick|vote)"
    r"|\(recommended|(?:the )?(?:best|better|right|safest|safer|simplest) (?:option|choice|fit|approach|way|call|bet)"
    r"|is (?:better|safer|preferable)|better (?:to|off)|not worth|(?:we|you) should(?:n't| not)? (?!see|now|be able)\w+"
    rf"|(?:let's|we'll) {_PICK}|recomand|a[sș] (?:alege|p[aă]stra|merge)|[oö]neri(?:rim|yorum|m)|tavsiye"
    r"|ich (?:w[uü]rde|empfehle)|je (?:recommande|conseille)|recomiendo)\b"
    rf"|(?:^|[,;:—–] ?|\b(?:so|then) )(?:just )?(?:{_PICK}|don't (?:use|switch|replace|add)) (?!in mind|it in mind)"
    r"|\b(?:recommendation|verdict|decision|conclusion|bottom line):|建议|推荐"
)
OWN_VIEW = _cue(r"\b(?:i|my|ich|je)\b|recom|[oö]neri|建议|推荐")
CHOSE = _cue(
    r"\b(?:(?:i|we)(?:'ve| have)? (?:deliberately |also )?(?:chose|decided|opted|went (?:with|for)|settled on|kept)"
    rf"|so i(?:'ll| will|'m)? (?:{_PICK}|kept|used|left|keeping|using|going with)"
    r"|i(?:'ve| have)? (?:used|left|put|made|stored) [^.]{0,120}(?:rather than|instead of)"
    r"|am (?:ales|decis|p[aă]strat)|karar verdi[mk])\b|我选择|决定"
)
REASON = _cue(
    r"\b(?:because|since|otherwise|so that|the reason|that way|which means|due to|avoids?|prevents?|risks?"
    r"|(?<!\bi )(?<!\bwe )would(?:n't)?(?! you)|can't|cannot|won't|too (?:slow|big|much|many|\w+ to)|already|requires"
    r"|pentru c[aă]|deoarece|fiindc[aă]|altfel|[cç][uü]nk[uü]|aksi halde|nedeniyle"
    r"|weil|sonst|denn|parce que|sinon|porque|ya que)\b|, so |因为|否则|由于|会导致"
)
CAUSE = _cue(
    r"\b(?:root cause|the (?:real |actual )?(?:cause|problem|issue|bug|culprit|reason) (?:was|is)|caused by"
    r"|turn(?:s|ed) out|(?:fail|crash|broke|break|hang|hung|time[sd] out|happen|slow|flak|leak)\w* (?:\w+ ){0,4}because"
    r"|cauza|nedeni)\b|原因是|是因为"
)
RESULT = _cue(
    r"\b(?:pass(?:es|ed|ing)?|green|still fail\w*|not yet|haven't|couldn't|could not|untested|reverted|undid|removed)\b"
)
PLAN = _cue(
    r"^(?:(?:ok|okay|now|first|next|then|good|great|sure),? )*"
    r"(?:let me|let's (?:see|check|look|start|run)|i(?:'ll| will|'m going to| am going to| need to| can)\b"
    r"|(?:look|check|read|runn|search)ing\b)"
)
SMALL_TALK = _cue(
    r"^(?:(?:that's |what )?(?:a |an )?(?:great|good|excellent|fair|nice)"
    r" (?:question|point|catch|idea|call|choice)\b.{0,50}$"
    r"|(?:you're|you are) (?:absolutely |quite )?(?:right|welcome)\W*$|happy to|glad|sorry|i apologi[sz]e|thanks|hope "
    r"|here(?:'s| is| are)\b|(?:all )?(?:done|perfect|great|sure|certainly|of course|understood|got it|ok|okay|agreed"
    r"|will do|sounds good|no problem|found it|noted|makes sense)\W*$)"
    r"|\b(?:let me know|feel free|if you(?:'d)? (?:like|want)|say the word|good luck)\b"
)
LEANS_BACK = _cue(r"^(?:so|that|this|it|these|those|they|therefore|given that|for (?:that|those)|hence|instead|but)\b")
OPTIONS = _cue(r"\b(?:options?|ways|approaches|choices|alternatives|candidates|variante|se[cç]enek)\b|方案")

# What the user says
AGREES = _cue(
    r"^(?:(?:ah|oh|hm+|well)\W+)?(?:(?:ok|okay|yes|yep|yeah|yup|sure|agreed?|i agree|fine|alright|all right|right|deal"
    r"|(?:that )?(?:sounds (?:good|right)|makes sense|works)|lgtm|fair enough|good (?:call|point|idea)|perfect|great"
    r"|do (?:it|that)|go (?:ahead|for it|with that)|let's do (?:it|that)|you're right|convinced"
    r"|da|bine|de acord|tamam|evet|olur|ja|gut|einverstanden|oui|d'accord|s[ií](?=\W*$|,)|vale"
    r"|de acuerdo)\b|好|可以|同意|行)"
)
REFUSES = _cue(
    r"^(?:(?:hm+|well|ok|okay)\W+)?(?:no|nope|nah|i disagree|i'd rather|not that|nu|hay[iı]r"
    r"|nein|non)\b(?! (?:problem|worries|idea|need))|^不"
)
REVERSES = _cue(
    r"\b(?:(?:scrap|scratch|forget|undo|revert|cancel) (?:that|it|this)(?=\W*$|[,.!:;—–]| (?:and|idea|plan|-))"
    r"|on (?:second thoughts?|reflection)|change of (?:plans?|mind)|changed my mind)"
)
# These overturn a choice only together with the name of another option.
RECONSIDERS = _cue(
    r"^(?:(?:hm+|ok|okay|oh|sorry)\W+)?(?:actually|wait|no|nope)\b"
    r"|\b(?:never ?mind|i was wrong|(?:go|switch|change it) back to|after all)\b"
)
ASKS_WHY = _cue(r"\b(?:why|how come|what(?:'s| is) (?:causing|wrong)|what causes|de ce|neden|warum|pourquoi)\b|为什么")
OBJECTS = _cue(r"\b(?:but|however|though|except|won't work|doesn't work|dar|ama|aber|mais|pero)\b|但|不过")
ONLY_THANKS = _cue(r"^\w+\W+(?:thanks|thank you|thx|now|next)\b")
WEIGHS = _cue(
    r"\b(?:should(?:n't)? (?:we|i)|(?:could|shall) we|do we (?:need|want)|whether|options?|versus|vs|trade-?offs?"
    r"|pros and cons|worth|is it (?:safe|ok|better)|(?:best|better) (?:way|to)"
    r"|what do you think|think(?:ing)? (?:of|about)"
    r"|recommend|instead of|ar trebui|sollen wir|sollten wir)\b|^(?:should|would|which|where should|how should)\b"
    r"|\bor\b.*\?$|m[iıuü]\?$|应该|还是"
)
DOUBTS = _cue(r"\b(?:not sure|maybe|think about|let me think|i wonder|perhaps|haven't decided|not decided|undecided)\b")
DECIDES = _cue(
    rf"\b(?:(?:let's|we'll|we will|we're going to|i'll|i'd rather|i want to) (?:just |not )?{_PICK}"
    r"|we(?:'re| are) (?:going with|keeping|staying|sticking|dropping|not going to)|(?:we|i)(?:'ve| have)? decided"
    r"|(?:final )?decision(?::| is)|go with|stick with|changed my mind"
    r"|mergem pe|r[aă]m[aâ]nem|p[aă]str[aă]m|am decis|karar verdik|kullanal[iı]m|kals[iı]n"
    r"|nehmen wir|wir (?:nehmen|bleiben)|on (?:garde|part sur)|nos quedamos con)\b"
    r"|\w it is(?:[.!,]| then|$)|就用|决定|保留"
)
# These decide only in answer to the agent. In a first prompt they are the task.
INSTRUCTS = _cue(rf"(?:^|[,;:.—–-] ?|\b(?:so|then|ok|okay|actually|but) )(?:just )?{_PICK} (?!going|in mind)")
ORDINALS = {
    "first": 1, "1st": 1, "former": 1, "prima": 1, "birinci": 1, "ilk": 1, "第一": 1,
    "second": 2, "2nd": 2, "doua": 2, "ikinci": 2, "第二": 2,
    "third": 3, "3rd": 3, "treia": 3, "üçüncü": 3, "第三": 3,
    "fourth": 4, "4th": 4, "last": -1, "latter": -1,
}  # fmt: skip
_ORDINAL = "|".join(ORDINALS)
_ENDS = r"(?= *(?:$|[,.!;:—–]|-\s)| (?:then|please|but|and|for now|it is|sounds|because|since)\b)"
PICKS = _cue(
    rf"\b(?:the|with|pe|a(?= doua| treia)) (?P<ordinal>{_ORDINAL})"
    rf"(?: (?:one|option|approach|way|idea|variant[aă])\b|{_ENDS})"
    rf"|(?:^|(?=第|ikinci|birinci))(?P<bare>{_ORDINAL})(?: (?:one|option|se[cç]enek)|[个种]|si)"
    r"|(?:\b(?:option|approach|number|varianta) |方案|#)(?P<named>\d|[a-e])\b"
    rf"|(?:^|^(?:ok|okay|yes),? |\b(?:with|do|take|pick|for) )\(?(?P<label>\d|[a-e])\)?{_ENDS}"
)
# A pick needs one of these before it, or nothing at all: `the second one is broken` chooses nothing.
CHOOSES = _cue(
    r"\b(?:ok|okay|yes|yeah|go|going|use|do|take|pick|choose|prefer|like|want|try|implement"
    r"|let's|mergem|aleg)\b|就|用|选"
)
FOLLOWS_UP = _cue(r"^(?:but|and|or|so|then|hm+|wait|what (?:about|if)|how about|why not|no|that|it|dar|ama)\b|^但")
NEW_SUBJECT = _cue(
    r"\b(?:unrelated|separately|(?:different|another|other|next|new|separate|second) (?:thing|topic|question|subject"
    r"|task|issue|matter)|one more thing|while you're|by the way|btw|moving on)\b"
)
CHORE = _cue(
    r"^(?:(?:commit|push|pull|rebase|stash|continue|go on|keep going|carry on|try again|retry|thanks|thank you|bye"
    r"|show|list|open|print|format|lint|bump|re-?run|run (?:the |all )?(?:tests?|it|linter|build|suite))\b"
    r"(?!.{45})|.{0,30}\btypos?\b(?!.{60}))"
)
# What a request opens with, and a title can do without.
OPENING = _cue(
    r"^(?:(?:hi|hey|hello|claude|ok|okay|so|now|also|and|please|pls|great|thanks|cool|good morning|morning|btw"
    r"|(?:quick|one|another) question|(?:can|could|would) you|i (?:want|need|would like)(?: you)? to"
    r"|i'd like(?: you)? to"
    r"|help me(?: to)?|we need to|let's|separately|unrelated|(?:i(?:'m| am"
    r"| was) )?(?:thinking (?:about|of)|wondering))(?:[\s,.!:—–]+|$))+"
)
