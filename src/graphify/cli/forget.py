"""`graphify forget`."""

from argparse import ArgumentParser, Namespace

from graphify.cli.console import plain, print_json
from graphify.cli.options import vault_to_write
from graphify.errors import GraphifyError
from graphify.learnings.erasing import erase_from_queue
from graphify.memory.lifecycle import archive
from graphify.memory.memories import find_memory
from graphify.memory.purge import purge
from graphify.memory.reading import said_in
from graphify.memory.writer import Writer
from graphify.nightly.shared.erasing import purge_only_shared, purge_shared
from graphify.notes.paths import SHARED, is_elsewhere
from graphify.views.refresh import write_memories

EXAMPLE = "graphify forget m3f9a0c41d2"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the memory's id, or its note's name")
    parser.add_argument("--purge", action="store_true", help="erase it for good, from the index too")


def run(options: Namespace) -> None:
    root, texts = vault_to_write(options), list[str]()

    def work(writer: Writer) -> dict[str, str]:
        memory = find_memory(writer.db, writer.settings, options.id)
        if not options.purge:
            return {"id": memory.id, "path": archive(writer, memory, "forgotten"), "status": "archived"}
        if options.id not in (memory.id, memory.path):  # a name is matched loosely, and this cannot be undone
            raise GraphifyError(f"--purge takes an id or a whole path; for {memory.path} that is {memory.id}")
        texts.extend([memory.text_of("trigger"), said_in(writer, memory)])
        erase_from_queue(writer, memory)
        purge(writer, memory)
        return {"id": memory.id, "path": memory.path, "status": "purged"}

    if is_elsewhere(options.id):
        if not options.purge:
            raise GraphifyError(f"{options.id}: has no note here to archive; --purge erases it for all who share it")
        result = {"id": options.id.removeprefix(SHARED), "path": options.id, "status": "purged"}
        purge_only_shared(root, result["id"])
    else:
        result = write_memories(root, work)
        if options.purge:  # afterwards, so that no other writer waits for the server
            purge_shared(root, result["id"], texts)
    if options.json:
        print_json(result)
    else:
        print(plain(f"{result['status'].capitalize()} {result['id']}: {result['path']}"))
