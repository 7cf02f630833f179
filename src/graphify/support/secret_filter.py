"""The one secret filter: what is known by its shape. `named_secrets` finds what is known only by its name.

It runs on every write, so a pattern is compiled only for a text that has one of its cues. Each starts at a fixed
string or at the start of a word, or has a bounded length, which keeps the time linear.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from graphify.support import windows_secrets
from graphify.support.cues import Cues
from graphify.support.field_secrets import secrets_in_fields
from graphify.support.named_secrets import (
    MARKER,
    NAME_CUES,
    SecretSpan,
    in_lower_case,
    is_placeholder,
    may_name_a_secret,
    named_secrets,
    secrets_in_columns,
)

_PASSES = 5  # taking one thing out can uncover another
_KEY_CHARACTERS_TO_X = bytes(ord("x" if chr(code).isalnum() or chr(code) in "_.=-" else " ") for code in range(256))
_LONG_WORD = re.compile(b"x" * 20 + b"x*")


class _Rule(NamedTuple):
    kind: str
    cue: str  # for `Cues`, and sought in lower case
    pattern: str  # its first group that took part is the secret; a match with none is passed over
    is_one_word: bool = False  # it is sought only in long words, since the pattern is slow


_START = r"(?:(?<![\w-])|(?<=\\[nrt]))"  # in JSON, a line end is a backslash and a letter
_MIXED = r"(?=[\w-]{0,80}?[0-9A-Z])"  # unlike sk-learn-compatible-estimators
_ARGUMENT = r"""(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'`-][^\s`]*))"""
_COOKIE = r"""[\w.%-]{1,200}+=(?:"[^\s";]++"(?=;|\s|$)|[^\s;"'`\\]*+)"""
_NO_COOKIE = r"""[\w.%-]{1,200}+=(?:[$<{\s']|"(?![^\s";]++")|\.{3}|\[redacted|$)"""  # empty, or a placeholder
_COOKIES = rf"(?!{_NO_COOKIE})({_COOKIE}(?:; ?(?:{_COOKIE}|[A-Z]\w++(?=;)))*+)"
_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_PREFIX = (
    r"sk-(?:ant|proj|or|svcacct|admin)-|gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|glsa_"
    r"|xox[abeoprs]-|xapp-|[sr]k_(?:live|test)_|whsec_|GOCSPX-|AIza|ya29\.|pypi-Ag|dckr_pat_|do[opr]_v1_|sbp_"
    r"|sb_secret_|shp(?:at|ss|ca|pa)_|lin_api_|sq0(?:atp|csp)-|hv[sb]\.|tskey-|ATATT|PMAK-|sntry[su]_|lsv2_"
    r"|SG\.[\w-]{16,32}\."
)
_PLAIN_KEY_PREFIX = "npm_|hf_|gsk_|r8_|xai-|pplx-|ntn_|secret_|dapi"  # only letters and digits follow
_AWS_PREFIX = "AKIA|ASIA|ABIA|ACCA"
_SECRETS = (
    _Rule(
        "private key",
        "private key",
        rf"(-{{4,5}} ?BEGIN {_KEY_LABEL}(?:(?:(?!-{{4}} ?BEGIN )[\s\S])*?-{{4,5}} ?END {_KEY_LABEL}"
        # Cut short: its headers, its long lines and a last short one.
        r"""|(?:(?:[\s>"',]|\\+[nr])*+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*|[\w+/=]{16,}))+"""
        r"""(?:(?:\s|\\+[nr])[\w+/=]+(?=["'\n]|\\n|\Z))?))""",
    ),
    _Rule("private key", "age-secret", r"(AGE-SECRET-KEY-1[0-9A-Z]{20,})"),
    _Rule(
        "webhook",
        "hook",
        r"(https?://(?:hooks\.slack\.com/(?:services|workflows|triggers)|(?:\w{1,9}\.)?discord(?:app)?\.com/api/webhooks"
        r"|hooks\.zapier\.com/hooks|[\w.-]{1,80}\.office\.com/webhook\w{0,2}|open\.feishu\.cn/open-apis/bot/v2/hook)"
        r"/[\w/@%=?&-]{12,})",
    ),
    _Rule("token", "eyj", _START + r"(eyJ[\w-]{8,}+(?:\.[\w-]*+){1,3}\.[\w-]++|eyJ[\w-]{8,}+\.eyJ[\w-]++)"),
    _Rule(
        "API key",
        rf"(?:{_KEY_PREFIX}|{_PLAIN_KEY_PREFIX}|{_AWS_PREFIX}|sk-|key-|ltai)[\w-]{{16}}|sk[0-9a-f]{{32}}".lower(),
        rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))((?:{_KEY_PREFIX}){_MIXED}[\w-]{{16,}}=*"
        rf"|sk-(?=[\w-]{{0,40}}?[A-Za-z0-9]{{16}}){_MIXED}[\w-]{{20,}}"
        rf"|(?:{_PLAIN_KEY_PREFIX}|key-(?=[0-9a-f]{{32}}\b))[A-Za-z0-9]{{30,}}"
        rf"|(?:{_AWS_PREFIX})[A-Z0-9]{{16}}\b|SK[0-9a-f]{{32}}\b|LTAI[A-Za-z0-9]{{16,}})",
        is_one_word=True,
    ),
    _Rule("token", ":aa", r"(?<!\d)(\d{8,10}:AA[\w-]{30,})"),  # Telegram
    _Rule(
        "token",
        "bearer |basic |authorization",
        r"""(?i:authorization\\?["']?\]?[ \t]{0,9}[:=][ \t]{0,9}\\?["']?(?:bearer|basic|token|bot|apikey) {1,9})"""
        r"(?!(?i:auth\w*|headers?|scheme|with|and|plus|for)\b)([\w.~+/-]{3,}=*)(?<!\.)"
        r"|\b[Bb]earer {1,9}(?=[\w.~+/-]{0,80}?\d)(?![a-z]+\d?-[a-z-]+\b(?![\w-]))([\w.~+/-]{12,}=*)(?<!\.)"
        r"|\bBasic (?=[\w+/]{0,80}?(?:[a-z]\d|=))([A-Za-z0-9+/]{12,}=*)",
    ),
    _Rule(
        "cookie",
        "cookie",
        r"""(?i:\bcookie)\\?["']?\]?[ \t]{0,9}[:=][ \t]{0,9}\\?["']?""" + _COOKIES + r"|--cookie[ =][\"']?" + _COOKIES,
    ),
    _Rule("cookie", "curl", r"\bcurl\b(?:[^\n|]|(?<=\\)\n){0,2000}? -[a-zA-Z]{0,5}b ?\$?[\"']?" + _COOKIES),
    # A password may hold an @ or a slash, but in `host:8080/@me` it is a port.
    _Rule(
        "credentials in a URL",
        r"[^\s\v]@",
        r"://[^\s:/?#]{0,200}+:(?!\d{1,5}[/?#])(?!/)([^\s@\"`]{1,500}+(?:@[^\s@/\"`,]{0,100}+(?=@))*)@(?=[\w\[$<{/])"
        r"|://(?=[\w-]{0,80}?\d)([\w-]{20,}+)@"
        r"|:([^\s:@]{1,200}+)@(?:tcp|unix)\(|\bjdbc:oracle:\w{1,9}:\w{1,99}/([^\s@]{1,200}+)@",
    ),
    # `login: admin / ...`. Without spaces around the slash, it has to look less like a path.
    _Rule(
        "password",
        r":\*{0,2} {1,9}`?[\w.@+-]{1,80}`?(?: / |[/:](?:[^/]|$))",
        r"(?i:\b(?:log-?in|credentials|creds|user(?:name)? ?/ ?pass(?:word)?)\b)(?: [^\n:.]{1,40})?\*{0,2}:\*{0,2}"
        r" {1,9}`?[\w.@+-]{1,80}+`?(?: / `?|[/:](?=\w{0,40}[A-Z])(?=\w{0,40}[a-z])(?![^\s./]{0,80}[./]\w))"
        r"(?=\S{0,40}[A-Za-z])(?=\S{0,40}[\d!#$%*])([^\s`\"]{6,})(?<![.,;)])",
    ),
    _Rule(
        "password",
        " -[pua]| --(?:proxy-)?user",
        r"\b(?:curl|wget)\b[^\n|;]{0,300}? (?:-u|--(?:proxy-)?user)[ =]?[\"']?[^\s:]{0,99}:([^\s\"'`]+)"
        rf"|\b(?:mysql\w{{0,9}}|mariadb)\b[^\n|;]{{0,200}}? -p(?!\d{{1,5}}:\d){_ARGUMENT}"
        rf"|\b(?:sshpass|(?:docker|podman|az|registry) login|mongo(?:sh|dump|restore))\b[^\n|;&]{{0,200}}? -p ?"
        rf"(?!\d{{1,5}}(?::\d|\s)){_ARGUMENT}"
        rf"|\bredis-cli\b[^\n|;&]{{0,200}}? -a {_ARGUMENT}",
    ),
    _Rule("password", windows_secrets.CUE, windows_secrets.PATTERN),
)
_NO_DOMAINS = "png|jpe?g|gif|svg|webp|js|ts|json|css|md|service|timer|socket|target|local|internal|lan"
_CONTACTS = (
    _Rule(
        "e-mail address",
        "@",
        # Logins are no addresses: in a URL, after ssh, as git, or before a path.
        r"://[^\s/@]{0,300}@[\w.-]+|\bssh(?:-copy-id)?(?: -\w+(?: [^\s@-][^\s@]{0,99})?){0,9} [\w.-]+@[\w.-]+"
        r"|(?<![\w.+%-])git@[\w.-]+"
        r"|(?<![\w.+%À-ɏ-])([\w.+%À-ɏ-]++@(?:[A-Za-z0-9À-ɏ-]++\.)+"
        rf"(?!(?:{_NO_DOMAINS})\b)[A-Za-z]{{2,}}+)(?![A-Za-z0-9(]|\.[A-Za-z0-9]|:[\w/~])",
    ),
    _Rule(
        "phone number",
        r"\d(?:[ ().-]{0,2}\d){6}",
        r"(?<![\w+./#=@-])(\+(?!\d+\.\d+\b(?!\.\d))[1-9](?:[ .-]?\(?\d\)?){8,14}(?<!\))"
        r"|(?:1[ -])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d-\d{3}-|[2-9]\d\d\.\d{3}\.)\d{4}"  # North America
        r"|0[237]\d\d[ .-]?\d{3}[ .-]?\d{3}"  # Romania
        r"|(?:0 ?[2-5]\d\d|0? ?\(0?[2-5]\d\d\))[ -]?\d{3}[ -]?\d\d[ -]?\d\d"  # Turkey
        r"|0(?:7\d{3} ?\d{6}|20 \d{4} \d{4})"  # Britain
        r"|1[3-9]\d[ -]?\d{4}[ -]?\d{4})(?![\w/]|[.:-]\d)"  # China
        r"|(?:\b(?i:phone|tel|telefon\w{0,3}|mobile|whatsapp)\b|电话|手机号?)(?: number)?(?: is)?"
        r"[ :=.\"：是]{0,4}(?!\d{4}-\d\d-\d\d|\d{1,3}\.\d)(\(?\d(?:[ ().-]{0,2}\d){6,13})(?!\w)",
    ),
)
_SECRET_CUES = Cues((rule.cue, rule) for rule in _SECRETS)
_CONTACT_CUES = Cues((rule.cue, rule) for rule in _CONTACTS)
_ANY_CUE = Cues((cue, True) for cue in (*NAME_CUES, *(rule.cue for rule in _SECRETS)))


