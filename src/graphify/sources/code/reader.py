"""Read one code file."""

import re
from pathlib import Path

from graphify.encoding import valid_unicode
from graphify.named_secrets import MARKER
from graphify.sources.code.extract import Extractor
from graphify.sources.code.languages import LANGUAGES, language_of
from graphify.sources.code.prose import STAND_IN, Prose
from graphify.sources.code.syntax import matches
from graphify.sources.code.text import read_text
from graphify.sources.reading import BadFile, Reading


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
