"""Bring a rule into plain lower-case clauses. Paths, options and code are set aside first, to keep their spelling."""

import re
from typing import NamedTuple

from graphify.memory.forbids.vocabulary import AMBIGUOUS, EXTENSIONS, FILE_NAMES, NO_PATHS, PROGRAMS
from graphify.memory.reversals import phrasing
from graphify.memory.reversals.languages import language_of, with_english_markers
from graphify.support.lazy_pattern import LazyPattern, Rewrites
from graphify.support.windows_shells.names import POWERSHELL_COMMAND
from graphify.support.words import fold

LITERAL = r"lit\d+"  # stands in a clause for what was set aside
_QUOTED_LINES = re.compile(
    r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|^[ \t]*>[^\n]*|^#{1,6} (?=[^\n]*\n\s*[^-*\s])[^\n]*"
)
_TOKEN = re.compile(
    r"`(?P<code>[^`\n]+)`|[\"“](?P<quote>[^\"“”\n]+)[\"”]|(?<!\w)'(?P<single>[^'\n]+)'(?!\w)"
    r"|(?P<word>[^`\s,;:!?()\u3000-\u9fff\uff00-\uffef]+(?::\w+)*)"
)
_BACKSLASH_IN_PATH = re.compile(r"(?<=[\w.*])\\(?=[^\W_]|[.*` ]|$)")  # `\_` is Markdown's escape
_FOLDER = re.compile(r"(?i)\b(the) ([\w.-]+) (?:folder|directory|dir)\b")
_NO_FOLDER = r"same|root|current|parent|whole|entire|other|wrong|home|project|working|output|generated|top|new|old"
_LIST_ITEM = re.compile(r":[ \t]*\n((?:[ \t]*(?:[-*+]|\d+[.)]) [^\n]*\n?)+)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+\s*(?:[-*+] |\d+[.)] )?")
_REASON = r"\b(?:because|since|cause|as (?=it|they|we|that)|otherwise|or else|or (?=it|they|you will)|which|so that)\b"
_ITEM = (
    rf"(?:the )?(?:{LITERAL}|{'|'.join(sorted(PROGRAMS))}|edit|modify|change|touch|delete|remove|move|rename|commit)"
)
_JOINT = rf"([,;]|:(?!\w)| and (?!{_ITEM}(?![\w-])(?! (?:is|are|it|them)\b))| so | but )"
_COMMA_IN_LIST = LazyPattern(rf"(?<=\w), (?={_ITEM}(?:, {_ITEM})*,? (?:or|and|nor) (?:{_ITEM}))")
_AGREES = "asks?|says? so|tells? you|approves?"
_CONSENT = "(?:my |explicit )*(?:permission|approval|ok|go-ahead|confirmation)"
_REWRITES = Rewrites(
    (r"\bon your own\b|\bby yourself\b|\bunprompted\b|\bunasked\b", "without asking"),
    (rf",? unless (?:i|the user) (?:\w+ly )?(?:{_AGREES})(?: you)?(?: to| for it)?", " without asking"),
    (rf",? without (?:first )?(?:asking|checking with|{_CONSENT})(?: me)?(?: first)?", " without asking"),
    (r"^(?:[-*+]|\d+\)) ", ""),
    (r"\bon the (?:whole|entire) ", "on one big "),  # which is a condition, unlike "in the whole repo"
    (r"\(to ", "(on "),
    (r"\b(?:under no circumstances|on no account)(?: should you)?|\bnever,? ever\b|\bdo not ever\b", "never"),
    (r"\b(?:hands off|(?:stay|keep) out of)\b", "never edit"),
    (r"\bmake (?:any )?(?:changes|edits) (?:to|in)\b|\bmess(?:ing)? with\b", "edit"),
    (r"\b(?:hand[- ]|manually )(?:edit|modify|change|update)(ing|ed)?\b", r"handedit\1"),
    (r"\bedit(?:ing)? by hand\b", "handedit"),
    (r"\b(?:check|checking) in\b(?! with)", "commit"),
    (r"\b(?:is|are) read[- ]only\b", "is off limits"),
    (rf"^({LITERAL}|[\w-]+) only,? (?:no|not|never) ", r"use \1 instead of "),
    (r"(?:,| \(|;| and| but) *(?:and |but )?not (?!in |on |for |when |even |if |just |only |ever)", ", not "),
    (r"(\buse [^,;]+)(?:,| and|, and) never (?=(?:lit\d+|[\w-]+)(?:$|[,;]| or ))", r"\1, not "),
)  # fmt: skip


