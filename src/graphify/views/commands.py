"""The views on demand, for the project whose folder we are in."""

from graphify.memory.writer import Writer
from graphify.views import rule_files, skills
from graphify.views.folder import Outcome, ProjectFolder
from graphify.views.selection import own_rows


def write_rules(writer: Writer) -> list[Outcome]:
    folder = ProjectFolder(writer)
    return folder.update(rule_files.PATTERN, rule_files.rule_views(writer, own_rows(writer), folder.root))


def generate_skills(writer: Writer) -> list[Outcome]:
    return ProjectFolder(writer).update(skills.PATTERN, skills.skill_views(writer, own_rows(writer)))


def list_skills(writer: Writer) -> list[Outcome]:
    return ProjectFolder(writer).survey(skills.PATTERN, skills.skill_views(writer, own_rows(writer)))


def clean_skills(writer: Writer) -> list[Outcome]:
    return ProjectFolder(writer).update(skills.PATTERN, [])
