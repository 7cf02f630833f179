"""Calls that could not be resolved, matched by name alone."""

from collections import defaultdict
from collections.abc import Iterable

from graphify.sources.code.modules import File

MAX_CANDIDATES = 3
_COMMON = """abs accept add addall all and any append apply args assert at back begin bind build bytes call cancel cap
cast catch cd check clear clone close cmp collect commit compare compareto compile concat connect contains containskey
copy count create data debug decode default delete describe destroy difference discard done drop dump dumps each echo
emit empty encode end endswith entries eq equal equals err error eval every exec execute exists exit expect extend
fetch fill filter finally find first flatten flush fmt foreach format free from front get getattr getmessage getname
gettype getvalue group handle has hash hashcode hasnext help id includes index indexof info init insert intersection
into is isempty isfile isdir it items iter iterator join json key keys kind last len length list load loads lock log
lower main make map match matches max merge min mkdir move name new next none ok on once open or parse path peek pop
popitem popleft print printf println process push pushback put range read readline readlines recv reduce register
reject release remove render replace require reset resolve result reverse run save search seek send set setdefault
settimeout setup setvalue shift size slice some sort splice split start startswith status step stop str stream string
strip sub sum swap take tell test text then tojson tolist tostring trim type union unlock unshift unwrap update upper
usage use valid validate value valueof values visit wait walk warn warning with wrap write writeline asref asstr"""
COMMON = frozenset(_COMMON.split())


class Guesses:
    """Only within one repository. A name that is also called on something from outside is taken to be that one."""

    def __init__(self, files: Iterable[File], foreign: set[tuple[str, str]]) -> None:
        self._named: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for file in files:
            for symbol in file.symbols:
                if symbol.type != "method" and (symbol.type != "function" or symbol.parent >= 0 or symbol.is_private):
                    continue
                name = symbol.name.rpartition(".")[2]
                is_common = len(name) < 3 or name.startswith("__") or name.replace("_", "").lower() in COMMON
                if not is_common and (symbol.type == "function" or (file.repository, name) not in foreign):
                    self._named[file.repository, symbol.type, name].append(f"{file.path}::{symbol.name}")

    def candidates(self, file: File, kind: str, name: str) -> list[str]:
        found = self._named.get((file.repository, kind, name), [])
        return found if len(found) <= MAX_CANDIDATES else []
