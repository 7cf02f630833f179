import sys


def main() -> int:
    """A hook runs at every tool call, so it goes round the command line and its imports."""
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"}.intersection(sys.argv):
        from graphify.claude.hooks.process import run_and_exit

        run_and_exit(sys.argv[2:])
    from graphify.cli import main as command_line

    return command_line()


if __name__ == "__main__":
    sys.exit(main())
