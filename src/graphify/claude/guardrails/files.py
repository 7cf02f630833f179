"""Which files a program changes or removes."""

import os
from collections.abc import Iterator
from itertools import pairwise

from graphify.claude.guardrails.git import changed_by_git
from graphify.claude.guardrails.options import has, split, values
from graphify.claude.guardrails.paths import absolute, removal_refusal, write_refusal
from graphify.claude.guardrails.programs import Program

# Each with its options that take a value.
_CHANGE_ALL = {
    "rm": "",
    "unlink": "",
    "shred": "-n -s",
    "tee": "",
    "sponge": "",
    "touch": "-r -d -t",
    "truncate": "-s -r",
}
_TARGET = "-t --target-directory"
_CHANGE_LAST = {
    **dict.fromkeys(("cp", "mv", "ln"), f"{_TARGET} -S"),
    "install": f"{_TARGET} -m -o -g",
    "rsync": "-e -f --exclude --include --filter --exclude-from",
    "scp": "-i -P -o -F -J",
}
_OUTPUT_OPTIONS = {"curl": "-o --output", "wget": "-O --output-document", "sort": "-o --output"}
_EDITORS = {"sed": "-e -f --expression --file", "gsed": "-e -f --expression --file", "perl": "-e -E -M -I"}


def file_refusal(program: Program) -> str | None:
    name, arguments, cwd = program.name, program.arguments, program.cwd
    if name in _CHANGE_ALL or name in _CHANGE_LAST:
        arguments = [one for word in arguments for one in _without_braces(word)]
    reasons = [write_refusal(path, program.command.cwd) for path in program.command.written]
    if name == "rm" and has(split(arguments)[0], "-r -R --recursive"):
        reasons += [removal_refusal(path, cwd) for path in split(arguments)[1] if path]
    reasons += [write_refusal(path, cwd) for path in _changed(name, arguments, cwd) if path]
    return next(filter(None, reasons), None)


def _changed(name: str, arguments: list[str], cwd: str) -> Iterator[str]:
    if name in _CHANGE_ALL:
        yield from split(arguments, _CHANGE_ALL[name])[1]
    elif name in _CHANGE_LAST:
        yield from _copied_to(name, arguments, cwd)
    elif name in _EDITORS:
        # `-i` may have a backup's ending joined to it, or on a Mac an empty word after it.
        words = [word.partition(".")[0] if word.startswith("-") else word for word in arguments if word]
        options, operands = split(words, _EDITORS[name])
        if has(options, "-i --in-place"):
            yield from operands if has(options, "-e -E" if name == "perl" else _EDITORS[name]) else operands[1:]
    elif name in _OUTPUT_OPTIONS:
        yield from values(split(arguments, _OUTPUT_OPTIONS[name])[0], _OUTPUT_OPTIONS[name])
    elif name == "dd":
        yield from (word[3:] for word in arguments if word.startswith("of="))
    elif name == "openssl":
        yield from (path for option, path in pairwise(arguments) if option in ("-out", "-keyout"))
    elif name == "ssh-keygen":
        options = split(arguments, "-f -t -b -C -N -P -m -E")[0]
        if not has(options, "-y -l -L -e -F -B -Y"):  # these only read
            yield options.get("-f", "~/.ssh")
    elif name == "git":
        yield from changed_by_git(arguments)


def _copied_to(name: str, arguments: list[str], cwd: str) -> Iterator[str]:
    options, sources = split(arguments, _CHANGE_LAST[name])
    folders = values(options, _TARGET) if _TARGET in _CHANGE_LAST[name] else []
    if folders:
        target = folders[0]
    elif len(sources) > 1:
        target = sources.pop()
    else:  # as in `ln -s FILE`, which links it from here
        target = ""
    yield target
    if folders or len(sources) > 1 or target.endswith(("/", ".")) or os.path.isdir(absolute(target, cwd)):
        yield from (os.path.join(target, os.path.basename(source)) for source in sources)
    if name == "mv":
        yield from sources


def _without_braces(word: str) -> list[str]:
    """`.env{,.bak}` is two words. One pair of braces is all that is usual."""
    before, _, rest = word.partition("{")
    choices, closed, after = rest.partition("}")
    return [before + one + after for one in choices.split(",")[:50]] if closed and "," in choices else [word]
