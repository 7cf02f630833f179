"""Read one code file."""

import re
import unicodedata
from functools import cache
from importlib import import_module
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from graphify.encoding import valid_unicode
from graphify.errors import GraphifyError
from graphify.extras import install_command
from graphify.named_secrets import MARKER
from graphify.notes.quotable import quotable_source
from graphify.sources.code.extract import Extractor, Match
from graphify.sources.code.languages import LANGUAGES, Language, language_of
from graphify.sources.code.prose import STAND_IN, Prose
from graphify.sources.reading import BadFile, Reading

_LONG_LINE = 1000
_MAX_GENERATED = 200_000
_SAYS_GENERATED = re.compile(r"(?i)do not edit|@generated|auto(?:matically |-)?generated")
MAX_DEPTH = 1000


def read_code(file: Path) -> Reading:
    if not (language := language_of(str(file))):
        raise BadFile("is in no known language")
    text = read_text(file)
    prose = Prose(text.split("\n"))
    extractor = Extractor(language, prose)
    # Where a secret was, the parser gets a name, which fits nearly anywhere.
    text = text.replace(MARKER, STAND_IN)
    if noise := LANGUAGES[language].noise:
        text = re.sub(noise, "", text)
    facts = extractor.extract(matches(text.encode(), LANGUAGES[language]))
    if file.name in ("__init__.py", "lib.rs"):
        facts["packages"] = [valid_unicode(_package(file))]
    plain = {**facts, "symbols": [*map(tuple, facts["symbols"])], "imports": [*map(tuple, facts["imports"])]}
    return Reading(prose.blocks(*extractor.docstring), properties={"language": language}, facts=plain)


def _package(file: Path) -> str:
    """The name of a package or a crate. If its folder is the root of the graph, no path in the graph tells it."""
    folder = file.parent
    if file.suffix == ".rs":
        return (folder.parent if folder.name == "src" else folder).name
    names = [folder.name]
    while (folder := folder.parent).name and (folder / file.name).is_file():
        names.insert(0, folder.name)
    return ".".join(names)


def read_text(file: Path) -> str:
    """Every line keeps its number."""
    text = file.read_text(encoding="utf-8-sig")
    if "\0" in text:
        raise BadFile("is binary, not source code")
    lines = text.split("\n")
    if len(text) > 3 * _LONG_LINE and 2 * sum(size for size in map(len, lines) if size > _LONG_LINE) > len(text):
        raise BadFile("is minified")
    if len(text) > _MAX_GENERATED and _SAYS_GENERATED.search(text, 0, 2000):
        raise BadFile(f"is generated, and over {_MAX_GENERATED // 1000} kB")
    return quotable_source(unicodedata.normalize("NFC", text))


def matches(source: bytes, language: Language) -> list[Match]:
    parser, query = _tools(language.grammar, language.queries)
    root = parser.parse(source).root_node
    _check_depth(root)
    return [match for _, match in tree_sitter.QueryCursor(query).matches(root)]


@cache
def _tools(grammar: str, queries: str) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    module, _, function = grammar.partition(".")
    try:
        language = tree_sitter.Language(getattr(import_module(f"tree_sitter_{module}"), function or "language")())
    except ImportError as error:
        raise GraphifyError(f"its grammar is missing; install the `code` extra: {install_command('code')}") from error
    files = [Path(__file__).with_name("queries") / f"{name}.scm" for name in queries.split()]
    query = tree_sitter.Query(language, "\n".join(file.read_text(encoding="utf-8") for file in files))
    return tree_sitter.Parser(language), query


def _check_depth(root: Node) -> None:
    """A query's time grows with the square of the depth. Only large nodes can be deep, so few are looked at."""
    level = [root]
    for room in range(MAX_DEPTH, 0, -1):
        level = [child for node in level if node.descendant_count > room for child in node.named_children]
        if not level:
            return
    raise BadFile(f"is nested more than {MAX_DEPTH:,} levels deep")
