"""Recognise a request not to keep what is said, in English, Romanian, Turkish and Chinese.

The commonest wordings in German, French and Spanish are known too.
The request is about the speaker's own words ("don't save this"). A rule about the software ("we don't save uploads")
is not one. The prompt hook loads this, so a pattern is compiled only for a text that has one of its cues.
"""

import re
from typing import Literal, NamedTuple

from graphify.support.words import fold

OffRecordScope = Literal["message", "previous", "conversation"]

_EDGE = 2000  # characters read at each end of a text; the middle of a longer one was pasted


class _Wording(NamedTuple):
    cues: str  # what the text must contain: `|` is "or", and `&` joins such lists
    pattern: str  # for text in lower case, without accents, apostrophes or hyphens


# Parts of the patterns. All punctuation has become " , ".
_START = r"(?:^|(?<=, )|(?<=\bbut )|(?<=\band )|(?<=\bso )|(?<=\bplease )|(?<=\bpls )|(?<=\bjust ))"
_END = (
    r"(?= ,|$| (?:please|pls|but|though|either|ok|okay|thanks|because|its|as|i|we|at all|te rog|dar|ca|lutfen|ama)\b)"
)
_DONT = (
    rf"(?:{_START}(?:(?:ok|okay|oh|no|wait|actually|oops|sorry|hey|btw|also|graphify|claude) )*"
    r"(?:dont|do not|never|no need to|lets not|better not)"
    r"|\byou (?:not|dont|do not|didnt|to not|shouldnt|should not|mustnt|must not|neednt)(?: need to| have to)?"
    r"|\b(?:dont|do not) want you to|\bnot to|\bshouldnt have)(?: ever| actually| bother| bother to)?"
)
_TALK = (
    r"(?:message|prompt|conversation|chat|session|exchange|discussion|remark|comment|part|bit|one|info|information"
    r"|rule|preference|fact|detail|thought|opinion)"
)
_THIS = (
    rf"(?:(?:any of |anything (?:from|in|of) )?(?:this|that|these|the following|the (?:last|next|above))"
    rf"(?: (?:last|next|whole))?(?: {_TALK})?|(?:my (?:last|previous|next)|our) {_TALK}|what (?:follows|comes next)"
    r"|(?:what|anything|everything) (?:i|im|i am|ive|we) (?:just |about to |going to )?(?:say|said|tell you|told you"
    r"|wrote|write|saying|telling you|discuss)(?: here| next| now)?|anything)(?: from (?:now|here)(?: on)?)?"
)
_MEMORY = (
    r"(?:(?:to|in|into|as|from|out of|off) (?:your |the |a |my |any |long term )*"
    r"(?:memory|memories|notes?|vault|graphify|obsidian|journal|record|preference|rule)|for (?:later|next time)"
    r"|for future \w+|anywhere)"
)
_SAVE = r"(?:save|saving|saved|store|storing|record|recording|remember|remembering|memori[sz]e|note|capture|retain)"
_SAVED = r"(?:saved|stored|recorded|remembered|memori[sz]ed|noted|kept|captured|written down|logged)"
_RO_SAVE = (
    r"(?:salva|salvezi|salvati|memora|memorezi|retine|retii|retineti|nota|notezi|inregistra|pastra|stoca|tine minte)"
)
_RO_THIS = (
    r"(?:asta|aia|aceasta|nimic(?: din asta)?|(?:acest|ultimul) (?:lucru|mesaj)|mesajul asta|conversatia(?: asta)?)"
)
_TR_DONT = r"(?:kaydetme|hatirlama|not alma|not etme|saklama|kayda gecme|kayda alma|kayit etme|aklinda tutma)(?:yin)?"
_ZH_DONT = r"(?:不要|别|不用|不必|无需|请勿|不需要)"
_ZH_SAVE = r"(?:记住|记录|记下来|记下|保存|存下来|记|存)"
_ZH_THIS = (
    r"(?:(?:刚才|上面|下面|以下)的?(?:那条|那句|话|内容)?|[这那](?:个|条|句|段|些|次|件)?(?:话|事|消息|内容|对话)?)"
)

