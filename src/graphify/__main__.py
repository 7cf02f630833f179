import atexit
import gc
import os
import sys


def main() -> int:
    """A hook runs at every tool call, so it goes round the command line and its imports."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for our small matrices, threads cost more than they save
    gc.set_threshold(100_000)  # imports and builds make many objects and almost no cycles
    if sys.platform == "win32":
        os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112  # or we would run a project's git.exe
        if sys.stdout is None and sys.executable.lower().endswith("pythonw.exe"):
            from graphify.support.windowless import run_without_window

            return run_without_window(sys.argv[1:])
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"}.intersection(sys.argv):
        _run_hook(sys.argv[2:])
    if not sys.argv[1:] and _is_given_an_event():
        sys.exit("graphify's hooks need Claude Code 2.1.139 or later; run `claude update`")
    status: list[int] = []
    if sys.argv[1:2] in (["recall"], ["ask"], ["build"], ["remember"]):
        atexit.register(_exit_at_once, status)  # the first to be registered runs last
    status.append(_run_command())
    return status[0]


def _run_hook(arguments: list[str]) -> None:
    from graphify.support.project_hooks import IF_MISSED, missed_options

    if IF_MISSED in arguments:  # this one is started in every project, so it loads no more until it is needed
        folder = os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR") or ".")
        if (options := missed_options(folder, arguments[0])) is None:
            sys.stdin.buffer.read()  # a client whose input is not taken reports an error
            os._exit(0)
        arguments += options
    from graphify.interfaces.claude.hooks import run_and_exit

    run_and_exit(arguments)


def _is_given_an_event() -> bool:
    """A client that does not know a hook's `args` leaves them out, and would hand our help text to its model."""
    is_from_client = "CLAUDE_PROJECT_DIR" in os.environ and not sys.stdin.isatty()
    return is_from_client and b'"hook_event_name"' in sys.stdin.buffer.read()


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
