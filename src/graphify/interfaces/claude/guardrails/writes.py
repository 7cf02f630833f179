"""Which files a program changes, as far as its arguments tell."""

import os
from collections.abc import Iterator
from itertools import pairwise

from graphify.interfaces.claude.guardrails.paths import absolute, without_braces
from graphify.support.credentials import is_credential_file, is_in_credential_folder, is_template
from graphify.support.shell import GIT_OPTIONS, Program, has, split, subcommand, values

# Each with its options that take a value.
_CHANGE_ALL = {
    "rm": "",
    "unlink": "",
    "shred": "-n -s",
    "tee": "",
    "sponge": "",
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


def changed_files(program: Program, earlier: list[Program]) -> Iterator[str]:
    """Yield the paths that a program writes, replaces or removes. `earlier` are the programs before it."""
    name, arguments = program.name, program.arguments
    if name in _CHANGE_ALL:
        yield from split(without_braces(arguments), _CHANGE_ALL[name])[1]
    elif name in _CHANGE_LAST:
        for path in _copied_to(name, without_braces(arguments), program.cwd):
            if not (name == "cp" and is_credential_file(path) and _only_starts_file(program, earlier, path)):
                yield path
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
        yield from _changed_by_git(arguments)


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


def _only_starts_file(program: Program, earlier: list[Program], path: str) -> bool:
    """Whether `cp` makes a file from a template or from another of its kind, and overwrites nothing."""
    options, operands = split(without_braces(program.arguments), _CHANGE_LAST["cp"])
    file = absolute(path, program.cwd)
    if not operands or not (is_template(operands[0]) or is_credential_file(operands[0])):
        return False
    if is_in_credential_folder(file):
        return False
    if has(options, "-n --no-clobber") or options.get("--update") == "none":
        return True
    is_new = os.path.isdir(os.path.dirname(file)) and not os.path.lexists(file)
    return is_new or (bool(earlier) and _checks_absence(earlier[-1], program.command.joined_by, path))


def _checks_absence(program: Program, joined_by: str, path: str) -> bool:
    """Whether the next command runs only if a file is missing, as after `[ -f .env ] ||` or `if [ ! -f .env ]`."""
    if program.name not in ("test", "[", "[[") or path not in program.arguments:
        return False
    return has(split(program.arguments)[0], "-e -f -s") and ("!" in program.arguments) != (joined_by == "||")


def _changed_by_git(arguments: list[str]) -> list[str]:
    action, rest = subcommand(arguments, GIT_OPTIONS)
    options, operands = split(rest, "-s --source")
    if action == "checkout" and "--" in rest:  # without it, the word may be a branch
        return rest[rest.index("--") + 1 :]
    only_in_index = has(options, "--cached -S --staged") and not has(options, "-W --worktree")
    return operands if action in ("rm", "mv", "restore") and not only_in_index else []
