"""Count the files that a user may expect in the graph, but that no installed reader takes."""

import json
import re
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from graphify.notes.paths import extension
from graphify.support.words import counted

if TYPE_CHECKING:  # the workers that parse need no database
    from graphify.index.database import Index

_NOT_EXPECTED = {
    "settings": "json jsonc json5 yaml yml toml ini cfg conf config properties xml plist lock lockb sum mod work "
    "webmanifest tsbuildinfo typed in cmake mk gradle csproj sln pbxproj xcconfig iml dockerfile service base",
    "data": "csv tsv jsonl ndjson geojson parquet arrow avro db sqlite sqlite3 dat log snap golden patch diff map "
    "npy npz pkl pickle h5 pt pth onnx safetensors gguf po pot mo crt cer pub sig asc",
    "assets": "css scss sass less styl svg ico icns cur psd woff woff2 ttf otf eot glb gltf",
    "binaries": "a o so dll dylib exe lib bin wasm node class jar war pyc pyd pdb whl egg zip gz tgz bz2 xz zst tar "
    "rar dmg iso deb rpm apk",
    "leftovers": "bak old orig tmp swp out example sample template dist",
}
_IGNORED = frozenset(" ".join(_NOT_EXPECTED.values()).split())
_LIKE_A_TYPE = re.compile(r"[a-z][a-z\d+]{0,9}")  # not the end of `notes-1.2`


class Unread(NamedTuple):
    """How many files were not read."""

    types: Counter[str]  # by suffix, with its dot
    lacking: Counter[str]  # by the missing extra that would read them

    def add(self, path: str, extra: str = "") -> None:
        """Count a file, unless it is of a type that nobody expects to be read, such as a font or a lock file."""
        suffix = extension(path)
        if extra:
            self.lacking[extra] += 1
        if suffix not in _IGNORED and _LIKE_A_TYPE.fullmatch(suffix):
            self.types[f".{suffix}"] += 1

    def commonest_first(self) -> dict[str, int]:
        """Return the count of each type."""
        return dict(sorted(self.types.items(), key=lambda item: (-item[1], item[0])))

    def notice(self, extra: str) -> str:
        """Say how many files a missing extra would read, and how to install it."""
        from graphify.sources.readers import EXTRAS
        from graphify.support.extras import install_command

        files = counted(self.lacking[extra], EXTRAS[extra])
        return f"{files} not read, as the `{extra}` extra is not installed; run {install_command(extra)}"

    def notices(self) -> list[str]:
        """Return the notice of each missing extra."""
        return list(map(self.notice, sorted(self.lacking)))

    def as_json(self) -> str:
        """Return the counts as the index stores them."""
        return json.dumps(self, sort_keys=True)


def stored_unread(index: "Index") -> Unread:
    """Return the counts of the last refresh."""
    types, lacking = json.loads(index.read_meta("unread") or "[{}, {}]")
    return Unread(Counter(types), Counter(lacking))
