"""Find what other texts know a document by: its real title, and its DOI or arXiv id."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from graphify.notes.note import Block
from graphify.notes.quotable import quotable_source
from graphify.sources.reading import Reading
from graphify.support.secret_filter import private_spans
from graphify.support.words import STOP_WORDS, is_unspaced

OPENING_BLOCKS = 8  # of a document with no pages, those that count as its first page
_LONGEST = 300  # characters of a title
_CHAPTER = re.compile(r"^(\d{1,2}\.)+ ")  # other texts leave its number out
_JUNK = re.compile(
    r"""
      ^(untitled|unnamed|unknown|anonymous|no\ title|\(anonymous\)|sans\ titre|unbenannt|sin\ título)\b
    | ^microsoft\ (office\ )?(word|powerpoint|excel)\ -
    | ^(new\ |word\ |powerpoint\ |scanned\ )?(document|presentation|slide|scan|image|img|page|title)[\W\d]*$
    | ^(insert|enter|type|click\ to\ add)\b.*\btitle | \btitle\ (goes\ )?here | \btemplate$
    | \.(pdf|docx?|rtf|odt|pptx?|xlsx?|tex|dvi|e?ps|indd|qx[dp]|html?|txt|md|tiff?|jpe?g|png)$
    | ^(https?:|file:|doi:|pii:|arxiv:|[a-z]:\\|/) | ^[\W\d_]*$ | ^\S*[_\d]\S*$
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A title made only of these fits many documents.
_GENERIC = """about abstract agenda annual answers appendix article asked chapter code conditions conduct contents copy
documentation draft error executive final first found frequently getting guide home index installation introduction
letter licence license main manual meeting minutes monthly notes original overview page paper plan policy privacy
progress project quarterly questions quick reference release report research review service start started statement
status summary table technical terms use user version weekly welcome"""
_GENERIC_WORDS = frozenset(_GENERIC.split())
_NUMBER = r"\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]{2,9}(?:\.[a-z]{2})?/\d{7}"
_IDENTIFIER = re.compile(
    rf"""
      (?: 10\.48550/arxiv\. | arxiv\.org/(?:abs|pdf|html)/ | \babs/ | \barxiv(?:\ preprint|\ id)?[\s:,]{{0,3}} )
      (?P<arxiv>{_NUMBER}) (?!\d) (?:v\d+)?
    | (?<![\w.]) (?P<doi>10\.\d{{4,9}} (?:/|%2f) [^\s"“”?#&,|，。；）]{{1,200}})
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FILE_NAME = re.compile(rf"(?:.*/)?(?:arxiv[-_ ]?)?({_NUMBER})(?:v\d+)?(?: \(\d+\))?\.\w+", re.IGNORECASE)
_REFERENCES = re.compile(
    r"[\d. ]*(references|bibliography|works cited|literature( cited)?|sources|further reading)(:|$| \[?1\b)",
    re.IGNORECASE,
)
_STAMP = re.compile(r"arXiv:\S+v\d+ +\[[\w.-]+\] +\d+ \w{3} \d{4}|arXiv:\S+/\d{7}v\d+ +\d+ \w{3} \d{4}")
_LABEL = re.compile(r"(?:digital object identifier|doi|https?://|dx\.|\.org/|arxiv|[\s:.(])*", re.IGNORECASE)
_IMPRINT = re.compile(
    r"©|\b(copyright|is[bs]n|cite (this|as)|citation:|acm reference format|published online|received:? \d)",
    re.IGNORECASE,
)
_CITES = re.compile(r"^\[\d+\]|\b(see|cf\.|(adapted|reprinted|reproduced) |(correction|erratum) to)\b", re.IGNORECASE)


def reading_with_title(blocks: list[Block], *candidates: str) -> Reading:
    """Return the blocks with the first real title. One too generic to look for in other texts is only shown."""
    text = "\n".join(block[2] for block in blocks)
    private = " ".join(word for start, end in private_spans(text) for word in text[start:end].split())
    shown = (" ".join(quotable_source(candidate).split()) for candidate in candidates)
    tidy = (_CHAPTER.sub("", title).rstrip("*∗†‡ ") for title in shown if title not in private)
    title = next((title for title in tidy if len(title) <= _LONGEST and not _JUNK.search(title)), "")
    if _is_distinctive(title):
        return Reading(blocks, title)
    return Reading(blocks, properties={"title": title} if title else {})


def _is_distinctive(title: str) -> bool:
    words = re.findall(r"[^\W\d_]+", re.sub(r" \([^()]*\)$", "", title).lower())
    if is_unspaced(title):
        return sum(map(len, words)) >= 6
    key_words = [word for word in words if word not in STOP_WORDS]
    return len(key_words) >= (2 if len(words) > 3 else 3) and not _GENERIC_WORDS.issuperset(key_words)


def identifiers_in(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each id as `doi:10.1/x` or `arxiv:1706.03762`, with where it starts and ends."""
    for found in _IDENTIFIER.finditer(text):
        if found["arxiv"]:
            yield f"arxiv:{found['arxiv'].lower()}", *found.span()
        else:
            yield f"doi:{_trimmed(unquote(found['doi']).lower())}", *found.span()


def named_by_file(path: str) -> list[str]:
    """Return the arXiv id in a file's name, since arXiv names a download after it."""
    return [f"arxiv:{found[1].lower()}"] if (found := _FILE_NAME.fullmatch(path)) else []


def own_identifiers(metadata: Iterable[str], opening: Iterable[str]) -> list[str]:
    """Return the document's own ids, one of a kind. `opening` is the first page's paragraphs, with line breaks."""
    own: dict[str, str] = {}
    for name in [*(name for value in metadata for name, *_ in identifiers_in(value)), *_printed_as_own(opening)]:
        own.setdefault(name.partition(":")[0], name)
    return list(own.values())


def _printed_as_own(paragraphs: Iterable[str]) -> Iterator[str]:
    """Yield the ids in arXiv's stamp, alone on a line, or in the imprint; never in a sentence or a reference."""
    in_references = False
    for paragraph in paragraphs:
        paragraph = paragraph[:2000]
        before = ""
        cites = _CITES.search(paragraph)
        is_imprint = _IMPRINT.search(paragraph)
        for line in paragraph.split("\n"):
            in_references = in_references or bool(_REFERENCES.match(line))
            for name, start, end in identifiers_in(line):
                alone = _LABEL.fullmatch(line, 0, start) and len(line[end:].split()) < 2 and not _runs_on(before)
                if _STAMP.match(line) or (not in_references and not cites and (alone or is_imprint)):
                    yield name
            before = line


def _runs_on(line: str) -> bool:
    """Whether the next line may be the wrapped end of a sentence or a reference."""
    return bool(re.search(r"(\s[a-z]+|[,:(]|\b(19|20)\d\d\)?\.|\d[–-]\d+\.)$", line))


def _trimmed(doi: str) -> str:
    """Strip the sentence's punctuation from a DOI, and what a publisher's address adds."""
    for opens, closes in ("()", "[]", "<>", "{}"):
        while doi.count(closes) > doi.count(opens):
            doi = doi.rpartition(closes)[0]
    return re.sub(r"(\.pdf|/(full|abstract|e?pdf))$", "", doi.rstrip(".;:!'’/*_`"))
