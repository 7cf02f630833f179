"""Find what a prompt says that should outlast the conversation. In doubt, nothing is captured."""

import re
from itertools import pairwise

from graphify.agent.capture import phrases
from graphify.support.words import STOP_WORDS, fold

_TOKEN = re.compile(r"[0-9A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u036f'’]+|\S")  # a Chinese character stands alone
_PAUSES = {",", ":", ";", "—", "–", "(", "。", "、"}
_FILLERS = {"ok", "okay", "also", "and", "btw", "oh", "so", "please", "pls", "hey", "si", "lutfen", "ve", "请"}
MAX_PROMPT = 4000  # characters; a longer one was pasted
MAX_RULE = 400
_MAX_CAPTURES = 3  # memories from one prompt
_TYPED_LINES = 12
_COLONS = (":", "：")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)(?<!vs\.)\s+|(?<=[。！？])")
_QUOTED = re.compile(r'"[^"]*"|[“„「][^“”„「」]*[”“」]|`[^`]*`')
_MACHINE_LINE = re.compile(
    r"\s{2}|\t|[>$#\[{|<]|//|/\*|\d{4}-\d\d|[\w.]*(?:WARN|ERROR|INFO|UYARI|HATA|EROARE|Error|Warning|TODO)\w*\b"
)


class Sentence:
    """A sentence in the form that the tables in `phrases` are matched against."""

    def __init__(self, text: str) -> None:
        self.text = text
        found = [(match.start(), fold(match[0]).replace("'", "").replace("’", "")) for match in _TOKEN.finditer(text)]
        hyphens = {start for start, _ in found if text[start] == "-" and text[start - 1 : start].isalnum()}  # `ți-am`
        self._tokens = [(start, token) for start, token in found if token and start not in hyphens]
        words = [token for _, token in self._tokens]
        self.length = sum(map(str.isalnum, words))
        marked = []
        opening = True
        for word in words:
            marked += ["^", word] if opening else [word]
            opening = word in _PAUSES or word == "-" or (opening and word in _FILLERS)
        end = " ".join(words).rstrip(" .!。")
        self._forms = f" {' '.join(words)} \n {' '.join(marked)} \n @ {end} $ "

    def has(self, table: str) -> bool:
        """Tell whether any phrase of the table occurs in it."""
        return any(_spaced(phrase) in self._forms for phrase in _phrases(table, self.text.isascii()))

    def after(self, openers: str, alone: str) -> str:
        """Return the text from the first word that is no opener. Those in `alone` count only before a pause."""
        words = [token for _, token in self._tokens]
        at = 0
        known = sorted((_spaced(phrase).split() for phrase in _phrases(openers, False)), key=len, reverse=True)
        only_alone = [_spaced(phrase).split() for phrase in _phrases(alone, False)]
        while opener := next((phrase for phrase in known if words[at : at + len(phrase)] == phrase), None):
            end = at + len(opener)
            pauses = end == len(words) or words[end] in _PAUSES or words[end] in ".!-"
            if opener in only_alone and not pauses:
                break
            at = end
            while at < len(words) and (words[at] in _PAUSES or words[at] in ".!-") and self._is_free(at):
                at += 1
        return self.text[self._tokens[at][0] :] if at < len(words) else ""

    def _is_free(self, at: int) -> bool:
        """Tell whether a mark stands alone, unlike the dot of `.env` and the dashes of `--force`."""
        start = self._tokens[at][0]
        return self.text[start] not in ".-(" or not self.text[start + 1 : start + 2].strip(" .")


def _phrases(table: str, ascii_only: bool) -> list[str]:
    phrases = table.strip().replace("\n", "|").split("|")
    return [phrase for phrase in phrases if phrase.isascii()] if ascii_only else phrases


def _spaced(phrase: str) -> str:
    if not phrase.isascii():
        phrase = " ".join(phrase.replace(" ", ""))
    return f" {phrase} ".replace(" *", "").replace("* ", "")


class Capture:
    """Something to keep. `label` is correction, preference, remember or failure; `trigger` is the exact words."""

    def __init__(self, label: str, text: str, trigger: str, everywhere: bool) -> None:
        self.label = label
        self.text = text
        self.trigger = trigger
        self.everywhere = everywhere


def captures_in(prompt: str) -> list[Capture]:
    """Return the corrections, preferences and requests to remember in a prompt."""
    said = [text for line in typed_lines(prompt) for text in sentences_of(line) if text]
    # What stands in quotes is someone else's words, or a name.
    sentences = [Sentence(_QUOTED.sub("X", text)) for text in said]
    rebuked = any(parsed.has(phrases.REBUKE) for parsed in sentences)
    captures: list[Capture] = []
    taken = -1
    for at, sentence in enumerate(sentences):
        if at <= taken or not (label := _label(sentence, rebuked)):
            continue
        text, first, last = _whole_rule(said, sentences, at, may_look_back=at - 1 > taken)
        taken = last
        # Two words are a rule after `from now on`, but alone or after `no` they are more often an answer.
        fewest = 2 if label != "correction" and sentence.length > 2 else 3
        if Sentence(text).length >= fewest and len(text) <= MAX_RULE and _names_something(text):
            trigger = " ".join(said[first : last + 1])
            captures.append(Capture(label, _as_statement(text), trigger, sentence.has(phrases.EVERYWHERE)))
    return captures[:_MAX_CAPTURES]


