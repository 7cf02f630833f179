"""What a conversation saw that no note may repeat, though the secret filter would not know it in a sentence."""

import re
from collections.abc import Iterator, Sequence

from graphify.support.words import STOP_WORDS, fold, words

_LONGEST = 100_000  # characters that are read of one text
_RUN = 4  # words in a row that make a quotation
_TOKEN = re.compile(r"""[^\s"'`=:,;|<>()\[\]{}\\/@“”‘’]+""")
_LINE_NUMBER = re.compile(r"(?m)^ *\d+[\t→]")  # as the Read tool shows a file
_VALUES = (
    r"""[=:] *["']?([^\n"']{4,200}?)["',]* *(?:#.*)?$""",  # of a setting
    r'": *"([^\n"]{4,200})"',  # in JSON
    r":([^\s:@/]{4,200})(?:@|$)",  # in an address, or in `.pgpass`
    r"\bpassword +(\S+)",
    r"^(\S{6,})$",
)
_ORDINARY = """true false null none localhost local production development staging test debug info warn error default
postgres postgresql mysql sqlite redis http https admin root user main"""


class Unquotable:
    """Values and runs of words. A sentence that has one is left out whole."""

    def __init__(self) -> None:
        self._values: set[str] = set()
        self._names: set[str] = set()  # from prose; unlike values, they may also be said in the open
        self._runs: set[tuple[str, ...]] = set()
        self._subjects: set[str] = set()  # words, without accents

    def add_name(self, name: str) -> None:
        """Add one value, such as a withheld file's name."""
        self._values.add(name.lower())

    def add_subject(self, subject: str) -> None:
        """Add something that the user has asked to leave out, though it was spoken of on the record."""
        self._subjects |= set(words(fold(subject))) - STOP_WORDS

    def add_values(self, text: str) -> None:
        """Add the values in a credential file, or in what a command printed of variables or a secret store."""
        text = _LINE_NUMBER.sub("", text[:_LONGEST])
        values = {value.strip().lower() for pattern in _VALUES for value in re.findall(pattern, text, re.MULTILINE)}
        values.update(token for token in _tokens(text) if len(token) >= 6 and any(map(str.isdigit, token)))
        for value in values.difference(_ORDINARY.split(), [""]):
            self._values.add(value)
            self._runs.update(_runs(words(value)))

    def add_prose(self, text: str) -> None:
        """Add a private text: its runs of words, and its numbers and names. A very short one is all names."""
        text = _LINE_NUMBER.sub("", text[:_LONGEST])
        said = words(text)
        self._runs.update(_runs(said))
        names = re.findall(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b", text)
        for token in _tokens(text):
            if len(token) >= 4 and (len(said) < _RUN or any(map(str.isdigit, token))):
                names.append(token)
        self._names.update({name.lower() for name in names} - STOP_WORDS)

    def allow_names(self, text: str) -> None:
        """Let the names be quoted that the user also says in a text that is on the record."""
        if self._names:
            self._names -= _tokens(text)

    def add_redacted(self, text: str, filtered: str) -> None:
        """Add what the secret filter took out of a text, since the agent may repeat it without its label."""
        self._values.update(token for token in _tokens(text) - _tokens(filtered) if len(token) >= 6)

    def update(self, other: "Unquotable") -> None:
        """Add all that another has."""
        self._values |= other._values
        self._names |= other._names
        self._runs |= other._runs
        self._subjects |= other._subjects

    def is_in(self, sentence: str) -> bool:
        """Tell whether a sentence repeats any of it."""
        if self._runs and not self._runs.isdisjoint(_runs(words(sentence))):
            return True
        if self._subjects and not self._subjects.isdisjoint(words(fold(sentence))):
            return True
        if not self._values and not self._names:
            return False
        lower = sentence.lower()
        quoted = re.findall(r"""[`"'“]([^`"'”]+)""", lower)
        spaced = [word.strip(".,;:`*") for word in lower.split()]
        said = {*_tokens(lower), *quoted, *spaced}
        return not (said.isdisjoint(self._values) and said.isdisjoint(self._names))


def _tokens(text: str) -> set[str]:
    return {token.rstrip(".!?").strip("*") for token in _TOKEN.findall(text.lower())}


def _runs(said: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Yield the runs that say something: `one of the most` is anyone's."""
    for start in range(len(said) - _RUN + 1):
        run = tuple(said[start : start + _RUN])
        if sum(word not in STOP_WORDS for word in run) >= 2:
            yield run
