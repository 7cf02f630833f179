"""Find the errors in a program's output, and what is telling in each: its type, code, message and names."""

import errno
import re
from functools import cached_property, lru_cache

from graphify.agent.observations.outputs import VOLATILE, plain_output
from graphify.support.stems import stem
from graphify.support.words import ENGLISH_STOP_WORDS, fold

_MAX_LINES = 30
_MAX_LINE = 400  # characters
_SHORT_OUTPUT = 12  # lines, any of which may be the message
_READS_AS_ERROR = re.compile(
    r"(?i)error|exception|violation|fail|fatal|panic|denied|refused|rejected|not found|no such|cannot|can't|could not"
    r"|unable to|ERR!|timed out|not recognized|^E {2}"
)
# Source code that a traceback quotes, a warning, or a test that passed.
_NO_ERROR = re.compile(
    r"\s*(?:(?:raise|except|def|class|import|from|throw|at|File) |[>#✓✔]|//|\d+ +\||Traceback \()"
    r"|At line:\d|Check the spelling of the name|\s*\+ (?:CategoryInfo|FullyQualifiedErrorId)"  # PowerShell's padding
    r"|.*(?:\bPASSED\b|Warning: |\bwarning: |\bWARN)"
)
_ASSERTION = re.compile(
    r"^(?:E +)?\s*(?:assert|[-+?] |where |Expected\b|Received\b|left:|right:)|[:-] assert |\bexpect\("
    r"|\bassertion .*failed|Assertion(?:Failed)?Error\b.*"
    r"(?:[=!]=|[<>]|\b(?i:expected|differ|not (?:found in|true|false|less|greater|raised)))"
)
_SHELL = re.compile(r"^(?:\S*/)?(?:ba|z|da)?sh: (?:eval: )?(?:(?:line )?\d*…?: )?")
_PACKAGE_OF_TYPE = re.compile(r"\b(?:\w+\.)+(?=[A-Z]\w*(?:Error|Exception|Violation)\b)")
_PLACE = re.compile(r"(?<!\S)\S*(?:[/\\]|\w\.[A-Za-z]\w*(?:…|:\d))\S*|\blocalhost\b")
_WORD = re.compile(r"\w+(?:[.+-]\w+)*")
_TYPE = re.compile(r"\b[A-Z]\w+(?:Error|Exception|Violation)\b")
_CODE = re.compile(r"\b(?:E[A-Z_]{3,}|ERR_\w+|(?!SHA|RFC|ISO|AES|RSA|UTF)[A-Z]{1,4}-?\d{3,5})\b")
_CODE_IN_WORDS = re.compile(r"\(((?:[A-Z][a-z]+){2,})\)|^error: ([a-z]+(?:-[a-z]+)+)$")
_SYSTEM_ERRNOS = [name for name in dir(errno) if name.startswith("E")]  # `errorcode` has other names on Windows
_ERRNOS = {*_SYSTEM_ERRNOS, "ERESOLVE", "ENOTFOUND", "EAI_AGAIN", "EINTEGRITY", "EBADENGINE", "ETARGET"}
_NUMBER = re.compile(
    r"(?i)(?:errno|error|code|status|http(?:/[\d.]+)?|return(?:s|ed)|exit(?:s|ed)?(?: with)?)"
    r"[ :=(]+(\d{3,4})\b(?![.:]\d)"
    r"|\b([45]\d\d) (?:client|server|too many|forbidden|unauthorized|bad |service|gateway|not found)"
)
# Errors that say little but the name of what is missing.
_LACKS = re.compile(
    r"(?i)not ?found|no such|no module|(?:cannot|can't|could not|unable to|failed to) (?:find|import|resolve|load|open)"
    r"|not defined|no attribute|does ?n.t exist|does not exist|KeyError|undefined|unknown|unrecognized|missing|no rule"
    r"|not a function|cannot read propert|unexpected keyword|no matching|permission denied|(?:file|already) exists"
    r"|not recognized"
)
_NAME = re.compile(
    r"""(?<!\w)['"`‘]([^\s'"`’]+)['"`’](?!\w)|(?i:command not found|no such \w+|undefined): ([\w./-]+)"""
    r"|([^\s:'\"`]+): (?:command not found(?!:)|not found|No such file|Permission denied(?! \())"
    r"|(?:module named|found for) ([\w.-]+)|([\w$]+) (?:is not (?:defined|a function)|executable not found)"
)
_SERVICES = {
    "postgres": r"postgres|psql|psycopg|\b5432\b",
    "mysql": r"mysql|mariadb|\b3306\b",
    "redis": r"redis|\b6379\b",
    "mongo": r"mongo|\b27017\b",
    "elastic": r"elasticsearch|\b9200\b",
    "rabbit": r"rabbitmq|amqp|\b5672\b",
}
# Any failure may say these.
_GENERIC_WORDS = """error errors err errno fatal fail fails failed failing failure failures exception assertionerror
exit exits exited code status command process test tests suite suites passed skipped found make npm pnpm yarn build
run running script job step lifecycle elifecycle returned non-zero nonzero total time log complete see details
information went wrong something occurred aborting aborted due previous compile compilation finished unexpected
executing tool mcp file line e sorry please try problem problems warning warnings"""
_GENERIC = ENGLISH_STOP_WORDS | frozenset(_GENERIC_WORDS.split())


