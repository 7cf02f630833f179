"""Find the files and symbols that a memory takes to exist. The repository's history decides which of them ever did."""

import re

_NAME = re.compile(r"(?<![\w/.~$@:\\-])(?:\./)?([\w.-]+(?:/[\w.\[\]-]+)*/?)(\(\))?(?![\w/*])")
_NOT_OURS = re.compile(r"(?s:```.*?```)|\b\w+://\S+|\bwww\.\S+|\b[A-Z][a-z]+\.js\b(?!`)")  # such as Node.js
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_CODE_SHAPED = re.compile(r"\w*(?:[a-zA-Z0-9]_[a-zA-Z]|[a-z][A-Z])\w*")
_BARE_FILES = ("Makefile", "Dockerfile", "Justfile", "Jenkinsfile", "Procfile", "Gemfile", "Rakefile", "Vagrantfile")
# The sentence is as true, or truer, once the thing is gone.
_ABSENT = re.compile(
    r"(?i)\b(?:never|not|avoid|stop|\w+n['’]t) (?:ever )?(?:re-?)?"
    r"(?:creat|add|introduc|commit|generat|restor|bring|check(?:ing)? in|exist|hav|need|want)\w*\b(?! \w+ (?:to|in) )"
    r"|\b(?:there(?: is|['’]s| are)|ha(?:s|ve)) no\b|\bno (?:longer|more)\b|\bany ?more\b|\bused to\b"
    r"|\b(?:removed|deleted|dropped|renamed|replaced|replaces|moved|gone|formerly|obsolete|deprecated|got rid)\b"
    r"|\b(?:generated|gitignored|(?:switch|migrat)(?:ed|ing) from)\b"
)
_REJECTED = re.compile(
    r"(?i)(?:\b(?:not|no|never|instead of|rather than|over|avoid|delete|remove)|(?:n['’]t|never|not) (?:use|write))"
    r" (?:an? |the )?`?$"
)
_ELSEWHERE = re.compile(
    r"(?i)\b(?:upstream|(?:other|another|sibling|separate) (?:\w+ )?(?:repo|project|service|branch)\w*"
    r"|(?:in|on|from|of) the (?!main |master |current |same )[\w./`-]+ (?:repo|repository|project|branch)"
    r"|(?:in|on) branch)\b"
)


def code_names_in(text: str) -> list[str]:
    """Return what looks like a path, a file's name or a symbol, but not what the text rules out or knows is gone."""
    if _ELSEWHERE.search(text):
        return []
    names: list[str] = []
    absent: list[str] = []
    for sentence in _SENTENCE_END.split(_NOT_OURS.sub(" ", text)):
        for found in _NAME.finditer(sentence):
            name, before = found[1].rstrip(".-"), sentence[max(0, found.start() - 30) : found.start()]
            # A plain word in backticks is as likely a command, so it counts only with a capital.
            is_marked = bool(found[2]) or (f"`{name}`" in sentence and name[:1].isupper())
            if len(name) > 3 and (is_marked or _is_path(name) or _CODE_SHAPED.fullmatch(name)):
                is_absent = _ABSENT.search(sentence) or _REJECTED.search(before)
                (absent if is_absent else names).append(name + (found[2] or ""))
    return [name for name in dict.fromkeys(names) if name not in absent]


def symbol_of(name: str) -> str:
    """Return the symbol to look for: `acquire_slot` for `Pool.acquire_slot()`, and `Pool` for `Pool.get`. Or ""."""
    parts = name.removesuffix("()").split(".")
    if not all(part.isidentifier() for part in parts):
        return ""
    if len(parts) == 1 or _CODE_SHAPED.fullmatch(parts[-1]):
        return parts[-1]
    return parts[0] if parts[0][0].isupper() else ""


def _is_path(name: str) -> bool:
    return "/" in name or bool(re.search(r"\.[a-zA-Z]\w*$", name)) or name in _BARE_FILES
