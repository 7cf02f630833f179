"""Parse a file, and run its language's query."""

from functools import cache
from importlib import import_module
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from graphify.errors import GraphifyError
from graphify.extras import install_command
from graphify.sources.code.languages import Language
from graphify.sources.reading import BadFile

MAX_DEPTH = 1000

Match = dict[str, list[Node]]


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