# The request names what is not to be kept, as in "leave the merger out of your notes".
_NAMED = r"(?P<subject>\w+(?: \w+){0,7}?)"
_SAID_ABOUT = (
    r"(?:(?:what|anything|everything) (?:i|we|ive) (?:just )?(?:said|told you|wrote|mentioned|discussed)"
    r"|(?:the|that|this) (?:part|bit)|my (?:remarks?|comments?)) about"
)
_POINTED_AT = rf"(?:{_SAID_ABOUT}|anything about|the|this|that)"
_YOUR_NOTES = r"(?:your (?:notes|memory|memories|journal)|graphify(?:s (?:notes|memory))?)"
_ASKING = rf"(?:{_START}|\b(?:can|could|would) you )"
_ABOUT = (
    _Wording(
        "keep|leave&out of",
        rf"{_ASKING}(?:keep|leave) {_POINTED_AT} (?!{_TALK} out){_NAMED} out of {_YOUR_NOTES}{_END}",
    ),
    _Wording(
        "keep|leave&about&out of|off|private|yourself|between us",
        rf"{_ASKING}(?:keep|leave) {_SAID_ABOUT} {_NAMED} "
        rf"(?:(?=out|off){_MEMORY}|private|to yourself|between us){_END}",
    ),
    _Wording(
        "dont|not&about",
        rf"{_ASKING}(?:dont|do not|not) (?:save|store|record|remember|note(?: down)?|write down) {_SAID_ABOUT} "
        rf"{_NAMED}(?: {_MEMORY})?{_END}",
    ),
    _Wording(
        "dont|not&your|graphify",
        rf"{_ASKING}(?:dont|do not|not) (?:save|store|record|put|write|mention|include|add) {_POINTED_AT} "
        rf"(?!{_TALK} (?:in|into|to) ){_NAMED} (?:in|into|to) {_YOUR_NOTES}{_END}",
    ),
)

