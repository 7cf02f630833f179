"""PowerShell's words: quotes, escapes, variables and the calls of .NET that touch files."""

import os
import re
from abc import ABC, abstractmethod

from graphify.support.shell import MAX_VALUE, UNKNOWN, Scanner
from graphify.support.windows_shells.variables import known_environment

# Typographic quotes count as plain ones.
_SINGLE = "'‘’‚‛"
_DOUBLE = '"“”„'
_MAX_ITEMS = 200
GAP = re.compile(r"(?:[^\S\r\n]|`\r?\n|<#.*?(?:#>|\Z)|#[^\r\n]*)*+", re.DOTALL)
LINE_ENDS = re.compile(rf"(?:{GAP.pattern}[\r\n])*+{GAP.pattern}", re.DOTALL)
VARIABLE = re.compile(r"\$(?:((?:\w+:(?=\w))?\w+|[?^$])|\{([^}]{1,200})\})")
_LITERAL = re.compile(rf"[{_SINGLE}]((?:[^{_SINGLE}]|[{_SINGLE}]{{2}})*+)[{_SINGLE}]?")
_HERE_STRING = re.compile(rf"@([{_SINGLE}{_DOUBLE}])[ \t]*\r?\n")
_BARE = re.compile(rf"[^\s;|&(){{}},$`{_SINGLE}{_DOUBLE}]+")
_QUOTED = re.compile(rf"[^$`{_DOUBLE}]+")
_TYPE = re.compile(r"\[([A-Za-z][\w.]*)(?:\[[\w.,\[\] ]{0,80}?\])?\]")
_MEMBER = re.compile(r"(?:\??\.|::)(\w+)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# Members that give the path itself.
_SAME_PATH = ("fullname", "path", "providerpath", "source", "definition", "tostring", "trim")


class WordReader(Scanner, ABC):
    """Reads a word into its values, of which an array has several. What only running would tell is `UNKNOWN`."""

    def __init__(self, text: str, cwd: str) -> None:
        super().__init__(text)
        self.cwd = cwd
        self.values = {f"env:{name}": [value] for name, value in known_environment().items()}
        self.values["home"] = [os.path.expanduser("~")]

    @abstractmethod
    def read(self, closer: str = "", *, is_table: bool = False) -> list[str]:
        """Read statements up to `closer`, and return what they give."""

    @abstractmethod
    def call_method(self, type_name: str, method: str, arguments: list[str]) -> list[str]:
        """Take note of a static method's call, and return what it gives."""

    def assign(self, name: str, values: list[str]) -> None:
        """Set a variable. A large value is unknown, or a few lines could double one beyond all memory."""
        is_small = len(values) <= _MAX_ITEMS and sum(map(len, values)) <= 4 * MAX_VALUE
        self.values[variable_key(name)] = values if is_small else [UNKNOWN]

    def word(self) -> list[str]:
        """Read an argument of a command."""
        start = self.at
        if variable := self._take(VARIABLE):
            is_whole = self._next() in (".", "[") or not self._goes_on()
            self.at = start
            if not is_whole or variable[0] == "$$":  # as in `$HOME\notes`
                return [self._bare()]
        if self._next() != "[" and (values := self.operand()) is not None:
            return values
        return [self._bare()]

    def operand(self) -> list[str] | None:
        """Read a string, variable, group or type, with its members. Return None if there is none."""
        type_name = ""
        values: list[str]
        if here := self._take(_HERE_STRING):
            values = [self._here_string(expands=here[1] in _DOUBLE)]
        elif literal := self._take(_LITERAL):
            values = [_undoubled(literal[1])]
        elif self._skip_one_of(_DOUBLE):
            values = [self._expanded()]
        elif self._skip("(") or self._skip("$(") or self._skip("@("):
            values = self.read(")")
        elif (is_table := self._skip("@{")) or self._skip("{"):
            self.read("}", is_table=is_table)
            values = [UNKNOWN]
        elif variable := self._take(VARIABLE):
            values = self._value_of(variable)
        elif named := self._take(_TYPE):
            type_name = named[1].lower().removeprefix("system.")
            values = []  # a cast leaves the value as it is
        else:
            return None
        return self._members(values, type_name)

    def _members(self, values: list[str], type_name: str) -> list[str]:
        while True:
            if member := self._take(_MEMBER):
                name = member[1].lower()
                arguments = self.read(")") if self._skip("(") else []
                if type_name:
                    values = self.call_method(type_name, name, arguments)
                elif name == "delete" and len(values) == 1:  # as in `(Get-Item dist).Delete($true)`
                    values = self.call_method("io.directory", name, [*values, *arguments])
                elif name not in _SAME_PATH:
                    values = [UNKNOWN]
                type_name = ""
            elif not type_name and self._skip("["):
                self.read("]")
                values = [UNKNOWN]
            else:
                return values

    def _bare(self) -> str:
        parts = []
        while self._goes_on():
            if plain := self._take(_BARE):
                parts.append(plain[0])
            elif literal := self._take(_LITERAL):
                parts.append(_undoubled(literal[1]))
            elif self._skip_one_of(_DOUBLE):
                parts.append(self._expanded())
            else:
                parts.append(self._special())
        return "".join(parts)

    def _goes_on(self) -> bool:
        """Whether a word that has no quotes round it goes on here."""
        ends_line = self.text.startswith(("`\n", "`\r"), self.at)
        return bool(self._next().strip()) and self._next() not in ";|&(){}," and not ends_line

    def _expanded(self, *, end: int | None = None) -> str:
        """Read the inside of double quotes, or of a here-string that stops at `end`."""
        parts = []
        while self.at < (len(self.text) if end is None else end):
            if plain := _QUOTED.match(self.text, self.at, len(self.text) if end is None else end):
                parts.append(plain[0])
                self.at = plain.end()
            elif not self._skip_one_of(_DOUBLE):
                parts.append(self._special())
            elif end is not None or self._skip_one_of(_DOUBLE):
                parts.append(self.text[self.at - 1])
            else:
                break
        return "".join(parts)

    def _here_string(self, *, expands: bool) -> str:
        closer = re.compile(rf"\r?\n[{_DOUBLE if expands else _SINGLE}]@|\Z").search(self.text, self.at - 1)
        end, after = closer.span() if closer else (self.at, self.at)
        text = self._expanded(end=end) if expands else self.text[self.at : end]
        self.at = max(self.at, after)
        return text

    def _special(self) -> str:
        """Read what starts with `$` or a backtick inside a word."""
        if self._skip("$("):
            return " ".join(self.read(")"))
        if variable := self._take(VARIABLE):
            return " ".join(self._value_of(variable))
        is_escaped = self._skip("`")
        character = self._next()
        self.at += 1
        return _ESCAPES.get(character, character) if is_escaped else character

    def _value_of(self, variable: re.Match[str]) -> list[str]:
        name = variable_key(variable[1] or variable[2])
        return [self.cwd] if name == "pwd" else self.values.get(name, [variable[0]])

    def _next(self) -> str:
        return self.text[self.at : self.at + 1]

    def _skip_one_of(self, characters: str) -> bool:
        return any(map(self._skip, characters))


def variable_key(name: str) -> str:
    """Return the one spelling of a variable's name: in lower case, and without its scope."""
    name = re.sub("^(?:script|global|local):", "", name.lower())
    return "_" if name == "psitem" else name


def _undoubled(text: str) -> str:
    return re.sub(f"[{_SINGLE}]([{_SINGLE}])", r"\1", text)
