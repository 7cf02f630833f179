"""Tell a command's options from its operands."""


def split(arguments: list[str], valued: str = "", mixed: bool = True) -> tuple[dict[str, str], list[str]]:
    """`-rf` gives `-r` and `-f`. `valued` lists the options that take a value, with spaces between.

    Without `mixed`, the options end at the first operand, as they do before a subcommand.
    """
    options: dict[str, str] = {}
    operands: list[str] = []
    takes_value, words = valued.split(), iter(arguments)
    for word in words:
        if word == "--":
            break
        if word.startswith("--"):
            name, equals, value = word.partition("=")
            options[name] = next(words, "") if name in takes_value and not equals else value
        elif word.startswith("-") and word != "-":
            for end, letter in enumerate(word[1:], 2):
                if f"-{letter}" in takes_value:
                    options[f"-{letter}"] = word[end:] or next(words, "")
                    break
                options[f"-{letter}"] = ""
        else:
            operands.append(word)
            if not mixed:
                break
    return options, [*operands, *words]


def subcommand(arguments: list[str], valued: str = "") -> tuple[str, list[str]]:
    name, *rest = split(arguments, valued, mixed=False)[1] or [""]
    return name, rest


def has(options: dict[str, str], names: str) -> bool:
    return not options.keys().isdisjoint(names.split())


def values(options: dict[str, str], names: str) -> list[str]:
    return [options[name] for name in names.split() if name in options]