_WORDINGS = (
    _Wording(
        "off record|the record|between us|between you|between our|confiden|private|otr ,|not for",
        rf"(?:{_START}|\b(?:is|was|its|thats|this|that|it|go|going|stays?|\w+ly|speaking|btw|ok|also|all) )"
        rf"off (?:the )?record\b(?! (?:mode|feature|flag|prompts|button|option)\b)|\boff the record{_END}"
        r"|\bnot for (?:the record|(?:your |the )?memory|saving)\b|\bnot on the record\b"
        rf"|(?:{_START}|\b(?:is|stays?|this|that|it) )(?:strictly )?between (?:us|you and me|you and i|ourselves){_END}"
        rf"|{_START}(?:this is |strictly )?(?:in confidence|confidentially){_END}"
        rf"|{_START}(?:this|that)(?: is|s) (?:strictly )?(?:confidential|private){_END}|^otr ,",
    ),
    _Wording(
        "dont|didnt|not|never|no need|shouldnt|mustnt|neednt|without|stop&sav|stor|record|remember|memor|note|captur"
        "|retain|keep|log this|persist|down|vault|graphify|obsidian|journal|preference|rule",
        rf"(?:{_DONT}|{_START}(?:without|stop)) (?:{_SAVE} {_THIS}|(?:keep|log|persist) (?:any of )?this(?: {_TALK})?"
        rf"|(?:write|note|jot|put|take) (?:(?:{_THIS}|it) down|down {_THIS})"
        rf"|(?:make|take|keep|create) (?:a |any )?(?:note|notes|record|memory) (?:of|about|from|on) (?:{_THIS}|it)"
        rf"|(?:{_SAVE}|keep|put|add|write|commit|log) {_THIS} (?:\w+ )?{_MEMORY}|{_SAVE} (?:to|in) (?:your )?memory"
        rf"|(?:remember|memori[sz]e)(?: it)?"
        rf"|(?:(?<=^dont )|(?<=^do not ))(?:save|record|(?:keep|store) (?:that|it))){_END}",
    ),
    _Wording(
        "saved|stored|recorded|remembered|memori|noted|kept|captured|written down|logged& be |want",
        rf"{_START}(?:(?:this|that)(?: {_TALK})? "
        r"(?:should not|shouldnt|must not|mustnt|is not to|isnt to|doesnt need to) be|not to be|none of this should be"
        rf"|i (?:dont|do not) want {_THIS}(?: to be)?) {_SAVED}(?: {_MEMORY})?{_END}",
    ),
    _Wording(
        "forget|unsave|keep|leave|remove|delete|erase|strike"
        "&forget|unsave|memor|note|vault|graphify|obsidian|journal|record",
        rf"{_START}(?:forget (?:that )?i (?:ever |just )?(?:said|told you|mentioned)(?: that| this| it| anything)?"
        rf"|forget (?:what i (?:just )?(?:said|told you)|my (?:last|previous) {_TALK})|unsave (?:that|this|it)"
        r"|forget this(?: (?:afterwards|after you \w+|when (?:were|youre) done))?"
        rf"|(?:keep|leave|remove|delete|erase|strike) (?:{_THIS}|it) (?=from|out|off){_MEMORY}){_END}",
    ),
    _Wording(
        "private|secret|confiden|yourself|not for|no notes",
        rf"(?:{_START}|\byou )(?:keep|treat) (?:all )?(?:this|that|the following|what follows)(?: {_TALK})? (?:as )?"
        rf"(?:strictly )?(?:private|(?:a )?secret|confidential|to yourself){_END}"
        rf"|(?:{_START}|\b(?:this is|that is|thats|its) )not for (?:the |your |my )?"
        rf"(?:notes?|vault|journal|log|graphify|obsidian|keeping|storing){_END}"
        r"|^(?:privately|in private|(?:strictly )?confidential|private note) ,",
    ),
    _Wording(
        "nicht|unter uns|vertraulich|inoffiziell|pas|entre no|no guard|no lo |no recuerd|no anot",
        rf"{_START}(?:bitte )?(?:(?:das |dies )?(?:bitte )?nicht (?:speichern|merken|notieren|aufschreiben)"
        r"|(?:speichere?|merke? dir|notiere?) (?:das|dies) (?:bitte )?nicht|(?:das bleibt )?unter uns(?: gesagt)?"
        r"|vertraulich|inoffiziell|ne pas (?:enregistrer|sauvegarder|memoriser|noter)|entre (?:nous|nosotros)"
        r"|(?:nenregistre|ne (?:sauvegarde|memorise|note|retiens)) pas (?:ca|ceci|cela)"
        r"|no (?:lo (?:guardes|anotes)|(?:guardes|guardar|recuerdes|anotes) es[to]o?)|no guardar)(?: bitte)?(?= ,|$)",
    ),
    _Wording(
        "nu |neoficial|intre noi|confidential|uita",
        rf"\bnu (?:(?:vreau|trebuie|e nevoie) sa |mai )?{_RO_SAVE} "
        rf"(?:{_RO_THIS}|ce (?:ti )?(?:am )?(?:zis|spus|spun|zic)|ce urmeaza)(?: in memorie| nicaieri)?{_END}"
        rf"|\bnu (?:pune|scrie|adauga) {_RO_THIS} in memorie"
        rf"|\b{_RO_THIS} (?:sa )?nu (?:o |il |l )?{_RO_SAVE}{_END}|{_START}nu {_RO_SAVE}(?: in memorie)?{_END}"
        rf"|(?:{_START}|\b(?:ramane|ramana|doar) )intre noi(?: fie vorba)?{_END}|{_START}(?:neoficial|confidential) ,"
        r"|\buita ce (?:ti )?am (?:zis|spus)",
    ),
    _Wording(
        "kayd|kayit|hatirlama|not alma|not etme|saklama|aramizda|tutma|hafiza|unut",
        rf"(?:{_START}|\b(?:bunu|sunu|bunlari|bu (?:mesaji|konusmayi|sohbeti)|soyledi\w+|dedigimi) )"
        rf"(?:sakin |lutfen |hafizaya |hafizana |bir yere )*{_TR_DONT}\b|\bhafiza(?:ya|na) (?:alma|yazma|ekleme)\b"
        rf"|{_START}(?:bu )?kayit disi(?: olarak| kalsin)?{_END}|\baramizda kalsin\b|\b(?:dedigimi|soyledigimi) unut\b",
    ),
    _Wording(
        "记|存|私下|保密",
        rf"(?:{_ZH_DONT}{_ZH_SAVE}{_ZH_THIS}|{_ZH_DONT}把{_ZH_THIS}{_ZH_SAVE}"
        rf"|(?:^|, |{_ZH_THIS})请?就?{_ZH_DONT}{_ZH_SAVE})"
        rf"(?:[到进在入]记忆[里中]?)?[了啊吧哦]?(?= ,|$)|{_ZH_DONT}(?:把{_ZH_THIS})?[写存记加][到进在入]记忆"
        r"|私下(?:说|讲|跟你说|告诉你)|忘[掉记]我?刚才",
    ),
)
# "The token is secret, so don't store it" is a rule if it comes with a request to remember.
_IT = _Wording(
    "dont|not& it&save|record|note|memor|vault|graphify",
    rf"{_DONT} (?:save|record|note)(?<!never save) it(?: {_MEMORY})?{_END}|{_DONT} \w+ it {_MEMORY}{_END}",
)
_ASKS_TO_KEEP = r"(?:please )?(?:remember|keep in mind|from now on|always|never)\b"
# By itself, right after something was noted, this takes it back.
_TAKES_BACK = _Wording(
    "forget|scratch|take that|take it|keep that|keep it|store it|uita|unut|忘",
    r"(?:forget|scratch) (?:that|this|it)|i take (?:that|it) back|(?:dont|do not) (?:keep|store) (?:that|it)"
    r"|uita asta|(?:bunu|onu) unut|忘[了掉](?:它|吧|这个|那个)",
)
_WHOLE_CONVERSATION = (
    r"\b(?:conversation|chat|session|conversatia|konusmayi|sohbeti)\b|对话|\bfrom (?:now|here)\b|\b(?:go|going) off\b"
)
_FILLERS = """,
    ok okay oh oops no nope wait actually sorry hey please pls thanks thank you just on second thought thoughts
    hmm um never mind nevermind that thats this was is all keep it after i changed my graphify claude but and though
    de fapt te rog stai asta hayir aslinda lutfen pardon dur 请 算了 等等 对了"""
