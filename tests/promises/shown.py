"""Whether the user docs show a line of `surface.txt`. What they do not show is not promised."""

import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
FOR_DEVELOPERS = ("architecture.md", "benchmarks.md", "development.md")


@cache
def user_docs():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    return {page.name: page.read_text(encoding="utf-8") for page in pages if page.name not in FOR_DEVELOPERS}


@cache
def code_on(page):
    """Return the names that a page writes as code or in a heading."""
    return names_in(" ".join(re.findall(r"(?ms)^ *```.*?^ *```|`[^`\n]+`|^#+ [^\n]*", user_docs()[page])))


def names_in(text):
    return set(re.findall(r"-{0,2}\w[\w-]*", text))


def is_shown(line):
    """One page must have all the names in the line, such as a command and its JSON key."""
    kind, _, rest = line.partition(" ")
    if kind.startswith("route"):  # routes.md refers to /openapi.json, which these lines come from
        return True
    if kind == "python":
        rest = re.sub(r" (keyword|argument \d+)|\.__init__|=.*", "", rest)
        owner, _, member = rest.partition(".")
        if rest.startswith("Vault"):
            return names_in(rest) <= code_on("python.md")
        # A result has its command's JSON keys as fields.
        return owner in code_on("python.md") and names_in(member) <= code_on("python.md") | code_on("commands.md")
    if kind == "command":
        command, option, *choice = rest.split()
        if choice and not any(choice[0] in names_in(text) for text in user_docs().values()):
            return False
        rest = f"{command} {option}" if option.startswith("-") else command  # a program writes no placeholder
    return any(names_in(rest) <= code_on(page) for page in user_docs())
