"""Read a Word document with its changes accepted. Its paragraphs and table rows are counted as lines."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from lxml import etree

from graphify.notes.note import Block
from graphify.sources.metadata import OPENING_BLOCKS, own_identifiers, reading_with_title
from graphify.sources.reading import MAX_PARAGRAPHS, BadFile, Reading, check_count
from graphify.support.file_access import open_to_read

MAX_UNPACKED_MB = 50  # of each part that is read; pictures are not
MAX_TAGS = 2_000_000  # the same
_LOCKED = b"\xd0\xcf\x11\xe0"  # Word wraps an encrypted document in its older format
_HEADING = re.compile(r"heading ?\d|title|subtitle")
_HIDDEN_TAGS = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}tabs")  # a text box is stored twice, once as a fallback
_SIGNS = {"tab": " ", "br": " ", "cr": " ", "p": " ", "noBreakHyphen": "-"}


def read(file: Path, blocking: bool) -> Reading:
    """Return the text of the document and its footnotes, with its title and own ids."""
    if file.name.startswith("~$"):  # Word's mark that a document is open
        return Reading([])
    try:
        with ZipFile(file) as package:
            targets = [link.get("Target", "").lstrip("/") for link in _part(package, "_rels/.rels")]
            main = next((target for target in targets if target.startswith("word/")), "word/document.xml")
            package.getinfo(main)  # unlike the other parts, it must be there
            parts = [_part(package, name) for name in (main, "word/footnotes.xml", "word/endnotes.xml")]
            styles = _part(package, "word/styles.xml")
            about = _part(package, "docProps/core.xml")
    except (BadZipFile, KeyError, EOFError, zlib.error, etree.XMLSyntaxError) as error:
        with open_to_read(file) as raw:
            is_locked = raw.read(4) == _LOCKED
        raise BadFile("is encrypted, or an old .doc" if is_locked else "is damaged, or is no Word document") from error
    # A style's id is in the writer's language, and its name always in English.
    names = {_attribute(tag, "styleId"): _attribute(tag.find("{*}name"), "val") for tag in styles.iter("{*}style")}
    blocks: list[Block] = []
    titles: dict[str, str] = {}
    for style_id, text in (line for part in parts for line in _lines(part) if line[1]):
        style = names.get(style_id, style_id).lower()
        blocks.append((len(blocks) + 1, "heading" if _HEADING.fullmatch(style) else "text", text, []))
        titles.setdefault(style, text)
    own = own_identifiers([about.findtext("{*}identifier", "")], [block[2] for block in blocks[:OPENING_BLOCKS]])
    heading = blocks[0][2] if blocks and blocks[0][1] == "heading" else ""
    # The property is inherited from whichever document this one was copied from, so what is shown goes first.
    reading = reading_with_title(blocks, titles.get("title", ""), about.findtext("{*}title", ""), heading)
    return reading._replace(facts={"own": own})


def _part(package: ZipFile, name: str) -> etree._Element:
    if name not in package.namelist():
        return etree.Element("absent")
    if (size := package.getinfo(name).file_size) > MAX_UNPACKED_MB * 1_000_000:
        raise BadFile(f"is over the limit of {MAX_UNPACKED_MB} MB of unpacked text")
    with package.open(name) as part:  # with a size, so that a false one cannot fill the memory
        content = part.read(size)
    check_count(content.count(b"<"), MAX_TAGS, "tags")
    root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    check_count(sum(1 for _ in root.iter("{*}p", "{*}tr")), MAX_PARAGRAPHS, "paragraphs")
    etree.strip_elements(root, *_HIDDEN_TAGS)
    return root


def _lines(part: etree._Element) -> Iterator[tuple[str, str]]:
    """Yield the style and text of each paragraph and table row."""
    walk = etree.iterwalk(part, events=("start",), tag=("{*}p", "{*}tr"))
    for _, element in walk:
        walk.skip_subtree()
        if etree.QName(element).localname == "p":
            yield _attribute(element.find("{*}pPr/{*}pStyle"), "val"), _text(element)
        else:
            cells = element.xpath("*[local-name() != 'trPr']")
            yield "", " | ".join(filter(None, map(_text, cells)))


def _text(element: etree._Element) -> str:
    pieces = element.iter("{*}t", *(f"{{*}}{name}" for name in _SIGNS))
    return " ".join("".join(_SIGNS.get(etree.QName(tag).localname, tag.text or "") for tag in pieces).split())


def _attribute(element: etree._Element | None, name: str) -> str:
    """Return an attribute in the element's own namespace, which differs between Word's strict and usual forms."""
    return "" if element is None else element.get(etree.QName(etree.QName(element).namespace, name).text, "")
