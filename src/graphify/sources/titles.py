"""Tell a document's real title from junk, and one that names it from one that any text might hold."""

import re

from graphify.notes.note import Block
from graphify.notes.quotable import quotable_source
from graphify.secret_filter import private_spans
from graphify.sources.reading import Reading
from graphify.words import STOP_WORDS, is_unspaced

_LONGEST = 300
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


def titled(blocks: list[Block], *candidates: str) -> Reading:
    """With the first real title. One that is too slight to look for in other texts is only shown."""
    text = "\n".join(block[2] for block in blocks)
    private = " ".join(word for start, end in private_spans(text) for word in text[start:end].split())
    shown = (" ".join(quotable_source(candidate).split()) for candidate in candidates)
    tidy = (_CHAPTER.sub("", one).rstrip("*∗†‡ ") for one in shown if one not in private)
    title = next((one for one in tidy if len(one) <= _LONGEST and not _JUNK.search(one)), "")
    if _is_distinctive(title):
        return Reading(blocks, title)
    return Reading(blocks, properties={"title": title} if title else {})


def _is_distinctive(title: str) -> bool:
    words = re.findall(r"[^\W\d_]+", re.sub(r" \([^()]*\)$", "", title).lower())
    if is_unspaced(title):
        return sum(map(len, words)) >= 6
    telling = [word for word in words if word not in STOP_WORDS]
    return len(telling) >= (2 if len(words) > 3 else 3) and not _GENERIC_WORDS.issuperset(telling)
