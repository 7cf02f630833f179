"""`graphify forget`."""

from argparse import ArgumentParser, Namespace

from graphify.cli.console import plain, print_json
from graphify.cli.options import vault_to_write
from graphify.errors import GraphifyError
from graphify.memory.lifecycle import archive
from graphify.memory.memories import find_memory
from graphify.memory.purge import purge
from graphify.memory.writer import Writer
from graphify.views.refresh import write_memories

EXAMPLE = "graphify forget m3f9a0c41d2"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the memory's id, or its note's name")
    parser.add_argument("--purge", action="store_true", help="erase it for good, from the index too")


def run(options: Namespace) -> None:
    def work(writer: Writer) -> dict[str, str]:
        memory = find_memory(writer.db, writer.settings, options.id)
        if not options.purge:
            return {"id": memory.id, "path": archive(writer, memory, "forgotten"), "status": "archived"}
        if options.id not in (memory.id, memory.path):  # a name is matched loosely, and this cannot be undone
            raise GraphifyError(f"--purge takes an id or a whole path; for {memory.path} that is {memory.id}")
        purge(writer, memory)
        return {"id": memory.id, "path": memory.path, "status": "purged"}

    result = write_memories(vault_to_write(options), work)
    if options.json:
        print_json(result)
    else:
        print(plain(f"{result['status'].capitalize()} {result['id']}: {result['path']}"))
