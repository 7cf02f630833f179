"""DOIs and arXiv ids: where a text has them, and which of them are the document's own."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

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


def identifiers_in(text: str) -> Iterator[tuple[str, int, int]]:
    """Each as `doi:10.1/x` or `arxiv:1706.03762`, with where it starts and ends."""
    for found in _IDENTIFIER.finditer(text):
        if found["arxiv"]:
            yield f"arxiv:{found['arxiv'].lower()}", *found.span()
        else:
            yield f"doi:{_trimmed(unquote(found['doi']).lower())}", *found.span()


def named_by_file(path: str) -> list[str]:
    """arXiv names a download after its id."""
    return [f"arxiv:{found[1].lower()}"] if (found := _FILE_NAME.fullmatch(path)) else []


def own_identifiers(metadata: Iterable[str], opening: Iterable[str]) -> list[str]:
    """At most one of each kind. `opening` is the first page's paragraphs, with their line breaks."""
    own: dict[str, str] = {}
    for name in [*(name for value in metadata for name, *_ in identifiers_in(value)), *_printed_as_own(opening)]:
        own.setdefault(name.partition(":")[0], name)
    return list(own.values())


def _printed_as_own(paragraphs: Iterable[str]) -> Iterator[str]:
    """In arXiv's stamp, on a line of its own, or in the publisher's imprint; never in a sentence or a reference."""
    in_references = False
    for paragraph in paragraphs:
        paragraph, before = paragraph[:2000], ""
        cites, is_imprint = _CITES.search(paragraph), _IMPRINT.search(paragraph)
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
    """Without the sentence's punctuation, or what a publisher's address adds."""
    for opens, closes in ("()", "[]", "<>", "{}"):
        while doi.count(closes) > doi.count(opens):
            doi = doi.rpartition(closes)[0]
    return re.sub(r"(\.pdf|/(full|abstract|e?pdf))$", "", doi.rstrip(".;:!'’/*_`"))
