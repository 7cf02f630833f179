"""What the hooks left while a vault was missing reaches it once it is found."""

import os
from pathlib import Path

from graphify.agent.jobs import count_jobs
from graphify.buffer import buffer_file, using_buffer
from graphify.folders import vault_folder
from graphify.ties import EVERYWHERE, read_ties, tied_to, write_ties


def waiting_jobs(root: Path) -> int:
    """How many jobs the hooks have left for this vault that are not done."""
    if not buffer_file(root).exists():
        return 0
    with using_buffer(root) as buffer:
        return count_jobs(buffer)


def follow_setup(vault: Path, project: str, previous: str | None) -> None:
    """Record the vault that `setup` has just tied `project` to, and give it the jobs that waited for a missing one."""
    vault_folder("state", vault)
    ties = read_ties()
    if ties.get(project) != str(vault):  # it has taken another vault's path, and all ties went with that one
        previous = ties.get(project)
        write_ties(ties | {project: str(vault)})
    if previous and not os.path.isdir(previous) and buffer_file(Path(previous)) != buffer_file(vault):
        _hand_over(Path(previous), vault, project)


def _hand_over(missing: Path, vault: Path, project: str) -> None:
    """Move what the user said in this project. Other projects' jobs go on waiting for their own vault."""
    if not waiting_jobs(missing):
        return
    ties = read_ties()
    with using_buffer(missing) as old, using_buffer(vault) as new:
        jobs = old.execute("SELECT id, folder, kind, session, time, payload FROM jobs ORDER BY id").fetchall()
        for job_id, folder, *rest in jobs:
            if _project_of(folder, ties) == project:
                new.execute(
                    "INSERT INTO jobs (folder, kind, session, time, payload) VALUES (?, ?, ?, ?, ?)", [folder, *rest]
                )
                old.execute("DELETE FROM jobs WHERE id = ?", [job_id])


def _project_of(folder: str, ties: dict[str, str]) -> str:
    return tied_to(Path(folder), {project: project for project in ties}) or EVERYWHERE
