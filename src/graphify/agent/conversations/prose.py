"""Cut a message into the sentences that may be quoted: no code, logs, tables, comments, secrets or local paths."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphify.agent.conversations.reading import Conversation, Turn
from graphify.agent.observations.paths import without_local_paths
from graphify.support.secret_filter import private_spans, redact

_NOT_PROSE = re.compile(r"(```|~~~).*?(?:\1|\Z)|(?<!`)<!--.*?(?:-->|\Z)|^%%.*?%%|\A---\n.*?\n---$", re.DOTALL | re.M)
_MACHINE_LINE = re.compile(
    r"\t| {4}(?! *(?:[-*•]|\d+\.) )| *(?:[>$|{}]|\[(?!\[)|//|/\*|\d{4}-\d\d-\d\d[T ]\d|\d\d:\d\d:\d\d|[-=_*]{3,}|E {2})"
    r"| *(?:at \S+ ?\(|File \"|Traceback |npm (?:ERR|WARN|error)|\S+:\d+:|[\w.]*(?:Error|Exception|Warning):"
    r"|(?:error|warning|fatal|panic)(?:\[\w+\])?:|(?:WARN|WARNING|ERROR|INFO|DEBUG|FATAL|FAILED|PASSED)\b|\w+=\S)"
    r"|[A-Z][a-z]{2} +\d+ \d\d:|\d+\.\d+\.\d+\.\d+ |.*[;{]$"
)
_MARK = re.compile(r"(?P<indent> *)(?:(?P<heading>#{1,6} +)|(?P<bullet>[-*+•] +(?:\[.\] +)?))?")
_LABEL = re.compile(
    r"(?i:(?P<named>option|approach|alternative|varianta|op[tț]iunea|se[cç]enek|方案) ?)?"
    r"\(?(?P<label>\d|[A-E]|[a-e](?=\)))(?(named)\b|[.)](?= ))"
)
_EMPHASIS = re.compile(r"(`[^`]*`)|\*\*|(?<![\w*])\*(?=\w)|(?<=[\w.])\*(?![\w*])|\[Image #\d+\]|\[Pasted text[^\]]*\]")
_LINK = re.compile(r"(?<!\[)!?\[([^\[\]]+)\]\([^()\s]*\)")
_HOME = re.compile(r"(?<![\w.~/-])(?:/home/|/Users/|[A-Z]:\\Users\\)[^\s/\\`]+")
_CODE = re.compile(r"`[^`]*`")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)(?<!vs\.)(?<!\.\.)[\"”)]*\s+|(?<=[。！？])")
_TYPED_PARAGRAPHS = 4  # of a prompt with more, the middle was pasted


class Sentence(NamedTuple):
    """A sentence and its place in a message."""

    text: str
    number: int  # in the turn's prompt, or in all its replies
    paragraph: int  # a list item is one
    kind: str  # of its paragraph: text, heading or item
    label: str  # `2` or `b`, on the first sentence of a numbered item or a named option
    is_option: bool  # it opens with `Option 2` or the like

    @property
    def is_question(self) -> bool:
        """Whether it ends with a question mark."""
        return self.text.endswith(("?", "？"))


class Exchange(NamedTuple):
    """What may be quoted of a turn."""

    said: list[Sentence]  # by the user
    answered: list[Sentence]  # in all the agent's messages
    last_message: list[Sentence]
    changed_files: bool
    choices: list[tuple[list[Sentence], list[Sentence]]]  # a question that the agent put in a form, and the answer


def exchanges_in(conversation: Conversation, *, contacts: bool) -> list[Exchange]:
    """Return the quotable part of each turn. With `contacts`, e-mail addresses and phone numbers are removed too."""
    unquotable = conversation.unquotable

    def filtered(message: str) -> str:
        text, removed = redact(message.replace("\r\n", "\n"), contacts=contacts)
        if set(removed) - {"private text"}:
            unquotable.add_redacted(message, text)
        return _HOME.sub("~", without_local_paths(text, conversation.folder))

    def exchange(turn: Turn) -> Exchange:
        typed = _typed_part(filtered(turn.prompt))
        unquotable.allow_names(typed)
        said = _sentences(typed, after=[])
        answered: list[Sentence] = []
        last: list[Sentence] = []
        # The agent may retell a private span in its own words.
        for reply in [] if private_spans(turn.prompt) else turn.replies:
            last = _sentences(filtered(reply), after=answered)
            answered += last
        choices = [(question, answer) for question, answer in map(choice, turn.choices) if question and answer]
        return Exchange(quotable(said), quotable(answered), quotable(last), bool(turn.edits), choices)

    def choice(texts: tuple[str, str]) -> tuple[list[Sentence], list[Sentence]]:
        question, answer = (quotable(_sentences(filtered(text), after=[]))[:2] for text in texts)
        return question, answer

    def quotable(sentences: list[Sentence]) -> list[Sentence]:
        return [sentence for sentence in sentences if not unquotable.is_in(sentence.text)]

    return [Exchange([], [], [], False, []) if turn.is_private else exchange(turn) for turn in conversation.turns]


def _typed_part(prompt: str) -> str:
    """Leave out what was pasted: the middle of a long prompt, and what a colon announces, unless that is a list."""
    paragraphs = re.split(r"\n\s*\n", _NOT_PROSE.sub("\n\n", prompt).strip())
    opening, colon, rest = "\n\n".join(paragraphs).partition(":\n")
    if colon and not re.match(r"\s*(?:[-*•]|\d[.)]) ", rest):
        _, gap, closing = rest.strip().rpartition("\n\n")
        was_fenced = "```" in prompt
        is_typed = (gap or was_fenced) and (was_fenced or closing.endswith(("?", "？")))
        return f"{opening}\n\n{closing}" if is_typed else opening
    if len(paragraphs) > _TYPED_PARAGRAPHS:
        paragraphs = [paragraphs[0], paragraphs[-1]]
    return "\n\n".join(paragraphs)


def _sentences(message: str, after: list[Sentence]) -> list[Sentence]:
    """Split a message. Its numbers go on from the sentences `after` which it came, with a gap."""
    number, first = (after[-1].number + 2, after[-1].paragraph + 2) if after else (0, 0)
    sentences: list[Sentence] = []
    for paragraph, (kind, text) in enumerate(_paragraphs(message), first):
        labelled = _LABEL.match(text)
        is_option = bool(labelled and labelled["named"])
        label = labelled["label"].lower() if labelled else ""
        if labelled and not is_option:
            text = text[labelled.end() :].strip()
            kind = "heading" if kind == "heading" else "item"
        for part in _split(text):
            sentences.append(Sentence(part, number + len(sentences), paragraph, kind, label, is_option))
            label, is_option = "", False
    return sentences


def _paragraphs(message: str) -> Iterator[tuple[str, str]]:
    """Yield the kind and plain text of each line of prose. One that was only wrapped is joined to the line before."""
    kind = text = ""
    for line in _NOT_PROSE.sub("\n\n", message).split("\n"):
        mark = _MARK.match(line)
        assert mark
        written = "" if _MACHINE_LINE.match(line) else line[mark.end() :].strip()
        plain = _EMPHASIS.sub(lambda found: found[1] or "", _LINK.sub(r"\1", written)).strip()
        if len(text) > 60 and plain[:1].islower() and not mark["bullet"] and not text.endswith((".", ":", "?", "!")):
            text += f" {plain}"
            continue
        if text:
            yield kind, text
        is_bold = written.startswith("**") and written.endswith("**") and written.count("**") == 2
        is_heading = mark["heading"] or (is_bold and not mark["bullet"] and not plain.endswith("."))
        kind = "heading" if is_heading else "item" if mark["bullet"] else "text"
        text = plain if any(map(str.isalnum, plain)) else ""
    if text:
        yield kind, text


def _split(text: str) -> Iterator[str]:
    start = 0
    for end in _SENTENCE_END.finditer(_CODE.sub(lambda code: "x" * len(code[0]), text)):
        yield text[start : end.end()].strip()
        start = end.end()
    if text[start:].strip():
        yield text[start:].strip()
