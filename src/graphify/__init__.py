"""Turn an Obsidian vault into a graph, and recall notes by their place in it.

The names in `__all__` are the public API. Every submodule is private and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphify.autopilot.ask import Answer as Answer
    from graphify.autopilot.review import Proposed as Proposed
    from graphify.autopilot.review import Review as Review
    from graphify.autopilot.scout.run import Scouted as Scouted
    from graphify.autopilot.telegram.bot import Telegram as Telegram
    from graphify.build import BuildResult as BuildResult
    from graphify.deep.concepts import Deep as Deep
    from graphify.errors import GraphifyError as GraphifyError
    from graphify.importers.run import Imported as Imported
    from graphify.learnings.actions import Decided as Decided
    from graphify.learnings.actions import Learnings as Learnings
    from graphify.learnings.actions import LearningsResult as LearningsResult
    from graphify.learnings.actions import Saved as Saved
    from graphify.lint import Finding as Finding
    from graphify.memory.journal import JournalEntry as JournalEntry
    from graphify.memory.lifecycle import Cleanup as Cleanup
    from graphify.memory.lifecycle import Forgotten as Forgotten
    from graphify.memory.lifecycle import Reinforced as Reinforced
    from graphify.memory.remember import Remembered as Remembered
    from graphify.memory.rules import Rules as Rules
    from graphify.memory.tasks import AddedTask as AddedTask
    from graphify.memory.tasks import Task as Task
    from graphify.memory.wiki import WikiPage as WikiPage
    from graphify.neo4j.push import Pushed as Pushed
    from graphify.nightly.notes import NightlyResult as NightlyResult
    from graphify.nightly.schedule.timers import Schedule as Schedule
    from graphify.nightly.shared.store import Flushed as Flushed
    from graphify.recall.embed import Embedded as Embedded
    from graphify.recall.explain import Explanation as Explanation
    from graphify.recall.explain import Link as Link
    from graphify.recall.hit import Hit as Hit
    from graphify.recall.path import Connection as Connection
    from graphify.vault import Vault as Vault
    from graphify.views.generated_files import GeneratedFiles as GeneratedFiles
    from graphify.views.generated_files import Skills as Skills

__version__ = "0.1.0"

_HOMES = {
    "AddedTask": "memory.tasks",
    "Answer": "autopilot.ask",
    "BuildResult": "build",
    "Cleanup": "memory.lifecycle",
    "Connection": "recall.path",
    "Decided": "learnings.actions",
    "Deep": "deep.concepts",
    "Embedded": "recall.embed",
    "Explanation": "recall.explain",
    "Finding": "lint",
    "Flushed": "nightly.shared.store",
    "Forgotten": "memory.lifecycle",
    "GeneratedFiles": "views.generated_files",
    "GraphifyError": "errors",
    "Hit": "recall.hit",
    "Imported": "importers.run",
    "JournalEntry": "memory.journal",
    "Learnings": "learnings.actions",
    "LearningsResult": "learnings.actions",
    "Link": "recall.explain",
    "NightlyResult": "nightly.notes",
    "Proposed": "autopilot.review",
    "Pushed": "neo4j.push",
    "Reinforced": "memory.lifecycle",
    "Remembered": "memory.remember",
    "Review": "autopilot.review",
    "Rules": "memory.rules",
    "Saved": "learnings.actions",
    "Schedule": "nightly.schedule.timers",
    "Scouted": "autopilot.scout.run",
    "Skills": "views.generated_files",
    "Task": "memory.tasks",
    "Telegram": "autopilot.telegram.bot",
    "Vault": "vault",
    "WikiPage": "memory.wiki",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphify' has no attribute {name!r}")
    return getattr(import_module(f"graphify.{_HOMES[name]}"), name)
