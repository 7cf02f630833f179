"""The table of languages, and which one a file is in."""

import os
import re
import stat
from contextlib import suppress
from typing import NamedTuple

from graphify.support.file_access import open_to_read


class Language(NamedTuple):
    """How to parse a language, and how its names work."""

    grammar: str  # `tree_sitter_<this>.language()`, or `module.function`
    queries: str  # files in `queries/`
    family: str  # those of one family can import each other; `modules.RULES` says how
    suffixes: str
    programs: str = ""  # that a script's first line may name
    selves: dict[str, str] = {}  # noqa: RUF012 - what these names add to the class, in a method; see `facts`
    hoists: bool = False  # a local hides an outer name even above the line that sets it
    sees_members: bool = False  # a method can name its class's members with nothing before them
    has_globals: bool = False  # a function may be called from a file that does not import it
    noise: str = ""  # a pattern for what the grammar would stumble over; it is left out


# Macros that stand for an attribute or for nothing, as in `class LIB_API Name {` and `LIB_API int name(`.
_MACRO = r"(?=[A-Z\d]*_)[A-Z_][A-Z\d_]{2,60}+"
_MACROS = (
    rf"(?m)(?:(?<=\bclass )|(?<=\bstruct )){_MACRO}(?= \w+(?<!\bfinal)(?: final)?\s{{0,40}}[:{{])"
    rf"|^[ \t]*+{_MACRO}(?= [A-Za-z_][\w:]*+(?:<[^;(\n]{{0,99}}>)?[ *&\n]++[\w *&]{{1,99}}\()"
    rf"|^[ \t]*+{_MACRO}(?=\n(?:\n| *(?:public|private|protected):))"
)
_SELF = {"self": " ()", "cls": "", "Self": ""}
_THIS = {"this": " ()", "super": " ^"}
_SCRIPT = Language("javascript", "script javascript jsx", "script", "js mjs cjs jsx", "node nodejs bun", _THIS, True)
_TYPED = _SCRIPT._replace(queries="script typescript", programs="deno ts-node tsx")
_TSX = _TYPED._replace(queries="script typescript jsx", programs="")
_C = Language("c", "c", "c", "c", has_globals=True, noise=_MACROS)
_CPP = _C._replace(grammar="cpp", queries="c cpp", suffixes="h cc cpp cxx hh hpp hxx")

LANGUAGES = {
    "python": Language("python", "python", "python", "py pyi pyw", "python pypy uv", _SELF, hoists=True),
    "javascript": _SCRIPT._replace(has_globals=True),
    "typescript": _TYPED._replace(grammar="typescript.language_typescript", suffixes="ts mts cts"),
    "tsx": _TSX._replace(grammar="typescript.language_tsx", suffixes="tsx"),
    "go": Language("go", "go", "go", "go"),
    "rust": Language("rust", "rust", "rust", "rs", selves={"self": " ()", "Self": ""}),
    "java": Language("java", "java", "java", "java", selves=_THIS, sees_members=True),
    "c": _C,
    # The C++ grammar reads nearly any C header too.
    "cpp": _CPP._replace(selves={"this": " ()"}, sees_members=True),
    "shell": Language("bash", "shell", "shell", "sh bash zsh ksh", "sh bash dash zsh ksh", has_globals=True),
}
_BY_SUFFIX = {f".{suffix}": name for name, row in LANGUAGES.items() for suffix in row.suffixes.split()}
_BY_PROGRAM = {program: name for name, row in LANGUAGES.items() for program in row.programs.split()}
_FIRST_LINE = rb"(?:\xef\xbb\xbf)?#! *(?:\S*/)?(?:env(?: +(?:-\S+|\w+=\S*))* +)?([a-z-]+)[\d.]*(?!\S)"


def language_of(on_disk: str) -> str | None:
    """Return a file's language by its suffix, or else by its first line; None if it is unknown."""
    if suffix := os.path.splitext(on_disk)[1]:
        return _BY_SUFFIX.get(suffix.lower())
    with suppress(OSError):
        if stat.S_ISREG(os.stat(on_disk).st_mode):  # opening a pipe would wait for ever
            with open_to_read(on_disk, buffering=0) as file:
                found = re.match(_FIRST_LINE, file.read(200))
            return _BY_PROGRAM.get(found[1].decode()) if found else None
    return None
