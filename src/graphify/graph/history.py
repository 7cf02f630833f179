"""What the last build decided about communities, so that the next one can keep their ids and names."""

from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from graphify import feedback
from graphify.folders import vault_folder
from graphify.graph.algorithms import ALGORITHMS, Method
from graphify.state_files import DamagedError, read_state_file, write_state_file

HISTORY_VERSION = 1


class Record(NamedTuple):
    """One community."""

    name: str = ""
    named_after: tuple[str, ...] = ()  # the name holds for as long as these nodes are members
    family: int | None = None  # shared by the parts of a community that was split
    loose: str = ""  # the name, if this only gathers nodes that belong nowhere
    given: str = ""  # the user's name for it, which is shown in place of ours


class History(NamedTuple):
    method: Method
    records: dict[int, Record]
    community_of: dict[str, int]
    lodgers: frozenset[str]  # nodes that were only put beside their neighbours, and never clustered
    signatures: dict[str, int]  # of each node's ties, to tell whose have changed
    drift: int  # how many such changes there were since the communities were last checked against new ones
    next_id: int  # an id is never given twice


def history_file(root: Path) -> Path:
    return vault_folder("state", root) / "communities.json"


def maps_file(root: Path) -> Path:
    """Exists once maps have been written, in which the user may rename a community."""
    return vault_folder("state", root) / "maps.json"


def no_history() -> History:
    return History(Method(), {}, {}, frozenset(), {}, 0, 0)


def read_history(path: Path, fresh: bool = False) -> History:
    """With `fresh` there is none, but a later version's file is still an error, so that it is not written over."""
    try:
        history = read_state_file(path, HISTORY_VERSION, _parse)
    except DamagedError as error:
        if not fresh:
            feedback.warn(f"{error}; communities get new ids and names")
        return no_history()
    return history if history and not fresh else no_history()


def _parse(stored: dict[str, Any]) -> History:
    given = stored.get("given", {})
    records = {
        int(key): Record(name, tuple(after), family, loose, given.get(key, ""))
        for key, (name, after, family, loose) in stored["records"].items()
    }
    history = History(
        Method(stored["algorithm"], float(stored["resolution"])),
        records,
        {node: community for node, (community, _) in stored["nodes"].items()},
        frozenset(stored["lodgers"]),
        {node: signature for node, (_, signature) in stored["nodes"].items()},
        int(stored["drift"]),
        int(stored["next_id"]),
    )
    if not _is_sound(history):
        raise ValueError
    return history


def write_history(path: Path, history: History) -> None:
    stored = {
        **history.method._asdict(),
        "drift": history.drift,
        "next_id": history.next_id,
        "lodgers": sorted(history.lodgers),
        "records": {str(key): record[:4] for key, record in history.records.items()},
        "given": {str(key): record.given for key, record in history.records.items() if record.given},
        "nodes": {node: (community, history.signatures[node]) for node, community in history.community_of.items()},
    }
    write_state_file(path, HISTORY_VERSION, stored)


def _is_sound(history: History) -> bool:
    method, records = history.method, history.records
    return (
        method.algorithm in ALGORITHMS
        and 0 < method.resolution < inf
        and all(type(community) is int and community in records for community in history.community_of.values())
        and all(type(signature) is int for signature in history.signatures.values())
        and all(
            0 <= number < history.next_id
            and all(isinstance(text, str) for text in (name, loose, given, *named_after))
            and isinstance(family, int | None)
            for number, (name, named_after, family, loose, given) in records.items()
        )
    )
