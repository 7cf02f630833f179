"""Write an export to a temporary file in a thread, so that rendering never waits for the disk."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from pathlib import Path
from queue import SimpleQueue
from zlib import crc32

from graphify.export.output import Draft, with_checksum
from graphify.support.atomic import draft_file


@contextmanager
def drafting(path: Path, chunks: Iterable[bytes]) -> Iterator[Callable[[], Draft]]:
    """Render the chunks of the export at `path`, and yield the call that waits until its draft is on the disk.

    A draft that has not been moved by the end of the block is deleted.
    """
    queue: SimpleQueue[bytes | None] = SimpleQueue()
    checksum = 0

    def summed() -> Iterator[bytes]:
        nonlocal checksum
        for block in _blocks(queue):
            checksum = crc32(block, checksum)
            yield block

    def finish() -> Draft:
        file = written.result()
        return Draft(file, checksum)

    with ExitStack() as cleanup, ThreadPoolExecutor(1) as thread:
        # The context has the limit on the file's permissions.
        written = thread.submit(copy_context().run, cleanup.enter_context, draft_file(path, summed()))
        try:
            for chunk in with_checksum(path.name, chunks):
                queue.put(chunk)
        finally:
            queue.put(None)
        yield finish


def _blocks(queue: SimpleQueue[bytes | None]) -> Iterator[bytes]:
    """Yield all that has come meanwhile as one block, up to the None that ends it.

    After each write the thread waits some milliseconds for the interpreter's lock, so it has to write seldom.
    """
    while True:
        chunks = [queue.get()]
        chunks += [queue.get() for _ in range(queue.qsize())]
        yield b"".join(filter(None, chunks))
        if chunks[-1] is None:
            return
