import atexit
import gc
import os
import sys


def main() -> int:
    """A hook runs at every tool call, so it goes round the command line and its imports."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for our small matrices, threads cost more than they save
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"}.intersection(sys.argv):
        from graphify.interfaces.claude.hooks import run_and_exit

        run_and_exit(sys.argv[2:])
    status: list[int] = []
    if sys.argv[1:2] in (["recall"], ["ask"], ["build"]):
        atexit.register(_exit_at_once, status)  # the first to be registered runs last
    status.append(_run_command())
    return status[0]


def _run_command() -> int:
    from graphify.interfaces.cli import main as command_line

    try:
        return command_line()
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        print(f"error: unexpected {cause}; PYTHONDEVMODE=1 shows where, for a bug report", file=sys.stderr)
        return 1
    finally:
        gc.freeze()  # spares the exit a search for cycles


def _exit_at_once(status: list[int]) -> None:
    """After a success, skip taking the modules and the model's runtime apart, which is a twentieth of a recall."""
    if status == [0]:  # so the output has been flushed
        os._exit(0)


if __name__ == "__main__":
    sys.exit(main())