class Literal(NamedTuple):
    """A path, an option, or something in backticks or quotes."""

    text: str
    is_code: bool  # it was in backticks or quotes


class Clause(NamedTuple):
    """A part of a sentence."""

    text: str
    ending: str  # the sign or word after it; "" at the end of its sentence


def plain_sentences(text: str) -> tuple[list[list[Clause]], dict[str, Literal]]:
    """Return the clauses of each sentence that states something, without reasons, and the literals by their names."""
    literals: dict[str, Literal] = {}

    def set_aside(token: re.Match[str]) -> str:
        written = token[token.lastgroup or 0]
        is_code = token.lastgroup != "word"
        name = written if is_code or written == "." else re.sub(r"(?<=[\w/*])\.+$|'s$", "", written)
        if not (is_code or re.match(POWERSHELL_COMMAND, name) or _keeps_its_spelling(name, token)):
            return token[0]
        key = f"lit{len(literals)}"
        literals[key] = Literal(name.strip(), is_code)
        return key + written[len(name) :]

    text = _BACKSLASH_IN_PATH.sub("/", text)
    text = _LIST_ITEM.sub(_inline_list, _QUOTED_LINES.sub("", text))
    text = re.sub(r"(?m)^#{1,6} (.*)$", r"\1:", re.sub(r"\*\*(\w[^*\n/]*)\*\*", r"\1", text))
    text = fold(_TOKEN.sub(set_aside, _FOLDER.sub(_as_folder, text)))
    text = phrasing.spelled_out(with_english_markers(text, language_of(text)))
    sentences = [sentence.strip() for sentence in _SENTENCE_END.split(text)]
    stated = [sentence for sentence in sentences if sentence and not phrasing.MUSING.search(sentence)]
    return [_clauses(sentence) for sentence in stated], literals


def is_path(word: str) -> bool:
    """Tell whether a word can only be a file, a folder or a pattern of them."""
    if word.lower() in NO_PATHS or not re.fullmatch(r"[\w.~/*@\[\]+-]*\w[\w.~/*@\[\]+-]*", word) or word[0] in "-@":
        return False
    if "/" in word:
        return not set(word.split("/")) <= PROGRAMS | AMBIGUOUS
    name, dot, extension = word.rpartition(".")
    return word in FILE_NAMES or bool(dot and (extension in EXTENSIONS or not name or word[0] in ".*"))


def _keeps_its_spelling(word: str, token: re.Match[str]) -> bool:
    if word == ".":  # the folder, and no full stop
        return token.string.endswith(("git add ", " -- "), 0, token.start())
    is_option = re.fullmatch(r"--?[a-zA-Z]\S*", word) or token.string.startswith("-- .", token.start())
    return bool(is_option or is_path(word) or re.search(LITERAL, fold(word)))


def _as_folder(named: re.Match[str]) -> str:
    return named[0] if re.fullmatch(_NO_FOLDER, named[2].lower()) else f"{named[1]} {named[2]}/"


def _inline_list(found: re.Match[str]) -> str:
    """Write a list of bare names after a colon as "A or B"."""
    items = [line.split(None, 1)[-1].strip() for line in found[1].splitlines()]
    is_bare = all(re.fullmatch(r"`[^`]+`|\S+", item) for item in items)
    return f" {' or '.join(items)}.\n" if is_bare else found[0]


def _clauses(sentence: str) -> list[Clause]:
    ending = ":" if sentence.endswith(":") else ""
    sentence = re.sub(
        rf"{_REASON}(?:(?!\b(?:unless|except|only)\b).)*?(?=;|, so |, (?:never|do not) |$|\b(?:unless|except|only)\b)",
        "",
        sentence.rstrip(".!: "),
    )
    sentence = _REWRITES.applied_to(sentence)
    sentence = re.sub(
        r", (?:not(?! in | on | for | when | even | if | ever)|instead of|rather than) ", " instead of ", sentence
    )
    sentence = phrasing.in_plain_words(sentence).replace("(", ", ").replace(")", ", ")
    sentence = _COMMA_IN_LIST.sub(" or ", sentence)
    pieces = re.split(_JOINT, re.sub(r", (or|nor) |, (and) (?=lit\d+(?:$|[,;]))", r" \1\2 ", sentence))
    endings = [piece.strip() for piece in pieces[1::2]] + [ending]
    clauses = [Clause(" ".join(text.split()), end) for text, end in zip(pieces[::2], endings, strict=True)]
    clauses = [clause for clause in clauses if clause.text]
    return [*clauses[:-1], Clause(clauses[-1].text, ending)] if clauses else []
