"""Judge whether a memory is about an error: a repair by its `error`, any other by what it quotes or describes.

A wrong fix sends the agent astray, so in doubt a memory is not about it.
"""

import re
from collections.abc import Iterator
from enum import IntEnum

from graphify.agent.observations.error_lines import ErrorText, stem_of
from graphify.agent.observations.outputs import MAX_SIGNATURE

_QUOTE = re.compile(
    r"""`([^`\n]+)`|"([^"\n]+)"|[“„‘「]([^”“’」\n]+)[”“’」]"""
    r"""|(?<!\w)'((?:[^'\n]|(?<=\w)'(?=\w))+)'(?!\w)"""
)
_CLAUSE_END = re.compile(
    r"(?i)\n|[.;!?,](?:\s|$)|[。；，]| [-–—] |→|[-=]>|(?<= means) |(?<= mean) "
    r"|\s(?=(?:if|when|whenever|unless|because|so|then|it)\b)"
    r"|: (?=(?:run|use|set|add|restart|start|kill|install|delete|remove|clear|try|wait|just|the|you)\b)"
)
_TROUBLE = re.compile(
    r"(?i)error|exception|n['’]t\b|\b(?:fail\w*|says?|complain\w*|refus\w+|crash\w*|hangs?|dies|break\w*|cannot|not|no"
    r"|missing|too|out of|already|locked|denied|time[sd]? ?out|see|gets?|hit|throws|raises|prints|reports|returns|shows"
    r"|means|exits?|rejects?|unable|taken|busy|full|expired|invalid|stale)\b"
)
_INSTRUCTION = re.compile(r"(?i)\W*(?:do not|don['’]t|never|always|not|no need|use|raise|throw|catch|return|log)\b")
_SAYS_MISSING = re.compile(
    r"(?i)missing|not (?:installed|found|set|there)|(?:n['’]t|not) (?:be )?(?:find|found|import)"
)
_IS_WHOLE_CONDITION = re.compile(r"(?i)^\W*(?:if|when|whenever|on)\b|\bmeans$|(?:Error|Exception|\d): \w")
_PART_END = re.compile(r": | - |; |\. |[()]")
# They only say that an error came.
_FRAMING_WORDS = """says say complains complain throws raises prints reports returns shows means see get gets got
hit crashes dies breaks message like something usually sometimes always ever starts keeps whenever comes happens
against locally"""
_FRAMING = frozenset(map(stem_of, _FRAMING_WORDS.split()))
# So many failures have these that they need more to go with them.
_COMMON_WORDS = """permission denied timed timeout invalid argument syntax token access operation permitted
internal server request bad directory enoent eacces eperm einval"""
_COMMON = frozenset(map(stem_of, _COMMON_WORDS.split()))
_COMMON_TYPE = re.compile(
    r"(?:type|value|key|index|name|attribute|runtime|import|modulenotfound|filenotfound|os|io|syntax|reference|range"
    r"|operational|programming|validation|http|permission|timeout|calledprocess|nullpointer|illegal\w+)(?:error|exception)"
)


class Match(IntEnum):
    """How surely a memory is about an error."""

    NONE = 0
    DESCRIBED = 1
    QUOTED = 2


def match_of_repair(signature: str, errors: list[ErrorText]) -> Match:
    """Tell whether the error that a repair recorded has come back."""
    recorded = ErrorText(signature)
    is_cut = len(signature) >= MAX_SIGNATURE
    stems = recorded.stems[:-1] if is_cut else recorded.stems
    is_back = recorded.is_telling and any(
        error.has_run(stems) and not error.contradicts(recorded) and (is_cut or error.names >= recorded.names)
        for error in errors
    )
    return Match.QUOTED if is_back else Match.NONE


def match_of_text(text: str, errors: list[ErrorText], command: str) -> Match:
    """Tell whether a memory's text quotes or describes one of the errors that `command` gave."""
    ran = ErrorText(command)
    around = ran.telling.union(*(error.telling | set(map(stem_of, error.services)) for error in errors))
    # A word in a path or an address, such as `api`, can say where the error came from too.
    context = set(map(stem_of, re.findall(r"[a-z]+", " ".join([command, *(error.text for error in errors)]).lower())))
    best = Match.NONE
    for clause in map(ErrorText, _clauses(text)):
        said = clause.telling - _FRAMING
        if not (said & around or clause.numbers or clause.names or re.search(r"\b\d{3}\b", clause.text)):
            continue
        symptom = _Symptom(clause, ran=ran, foreign=said - around, context=said & context)
        best = max([best, *map(symptom.match, errors)])
    return best


