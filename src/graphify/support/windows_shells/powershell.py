"""Find the commands in a PowerShell script, without running it. Broken syntax is read as far as it goes.

Each gets the words of the Unix command that does the same, if there is one: see `cmdlets.py`.
"""

import os
import re

from graphify.support.decisions import program_name
from graphify.support.shell import MAX_DEPTH, MAX_VALUE, UNKNOWN, ShellCommand, TooComplexError
from graphify.support.windows_shells.cmdlets import PowerShellCommand, fill_in, fill_in_method, only_leaves_out_names
from graphify.support.windows_shells.parameters import Argument
from graphify.support.windows_shells.variables import as_path
from graphify.support.windows_shells.words import GAP, LINE_ENDS, VARIABLE, WordReader, variable_key

_MAX_COMMANDS = 5000
_MAX_WORDS = 1_000_000  # characters, since a variable has the same ones read again
_SEPARATOR = re.compile(r"&&|\|\||[;|\r\n]")
_CALL = re.compile(r"&(?!&)|\.(?=[\s$('\"{])")
_CAST = r"(?:\[[\w.\[\]]{1,80}\] ?)?"
_ASSIGNMENT = re.compile(rf"{_CAST}{VARIABLE.pattern}((?:\.\w+|\[[^\]\n]{{1,80}}\])*) *([-+*?]{{0,2}})=")
_KEY = re.compile(r"""(?:[\w.-]+|'[^'\n]*'|"[^"\n]*") *=""")
_LOOP = re.compile(rf"(?i)foreach\s*\(\s*{VARIABLE.pattern}\s+in\b")
_BLOCKS = "if elseif else while until do for foreach switch default try catch finally trap function filter"
_BLOCK_KEYWORD = re.compile(rf"(?i)(?:{'|'.join(_BLOCKS.split())}|begin|process|end)(?=[\s({{])")
_PARAMETERS = re.compile(r"(?i)param\s*\(")
_PREFIX_KEYWORD = re.compile(r"(?i)(?:return|throw|exit|break|continue)(?![^\s;)}])")
_EXPRESSION = re.compile(r"""[$@(\[{'"‘’‚‛“”„!+,-]|\d[\d.]*(?i:[kmg]b)?(?![\w./\\])""")
_OPERATOR = re.compile(r"[-–—]?\w+|.")
_REDIRECT = re.compile(r"[\d*]?>&\d|[\d*]?(>>?)")
_PARAMETER = re.compile(r"[-–—]([A-Za-z]\w*)(?:(:)|(?![^\s;|&(){},]))")
_SPLAT = re.compile(r"@(\w+)(?![^\s;|&)}])")
_VERBATIM = re.compile(r"--%([^|\r\n]*)")


def commands_in_powershell(script: str, cwd: str, depth: int = 0) -> list[PowerShellCommand]:
    """Return a script's commands, those in blocks and subexpressions too. An expression by itself is an `echo`."""
    reader = _Reader(script, cwd, depth)
    reader.read()
    return reader.commands


def commands_if_readable(line: str, folder: str = ".") -> list[PowerShellCommand]:
    """Return a line's commands, or none if it is too complex to read."""
    try:
        return commands_in_powershell(line, folder)
    except TooComplexError:
        return []


def as_bash(step: PowerShellCommand) -> str:
    """Spell a command as Bash has it. That is only for comparing, and is never run."""
    program, *arguments = step.words
    folder = "" if " " in program else program[: program.rfind("/") + 1]
    words = [folder + program_name(program), *(word.replace("\\", "/").replace('"', "") for word in arguments)]
    return " ".join(f'"{word}"' if re.search(r"[\s';&|()<>]", word) else word for word in words)