def redact(text: str, contacts: bool = True) -> tuple[str, list[str]]:
    """Return the text without its secrets and private spans, and the kind of each thing that was removed."""
    text, dropped = _without_private(text)
    text, kinds = _without_secrets(text, contacts=contacts, keep_lines=False)
    return text, ["private text"] * dropped + kinds


def without_secrets(text: str) -> str:
    """Replace each password or key with a marker. Contact details stay, and every line keeps its number."""
    if not _ANY_CUE.found_in(in_lower_case(text)):  # as in nine notes of ten
        return text
    return _without_secrets(text, contacts=False, keep_lines=True)[0]


def private_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each outermost `<private>` span. An unclosed one ends with the text."""
    if "<" not in text or not _compiled("(?i)<private").search(text):
        return []
    spans: list[tuple[int, int]] = []
    unclosed: list[re.Match[str]] = []
    for tag in re.finditer(r"(?i)<(?P<closing>/?)private(?P<rest>(?:\s[^<>]*)?)>", text):
        if not tag["closing"]:
            unclosed.append(tag)
        elif unclosed:
            spans.append((unclosed.pop().start(), tag.end()))
    spans += [(tag.start(), len(text)) for tag in unclosed if not _is_only_mentioned(tag)]
    outermost: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if not outermost or start >= outermost[-1][1]:
            outermost.append((start, end))
    return outermost


def _is_only_mentioned(tag: re.Match[str]) -> bool:
    """Whether an unclosed tag is in backticks, a type as in `List<private>`, or a `<private key>` to fill in."""
    before, after = tag.string[tag.start() - 1 : tag.start()], tag.string[tag.end() : tag.end() + 1]
    follows_type = re.search(r"\b[A-Z][A-Za-z0-9]*\Z", tag.string[max(0, tag.start() - 40) : tag.start()])
    is_type = (before.isalnum() and tag[0].startswith("<Private")) or (bool(follows_type) and not after.isalnum())
    is_placeholder = bool(tag["rest"].strip()) and "=" not in tag["rest"]
    return before == after == "`" or is_type or is_placeholder


def _without_private(text: str) -> tuple[str, int]:
    """Return the text without its `<private>` spans, and how many there were."""
    spans = private_spans(text)
    kept = []
    at = 0
    for start, end in spans:
        kept.append(text[at:start])
        at = end
    text = "".join(kept) + text[at:]
    # What stood on either side may have joined into another tag.
    joined = private_spans(text) if spans else []
    return text[: joined[0][0]] if joined else text, len(spans)


def _without_secrets(text: str, contacts: bool, keep_lines: bool) -> tuple[str, list[str]]:
    kinds: list[str] = []
    for _ in range(_PASSES):
        before = len(kinds)
        for rule in _SECRET_CUES.found_in(text.lower()):
            text = _replace_with_marker(text, _find(rule, text), kinds, keep_lines)
        if may_name_a_secret(text):
            text = _replace_with_marker(text, secrets_in_fields(text), kinds, keep_lines)
            text = _replace_with_marker(text, named_secrets(text), kinds, keep_lines)
            text = _replace_with_marker(text, secrets_in_columns(text), kinds, keep_lines)
        for rule in _CONTACT_CUES.found_in(text.lower()) if contacts else ():
            text = _replace_with_marker(text, _find(rule, text), kinds, keep_lines)
        if len(kinds) == before:
            break
    return text, kinds


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)  # since Chinese leaves no space between a word and a key


def _find(rule: _Rule, text: str) -> Iterator[SecretSpan]:
    places = _long_words(text) if rule.is_one_word else [(0, len(text))]
    for start, end in places:
        for found in _compiled(rule.pattern).finditer(text, start, end):
            if (group := found.lastindex) and not is_placeholder(found[group]):
                yield SecretSpan(*found.span(group), rule.kind)


def _long_words(text: str) -> list[tuple[int, int]]:
    """Where 20 or more characters of a key stand in a row. With each turned into an `x`, that is a plain search."""
    crossed = text.encode("ascii", errors="replace").translate(_KEY_CHARACTERS_TO_X)
    return [word.span() for word in _LONG_WORD.finditer(crossed)]


def _replace_with_marker(text: str, secrets: Iterable[SecretSpan], kinds: list[str], keep_lines: bool) -> str:
    parts = []
    at = 0
    for start, end, kind in secrets:
        if text[start - 1 : start] == "[" and text[end : end + 1] == "]":  # two pairs would make a wiki-link
            start, end = start - 1, end + 1
        parts += [text[at:start], MARKER, "\n" * text.count("\n", start, end) if keep_lines else ""]
        kinds.append(kind)
        at = end
    return "".join(parts) + text[at:]
