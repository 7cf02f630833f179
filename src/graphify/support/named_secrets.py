"""Secrets that have no shape of their own, and are known by what they are called: `password=...`, `the token is ...`.

The looser the link between name and value, the more the value has to look like a secret.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from graphify.support.cues import Cues
from graphify.support.secret_variables import ABBREVIATIONS, holds_a_secret
from graphify.support.words import STOP_WORDS, fold

MARKER = "[redacted]"

_MAX_JUDGED = 200  # characters of a value without quotes; if it is a secret, the rest goes too
# Sought in lower case. Each has one first letter, which lets `re` skip other text quickly.
NAME_CUES = (
    "a(?:uth(?:[^a-z]|$)|nahtar)",
    "c(?:red|ontrase|hei|overy.(?:code|phrase)|kup.code)",
    "i(?:dentified|fre)",
    "ke(?:y(?:[^a-rt-z]|$)|nnwort)",
    "p(?:ass|w|(?:ins?|at|sk)(?:[^a-z]|$)|arol)",
    "s(?:ecret|ig(?:[^a-z]|$)|ignature|ess|enha|eed.(?:phrase|words))",
    "token",
    "_(?:t?otp|jwt)",
    "wachtwoord",
    "парол",
    "密|口令|令牌|秘钥",
)
_MAX_BEFORE_CUE = 16  # characters of a name, as in `subscription_key`
_ALL_CUES = Cues((cue, cue) for cue in NAME_CUES)
_NAME = (
    r"(?=\w\w)"  # spares most places the long list
    r"(?i:(?P<password>pass(?:word|wd|phrase|code)|requirepass|(?:pass|pwd?|(?<![a-z])pin)(?![a-z])|identified by"
    r"|pass phrase|(?:seed|recovery|secret)[ _-]phrase|seed words|(?:recovery|backup)[ _-]codes?"
    r"|(?:pass|kenn)wort|wachtwoord|mot de passe|contrase[ñn]a|(?<![a-z])senha|пароль"
    r"|(?<![a-z])(?:parol[aăe]|[sşș]ifre(?!l))[a-zıü]{0,5}|密码|密碼|口令)"
    r"|(?P<secret>secret(?:[ _-]?key(?:_base)?|ul|i)?|(?:api|access|private|account|encryption|signing|master|license"
    r"|auth|app|recovery|shared|subscription)[ _-]?key|token(?:-?ul|[ıi])?|credentials?"
    r"|cheia(?: api| secret[aă])?|anahtar[ıim]{0,2}|密钥|秘钥|令牌)"
    r"|key|auth|pat|psk|creds?|(?<=_)(?:t?otp|jwt)|sig(?:nature)?|sess(?:ion)?_?id)"
    r"(?P<suffix>(?:[_-][A-Za-z0-9]{1,20}){1,3}|\d{1,2}|Value|Plain|Prod|Dev)?(?![A-Za-z])"
)
# These end other words too, as in `bypass` and `compat`. So they count only after the name of what they open.
_SHORT_NAMES = ("pass", "pw", "pwd", *ABBREVIATIONS)
_OWNER_WORDS = "db pg sql ssh ftp smtp mail ldap bind redis proxy vpn wifi root admin user store key gh github"
_OWNERS = tuple(_OWNER_WORDS.split())
_TOKEN_USES = ("auth", "access", "api", "refresh", "bearer", "bot", "session", "secret", "github", "gh")
# A separator is one of these two, the first that matches. The second is slow to compile, and code seldom needs it.
_ASSIGNMENT = (
    r"""(?P<set>\\?["'`*\]}]{0,2}(?:: ?(?:str|string|String|&str)(?= ?=))?[ \t]{0,40}(?:[:?]=|=>|=(?!=))[ \t]{0,40}"""
    r"|:-(?=[^\s}]{1,200}\})"  # a default, as in `${TOKEN:-...}`
    r"""|>(?=[^<\s]{1,200}</)|["']?\n {0,40}value: |: [|>][+-]?\n {1,40}|["']? -Value |"" ?: ?(?="")"""
    r"""|["'], ?(?=["'][^\n"']{1,200}["'](?:\)|, ?(?:["'](?:User|Machine|Process)["']|\[[\w.]*Environment))))"""
)
_OTHER_SEPARATOR = (
    # Alone on the next line, as under a heading or in a fence.
    r"(?P<below>(?:[*:]{0,3}| is)[ \t]{0,9}\n{1,2}(?:```\w{0,9}\n)?[ \t>]{0,9}(?:- )?(?=\S{1,200}(?<!:)(?:\n|\Z)))"
    r"""|(?P<label>\\?["'`*]{0,2} ?[:：](?:(?!:)|:(?= |\*\*|"""
    # Dataview's `::` needs no space after it. Unlike a name in code, its value then ends the line or the brackets.
    r"(?![A-Z][A-Za-z]*+\b)[^\s:;<`()\]]{1,200}+(?:[)\]\n]|\Z)))(?:\*\*)?[ \t]{0,40})"
    r"|(?P<said>[`*]{0,2}(?i:(?: (?:for|of|on|to|in|pentru|de|la|din)(?: [^\s,;]{1,40}(?<!\.)){1,5}?"
    r"| [a-z]{2,20}(?:ului|ei))?"
    r"(?: (?:is|was|este|e|era))(?: (?:now|still|just|set to|acum))?| (?:(?:changed|set|reset) )?to):? "
    r"| ?(?:就?是|设置为|设为|改为|改成|为)[:：]? ?)"
    r"|(?P<beside>[*`]{0,2} {0,40}\| {0,40}(?=[^\s|]{1,200} {0,40}\|)|\*{0,2} (?:[-–—→]|->) "
    r"|[ \t]{1,9}|(?<![ -~]))"
)
_STARTS_NO_SEPARATOR = tuple("(),.;[/")  # unless the name ends in a letter that is not ASCII
# What the secret is for, before the separator: `Password for staging:`, `Password (prod) is`, `PIN card:`.
_QUALIFIER = (
    r"[*`]{0,2}(?:(?P<clear>(?i: (?:for|of|on|to|in|at|pentru|de|la|din|für)"
    r"(?: (?:[^\s:=,;]|:(?=//|\d+\b)){1,60}+(?<!\.)){1,5}?)"
    r"| ?(?:\([^()\n]{1,60}\)|\[[^\[\]\n]{1,60}\]|（[^（）\n]{1,60}）))|(?:,| [-–—])?(?: [\w.@-]{1,40}+(?<!\.)){1,2}?)"
    r"(?=[*`]{0,2}(?: ?[:：]| = | (?:is|was|este) | {1,40}\|))"
)
_QUALIFIER_STARTS = tuple("*` ([（,")
_AFTER_QUALIFIER = (":", "：", " = ", " is ", " was ", " este ", " |")
_MAX_QUALIFIER = 500  # characters, with what follows it
# A password of several words ends with its sentence or field, and a phrase with its line or cell.
_REST_OF_PASSWORD = r"""(?:[ \t]++(?![\w-]++[:=]|[#(|]|//)(?:[^\s"`<\\.,;]|[.,;](?=\w))++)*+"""
_REST_OF_PHRASE = r"""(?:[ \t,;.]*+[^\s"`<\\|,;.]++)*+"""
_QUOTES = ("@", "\\", 'b"', "b'", *"\"'`“„「‘")  # what a quoted value starts with
_QUOTED_VALUE = (
    # PowerShell's here-string, and its two ways to put quotes inside quotes.
    r"""@["']\r?\n(?P<here>[^\r\n]*+(?:\r?\n(?!["']@)[^\r\n]*+){0,40}+)\r?\n["']@|"""
    r"""["`]"(?P<inner>[^\s"`,;)][^"`\n]*+)["`]"|"""
    r"""\\"(?P<a>[^"\\\n]*+)\\"|b?"(?P<b>(?:`"(?=\w)|[^"\\\n]|\\.)*+)"|b?'(?P<c>(?:[^'\n]|'')*+)'|`(?P<d>[^`\n]*+)`"""
    r"|[“„「‘](?P<e>[^“„「‘”」’\n]*+)[”“」’]"
)
_BARE_VALUE = (
    rf"""["']?(?P<bare>(?:(?![;&]\w[\w ]{{0,30}}=|</|\\n|\]\(|\]\]|\)\[\[)[!#-&(-_a-~À-ɏ]){{1,{_MAX_JUDGED}}})"""
)
# What stands before a name whose value follows a space: `-ApiKey`, `setx TOKEN`, `Set-Item Env:TOKEN`, `set -x TOKEN`.
_BEFORE_SPACED_NAME = (
    r"(?i)(?:(?:\S |`\r?\n) *-|\bset(?:x(?:\.exe)?(?: /m)?|env|(?: -[gux]+)+) |-Item (?:-Path )?env:\\?"
    r"|(?-i:(?m:^)ENV ))\w*$"
)
# And before an environment variable in any case, or in code. Sought in lower case.
_BEFORE_VARIABLE = ("env:", "env:\\", "env.", "export ", "setx ", "setenv ", 'environ["', "environ['")
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_TABLE_RULER = r"\n[ \t>]*+(?=[^\n|]*+\|)[|:]*+ ?:?-[-:| \t]*+(?=\n)"
_TABLE_ROW = r"\n([^\n|]*+\|[^\n]*+)"
_PLACEHOLDER = (
    r"\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d|env:\w+)$|\$[{(]|<[^<>]*(?:>|$)|\{\{|\{\w*\}|\[\[|%\w+%|%s$|%\(|\[redacted"
    r"|(?i:(?:your|my)[_-][a-z_-]+$|(?:[a-z]+[_-])*(?:x{3,}|\*+|\.{3}|…|your[a-z_-]+)$|(?:pass(?:word)?|token)$)"
    r"|[A-Z]+(?:_[A-Z]+)+$"
)
# Where a secret is kept, and technical terms that have digits in them.
_REFERENCE = (
    r"(?:~|\.\.?)?(?:/[a-z_.][\w.-]{0,24})+/?$|~/|[A-Z]:\\|\w+://|arn:|\.env\b"
    r"|[\w./-]+\.(?:pem|key|json|ya?ml|env|txt|py|md|toml|[jt]s)(?::[\d-]+)?$"
    r"|\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?$|v?\d+(?:\.\d+)+$|\d{1,3}(?:[a-z]{0,2}|[+%]|-\w+)$"
    r"|(?i:(?:sha|md|[hre]s|aes|rsa|ed|utf|base|argon|pbkdf|oauth|uuid|int|u|x\.?|pkcs#?)-?v?\d+(?:id?|url)?"
    r"|1password|2fa|k8s)(?:[-_/][A-Za-z-]+\d{0,3})?$"
)
_CODE = (
    r"(?:[A-Za-z_.:]+|[a-z_][a-z\d_.]*)(?:\(|\[|<[A-Za-z])|[a-z_]+(?:\.[A-Za-z_]+)+$|[!&*][a-z_A-Z]+$"
    r"|\w+\.\w+\(|(?:Get|Read|New|ConvertTo)-[A-Z][A-Za-z]+$"
)
_PLAIN_SUFFIX = r"_?(?:\d+|prod\w*|dev)|_(?:staging|test|live|old|new)"  # it only tells one secret from another
_ANOTHER_VARIABLE = r"(?i)[a-z_]*(?:_[a-z_]*|token|key)"
_PUBLIC_CODE = r"[A-Z]{2,4}-?\d{1,4}"  # a standard or a flight, as ERC-20 or LH1234
_TICKET = r"(?i)\b(?:boarding|bus|rail|train|metro|travel|ski|day|season|museum|parking|festival) $"
_HASH = r"[0-9a-f]{40}|[0-9a-f]{64}|sha\d+[:-].*|(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
_ORDINARY_WORDS = """true false yes null none nil undefined str string text int integer bool boolean bytes number any
optional mandatory empty blank wrong right correct incorrect invalid valid weak strong short long safe unsafe secure
insecure good bad fine ok okay old new random unique unknown unset set reset sent kept hidden known lost forgotten
stolen broken written shown given gone secret private public plaintext plain visible present absent necessary important
different identical similar temporary default simple complex easy hard stale fresh enough here there elsewhere never
always flag option argument parameter field value prompt hash bcrypt scrypt vault keychain bitwarden keepass see use ask
await env stdin login change update expire admins users case policy manager form input todo tbd
include omit same-origin omisa enabled disabled
obligatorie necesara gresita corecta incorecta slaba puternica scurta lunga goala expirata criptata stocata secreta
invalida valida sigura optionala aceeasi veche noua buna schimbata gerekli zorunlu yanlis dogru bos zayif guclu gizli"""
_ORDINARY = STOP_WORDS | frozenset(_ORDINARY_WORDS.split())


class SecretSpan(NamedTuple):
    """Where a secret stands in a text, and what kind it is."""

    start: int
    end: int
    kind: str


class _Separator:
    """What stands between a name and its value. Its kind is `set`, `below`, `label`, `said` or `beside`."""

    def __init__(self, found: re.Match[str]) -> None:
        self.kind = found.lastgroup
        self.text = found[0]
        self.end = found.end()
        self.is_gap = self.kind == "beside" and bool(self.text)  # Chinese may leave none


class _NameValuePair:
    """A name, the separator after it (such as `=` or `is`), and the value that follows."""

    def __init__(self, name: re.Match[str], separator: _Separator, value: str, end: int, is_quoted: bool) -> None:
        self.name = name
        self.separator = separator
        self.value = value
        self.is_quoted = is_quoted
        self.word = name[0].lower()
        self.before = name.string[max(0, name.start() - 40) : name.start()]
        self.after = name.string[end : end + 40]
        is_flag = bool(separator.is_gap and re.search(r"(?<![\w-])--[\w-]*$", self.before))
        if separator.is_gap and separator.text.isspace() and re.search(_BEFORE_SPACED_NAME, self.before):
            is_computed = value[0] in "$(" and name.string[separator.end] != "'"
            is_flag = not is_computed and not self.word.startswith("credential")  # that takes a user's name
        self.is_set = bool(separator.kind == "set" or is_flag or (is_quoted and separator.kind == "label"))
        self.is_variable = separator.kind == "set" and name[0].isupper()
        self.head = self.before[len(self.before.rstrip(_NAME_CHARACTERS)) :]  # the `GH_` of `GH_PAT`

    @property
    def is_environment_variable(self) -> bool:
        """Whether it is set as a shell, a container or a workflow sets one, and not as a constant in code."""
        if self.before.removesuffix(self.head).lower().endswith(_BEFORE_VARIABLE):
            return self.is_set
        whole, separator = self.head + self.name[0], self.separator.text
        return whole.isupper() and (separator == "=" or ("_" in whole and "=" not in separator))


def named_secrets(text: str) -> Iterator[SecretSpan]:
    """Yield each value that follows a name such as `password` and looks like a secret."""
    at = 0
    for name in _name_matches(text):
        if name.start() < at:
            continue
        span = _secret_after(name, qualifier=None)
        if not span and (name["password"] or name["secret"]):
            qualifier = _qualifier_at(text, name.end())
            span = _secret_after(name, qualifier) if qualifier else None
        if span:
            start, at = span
            yield SecretSpan(start, at, "password" if name["password"] else "secret")


def _qualifier_at(text: str, start: int) -> re.Match[str] | None:
    following = text[start : start + _MAX_QUALIFIER]
    if not following.startswith(_QUALIFIER_STARTS) or not any(mark in following for mark in _AFTER_QUALIFIER):
        return None
    return re.compile(_QUALIFIER).match(text, start)


def _separator_at(text: str, start: int) -> _Separator | None:
    if text.startswith(_STARTS_NO_SEPARATOR, start) and " " <= text[start - 1] <= "~":
        return None
    found = re.compile(_ASSIGNMENT).match(text, start) or re.compile(_OTHER_SEPARATOR).match(text, start)
    return _Separator(found) if found else None


def _value_at(text: str, start: int) -> re.Match[str] | None:
    quoted = re.compile(_QUOTED_VALUE).match(text, start) if text.startswith(_QUOTES, start) else None
    return quoted or re.compile(_BARE_VALUE).match(text, start)


def _secret_after(name: re.Match[str], qualifier: re.Match[str] | None) -> tuple[int, int] | None:
    """Where the value of this name starts and ends, if it has one and that is a secret."""
    text = name.string
    separator = _separator_at(text, (qualifier or name).end())
    value = _value_at(text, separator.end) if separator else None
    if not separator or not value or not value.lastgroup:
        return None
    start, end = value.span(value.lastgroup)
    is_quoted = value.lastgroup != "bare"
    if not is_quoted:
        end = start + len(_strip_punctuation(value["bare"], separator))
    if end == start:
        return None
    pair = _NameValuePair(name, separator, text[start:end], end, is_quoted)
    is_full_label = len(name["password"] or "") > 4 and not name["suffix"]
    if qualifier:
        names_its_use = qualifier["clear"] and separator.kind == "label" and (is_full_label or pair.word == "pin")
        # After `Password manager:` or `Secret of life:`, one number in the value is not enough.
        is_loose = not qualifier["clear"] or pair.word in ("pass", "secret")
        is_jumbled = len(re.findall(r"\d+", pair.value)) > 1 or _looks_random(pair.value, 16)
        if not names_its_use and not (_looks_random(pair.value, 8) and (is_jumbled or not is_loose)):
            return None
    is_secret = _is_secret(pair)
    if is_secret and not is_quoted and value.end() - start == _MAX_JUDGED:
        end = next(re.compile(r"""[\s"'`]|\Z""").finditer(text, end)).start()
    if is_full_label and separator.kind == "label" and not is_quoted:
        is_phrase = re.search("phrase|words|codes", pair.word) is not None
        rest = re.compile(_REST_OF_PHRASE if is_phrase else _REST_OF_PASSWORD)
        limit = len(text) if is_secret else end + _MAX_JUDGED  # keeps the time linear
        words_end = next(rest.finditer(text, end, limit)).end()
        if is_secret or _is_several_words(text[start:words_end], is_phrase):
            return start, words_end
    return (start, end) if is_secret else None


def _is_several_words(value: str, is_phrase: bool) -> bool:
    """Whether these words are a password, as `correct horse battery staple` is, and no sentence about one."""
    words = value.lower().replace(",", " ").split()
    if len(words) < 3 or not all(map(str.isalnum, words)):
        return False
    if is_phrase:
        return len(words) >= 12 or sum(word in _ORDINARY for word in words) * 2 < len(words)
    return _ORDINARY.isdisjoint(words[1:]) and words[0] not in STOP_WORDS and len(words) > 3


def secrets_in_columns(text: str) -> Iterator[SecretSpan]:
    """Yield the secrets in a Markdown table's cells under a heading such as `Password`."""
    if "|" not in text:
        return
    at = 0
    while ruler := re.compile(_TABLE_RULER).search(text, at):
        at = ruler.end()
        headings = _cells(text, text.rfind("\n", 0, ruler.start()) + 1, ruler.start())
        names = [heading[0].strip(" *`")[-_MAX_JUDGED:] for heading in headings]
        if not any(map(may_name_a_secret, names)):
            continue
        while row := re.compile(_TABLE_ROW).match(text, at):
            at = row.end()
            for name, cell in zip(names, _cells(text, *row.span(1)), strict=False):
                label = f"{name}: "
                for start, end, kind in named_secrets(label + cell[0].strip()):
                    if start >= len(label):
                        shift = cell.end() - len(cell[0].lstrip()) - len(label)
                        yield SecretSpan(start + shift, end + shift, kind)


def _cells(text: str, start: int, end: int) -> list[re.Match[str]]:
    return list(re.compile(r"(?:[^|\\]++|\\.)++").finditer(text, start, end))


def _name_matches(text: str) -> Iterator[re.Match[str]]:
    """Yield the words that may name a secret. The pattern is slow, so it sees only lines from their first cue on."""
    end = 0
    for cue in sorted(_cue_offsets(text)):
        if cue >= end:
            start = max(end, cue - _MAX_BEFORE_CUE)
            end = text.find("\n", cue) + 1 or len(text)
            while name := re.compile(_NAME).search(text, start, end):
                # The suffix may be a name itself, as in `AUTH_TOKEN`.
                start = name.start("suffix") if name["suffix"] else name.end()
                if not _ends_another_word(name):
                    yield name


def _ends_another_word(name: re.Match[str]) -> bool:
    before = name.string[max(0, name.start() - 10) : name.start()]
    word = _without_suffix(name)
    if word.lower() not in _SHORT_NAMES or not before[-1:].isalpha() or not before[-1].isascii():
        return False
    is_camel_case = before[-1].islower() and word[0].isupper() and word != "Pass"  # most passes are a program's
    return not is_camel_case and not before.lower().endswith(_OWNERS)


def _without_suffix(name: re.Match[str]) -> str:
    return name[0].removesuffix(name["suffix"] or "")


def may_name_a_secret(text: str) -> bool:
    """A quick test: False if no word in the text could be the name of a secret."""
    return bool(_ALL_CUES.found_in(in_lower_case(text)))


def _cue_offsets(text: str) -> list[int]:
    lower = in_lower_case(text)
    return [found.start() for cue in _ALL_CUES.found_in(lower) for found in re.finditer(cue, lower, re.A)]


def in_lower_case(text: str) -> str:
    """Return the text as cues are sought in it. Every offset stays."""
    return text.replace("İ", "i").lower()  # the one letter that would grow longer


@lru_cache(maxsize=1024)  # most properties recur in many notes
def names_a_secret(name: str, value: str) -> bool:
    """Whether the whole value of a property is a secret, as that of `password` or `api_keys` is."""
    if not may_name_a_secret(name):
        return False
    singular = re.sub(r"(?i)(password|api[ _-]?key|token|secret|pin)s$", r"\1", name)
    is_password = re.search(r"(?i)pass(?:word|wd|phrase|code)|parol|ifre|密码|密碼|口令", name)
    if " " in value.strip() and not is_password:  # as `secret: He is the king's son`
        return False
    line = '{}: "{}"'.format(singular, re.sub(r'["\\\s]', "_", value.strip()[:_MAX_JUDGED]))
    return any(found.end == len(line) - 1 for found in named_secrets(line))


def is_placeholder(value: str) -> bool:
    """Whether the value only stands for a secret, as `$TOKEN` and `<your key>` do."""
    return re.match(_PLACEHOLDER, value) is not None


def _strip_punctuation(value: str, separator: _Separator) -> str:
    """Return the value without the punctuation of the sentence or code around it."""
    short = value.rstrip(".,;:)]}" + ("" if separator.kind == "set" else "?*"))
    if value.endswith("..."):
        return value
    return value[: len(short) + 1] if short.count("(") > short.count(")") else short


def _is_secret(pair: _NameValuePair) -> bool:
    name, value = pair.name, pair.value
    if pair.separator.is_gap and re.search(r"\[\[[^\]|]*$", pair.before):
        return False  # the name of a note, as in `[[Password Win10]]`
    if pair.separator.kind == "below":
        is_password = len(name["password"] or "") > 4 and not name["suffix"]
        return is_password and _looks_random(value, 6) and not _is_harmless(pair)
    is_given = pair.separator.kind == "set" or pair.is_quoted
    if len(name["password"] or "") > 4 and is_given and re.fullmatch(r"secret|\d{3}", value):
        return True  # poor passwords, which elsewhere are ordinary words
    suffix = (name["suffix"] or "").lower()
    is_plain_name = not suffix or re.fullmatch(_PLAIN_SUFFIX, suffix)
    if not is_plain_name or not (name["password"] or name["secret"]):  # as `token_url` or `cache_key`
        if not pair.is_set and pair.separator.kind != "label":
            return False
        is_hash = re.fullmatch(_HASH, value) and not (pair.is_variable and is_plain_name)
        id_word = r"(?i)(?:cite|citation|bib\w*|preference|project)[ _-]?$"
        is_id = suffix.endswith("id") or re.search(id_word, pair.before)
        if is_id or (is_hash and _without_suffix(name).lower() not in ABBREVIATIONS):
            return False
        return (_looks_random(value, 16) or _is_secret_by_whole_name(pair)) and not _is_harmless(pair)
    if _is_harmless(pair):
        return False
    if not pair.is_variable and not pair.is_quoted and re.fullmatch(_ANOTHER_VARIABLE, value):
        return False
    if name["password"]:
        return _is_password(pair)
    return _is_key(pair) or (pair.is_environment_variable and _is_secret_by_whole_name(pair))


def _is_secret_by_whole_name(pair: _NameValuePair) -> bool:
    word, head = _without_suffix(pair.name), pair.head.lstrip("-")
    is_environment = pair.is_environment_variable
    if not pair.is_set and not (pair.separator.kind == "label" and _ends_clause(pair.after)):
        return False
    if not pair.is_quoted and not is_environment:
        is_spaced = "= " in pair.separator.text and word.lower() not in ABBREVIATIONS
        if is_spaced or re.fullmatch(_ANOTHER_VARIABLE, pair.value):
            return False  # code
    if word.lower() in ABBREVIATIONS and not head:
        if word == "Pat" and not pair.is_set:
            return False  # a person
        # `$pat`, `-Pat` and `PAT =` are as clear as `gh_pat`.
        is_environment |= pair.is_set and (word.isupper() or (pair.is_quoted and pair.before.endswith(("$", "-"))))
    tail = pair.name["suffix"] or ""
    if re.fullmatch(_PLAIN_SUFFIX, tail.lower()):
        tail = ""
    return holds_a_secret(pair.value, head=head, word=word, tail=tail, is_environment=is_environment)


def _is_harmless(pair: _NameValuePair) -> bool:
    """Whether the value is a placeholder, a location, an ordinary word or code, whatever its name."""
    value = pair.value
    if fold(value) in _ORDINARY or value[0] in " -" or not any(map(str.isalnum, value)):
        return True
    if pair.word in ("pass", "token") and pair.separator.kind == "label" and re.fullmatch(_PUBLIC_CODE, value):
        return True
    if pair.word == "pass" and re.search(_TICKET, pair.before):
        return True
    is_env_line = pair.separator.text == "=" and pair.name[0].isupper() and "." not in value
    if not pair.is_quoted and not is_env_line and re.match(_CODE, value):
        return True
    return is_placeholder(value) or re.match(_REFERENCE, value) is not None  # last, as they are slow to compile


def _is_key(pair: _NameValuePair) -> bool:
    separator, value, word = pair.separator, pair.value, pair.word
    if pair.is_set:
        grants_access = pair.head.lower().rstrip("_-").endswith(_TOKEN_USES)  # unlike a parser's `next_token`
        return _looks_random(value, 6) or (len(value) >= 6 and (pair.is_variable or word != "token" or grants_access))
    if separator.kind == "label" and (pair.before.endswith(("_", "-")) or "_" in word):
        return len(value) >= 6 and _ends_clause(pair.after)
    if separator.kind == "label" and len(value) >= 16 and value.isalpha():
        return _ends_clause(pair.after)
    if separator.kind in ("label", "said"):
        return _looks_random(value, 6) and not re.fullmatch("[0-9a-f]{7}", value)
    return _looks_random(value, 16) and not re.fullmatch(_HASH, value)


def _is_password(pair: _NameValuePair) -> bool:
    separator, value, word = pair.separator, pair.value, pair.word
    if not pair.before.endswith("_") and not pair.is_environment_variable:  # these names are everyday words too
        if word == "pin":
            return value.isdecimal() and not separator.is_gap and not separator.text.endswith(" to ")
        if word in ("pass", "pw", "pwd") and not pair.is_set:
            return separator.kind == "label" and _looks_random(value, 6)
    if pair.is_set or (pair.is_quoted and (separator.kind == "said" or pair.name.string[separator.end] == "'")):
        return True
    if _looks_random(value, 5) or re.search(r"\w[!@#$%^&*+]+\w", value):
        return True
    if value.isdecimal():
        return len(value) >= (6 if separator.is_gap else 4)
    if separator.kind == "beside" or separator.text.endswith(" to ") or len(value) < 4:
        return False
    # A plain word is the password only if the sentence ends with it, and it does not describe one.
    describes = re.search(r"(?:ed|ing|ly|[ai]ble|ive|less|ory|ată|ită)$|^case-|^(?:un|non)", value)
    return _ends_clause(pair.after) and not describes


def _looks_random(value: str, length: int) -> bool:
    """Whether a value of at least this length mixes letters with digits, or mixes cases as no name does."""
    if len(value) < length or " " in value:
        return False
    if re.search("[A-Za-z]", value) and re.search(r"\d", value):
        return length < 16 or any(len(part) >= 12 for part in re.split(r"[_:./-]", value))
    return len(re.findall("[a-z][A-Z]", value)) * 5 > max(len(value), 15)


def _ends_clause(after: str) -> bool:
    return re.match(r"[ \t]*(?:$|[\n,.;!#)}，。])| (?:and|for|on|și|si|ve) ", after) is not None
