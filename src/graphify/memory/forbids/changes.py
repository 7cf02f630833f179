"""Find the files that a shell script writes, moves, deletes or commits, as far as its words show."""

import os
import re
from collections.abc import Iterator
from itertools import islice, pairwise

from graphify.memory.forbids.paths import Change
from graphify.support.shell import Program, has, split, subcommand, values

_MAX_MATCHES = 200  # of one wildcard
# What these write is the agent's own text. Any other program may be a file's generator.
_TEXT_TOOLS = {"", "echo", "printf", "cat", "sed", "awk", "head", "tail", "grep", "sort", "tr", "cut", "jq", "yq", ":"}
_TEXT_TOOLS |= {"perl", "true", "tee", "uniq", "git"}
_NO_GENERATORS = _TEXT_TOOLS | {"rm", "mv", "cp", "ls", "cd", "mkdir", "touch", "sudo", "env", "xargs", "find", "test"}


def changes_by(programs: list[Program]) -> Iterator[Change]:
    """Yield the changes that a script's programs make."""
    for position, program in enumerate(programs):
        is_regenerated = any(later.name not in _NO_GENERATORS for later in programs[position + 1 : position + 20])
        for file in program.command.written:
            yield from _expanded("write", file, program.cwd, by_hand=_writes_own_text(program))
        cwd, named = _named_files(program)
        for kind, file in named:
            is_generated = (
                is_regenerated if kind == "delete" else program.name == "tee" and not _writes_own_text(program)
            )
            yield from _expanded(kind, file, cwd, by_hand=not is_generated)


def _writes_own_text(program: Program) -> bool:
    """Tell whether a pipeline's output is spelled out in the script, and not made by a program that it runs."""
    command = program.command
    while command.source:
        command = command.source
    words = [word for word in command.words if word not in ("sudo", "env") and not re.match(r"\w+=", word)]
    return os.path.basename(words[0] if words else "") in _TEXT_TOOLS or bool(command.given) or "-c" in words[1:2]


def _named_files(program: Program) -> tuple[str, list[tuple[str, str]]]:
    """Return the folder that a program works in, and each kind of change with its file."""
    name, arguments, cwd = program.name, program.arguments, program.cwd
    if name == "git":
        cwd = os.path.join(cwd, *values(split(arguments, "-C -c", mixed=False)[0], "-C"))
        name, arguments = subcommand(arguments, "-C -c --git-dir --work-tree")
        options, files = split(arguments, "-m --message -F --file -C -c --author --date")
        if name in ("add", "stage", "commit"):
            is_dry = has(options, "--dry-run" if name == "commit" else "--dry-run -n")
            return cwd, [] if is_dry else [("commit", file) for file in files]
        if name not in ("rm", "mv") or has(options, "--cached -n --dry-run"):
            return cwd, []
    if name in ("rm", "unlink", "rmdir", "shred", "trash"):
        return cwd, [("delete", file) for file in split(arguments)[1]]
    if name in ("mv", "cp", "install", "ln", "rsync"):
        return cwd, _copied(name, arguments, cwd)
    if name == "find":
        return cwd, [("delete", file) for file in _found_to_delete(arguments)]
    return cwd, [("write", file) for file in _written(name, arguments)]


def _copied(name: str, arguments: list[str], cwd: str) -> list[tuple[str, str]]:
    valued = "-e --exclude --include" if name == "rsync" else "-t --target-directory -m -o -g -S"
    options, files = split(arguments, valued)
    folders = [] if name == "rsync" else values(options, "-t --target-directory")
    if len(files) + len(folders) < 2 or (name == "rsync" and has(options, "-n --dry-run")):
        return []
    *sources, target = files + folders[:1]
    is_folder = folders or len(sources) > 1 or target.endswith("/") or os.path.isdir(os.path.join(cwd, target))
    written = [os.path.join(target, os.path.basename(source)) for source in sources] if is_folder else [target]
    return [("write", file) for file in written] + [("delete", file) for file in sources if name == "mv"]


def _written(name: str, arguments: list[str]) -> list[str]:
    if name in ("tee", "sponge", "truncate", "touch"):
        return split(arguments, "-s --size -r --reference -d -t")[1]
    if name in ("sed", "gsed", "perl"):
        # `-i.bak` has a suffix, and macOS wants an empty word after `-i`.
        words = [re.sub(r"^(-[a-zA-Z0]*i)[.~_].*", r"\1", word) for word in arguments if word]
        options, files = split(words, "-e --expression -f --file" + (" -M -I -E" if name == "perl" else ""))
        has_script = has(options, "-e --expression -f --file" + (" -E" if name == "perl" else ""))
        return files[0 if has_script else 1 :] if has(options, "-i --in-place") else []
    if name == "dd":
        return [word.removeprefix("of=") for word in arguments if word.startswith("of=")]
    if name == "patch":
        options, files = split(arguments, "-i -p -o -d")
        return [] if has(options, "--dry-run -o -d") else files[:1]
    return []


def _found_to_delete(arguments: list[str]) -> list[str]:
    """Return what `find` deletes, if its only test is a name."""
    removes = "-delete" in arguments or ("-exec" in arguments and "rm" in arguments)
    tests = {word for word in arguments if word.startswith("-") or word == "!"} - {"-delete", "-exec", "-f", "-rf"}
    if not removes or not tests <= {"-name", "-type"}:
        return []
    folder = "." if arguments[0].startswith("-") else arguments[0]
    names = [name for test, name in pairwise(arguments) if test == "-name"]
    return [os.path.join(folder, name) for name in names] or [folder]


def _expanded(kind: str, file: str, cwd: str, *, by_hand: bool) -> Iterator[Change]:
    """Yield the change for a word, and for each file that its wildcards or braces stand for."""
    if not file or "\0" in file + cwd or file.startswith("$"):
        return
    braces = re.fullmatch(r"([^{]*)\{([^{},]*,[^{}]*)\}(.*)", file)
    names = [braces[1] + choice + braces[3] for choice in braces[2].split(",")] if braces else [file]
    for path in (os.path.join(cwd, name) for name in names):
        yield Change(kind, path, by_hand=by_hand)
        if re.search(r"[*?\[]", file):
            from glob import iglob  # few calls need it

            yield from (Change(kind, found, by_hand=by_hand) for found in islice(iglob(path), _MAX_MATCHES))
