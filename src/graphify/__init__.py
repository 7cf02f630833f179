"""Turn an Obsidian vault into a graph, and recall notes by their place in it.

The names in `__all__` are the public API. Every submodule is private and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphify.build import BuildResult
    from graphify.errors import GraphifyError
    from graphify.memory.remember import Remembered
    from graphify.recall.hit import Hit
    from graphify.vault import Vault

__version__ = "0.1.0"
__all__ = ["BuildResult", "GraphifyError", "Hit", "Remembered", "Vault"]

_HOMES = {
    "BuildResult": "build",
    "GraphifyError": "errors",
    "Hit": "recall.hit",
    "Remembered": "memory.remember",
    "Vault": "vault",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphify' has no attribute {name!r}")
    return getattr(import_module(f"graphify.{_HOMES[name]}"), name)
