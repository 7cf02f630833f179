"""What in a vault does not work as its writer meant."""

from pathlib import Path

from graphify.graph.insights import orphans
from graphify.graph.model import Graph
from graphify.graph.read import read_graph
from graphify.index.database import Index
from graphify.index.reading import read_index
from graphify.lint.finding import Finding
from graphify.lint.links import link_findings
from graphify.lint.pages import copy_findings, page_findings
from graphify.lint.syntax import (
    ignored_dates,
    ignored_links,
    ignored_tags,
    misplaced_properties,
    unclosed_marks,
    unread_files,
)
from graphify.notes.paths import normalise
from graphify.settings import vault_settings


def lint(root: Path) -> list[Finding]:
    def question(index: Index) -> list[Finding]:
        graph = Graph(*read_graph(index), {}, [])
        settings = vault_settings(root)
        maps = (root / settings.generated_folder).rglob("*.*")
        generated = [normalise(file.relative_to(root).as_posix()) for file in maps]
        # In a repository, Markdown is found by its folder and not by links.
        is_repository = index.has_own_code()
        unlinked = [] if is_repository and not (root / ".obsidian").is_dir() else orphans(graph)
        findings = {
            *link_findings(index, graph, generated),
            *unread_files(index),
            *misplaced_properties(index),
            *ignored_dates(root, graph),
            *ignored_tags(root, graph),
            *ignored_links(root, graph),
            *unclosed_marks(root, index),
            *copy_findings(root, index),
            *page_findings(index, settings),
            *(Finding(path, 1, "orphan", "no link leads to this note or from it") for path in unlinked),
        }
        return sorted(findings, key=lambda finding: (finding.path, finding.line, finding.kind, finding.message))

    return read_index(root, question, text=False)
