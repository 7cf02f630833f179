"""Regular expressions that are compiled only for a text that has the words they need.

A short process spends far longer on compiling its patterns than on matching them, and most never match.
"""

import re
from collections.abc import Iterator
from functools import cached_property

Words = tuple[str, ...]  # a text must have one of them

_SIGNS = "\\()[|.^$?*+{"
_TOKEN = (
    r"[^\\()\[|.^$?*+{]+"  # plain text
    r"|\\(?:\W|[bdnswBDSW]|\w+)"  # an escape, with any letters that may be part of it
    r"|\[\^?\]?(?:[^\]\\]|\\.)*\]"  # a class of characters
    r"|\((?:\?(?:P<\w+>|<?.))?"  # the start of a group
    r"|(?:[?*+]|\{[\d,]+\})[?+]?"  # a repeat
    r"|."
)
_PLAIN_GROUPS = ("(", "(?:", "(?=", "(?<=")
_NEGATIVE_GROUPS = ("(?!", "(?<!")


class LazyPattern:
    """Stands in for `re.compile(source)`, and gives the same results."""

    def __init__(self, source: str, *, ascii_only: bool = False) -> None:
        self.source = source
        self._flags = re.ASCII if ascii_only else re.NOFLAG

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        """The pattern itself. Use it to match at many places of one text, which is then not searched for words."""
        return re.compile(self.source, self._flags)

    @cached_property
    def _needs(self) -> list[Words]:
        return needed_words(self.source)

    @cached_property
    def _is_list_of_words(self) -> bool:
        return set(self.source).intersection(_SIGNS) <= {"|"}

    def may_match(self, text: str) -> bool:
        """A quick test: False if the text lacks a word that every match needs."""
        for words in self._needs:  # plain loops take a third of the time of `all` and `any`
            for word in words:
                if word in text:
                    break
            else:
                return False
        return True

    def occurs_in(self, text: str) -> bool:
        """Tell whether there is a match. A pattern that only lists words is never compiled for this."""
        return self.may_match(text) and (self._is_list_of_words or self.compiled.search(text) is not None)

    def search(self, text: str) -> re.Match[str] | None:
        """Return the first match."""
        return self.compiled.search(text) if self.may_match(text) else None

    def match(self, text: str) -> re.Match[str] | None:
        """Return the match at the start of the text."""
        return self.compiled.match(text) if self.may_match(text) else None

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        """Return all matches."""
        return self.compiled.finditer(text) if self.may_match(text) else iter(())

    def sub(self, replacement: str, text: str) -> str:
        """Return the text with each match replaced."""
        return self.compiled.sub(replacement, text) if self.may_match(text) else text


class Rewrites:
    """Patterns with their replacements, to be applied one after the other."""

    def __init__(self, *rewrites: tuple[str, str]) -> None:
        self._rewrites = [(LazyPattern(pattern), replacement) for pattern, replacement in rewrites]

    def applied_to(self, text: str) -> str:
        """Return the text after all replacements."""
        for pattern, replacement in self._rewrites:
            if pattern.may_match(text):
                text = pattern.compiled.sub(replacement, text)
        return text


def needed_words(source: str) -> list[Words]:
    """Return what a text must have for the pattern to match: one word of each tuple. The most telling come first.

    `(?:moved|went) to \\w+` needs `moved` or `went`, and ` to `. Whatever is not plain text needs nothing.
    """
    tokens = re.findall(_TOKEN, source, re.DOTALL)
    if not all(map(_is_understood, tokens)):
        return []
    return _needs_of_group(iter(tokens))


def _is_understood(token: str) -> bool:
    """A flag such as `(?i)` changes what plain text matches, and a brace may open the name of a character."""
    if token[0] == "(":
        return token in _PLAIN_GROUPS or token in _NEGATIVE_GROUPS or token.startswith("(?P<")
    return token != "{"


def _needs_of_group(tokens: Iterator[str]) -> list[Words]:
    """Take the tokens up to the end of a group or of the pattern, and return what they need."""
    branches: list[list[Words]] = [[]]
    before_repeat: list[Words] = []  # what the branch needs if its last item turns out to be optional
    for token in tokens:
        needs = branches[-1]
        if token == ")":
            break
        if token == "|":
            branches.append([])
        elif token.startswith(("?", "*", "{0", "{,")):
            branches[-1] = before_repeat
        elif token[0] == "(":
            inside = _needs_of_group(tokens)
            before_repeat = needs
            branches[-1] = needs if token in _NEGATIVE_GROUPS else needs + inside
        elif text := _plain_text(token):
            before_repeat = [*needs, (text[:-1],)]  # a repeat applies to one character
            branches[-1] = [*needs, (text,)]
        else:
            before_repeat = needs
    branches = [sorted(needs, key=_shortest, reverse=True) for needs in branches]
    if len(branches) == 1:
        return branches[0]
    if not all(branches):
        return []
    return [tuple(word for needs in branches for word in needs[0])]


def _plain_text(token: str) -> str:
    """Return the text that a token stands for, or "" if it is a class, an anchor or the like."""
    if token[0] == "\\":
        return token[1] if token[1] in _SIGNS else ""
    return "" if token[0] in _SIGNS else token


def _shortest(words: Words) -> int:
    return min(map(len, words))
