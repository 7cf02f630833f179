"""The rule files and skills that were generated from memories since `setup`. They go with it, if nothing is lost."""

from pathlib import Path

from graphify import feedback
from graphify.claude.setup.plan import Plan
from graphify.errors import GraphifyError
from graphify.git import without_our_lines
from graphify.memory.writer import Writer, write
from graphify.views import rule_files, skills
from graphify.views.folder import ProjectFolder
from graphify.views.mark import mark_of
from graphify.views.sharing import ignore_line

_PATTERNS = (rule_files.PATTERN, skills.PATTERN)


def generated_files(plan: Plan) -> list[Path]:
    found = (file for pattern in _PATTERNS for file in plan.place.root.glob(pattern)) if plan.place.root else ()
    return sorted(file for file in found if file.is_file() and mark_of(plan.read(file) or ""))


def remove_generated(plan: Plan, vault: Path | None, dry_run: bool) -> None:
    if not (files := [file for file in generated_files(plan) if not plan.receipt.has(file)]):
        return

    def spare(writer: Writer) -> set[Path]:
        folder = ProjectFolder(writer)
        outcomes = [outcome for pattern in _PATTERNS for outcome in folder.survey(pattern, [])]
        if not dry_run:  # or else `forget --purge` in another project would write them again
            folder.ledger.written.clear()
            folder.ledger.asked.clear()
            folder.ledger.shared.clear()
            folder.ledger.save()
        return {folder.root / outcome.path for outcome in outcomes if outcome.status != "kept"}

    try:
        removable = write(vault, spare, folder=plan.place.root) if vault else set()
    except GraphifyError as error:  # a broken vault must not keep the hooks in
        feedback.warn(str(error))
        removable = set()
    for file in files:
        if file in removable:
            plan.write(file, None)
        else:
            feedback.warn(f"{file}: stays, since it may hold what the vault does not")
    still_needed = {file.parent for file in generated_files(plan)}
    for file in files:
        ignore_file = file.with_name(".gitignore")
        if file.parent not in still_needed and (text := plan.read(ignore_file)):
            plan.write(ignore_file, without_our_lines(text, [ignore_line(file)]) or None)
