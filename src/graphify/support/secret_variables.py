"""Judge a short value by the whole name that it is assigned to: `GH_PAT` holds a secret, and `CACHE_KEY` does not."""

import re

ABBREVIATIONS = ("pat", "psk", "otp", "totp", "jwt", "cred", "creds")

# After the telling word, these make the name one of something about a secret, as in `TOKEN_URL`.
_ABOUT_WORDS = """id ids name names type kind url uri endpoint host server domain file filename path dir location ref
arn env var header field param prefix suffix format pattern regex policy mode method scheme provider backend source
store storage manager helper command cmd class algorithm alg encoding encoder hasher issuer audience scope scopes
version length len min max size limit count budget usage ttl timeout expiry expires expiration lifetime age interval
rotation user username owner email label prompt message error reset required enabled address symbol"""
# Before `key` or `pat`, these make it a key to look something up by, or a pattern.
_LOOKUP_WORDS = """cache primary foreign partition sort hash range row column index lookup group routing idempotency
lock storage object s3 redis state config settings map query search meta project issue ticket item public pub
publishable site host hot short prefix leader modifier date time file name path url line word glob regex re match
include exclude"""
_ABOUT = frozenset(_ABOUT_WORDS.split())
_LOOKUP = frozenset(_LOOKUP_WORDS.split())
_PATTERN_MARKS = frozenset("[]()\\{}*?^|%")


def holds_a_secret(value: str, *, head: str, word: str, tail: str, is_environment: bool) -> bool:
    """Whether a value is a secret, given the parts of its name: `MY_`, `TOKEN` and `_GITHUB` for `MY_TOKEN_GITHUB`.

    The environment is where secrets are handed over, so there a value need not look like one.
    """
    word = word.lower()
    if " " in value or value[0] in "$(" or (value.isdecimal() and len(value) < 6):
        return False
    if not _ABOUT.isdisjoint(_words_of(tail)):
        return False
    if word in ("key", "pat") and not _LOOKUP.isdisjoint(_words_of(head)[-1:]):
        return False
    if word == "pat" and not _PATTERN_MARKS.isdisjoint(value):
        return False
    is_jumbled = len(value) >= 6 and value.isalnum() and not value.isalpha() and not value.isdecimal()
    if word in ABBREVIATIONS and not tail:
        return is_environment or is_jumbled or (bool(head) and len(value) >= 6)
    if word == "key":  # in code and in properties, most keys are no secrets
        is_word = bool(head) and not tail and len(value) >= 6 and value.isalnum()
        return (is_environment and (is_word or is_jumbled)) or (head.isupper() and is_jumbled)
    if word == "auth":  # it holds a login, or only names a method
        return is_environment and not tail and (is_jumbled or ":" in value or "/" in value)
    if word.startswith(("sig", "sess")) or word in ("pass", "pin", "pw", "pwd"):
        return is_environment and bool(head) and is_jumbled
    if is_environment:
        return not tail or len(value) >= 6
    return is_jumbled and not tail.startswith("-")  # as in `token-based`, a hyphen may only join words of a sentence


def _words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z\d]+|[A-Z\d]+", name)]
