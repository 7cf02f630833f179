import sys


def main() -> int:
    """A hook runs at every tool call, so it goes round the command line's imports."""
    from graphify.cli import main as command_line

    return command_line()


if __name__ == "__main__":
    sys.exit(main())
