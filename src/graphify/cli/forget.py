"""`graphify forget`."""

from argparse import ArgumentParser, Namespace

from graphify.cli.console import plain, print_json
from graphify.cli.options import vault_to_write
from graphify.errors import GraphifyError
from graphify.memory.lifecycle import archive
from graphify.memory.memories import find_memory
from graphify.memory.writer import Writer
from graphify.notes.paths import is_elsewhere
from graphify.views.refresh import write_memories

EXAMPLE = "graphify forget m3f9a0c41d2"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the memory's id, or its note's name")
    parser.add_argument("--purge", action="store_true", help="erase it for good, from exports and maps too")


def run(options: Namespace) -> None:
    root = vault_to_write(options)

    def archived(writer: Writer) -> dict[str, str]:
        memory = find_memory(writer.db, writer.settings, options.id)
        return {"id": memory.id, "path": archive(writer, memory, "forgotten"), "status": "archived"}

    if options.purge:
        from graphify.purging.steps import purge

        result = purge(root, options.id)._asdict() | {"status": "purged"}
    elif is_elsewhere(options.id):
        raise GraphifyError(f"{options.id}: has no note here to archive; --purge erases it for all who share it")
    else:
        result = write_memories(root, archived)
    if options.json:
        print_json(result)
    else:
        print(plain(f"{result['status'].capitalize()} {result['id']}: {result['path']}"))
