"""The package's optional extras."""

import sys
from importlib.util import find_spec
from pathlib import Path

# A module that each one installs.
MODULES = {
    "code": "tree_sitter",
    "docs": "w3lib",
    "media": "ctranslate2",
    "neo4j": "neo4j",
    "ocr": "rapidocr",
    "postgres": "psycopg",
    "serve": "fastapi",
}
# pipx and uv each leave a file in the environment that they make, which a plain `pip` would not reach.
_TOOLS = {"pipx_metadata.json": "pipx install --force", "uv-receipt.toml": "uv tool install"}


def install_command(extra: str) -> str:
    """Return the command that installs an extra. The package is not on PyPI, so it is run in a clone."""
    for marker_file, tool in _TOOLS.items():
        if Path(sys.prefix, marker_file).exists():  # they keep only the extras that were named last
            wanted = sorted({extra, *(name for name, module in MODULES.items() if find_spec(module))})
            return f"`{tool} '.[{','.join(wanted)}]'` in graphify's clone"
    return f"`{'pip' if find_spec('pip') else 'uv pip'} install '.[{extra}]'` in graphify's clone"
