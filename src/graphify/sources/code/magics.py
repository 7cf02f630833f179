"""Take out of a notebook's cell what is meant for the kernel, and is no code: magics, shell lines and `help?`."""

import re

_CELL_MAGIC = re.compile(r"(?:[ \t]*+(?:#.*)?\n)*+[ \t]*+%%(\w*)")
_RUN_THEIR_CELL = frozenset({"time", "timeit", "capture", "prun", "debug", "memit", "python", "python3"})
_MAGIC = re.compile(
    r"""(?P<indent>[ \t]*+)
    (?: (?P<assigned>[\w., ]++=[ \t]*+)? [%!] | \? | [\w.*]++\?\??[ \t]*+$
      | (?:pip|conda|mamba|cd|ls|cat|mkdir|run)[ ]++[\w~/-] )
    (?:\\\n|.)*+""",
    re.VERBOSE | re.MULTILINE,
)
# What decides where a Python statement ends: comments, strings, brackets and line ends.
_TOKEN = re.compile(
    r"""\#.*+ | (?P<triple>'''|\"\"\") (?s:\\.|.)*? (?:(?P=triple)|\Z)
    | '(?:[^'\\\n]|\\(?s:.))*+'? | "(?:[^"\\\n]|\\(?s:.))*+"? | \\\n | [()\[\]{}\n]""",
    re.VERBOSE,
)


def without_magics(cell: str, language: str) -> str:
    """Return the cell's code. Every line keeps its number."""
    if (magic := _CELL_MAGIC.match(cell)) and magic[1] not in _RUN_THEIR_CELL:  # such as `%%sql` or `%%bash`
        return "\n" * cell.count("\n")
    if language != "python":
        return re.sub(r"(?m)^(?:%|![a-z]+ ).*", "", cell)
    kept = []
    at = 0
    while at < len(cell):
        if found := _MAGIC.match(cell, at):  # something must stay, or a loop around it would have no body
            kept.append(f"{found['indent']}{found['assigned'] or ''}None" + "\n" * found[0].count("\n"))
            at = found.end()
        end = _end_of_statement(cell, at)
        kept.append(cell[at:end])
        at = end
    return "".join(kept)


def _end_of_statement(code: str, start: int) -> int:
    """Within a string or brackets, a line that starts with `%` or `!=` is no magic."""
    depth = 0
    for token in _TOKEN.finditer(code, start):
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if token[0] == "\n" and depth <= 0:
            return token.end()
    return len(code)
