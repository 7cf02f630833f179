"""The file of known findings. It holds their fingerprints and no text, so it can be committed with a vault."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from graphify.analysis.lint.findings import Problem
from graphify.errors import GraphifyError
from graphify.memory.files import Files
from graphify.notes.paths import kind_of

FORMAT = "graphify lint baseline"
VERSION = 1

Known = Counter[str]  # how many findings have each fingerprint


def read_baseline(file: Path) -> Known | None:
    """Return what a baseline, or the saved output of `lint --json`, knows. None if there is no such file."""
    if not os.path.lexists(file):
        return None
    if not file.is_file():
        raise GraphifyError(f"{file}: is not a baseline")
    try:
        return _parse(file, file.read_bytes(), may_be_output=True)
    except OSError as error:
        raise GraphifyError(f"{file}: cannot be read: {error.strerror}") from error


def write_baseline(file: Path, known: Known) -> None:
    """Create the baseline, or replace it. Any other file is left as it is."""
    real = Path(os.path.realpath(file))
    if kind_of(real.name):
        raise GraphifyError(f"{file}: would be a note or an attachment; give the baseline a name such as lint.json")
    # One entry a line, in order, so that git can merge two people's updates.
    content = json.dumps({"format": FORMAT, "version": VERSION, "known": dict(sorted(known.items()))}, indent=1) + "\n"

    def change(old: str) -> str:
        _parse(file, old, may_be_output=False)
        return content

    Files(real.parent, set()).edit(real.name, change, start=content)


def split_known(problems: Iterable[Problem], known: Known) -> tuple[list[Problem], list[Problem]]:
    """Return the new problems and the known ones. Of more alike than are known, the last are taken to be new."""
    left = known.copy()
    new: list[Problem] = []
    old: list[Problem] = []
    for problem in problems:
        fingerprint = problem.fingerprint
        (old if left[fingerprint] > 0 else new).append(problem)
        left[fingerprint] -= 1
    return new, old


def _parse(file: Path, content: str | bytes, *, may_be_output: bool) -> Known:
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError):
        stored = None
    match stored:
        case {"format": str(name), "version": int(version)} if name == FORMAT and version > VERSION:
            raise GraphifyError(f"{file}: is from a newer graphify; upgrade to read it")
        case {"format": str(name), "version": int(), "known": dict(known)} if name == FORMAT:
            if all(isinstance(count, int) for count in known.values()):
                return Counter(known)
        case {"findings": list(findings)} if may_be_output:
            if all(isinstance(finding, dict) and isinstance(finding.get("fingerprint"), str) for finding in findings):
                return Counter(finding["fingerprint"] for finding in findings)
    raise GraphifyError(f"{file}: is not a baseline that `lint` wrote, so it is left alone; name a new file")
