"""Split a shell script into its commands, without running any of it. Broken syntax is read as far as it goes."""

import os
import re

MAX_DEPTH = 20
_MAX_CHARACTERS = 200_000
UNKNOWN = "$(…)"  # stands for what only running would tell
_MAX_VALUE = 1024  # characters in a variable, or a few lines could double one beyond all memory
_KEYWORDS = frozenset({"if", "then", "elif", "else", "while", "until", "do", "!", "{"})

_GAP = re.compile(r"(?:[ \t\r]|\\\n|#[^\n]*)*+")
_REDIRECT = re.compile(r"\d*(<<<|<<-?|&>>?|>[>|&]?|<[>&]?)(?!\()")
_PLAIN = re.compile(r"""[^ \t\r\n;&|()<>'"\\$`]+""")
_QUOTED = re.compile(r'[^"\\$`]+')
_ESCAPED = re.compile(r"(?:[^'\\]|\\.)*+", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::?[-?=][^{}$`]*)?\})")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_TILDE = re.compile(r"([A-Za-z_]\w*=)?~([\w.-]*)(?![^\s/;&|()<>`])")


class TooComplexError(Exception):
    """The script is too long or too deeply nested to check."""


class ShellCommand:
    """A simple command. Its words are unquoted, with `~` and the script's own variables filled in."""

    def __init__(self, cwd: str, source: "ShellCommand | None" = None) -> None:
        self.cwd, self.source = cwd, source  # `source` is piped into it
        self.words: list[str] = []
        self.written: list[str] = []  # by redirects
        self.given = ""  # by a here-document or here-string

    def input(self) -> str:
        """Return its standard input, as far as the script spells it out."""
        command = self
        while not command.given and (source := command.source):
            if source.words[:1] not in (["cat"], ["tee"]):
                return source.output()
            command = source
        return command.given

    def output(self) -> str:
        name, *arguments = self.words or [""]
        if name in ("echo", "printf"):
            shown = [word for word in arguments if word not in ("-n", "-e", "%s", "%s\\n")]
            return " ".join(shown).replace("\\n", "\n")
        if name == "cat":
            return self.input()
        return self.cwd if name == "pwd" else ""


def commands_in(script: str, cwd: str, depth: int = 0) -> list[ShellCommand]:
    """Return a script's commands, those inside substitutions and subshells too."""
    if len(script) > _MAX_CHARACTERS:
        raise TooComplexError
    reader = _Reader(script, cwd, depth)
    reader.read()
    return reader.commands


def is_assignment(word: str) -> bool:
    """Return whether the word sets a variable."""
    return bool(_ASSIGNMENT.match(word))


