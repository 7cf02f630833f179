"""Secrets among a command's arguments, which have no name beside them and are known only by how they look."""

import re

from graphify.support.named_secrets import MARKER

_WORD = r"""[^\s"'`=:,;|&<>()\[\]{}\\]{6,}"""
_PATH = r"[/~]|\.\.?/|.*\.[a-z]{1,5}$"
_HASH = r"(?i)[0-9a-f]+(?:[~^]\d*)?$"


def without_generated_secrets(command: str, output: str) -> tuple[str, str]:
    """Return the command and its output, with a marker for each argument that looks like a generated secret."""
    secrets = {word for word in re.findall(_WORD, command) if _looks_generated(word)}
    if not secrets:
        return command, output

    def marked(word: re.Match[str]) -> str:
        return MARKER if word[0] in secrets or word[0].rstrip(".") in secrets else word[0]

    return re.sub(_WORD, marked, command), re.sub(_WORD, marked, output)


def _looks_generated(word: str) -> bool:
    if not any(map(str.isdigit, word)) or re.match(_PATH, word):
        return False
    if re.fullmatch(r"[A-Za-z]+\d+[!#]+|[A-Za-z]+[!#]\d+!", word):  # as people make one up: `Summer2024!`
        return True
    parts = re.split(r"[/_.@-]", word)
    if all(not part or re.match(_HASH, part) for part in parts):
        return False
    groups = [part for part in parts if len(part) >= 4 and _is_jumbled(part)]
    return len(groups) > 1 or any(len(part) >= 6 for part in groups)


def _is_jumbled(part: str) -> bool:
    """Letters and digits in no order, unlike `Base64Encoder`, `python3`, `1.2.0rc1` or a hash."""
    if re.match(_HASH, part):
        return False
    numbers = len(re.findall(r"\d+", part))
    if part.islower() or part.isupper():
        return numbers >= 3 or (numbers == 2 and len(part) >= 8 and not re.search("[A-Za-z]{4}", part))
    in_words = sum(map(len, re.findall("[A-Z][a-z]{2,}|^[a-z]{3,}", part)))
    return numbers > 0 and in_words * 2 < sum(map(str.isalpha, part)) + 2 * (numbers - 1)