class ErrorText:
    """An error's line, or words about one. Paths, line numbers, ports and times are no part of it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._steady = _PACKAGE_OF_TYPE.sub("", _SHELL.sub("", VOLATILE.sub("…", text.partition("Did you mean")[0])))

    @cached_property
    def words(self) -> list[str]:
        """Its words in order, folded, without numbers."""
        return [word for word in _WORD.findall(fold(_PLACE.sub(" ", self._steady))) if not word[0].isdecimal()]

    @cached_property
    def stems(self) -> list[str]:
        """The stem of each of its `words`."""
        return list(map(stem_of, self.words))

    @cached_property
    def telling(self) -> set[str]:
        """The stems of the words that not every failure has."""
        return {stem_of(word) for word in self.words if word not in _GENERIC}

    @cached_property
    def types(self) -> set[str]:
        """The exception classes that it names, in lower case."""
        return {name.lower() for name in _TYPE.findall(self._steady)} - _GENERIC

    @cached_property
    def codes(self) -> set[str]:
        """Its codes, such as `econnrefused`, `ts2307` and `expiredtoken`."""
        found = _CODE.findall(_PLACE.sub(" ", self._steady))
        known = [code for code in found if code in _ERRNOS or "ERR_" in code or code[-1].isdecimal()]
        return {code.lower() for code in [*known, *map("".join, _CODE_IN_WORDS.findall(self._steady))]}

    @cached_property
    def numbers(self) -> set[str]:
        """Its numeric codes, such as an HTTP status. The usual exit codes say nothing."""
        return {one or other for one, other in _NUMBER.findall(self.text)} - {"126", "127", "128", "255"}

    @cached_property
    def names(self) -> set[str]:
        """If something is missing, its names. Of a path, only the last part counts."""
        if not _LACKS.search(self._steady):
            return set()
        named = (fold("".join(groups)).rstrip("./") for groups in _NAME.findall(self._steady))
        return {name if name.startswith("@") else name.rpartition("/")[2] for name in named if "…" not in name} - {""}

    @cached_property
    def services(self) -> set[str]:
        """The well-known servers that it names, be it only by their usual ports."""
        return {name for name, signs in _SERVICES.items() if re.search(signs, self.text.lower())}

    @property
    def is_telling(self) -> bool:
        """Whether it says more than that something failed, or that a test got a wrong result."""
        if _ASSERTION.search(self.text):
            return False
        least = 3 if "assertionerror" in self.words else 2
        return bool(self.codes or self.numbers or self.names or self.types) or len(self.telling) >= least

    def has_run(self, stems: list[str]) -> bool:
        """Tell whether it has these stems one after the other."""
        return bool(stems) and f" {' '.join(stems)} " in f" {' '.join(self.stems)} "

    def contradicts(self, other: "ErrorText") -> bool:
        """Tell whether the two are about different things: each has a name, number or server that the other lacks."""
        pairs = ((self.names, other.names), (self.numbers, other.numbers), (self.services, other.services))
        return any(ours - theirs and theirs - ours for ours, theirs in pairs)


def errors_in(output: str) -> list[ErrorText]:
    """Return the telling errors in the output of a call that failed."""
    lines = [line[:_MAX_LINE].rstrip() for line in plain_output(output).split("\n") if line.strip()]
    quotes_source = any(line.startswith(("E  ", "Traceback (")) for line in lines)
    found = []
    for number, line in enumerate(lines):
        is_near_end = len(lines) <= _SHORT_OUTPUT or number >= len(lines) - 3
        follows_heading = number > 0 and lines[number - 1].endswith(":") and _READS_AS_ERROR.search(lines[number - 1])
        is_source = quotes_source and line.startswith("    ")
        if (is_near_end or follows_heading or _READS_AS_ERROR.search(line)) and not (
            is_source or _NO_ERROR.match(line)
        ):
            found.append(line)
    distinct = list(dict.fromkeys(found))
    if len(distinct) > _MAX_LINES:
        distinct = distinct[: _MAX_LINES // 2] + distinct[-_MAX_LINES // 2 :]
    return [error for error in map(ErrorText, distinct) if error.is_telling]


@lru_cache(maxsize=4096)
def stem_of(word: str) -> str:
    """Return an English word's stem. A name such as `shop.carts` stays as it is."""
    return stem("english", word) if word.isalpha() else word