_QUOTED = r'(?s)```.*?```|`[^`\n]*`|"[^"\n]*"|[“„「][^“”„「」]*[”“」]'


def off_record(text: str) -> OffRecordScope | None:
    """Return what a text asks not to be kept: itself, also the message before it, or the whole conversation."""
    if len(text) > 2 * _EDGE:
        text = f"{text[:_EDGE]}\n{text[-_EDGE:]}"
    said = _plain(text)
    wordings = [wording for wording in (*_WORDINGS, *_ABOUT, _IT) if _has_cue(wording, said)]
    if _IT in wordings and re.match(_ASKS_TO_KEEP, said):
        wordings.remove(_IT)
    for wording in wordings:
        if found := re.search(wording.pattern, said):
            return _scope(said, found)
    if len(said) < 80 and _has_cue(_TAKES_BACK, said):
        found = re.search(_TAKES_BACK.pattern, said)
        if found and _stands_alone(said, found):
            return "previous"
    return None


def withheld_subject(text: str) -> str:
    """Return what a request names as not to be kept: `merger` for "leave the merger out of your notes"."""
    said = _plain(f"{text[:_EDGE]}\n{text[-_EDGE:]}")
    requests = (re.search(wording.pattern, said) for wording in _ABOUT if _has_cue(wording, said))
    return next((request["subject"] for request in requests if request), "")


def _scope(said: str, request: re.Match[str]) -> OffRecordScope:
    clause = said[: request.start()].rpartition(",")[2] + request[0] + said[request.end() :].partition(",")[0]
    is_short = len(clause) < len(request[0]) + 40  # or it has run on into what is not to be kept
    if "subject" in request.groupdict():  # its words, such as `session`, say nothing of the scope
        return "previous" if re.search(r"\b(?:said|told|wrote|mentioned|discussed)\b", request[0]) else "message"
    if is_short and re.search(_WHOLE_CONVERSATION, clause):
        return "conversation"
    if re.search(r"\b(?:next|follows|following|about to|going to|urmeaza)\b|下面|以下", request[0]):
        return "message"
    looks_back = re.search(r"\b(?:said|told|last|previous|above|zis|spus)\b|dedigimi|soyledigimi|刚才|上面", request[0])
    # In "Don't save that, it was a joke", `that` can point only at the message before.
    opens_with_that = re.search(r"\bthat\b", request[0]) and _is_filler(said[: request.start()])
    return "previous" if looks_back or opens_with_that or _stands_alone(said, request) else "message"


def _stands_alone(said: str, request: re.Match[str]) -> bool:
    return _is_filler(said[: request.start()]) and _is_filler(said[request.end() :])


def _is_filler(said: str) -> bool:
    return set(said.split()) <= set(_FILLERS.split())


def _has_cue(wording: _Wording, said: str) -> bool:
    return all(any(cue in said for cue in group.split("|")) for group in wording.cues.split("&"))


def _plain(text: str) -> str:
    """Normalise a text for the patterns. What stands in quotes is dropped: it is a name, or someone else's words."""
    if any(mark in text for mark in '`"“„「'):
        text = re.sub(_QUOTED, " x ", text)
    text = fold(text).replace("'", "").replace("’", "").replace(" - ", ",").replace("--", ",").replace("-", " ")
    spelled = (char if char.isalnum() or char in " _/" else " , " for char in text)
    return " ".join("".join(spelled).split()).strip(", ")