def _whole_rule(said: list[str], sentences: list[Sentence], at: int, may_look_back: bool) -> tuple[str, int, int]:
    """Return the rule, with the sentence before or after if it needs one, and its first and last sentence."""
    text = _rule_in(said[at])
    announces = said[at].endswith(_COLONS)
    if may_look_back and not announces and (not text or sentences[at].has(phrases.REFERS_BACK)):
        rest = text if Sentence(text).length > 2 else ""
        return f"{_rule_in(said[at - 1])} {rest}".strip(), at - 1, at
    if at + 1 == len(said):
        return text, at, at
    # `Stop adding X. Errors bubble up here.` is one rule.
    if announces or not text or (sentences[at].has(phrases.HABIT) and _label(sentences[at + 1], rebuked=True)):
        return f"{text} {_rule_in(said[at + 1])}".strip(), at, at + 1
    return text, at, at


def _label(sentence: Sentence, rebuked: bool) -> str | None:
    has = sentence.has
    asks = sentence.text.rstrip("!").endswith(("?", "？")) or has(phrases.QUESTION)
    if asks and not has(phrases.POLITE):
        return None
    if has(phrases.REMEMBER) and not has(phrases.NOT_REMEMBER):
        return None if has(phrases.FOR_NOW) else "remember"
    is_rule = (
        ((has(phrases.STANDING) or (has(phrases.EVERY) and not has(phrases.TASK))) and not has(phrases.NOT_STANDING))
        or (has(phrases.ALWAYS) and not has(phrases.NOT_ALWAYS))
        or (has(phrases.OURS) and (rebuked or not has(phrases.NOT_OURS)))
        or (rebuked and _outlasts_rebuke(sentence))
    )
    if not is_rule or has(phrases.FOR_NOW):
        return None
    return "correction" if rebuked else "preference"


def _outlasts_rebuke(sentence: Sentence) -> bool:
    """Most of what follows a `no` or an `actually` only steers the work in hand."""
    has = sentence.has
    is_general = has(phrases.HABIT) or (has(phrases.GENERAL) and not has(phrases.LOOKS))
    return is_general and not has(phrases.THIS_PLACE)


def _names_something(text: str) -> bool:
    letters = text.lower().replace("'", "").replace("’", "")
    said = "".join(letter if letter.isalnum() else " " for letter in letters).split()
    return "`" in text or not STOP_WORDS.union(phrases.EMPTY.split()).issuperset(said)


def is_machine_turn(prompt: str) -> bool:
    """Tell whether the client wrote the prompt. Its turns, such as a command's output, open with a tag."""
    return prompt.startswith("<") and not prompt.lower().startswith("<private")


def typed_lines(prompt: str) -> list[str]:
    """Return the lines that the user wrote: no command, no machine's turn, no code, and nothing pasted."""
    prompt = prompt.strip().removeprefix("\ufeff")
    while prompt.startswith("[Image #") and len(prompt) <= MAX_PROMPT:  # where the client shows a pasted picture
        prompt = prompt.partition("]")[2].lstrip()
    if len(prompt) > MAX_PROMPT or prompt.startswith(("<", "/", "{", "[", "!")):
        return []
    lines = [line for part in prompt.replace("~~~", "```").split("```")[::2] for line in part.splitlines()]
    typed: list[str] = []
    heading = ""  # as `From now on:`, which holds for each item of the list under it
    for line in filter(str.strip, lines):
        if _MACHINE_LINE.match(line) or line.startswith("---"):
            break
        mark, _, item = line.partition(" ")
        if not (mark in ("-", "*") or (mark.endswith((".", ")")) and mark[:-1].isdecimal())):
            heading = ""
            item = line
        elif typed and typed[-1].rstrip().endswith(_COLONS):
            heading = typed.pop().rstrip() + " "
        typed.append(heading + item)
        if line.rstrip().endswith(_COLONS) and not _label(Sentence(line), rebuked=False):
            return typed  # it announces what was pasted
    return typed if len(typed) <= _TYPED_LINES else typed[:1]


def sentences_of(line: str) -> list[str]:
    """Split a line into sentences, but never inside quotes."""
    unquoted = _QUOTED.sub(lambda quote: "X" * len(quote[0]), line)
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(unquoted)), len(line)]
    return [line[start:end].strip() for start, end in pairwise(cuts)]


def _rule_in(text: str) -> str:
    return Sentence(text).after(phrases.OPENERS, phrases.OPENERS_ALONE)


def _as_statement(text: str) -> str:
    """Word the text as a rule. Only common words get a capital: `pnpm` and `main` are spelled as they are."""
    for reported, direct in phrases.DIRECT.items():
        if text.startswith(reported):
            return direct + text.removeprefix(reported)
    first = text.partition(" ")[0]
    text = text.rstrip("?？")
    usual = ("always", "never", "we", "use", "don't", "dont", "do", "the", "our", "i", "stop", "all", "every", "that")
    return text[0].upper() + text[1:] if first in usual else text


def needs_context(prompt: str) -> bool:
    """Tell whether the prompt seems to state a rule whose subject is not in it, as `never do that again` does."""
    said = [text for line in typed_lines(prompt) for text in sentences_of(line) if text]
    return any(_label(Sentence(text), rebuked=False) and not _names_something(_rule_in(text)) for text in said)
