"""The tools `save_checkpoint` and `load_checkpoint`."""

from typing import Annotated, NamedTuple

from pydantic import Field

from graphify.agent.project_memory import Place
from graphify.claude.mcp.results import ProjectId, Result, cut, recalled
from graphify.memory import checkpoint
from graphify.memory.reader import Reader
from graphify.memory.writer import Writer

_MAX_FIELD = 3000


class Checkpoints(NamedTuple):
    place: Place

    def save_checkpoint(
        self,
        completed: Annotated[str, Field(description="What is done")],
        remaining: Annotated[str, Field(description="What is still to do. Leave it empty when the task is finished.")],
        blockers: Annotated[str, Field(description="What stands in the way")] = "",
        notes: Annotated[str, Field(description="Anything else that is needed to resume")] = "",
        projectId: ProjectId = "",
    ) -> Result:
        """Save where the work stands, so that the next conversation resumes from it. It replaces the last one."""

        def save(writer: Writer) -> Result:
            saved = checkpoint.save_checkpoint(writer, completed, remaining, blockers, notes)
            message = f"Saved in {saved.path}"
            if not saved.remaining and not saved.blockers:
                checkpoint.close_checkpoint(writer)
                message += ", and marked as done, since nothing remains"
            return {"success": True, "projectId": writer.project, "message": message}

        return self.place.write(save, projectId)

    def load_checkpoint(self, projectId: ProjectId = "") -> Result:
        """Load where the work last stood: completed, remaining, blockers and notes, each cut at 3,000 characters."""

        def load(reader: Reader) -> Result:
            if not (found := checkpoint.load_checkpoint(reader)):
                return {"found": False, "projectId": reader.project}
            return recalled(
                found=True,
                projectId=reader.project,
                **{name: cut(getattr(found, name), _MAX_FIELD) for name in map(str.lower, checkpoint.SECTIONS)},
                updated_at=int(found.saved.timestamp() * 1000),
                updated_at_iso=found.saved.astimezone().isoformat(),
                path=found.path,
            )

        return self.place.read(load, projectId)
