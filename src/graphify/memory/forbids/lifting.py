"""Tell whether a tool call would retire, change or set aside a rule. Nothing is run."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.memory.forbids.changes import changes_by
from graphify.memory.forbids.overrides import reverses
from graphify.memory.memories import Memory, find_memories, find_memory
from graphify.memory.neighbours import find_nearby_notes
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text
from graphify.support.decisions import SHELL_TOOLS
from graphify.support.shell import Program, TooComplexError, has, programs_in, split, values

_VALUED = (
    "--type --tag --supersedes --until --forbids --project --source --confidence --importance --title --domain"
    " --feature --trigger --solution --example --example-at --vault --keep"
)


class _Request(NamedTuple):
    """What a call does to the vault's memories."""

    names: tuple[str, ...] = ()  # ids, names or paths of those that it retires or changes
    files: tuple[str, ...] = ()  # that it writes, moves or deletes
    text: str = ""  # that it stores
    sets_limits: bool = False  # it gives that text a `forbids` or a last day
    overridden_key: str = ""


def lifted_by(
    reader: Reader, rules: list[Memory], tool: str, arguments: Mapping[str, object], *, cwd: str
) -> list[Memory]:
    """Return those of the rules that may stop less once the call has run in the folder `cwd`."""
    requests = list(_requests(tool, arguments, cwd))
    return [rule for rule in rules if any(_lifts(reader, request, rule) for request in requests)]


def _requests(tool: str, arguments: Mapping[str, object], cwd: str) -> Iterator[_Request]:
    if tool.startswith("mcp__"):
        yield _of_memory_tool(arguments)
    elif tool in SHELL_TOOLS:
        with suppress(TooComplexError):
            script = str(arguments.get("command")).replace("\0", "")
            programs = list(programs_in(script, cwd, shell=SHELL_TOOLS[tool]))
            yield _Request(files=tuple(change.path for change in changes_by(programs) if change.kind != "commit"))
            yield from map(_of_program, programs)
    else:
        yield _Request(files=(os.path.join(cwd, str(arguments.get("file_path"))).replace("\0", ""),))


def _of_memory_tool(arguments: Mapping[str, object]) -> _Request:
    metadata = arguments.get("metadata")
    given = {**arguments, **(metadata if isinstance(metadata, dict) else {})}
    supersedes = given.get("supersedes")
    names = [given.get("id"), *(supersedes if isinstance(supersedes, list) else [supersedes])]
    return _Request(
        names=tuple(name.strip() for name in names if isinstance(name, str)),
        text=str(given.get("content") or ""),
        sets_limits=given.get("forbids") is not None or bool(given.get("until")),
        overridden_key=str(given.get("preference_key") or "") if given.get("isOverride") else "",
    )


def _of_program(program: Program) -> _Request:
    words = [program.name, *program.arguments]
    if words[1:3] == ["-m", "graphify"]:
        words = words[2:]
    if words[0] != "graphify":
        return _Request()
    options, operands = split(words[2:], _VALUED)
    if words[1:2] == ["forget"] or (words[1:2] == ["settle"] and values(options, "--keep") != ["both"]):
        return _Request(names=tuple(operands))
    if words[1:2] == ["remember"]:
        names = tuple(values(options, "--supersedes"))
        return _Request(names=names, text=" ".join(operands), sets_limits=has(options, "--forbids --until"))
    return _Request()


def _lifts(reader: Reader, request: _Request, rule: Memory) -> bool:
    note = os.path.realpath(reader.root / reader.on_disk(rule.path))
    if note in map(os.path.realpath, request.files) or any(_means(reader, name, rule) for name in request.names):
        return True
    if request.overridden_key and request.overridden_key.split() == rule.text_of("preference_key").split():
        return True
    if not request.text:
        return False
    if request.sets_limits and find_nearby_notes(reader, request.text, reader.project).duplicate == rule:
        return True
    return reverses(request.text, memory_text(reader, rule))


def _means(reader: Reader, name: str, rule: Memory) -> bool:
    if name in (rule.id, rule.path):
        return True
    if not name or find_memories(reader.index, reader.settings, memory_ids=[name]):
        return False
    try:
        return find_memory(reader.index, reader.settings, name).path == rule.path
    except GraphifyError:
        return False