class _Reader(WordReader):
    def __init__(self, text: str, cwd: str, depth: int) -> None:
        super().__init__(text, cwd)
        self.commands: list[PowerShellCommand] = []
        self._depth = depth
        self._closer = ""
        self._folders: list[str] = []  # that it has left
        self._size = 0
        self._arrays: set[str] = set()  # the variables to which `+=` adds an item, and not more text
        self._tables: dict[str, tuple[Argument, ...]] = {}  # the variables that hold a hash table
        self._last_table: tuple[Argument, ...] = ()

    def read(self, closer: str = "", *, is_table: bool = False) -> list[str]:
        if self._depth > MAX_DEPTH:
            raise TooComplexError
        outer, self._closer = self._closer, closer
        self._depth += 1
        values: list[str] = []
        entries: list[Argument] = []
        key = joined_by = ""
        while self._take(GAP) and self._next() and not (closer and self._skip(closer)):
            if separator := self._take(_SEPARATOR):
                joined_by = "||" if separator[0] == "||" else ""
            elif self._next() in ")}":  # it closes nothing
                self.at += 1
            elif is_table and (entry := self._take(_KEY)):
                key = entry[0].strip("'\" =")
            elif is_table:
                given = self._statement(joined_by, is_shown=False)
                entries.append(Argument(given, [f"-{key}:{','.join(given)}"], key.lower()))
            else:
                values += self._statement(joined_by, is_shown=closer in ("", "}"))
        if is_table:
            self._last_table = tuple(entries)
        self._closer = outer
        self._depth -= 1
        return values

    def call_method(self, type_name: str, method: str, arguments: list[str]) -> list[str]:
        command = PowerShellCommand(self.cwd)
        fill_in_method(command, f"{type_name}::{method}", arguments)
        if command.words:
            self._add(command, start=self.at)
        return command.items

    def _statement(self, joined_by: str, *, is_shown: bool) -> list[str]:
        if loop := self._take(_LOOP):
            self.assign(loop[1] or loop[2], self.read(")"))
        elif self._take(_PARAMETERS):
            self.read(")")
        elif self._take(_BLOCK_KEYWORD):
            self._expression(ends_with_block=True)
        elif assignment := self._take(_ASSIGNMENT):
            self._assignment(assignment, joined_by)
        elif not self._take(_PREFIX_KEYWORD):
            return self._pipeline(joined_by, is_shown=is_shown)
        return []

    def _assignment(self, assignment: re.Match[str], joined_by: str) -> None:
        self._take(LINE_ENDS)
        opener = self.text[self.at : self.at + 2]
        is_block = _BLOCK_KEYWORD.match(self.text, self.at) or _ASSIGNMENT.match(self.text, self.at)
        values = [UNKNOWN] if is_block else self._pipeline(joined_by, is_shown=False)
        name, member, operator = assignment[1] or assignment[2], assignment[3], assignment[4]
        if member:
            return
        key = variable_key(name)
        self._tables[key] = self._last_table if opener == "@{" and not operator else ()
        if operator:
            values = [*self.values[key], *values] if operator == "+" and key in self._arrays else [UNKNOWN]
        elif opener == "@(" or len(values) > 1:
            self._arrays.add(key)
        else:
            self._arrays.discard(key)
        self._set(name, values, start=assignment.start())

    def _set(self, name: str, values: list[str], *, start: int) -> None:
        self.assign(name, values)
        if name.lower().startswith("env:"):
            command = PowerShellCommand(self.cwd)
            command.words = ["export", f"{name[4:]}={' '.join(values)}"]
            self._add(command, start=start)

    def _pipeline(self, joined_by: str, *, is_shown: bool) -> list[str]:
        source = None
        while True:
            start = self.at
            command = PowerShellCommand(self.cwd, source)
            command.joined_by = joined_by
            if source:
                self.assign("_", source.items)
            is_empty = self._is_at_end() and not _CALL.match(self.text, self.at)
            is_expression = is_empty or bool(_EXPRESSION.match(self.text, self.at))
            if is_expression:
                command.items = self._expression(command)
                command.words = ["echo", *command.items]
            else:
                self._command(command)
                if only_leaves_out_names(command, self.text[start : self.at]):
                    command.items = command.piped
            is_piped = self._next() == "|" and not self.text.startswith("||", self.at)
            if not is_expression or is_shown or is_piped or command.written:
                self._add(command, start=start)
            if not is_piped:
                if not self.text.startswith("&&", self.at):
                    self._skip("&")  # it runs in the background
                return command.items
            self.at += 1
            self._take(LINE_ENDS)
            source = command

    def _add(self, command: PowerShellCommand, *, start: int) -> None:
        command.span = (start, self.at)
        self.commands.append(command)
        if len(self.commands) > _MAX_COMMANDS:
            raise TooComplexError
        name, *arguments = command.words or [""]
        if name == "popd" and self._folders:
            self.cwd = self._folders.pop()
        elif name in ("cd", "pushd") and arguments:
            self._folders += [self.cwd] if name == "pushd" else []
            to = os.path.normpath(os.path.join(self.cwd, arguments[0]))[-MAX_VALUE:]
            if not self._fails_to_move(to):
                self.cwd = to

    def _fails_to_move(self, to: str) -> bool:
        """Whether a script opens with a `cd` to a missing folder. What follows a `;` then runs where it began."""
        is_checkable = os.path.isabs(to) and set(os.path.splitdrive(to)[1]).isdisjoint("$*?[:")
        is_first = len(self.commands) == 1 and self._next() in ";\r\n"
        return is_first and is_checkable and os.path.isdir(self.cwd) and not os.path.isdir(to)

    def _command(self, command: PowerShellCommand) -> None:
        if self._take(_CALL):
            self._take(GAP)
        name = " ".join(self._counted(self.word()))
        arguments: list[Argument] = []
        while self._take(GAP) and not self._is_at_end():
            start = self.at
            if self._redirect(command):
                continue
            if verbatim := self._take(_VERBATIM):
                words = [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|\S)+', verbatim[1])]
                arguments.append(Argument(words, words))
            elif splat := self._take(_SPLAT):
                arguments.append(self._splatted(splat))
            elif parameter := self._take(_PARAMETER):
                values = self._list() if parameter[2] and self._take(GAP) else []
                arguments.append(Argument(values, [f"-{parameter[0][1:]}{','.join(values)}"], parameter[1].lower()))
            else:
                values = self._list()
                is_one_word = "," in self.text[start : self.at] and not re.search(r"[\s(]", self.text[start : self.at])
                arguments.append(Argument(values, [",".join(values)] if is_one_word else values))
            self.at = max(self.at, start + 1)
        fill_in(command, name, arguments)

    def _splatted(self, splat: re.Match[str]) -> Argument:
        """Return what `@name` stands for: an array's items, or a hash table's entries as parameters."""
        key = variable_key(splat[1])
        entries = self._tables.get(key, ())
        for entry in entries:
            self._counted(entry.words)
        values = self._counted(self.values.get(key, [splat[0]]))
        return Argument(values, values, splatted=entries)

    def _list(self) -> list[str]:
        """Read an argument, with those that commas join to it."""
        values = list(self._counted(self.word()))
        while (gap := GAP.match(self.text, self.at)) and self.text.startswith(",", gap.end()):
            self.at = gap.end() + 1
            self._take(LINE_ENDS)
            values += self._counted(self.word())
        return values

    def _expression(self, command: ShellCommand | None = None, *, ends_with_block: bool = False) -> list[str]:
        """Read an expression. Its value is known if it only lists values, or joins texts with `+`."""
        values: list[str] = []
        operator = ""
        is_known = True
        while self._take(GAP) and not self._is_at_end():
            if command and self._redirect(command):
                continue
            is_block = self._next() == "{"
            if (operand := self.operand()) is None:
                operator = (self._take(_OPERATOR) or [""])[0]
                is_known &= operator in (",", "+")
                if operator == "=":  # as in `$a, $b = ...`, where a statement follows
                    break
                if operator in (",", "+", "-and", "-or") and not self.text.endswith("++", 0, self.at):
                    self._take(LINE_ENDS)  # an operator's other side may be on the next line
            elif operator.lower() in ("-not", "!") and self.commands and self.commands[-1].words[0] == "test":
                self.commands[-1].words.append("!")
            elif is_block and ends_with_block:
                break
            elif operator == "+" and len(values) == len(operand) == 1:
                values = [values[0] + self._counted(operand)[0]]
            else:
                values += self._counted(operand)
        return values if is_known else [UNKNOWN]

    def _redirect(self, command: ShellCommand) -> bool:
        if not (redirect := self._take(_REDIRECT)):
            return False
        if redirect[1]:
            self._take(GAP)
            command.written += [as_path(file) for file in self.word() if file.lower() not in ("$null", "nul", "")]
        return True

    def _counted(self, values: list[str]) -> list[str]:
        self._size += sum(map(len, values)) + len(values)
        if self._size > _MAX_WORDS:
            raise TooComplexError
        return values

    def _is_at_end(self) -> bool:
        """Whether a command or an expression ends here."""
        return self._next() in ";|&)}\r\n" or self._next() == self._closer