def _clauses(text: str) -> Iterator[str]:
    """Yield a text's clauses, but cut no quotation. Each line of a code block is given as one."""
    for number, part in enumerate(text.split("```")):
        if number % 2:
            yield from (f"`{line.replace('`', '')}`" for line in part.split("\n")[1:] if line.strip())
            continue
        masked = _QUOTE.sub(lambda quote: "_" * len(quote[0]), part)
        start = 0
        for end in _CLAUSE_END.finditer(masked + "\n"):
            yield part[start : end.start()]
            start = end.end()


class _Symptom:
    """A clause of a memory. Its `foreign` stems are nowhere in the failure, and those of its `context` are."""

    def __init__(self, clause: ErrorText, *, ran: ErrorText, foreign: set[str], context: set[str]) -> None:
        self._clause = clause
        self._foreign = foreign
        self._context = context
        self._said = clause.telling - _FRAMING
        self._is_trouble = bool(_TROUBLE.search(clause.text)) and not _INSTRUCTION.match(clause.text)
        quotes = [ErrorText("".join(groups)) for groups in _QUOTE.findall(clause.text)]
        self._quotes = [quote for quote in quotes if len(quote.words) > 1 and not ran.has_run(quote.stems)]

    def match(self, error: ErrorText) -> Match:
        if error.contradicts(self._clause) or any(map(error.contradicts, self._quotes)):
            return Match.NONE
        if error.names:
            return self._match_of_missing(error)
        if any(self._is_quoted(quote, error) for quote in self._quotes) or self._has_its_code(error):
            return Match.QUOTED
        return Match.DESCRIBED if self._is_trouble and self._describes(error) else Match.NONE

    def _match_of_missing(self, error: ErrorText) -> Match:
        """The clause has to name the same thing, or nothing at all that the failure lacks."""
        clause = self._clause
        kind = error.telling - {stem_of(word) for name in error.names for word in [name, *re.findall(r"\w+", name)]}
        is_quoted = any(error.has_run(quote.stems) for quote in self._quotes)
        is_quoted |= bool(error.types & clause.types or error.codes & clause.codes)
        if not (self._is_trouble or is_quoted):
            return Match.NONE
        if all(re.search(rf"(?i)(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", clause.text) for name in error.names):
            is_same_kind = bool(kind & self._said or _SAYS_MISSING.search(clause.text))
            return Match.QUOTED if is_quoted else Match.DESCRIBED if is_same_kind else Match.NONE
        is_general = not self._foreign and not clause.names and not re.search(r"\w[/.]\w", clause.text)
        return (
            Match.DESCRIBED if is_general and self._is_trouble and (is_quoted or self._describes(error)) else Match.NONE
        )

    def _is_quoted(self, quote: ErrorText, error: ErrorText) -> bool:
        if not error.has_run(quote.stems) or not quote.telling:
            return False
        is_long = len(quote.words) > 2 and len(quote.telling) > 1
        return (self._is_trouble or is_long) and self._is_specific(quote.telling)

    def _has_its_code(self, error: ErrorText) -> bool:
        clause = self._clause
        numbers = error.numbers.intersection(re.findall(r"(?<![\w.:])\d{3,4}\b", clause.text))
        shared = error.codes.intersection(clause.words) | (error.types & clause.types)
        if not shared:
            return bool(numbers) and self._is_trouble and self._is_specific(set())
        if _INSTRUCTION.match(clause.text):
            return False
        if all(map(_COMMON_TYPE.fullmatch, shared)) or re.search(r"(?:Error|Exception|\d): \w", clause.text):
            # The same type with another message, or on some condition, is another error.
            return not self._foreign and bool(_IS_WHOLE_CONDITION.search(clause.text))
        return self._is_specific(set(map(stem_of, shared)))

    def _is_specific(self, shared: set[str]) -> bool:
        """`permission denied` counts only if the clause names nothing else, or something that the failure has."""
        return bool(shared - _COMMON or self._context - shared) or not self._foreign

    def _describes(self, error: ErrorText) -> bool:
        """Tell whether the clause and a part of the message mostly say the same."""
        if 2 * len(self._foreign) > len(self._said):
            return False
        for part in map(ErrorText, _PART_END.split(error.text)):
            shared = (part.telling & self._said) - set(map(stem_of, part.types))
            if len(shared) < 2 or not self._is_specific(shared) or self._goes_another_way(part, shared):
                continue
            stems = self._clause.stems
            runs = (stems[start : start + 3] for start in range(len(stems) - 2))
            has_run = any(part.has_run(run) and len(shared.intersection(run)) > 1 for run in runs)
            if has_run or len(shared) > 2 or len(shared) >= 0.6 * len(part.telling):
                return True
        return False

    def _goes_another_way(self, part: ErrorText, shared: set[str]) -> bool:
        """As `too many open files` does from `too many open connections`."""

        def turns(text: ErrorText) -> set[str]:
            pairs = zip(text.stems, text.stems[1:], strict=False)
            return {stem for stem, after in pairs if stem in shared and after in text.telling - shared - _FRAMING}

        return bool(turns(part) & turns(self._clause))