class _Reader:
    def __init__(self, text: str, cwd: str, depth: int) -> None:
        self.text, self.at, self.depth = text, 0, depth
        self.values = {"HOME": os.path.expanduser("~"), "PWD": cwd}
        self.values["USER"] = os.path.basename(self.values["HOME"])
        self.commands: list[ShellCommand] = []
        self._documents: list[tuple[ShellCommand, str, bool]] = []  # here-documents that start on the next line

    def read(self, closer: str = "") -> ShellCommand:
        """Read up to `closer` as a subshell, whose `cd` and variables end with it. Return its last command."""
        if self.depth > MAX_DEPTH:
            raise TooComplexError
        outer, self.values, self.depth = self.values, dict(self.values), self.depth + 1
        command, last = ShellCommand(self.values["PWD"]), ShellCommand(self.values["PWD"])
        while True:
            self._take(_GAP)
            mark = self.text[self.at : self.at + 1]
            if redirect := self._take(_REDIRECT):
                self._redirect(command, redirect[1])
            elif mark not in (closer, "", "\n", ";", "&", "|", "(", ")"):
                if (word := self._word(closer)) not in _KEYWORDS or command.words:
                    command.words.append(word)
            else:
                if command.words or command.written:
                    self._finish(command)
                    last, command = command, ShellCommand(self.values["PWD"])
                self.at += 1
                if mark in (closer, ""):
                    self.values, self.depth = outer, self.depth - 1
                    return last
                if mark == "(":
                    last = self.read(")")
                elif mark == "\n":
                    self._read_documents()
                elif mark == "|" and not self._skip("|"):
                    command.source = last

    def _finish(self, command: ShellCommand) -> None:
        self.commands.append(command)
        name, *arguments = command.words or [""]
        if name in ("cd", "pushd", "popd"):
            to = next((word for word in arguments if word == "-" or not word.startswith("-")), self.values["HOME"])
            to = self.values.get("OLDPWD", UNKNOWN) if to == "-" or name == "popd" else to
            self.values.update(OLDPWD=command.cwd, PWD=os.path.normpath(os.path.join(command.cwd, to))[-_MAX_VALUE:])
        elif name in ("export", "local", "readonly") or all(map(is_assignment, command.words)):
            for variable, _, value in (word.partition("=") for word in command.words if is_assignment(word)):
                self.values[variable] = value if len(value) <= _MAX_VALUE else UNKNOWN

    def _redirect(self, command: ShellCommand, operator: str) -> None:
        self._take(_GAP)
        start, word = self.at, self._word("")
        if operator == "<<<":
            command.given = word
        elif operator.startswith("<<"):
            self._documents.append((command, word, self.text[start : self.at] == word))
        elif ">" in operator and not (operator == ">&" and (word.isdigit() or word == "-")):
            command.written.append(word)

    def _read_documents(self) -> None:
        documents, self._documents = self._documents, []
        for command, end, expands in documents:
            lines = []
            while self.at < len(self.text) and (line := self._until("\n")).strip("\t\r") != end:
                lines.append(line)
            command.given = "\n".join(lines)
            if expands:  # with an unquoted end, the shell runs the substitutions in it
                inner = _Reader(command.given, command.cwd, self.depth)
                inner.values, inner.commands = self.values, self.commands
                command.given = inner._quoted("")

    def _word(self, closer: str) -> str:
        parts = []
        if tilde := self._take(_TILDE):
            parts += [tilde[1] or "", f"/home/{tilde[2]}" if tilde[2] else self.values["HOME"]]
        while self.at < len(self.text) and self.text[self.at] != closer:
            if plain := self._take(_PLAIN):
                parts.append(plain[0])
            elif self._skip("'"):
                parts.append(self._until("'"))
            elif self._skip("$'"):
                parts.append((self._take(_ESCAPED) or [""])[0].replace("\\n", "\n").replace("\\'", "'"))
                self.at += 1
            elif self._skip('"'):
                parts.append(self._quoted('"'))
            elif self._skip("\\"):
                parts.append(self.text[self.at : self.at + 1].strip("\n"))
                self.at += 1
            elif self._skip("<(") or self._skip(">("):
                self.read(")")
                parts.append(UNKNOWN)
            elif self.text[self.at] in "$`":
                parts.append(self._expansion())
            else:
                break
        return "".join(parts)

    def _quoted(self, closer: str) -> str:
        parts = []
        while self.at < len(self.text) and not (closer and self._skip(closer)):
            if plain := self._take(_QUOTED):
                parts.append(plain[0])
            elif self._skip("\\"):
                escaped, self.at = self.text[self.at : self.at + 1], self.at + 1
                parts.append(escaped.strip("\n") if escaped in '"\\$`\n' else f"\\{escaped}")
            else:
                parts.append(self._expansion())
        return "".join(parts)

    def _expansion(self) -> str:
        if self._skip("$(("):  # arithmetic, where `<<` and `>` redirect nothing
            self._until("))")
            return UNKNOWN
        for opener, closer in (("$(", ")"), ("`", "`")):
            if self._skip(opener):
                return self.read(closer).output().rstrip("\n") or UNKNOWN
        if variable := self._take(_VARIABLE):
            return self.values.get(variable[1] or variable[2], variable[0])
        self.at += 1
        return self.text[self.at - 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def _skip(self, mark: str) -> bool:
        found = self.text.startswith(mark, self.at)
        if found:
            self.at += len(mark)
        return found

    def _until(self, mark: str) -> str:
        start, end = self.at, self.text.find(mark, self.at)
        end = len(self.text) if end < 0 else end
        self.at = end + len(mark)
        return self.text[start:end]
