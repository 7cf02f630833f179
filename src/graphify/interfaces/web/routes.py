"""The JSON routes. A docstring here is what an agent reads in /openapi.json."""

from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, HTTPException, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse

from graphify.interfaces.web import shapes
from graphify.vault import Vault, normalise

_NO_TASK = "this task has been reworded or removed in its note"


def routes(vault: Vault) -> APIRouter:
    """Return the routes, which share one session on the vault."""
    router = APIRouter()
    session = vault.session()

    @router.post("/recall", response_model=shapes.Hits)
    def recall(search: shapes.Search) -> object:
        """Find the notes that bear on a query, best first, each with a quote."""
        return {"hits": session.recall(**search.model_dump())}

    @router.post("/ask", response_model=shapes.Answer)
    def ask(asked: shapes.Question) -> object:
        """Answer a question from the notes, and cite them."""
        return session.ask(asked.question, project=asked.project, wait=asked.wait)

    @router.post("/quotes", response_model=shapes.Quotes)
    def quotes(asked: shapes.Question) -> object:
        """Quote the notes at once, for a page to show while it waits for an answer. No model is asked."""
        quoted, waiting_for = session.quotes(asked.question, project=asked.project)
        return {"quoted": quoted, "waiting_for": waiting_for}

    @router.get("/note")
    def read_note(path: Annotated[str, Query(max_length=1000, description="As a hit gives it")]) -> shapes.Note:
        """Read a whole note, without its comments, private spans and secrets."""
        path = normalise(path)
        found = session.read(path)
        if found is None:
            raise HTTPException(404, f"{path}: is not a note that can be read")
        title, text = found
        return shapes.Note(path=path, title=title, text=text)

    @router.get("/reading", response_model=shapes.Reading)
    def render_note(
        path: Annotated[str, Query(max_length=1000, description="As a hit gives it")],
        line: Annotated[int | None, Query(ge=0, description="Give the part that has this line")] = None,
        anchor: Annotated[str, Query(max_length=1000, description="Or this `#Heading` or `#^block`")] = "",
        part: Annotated[int | None, Query(ge=1, description="Or this part")] = None,
    ) -> Response:
        """Render a note for a page to show, with its backlinks. For its text, read the note instead."""
        path = normalise(path)
        reading = session.reading(path, line=line, anchor=normalise(anchor), part=part)
        if reading is None:
            raise HTTPException(404, f"{path}: is not a note that can be read")
        return JSONResponse(reading)  # checking a tree against its model takes longer than rendering it

    @router.get("/image", include_in_schema=False)
    def image(path: Annotated[str, Query(max_length=1000)]) -> dict[str, str]:
        """Give the page an image that a note embeds."""
        url = session.image(normalise(path))
        if url is None:
            raise HTTPException(404, f"{path}: is not an image that can be shown")
        return {"url": url}

    @router.get("/related", response_model=shapes.RelatedNotes)
    def related_notes(
        path: Annotated[str, Query(max_length=1000, description="As a hit gives it")],
        k: Annotated[int, Query(ge=1, le=200)] = 10,
    ) -> object:
        """Suggest notes that a note should link to, best first, each with a reason."""
        path = normalise(path)
        hits = session.related(path, k)
        if hits is None:
            raise HTTPException(404, f"{path}: is not a note that can be read")
        return {"hits": hits}

    @router.get("/memories")
    def recent_memories(limit: Annotated[int, Query(ge=1, le=200)] = 20) -> shapes.Memories:
        """List the newest memories that are not archived, superseded or expired."""
        newest = session.memories(limit)
        found = [shapes.Memory(**memory._asdict(), title=title, text=text) for memory, title, text in newest]
        return shapes.Memories(memories=found)

    @router.get("/doubts", response_model=shapes.Doubts)
    def list_doubts() -> object:
        """List the pairs of memories that may contradict each other, and those that name what is gone; newest first."""
        return session.doubts()

    @router.post("/settle", response_model=shapes.Settled)
    def settle(choice: shapes.Settlement) -> object:
        """Say which memories hold. Any other is archived, from where `graphify restore` brings it back."""
        settled = session.settle(normalise(choice.path), choice.other and normalise(choice.other), choice.keep)
        if settled is None:
            raise HTTPException(404, "this memory has been moved or removed meanwhile")
        return settled

    @router.get("/tasks", response_model=shapes.Tasks)
    def list_tasks(all: Annotated[bool, Query(description="Also those done or cancelled")] = False) -> object:
        """List the open tasks of every project."""
        return {"tasks": session.tasks.listed(all=all)}

    @router.get("/task-rows", response_model=shapes.TaskRows)
    def render_tasks() -> object:
        """Render the open tasks, and those closed through this server, for a page to show and edit."""
        return {"tasks": session.tasks.rows()}

    @router.post("/tasks", response_model=shapes.AddedTask)
    def add_task(new: shapes.NewTask, afterwards: BackgroundTasks) -> object:
        """Add a task to the inbox, unless an open one says the same."""
        taken = session.tasks.add(new.text, category=new.category, project=new.project)
        afterwards.add_task(session.send_new_tasks)
        return taken

    @router.patch("/tasks/{id}", response_model=shapes.Task)
    def change_task(id: str, change: shapes.TaskChange) -> object:
        """Complete a task, cancel it, open it again, or give it another text."""
        if change.status:
            task = session.tasks.set_status(id, change.status)
        else:
            task = session.tasks.edit(id, change.text or "", change.version)
        if task is None:
            raise HTTPException(404, _NO_TASK)
        return task

    @router.delete("/tasks/{id}", response_model=shapes.DeletedTask)
    def delete_task(id: str, version: Annotated[str | None, Query(description=shapes.VERSION)] = None) -> object:
        """Delete a task. What is nested under it stays."""
        deleted = session.tasks.delete(id, version)
        if deleted is None:
            raise HTTPException(404, _NO_TASK)
        task, undo = deleted
        return {"task": task, "undo": undo}

    @router.post("/tasks/restore", status_code=204)
    def restore_task(deleted: shapes.Undo) -> None:
        """Put a deleted task back where it was."""
        if not session.tasks.restore(deleted.undo):
            raise HTTPException(404, "this deletion can no longer be undone; add the task again")

    @router.get("/proposals", response_model=shapes.Proposals)
    def list_proposals() -> object:
        """List the proposals that wait for the user's decision, best first."""
        return {"proposals": [proposal.as_json() for proposal in session.proposals()]}

    @router.patch("/proposals/{id}")
    def decide_proposal(id: str, decision: shapes.Decision, afterwards: BackgroundTasks) -> shapes.Decided:
        """Approve or reject a proposal, for good."""
        path = session.decide(id, decision.status, project=decision.project)
        afterwards.add_task(session.send_new_tasks)  # some proposals become tasks
        return shapes.Decided(path=path)

    @router.get("/health")
    def health() -> shapes.Health:
        """Tell how the hooks and the nightly run are doing."""
        return shapes.Health.model_validate(session.health())

    @router.get("/graph", response_class=HTMLResponse, responses={204: {"description": "The vault has no notes"}})
    async def graph() -> Response:
        """Draw the graph as one page that works offline."""
        page = await session.drawing.at(await run_in_threadpool(session.revision))
        return HTMLResponse(page) if page else Response(status_code=204)

    return router
