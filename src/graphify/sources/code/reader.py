"""Read one code file: check its text, parse it, and run its language's query."""

import re
import unicodedata
from functools import cache
from importlib import import_module
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from graphify.errors import GraphifyError
from graphify.notes.quotable import quotable_source
from graphify.sources.code.extract import Extractor
from graphify.sources.code.languages import LANGUAGES, language_of
from graphify.sources.code.prose import STAND_IN, CodeProse
from graphify.sources.reading import BadFile, Reading
from graphify.support.encoding import valid_unicode
from graphify.support.extras import install_command
from graphify.support.named_secrets import MARKER

_LONG_LINE = 1000
_MAX_GENERATED = 200_000
_SAYS_GENERATED = re.compile(r"(?i)do not edit|@generated|auto(?:matically |-)?generated")
MAX_DEPTH = 1000


def read(file: Path, blocking: bool) -> Reading:
    """Return the file's comments and signatures as blocks, and its facts."""
    if not (language := language_of(str(file))):
        raise BadFile("is in no known language")
    text = _source_text(file)
    prose = CodeProse(text.split("\n"))
    extractor = Extractor(language, prose)
    # Where a secret was, the parser gets a name, which fits nearly anywhere.
    text = text.replace(MARKER, STAND_IN)
    if noise := LANGUAGES[language].noise:
        text = re.sub(noise, "", text)
    parser, query = _parser_and_query(LANGUAGES[language].grammar, LANGUAGES[language].queries)
    root = parser.parse(text.encode()).root_node
    _check_depth(root)
    facts = extractor.extract([match for _, match in tree_sitter.QueryCursor(query).matches(root)])
    if file.name in ("__init__.py", "lib.rs"):
        facts["packages"] = [valid_unicode(_package(file))]
    plain = {**facts, "symbols": [*map(tuple, facts["symbols"])], "imports": [*map(tuple, facts["imports"])]}
    return Reading(prose.blocks(*extractor.docstring), properties={"language": language}, facts=plain)


def _package(file: Path) -> str:
    """Return the name of a package or crate. If its folder is the root of the graph, no path there tells it."""
    folder = file.parent
    if file.suffix == ".rs":
        return (folder.parent if folder.name == "src" else folder).name
    names = [folder.name]
    while (folder := folder.parent).name and (folder / file.name).is_file():
        names.insert(0, folder.name)
    return ".".join(names)


def _source_text(file: Path) -> str:
    """Return the text without secrets and private spans, with line numbers kept. Refuse what nobody would read."""
    text = file.read_text(encoding="utf-8-sig")
    if "\0" in text:
        raise BadFile("is binary, not source code")
    lines = text.split("\n")
    if len(text) > 3 * _LONG_LINE and 2 * sum(size for size in map(len, lines) if size > _LONG_LINE) > len(text):
        raise BadFile("is minified")
    if len(text) > _MAX_GENERATED and _SAYS_GENERATED.search(text, 0, 2000):
        raise BadFile(f"is generated, and over {_MAX_GENERATED // 1000} kB")
    return quotable_source(unicodedata.normalize("NFC", text))


@cache
def _parser_and_query(grammar: str, queries: str) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    module, _, function = grammar.partition(".")
    try:
        language = tree_sitter.Language(getattr(import_module(f"tree_sitter_{module}"), function or "language")())
    except ImportError as error:
        raise GraphifyError(f"its grammar is missing; install the `code` extra: {install_command('code')}") from error
    files = [Path(__file__).with_name("queries") / f"{name}.scm" for name in queries.split()]
    query = tree_sitter.Query(language, "\n".join(file.read_text(encoding="utf-8") for file in files))
    return tree_sitter.Parser(language), query


def _check_depth(root: Node) -> None:
    """Refuse deep nesting, as a query's time grows with its square. Only large nodes can be deep, so few are seen."""
    level = [root]
    for room in range(MAX_DEPTH, 0, -1):
        level = [child for node in level if node.descendant_count > room for child in node.named_children]
        if not level:
            return
    raise BadFile(f"is nested more than {MAX_DEPTH:,} levels deep")
