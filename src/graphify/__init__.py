"""Turn an Obsidian vault into a graph, and recall notes by their place in it.

The names in `__all__` are the public API. Every submodule is private and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphify.agent.importers.history.waiting import History as History
    from graphify.agent.importers.run import Imported as Imported
    from graphify.agent.learnings.actions import Decided as Decided
    from graphify.agent.learnings.actions import Learnings as Learnings
    from graphify.agent.learnings.actions import LearningsResult as LearningsResult
    from graphify.agent.learnings.actions import Saved as Saved
    from graphify.agent.offers.choosing import Offer as Offer
    from graphify.agent.rule_files.generated_files import GeneratedFiles as GeneratedFiles
    from graphify.agent.rule_files.generated_files import Skills as Skills
    from graphify.analysis.ask import Answer as Answer
    from graphify.analysis.deep.concepts import Deep as Deep
    from graphify.analysis.lint import Cause as Cause
    from graphify.analysis.lint import Finding as Finding
    from graphify.analysis.lint import Findings as Findings
    from graphify.analysis.lint import Fix as Fix
    from graphify.automation.nightly.notes import NightlyResult as NightlyResult
    from graphify.automation.obsidian_plugin.install import PluginChange as PluginChange
    from graphify.automation.postgres.store import Flushed as Flushed
    from graphify.automation.review import Proposed as Proposed
    from graphify.automation.review import Review as Review
    from graphify.automation.schedule.timers import Schedule as Schedule
    from graphify.automation.scout.run import Scouted as Scouted
    from graphify.automation.telegram.bot import Telegram as Telegram
    from graphify.build import BuildResult as BuildResult
    from graphify.errors import GraphifyError as GraphifyError
    from graphify.export.neo4j.push import Pushed as Pushed
    from graphify.memory.journal import JournalEntry as JournalEntry
    from graphify.memory.lifecycle import Cleanup as Cleanup
    from graphify.memory.lifecycle import Forgotten as Forgotten
    from graphify.memory.lifecycle import Reinforced as Reinforced
    from graphify.memory.remember import Remembered as Remembered
    from graphify.memory.restoring import Restored as Restored
    from graphify.memory.rules import Rules as Rules
    from graphify.memory.settling import Doubts as Doubts
    from graphify.memory.settling import Settled as Settled
    from graphify.memory.task_lines import Task as Task
    from graphify.memory.tasks import AddedTask as AddedTask
    from graphify.memory.wiki import WikiPage as WikiPage
    from graphify.recall.embed import Embedded as Embedded
    from graphify.recall.explain import Explanation as Explanation
    from graphify.recall.explain import Link as Link
    from graphify.recall.hit import Hit as Hit
    from graphify.recall.path import Connection as Connection
    from graphify.recall.related import Related as Related
    from graphify.vault import Vault as Vault

__version__ = "0.2.0"

_HOMES = {
    "AddedTask": "memory.tasks",
    "Answer": "analysis.ask",
    "BuildResult": "build",
    "Cause": "analysis.lint",
    "Cleanup": "memory.lifecycle",
    "Connection": "recall.path",
    "Decided": "agent.learnings.actions",
    "Deep": "analysis.deep.concepts",
    "Embedded": "recall.embed",
    "Explanation": "recall.explain",
    "Finding": "analysis.lint",
    "Findings": "analysis.lint",
    "Fix": "analysis.lint",
    "Flushed": "automation.postgres.store",
    "Forgotten": "memory.lifecycle",
    "GeneratedFiles": "agent.rule_files.generated_files",
    "GraphifyError": "errors",
    "Hit": "recall.hit",
    "History": "agent.importers.history.waiting",
    "Imported": "agent.importers.run",
    "JournalEntry": "memory.journal",
    "Learnings": "agent.learnings.actions",
    "LearningsResult": "agent.learnings.actions",
    "Link": "recall.explain",
    "NightlyResult": "automation.nightly.notes",
    "Offer": "agent.offers.choosing",
    "PluginChange": "automation.obsidian_plugin.install",
    "Proposed": "automation.review",
    "Pushed": "export.neo4j.push",
    "Reinforced": "memory.lifecycle",
    "Related": "recall.related",
    "Remembered": "memory.remember",
    "Review": "automation.review",
    "Restored": "memory.restoring",
    "Rules": "memory.rules",
    "Doubts": "memory.settling",
    "Settled": "memory.settling",
    "Saved": "agent.learnings.actions",
    "Schedule": "automation.schedule.timers",
    "Scouted": "automation.scout.run",
    "Skills": "agent.rule_files.generated_files",
    "Task": "memory.task_lines",
    "Telegram": "automation.telegram.bot",
    "Vault": "vault",
    "WikiPage": "memory.wiki",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphify' has no attribute {name!r}")
    return getattr(import_module(f"graphify.{_HOMES[name]}"), name)
