"""`graphify reinforce`."""

from argparse import ArgumentParser, Namespace

from graphify import feedback
from graphify.cli.console import plain, print_json
from graphify.cli.options import vault_to_write
from graphify.memory.lifecycle import reinforce
from graphify.memory.memories import find_memory
from graphify.memory.writer import Writer
from graphify.views.refresh import write_memories

EXAMPLE = "graphify reinforce m3f9a0c41d2"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the memory's id, or its note's name")


def run(options: Namespace) -> None:
    def work(writer: Writer) -> dict[str, object]:
        memory = find_memory(writer.db, writer.settings, options.id)
        memory_id, times = reinforce(writer, memory)
        if not memory.active:
            feedback.warn(f"{memory.path}: is retired, and stays so")
        return {"id": memory_id, "path": memory.path, "reinforced": times}

    result = write_memories(vault_to_write(options), work)
    if options.json:
        print_json(result)
    else:
        print(plain("Reinforced {id}, now {reinforced}: {path}".format_map(result)))
