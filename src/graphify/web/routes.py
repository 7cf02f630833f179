"""The JSON routes. A docstring here is what an agent reads in /openapi.json."""

from contextlib import suppress
from dataclasses import asdict, replace
from heapq import nlargest
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, HTTPException, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from graphify.autopilot.ask import answer_from, question_to_answer
from graphify.autopilot.tasks import take_task
from graphify.autopilot.webhook import send_new_tasks
from graphify.errors import GraphifyError
from graphify.learnings.queue import decide_proposal as decide
from graphify.learnings.queue import waiting_in
from graphify.memory import tasks
from graphify.memory.memories import Memory, find_memories
from graphify.memory.reading import said_in
from graphify.memory.shown import shown_text
from graphify.memory.writer import Writer, write
from graphify.notes.paths import normalise, title_of
from graphify.recall import rank
from graphify.recall.evidence import Evidence, find_evidence
from graphify.recall.meaning import meaning_of
from graphify.web import shapes
from graphify.autopilot.session import Desk, View, no_project
from graphify.autopilot.drawing import Drawing
from graphify.autopilot.health import health_of
from graphify.autopilot.outside import kept_inside, outside_paths


def routes(root: Path) -> APIRouter:
    router, desk = APIRouter(), Desk(root)
    for add in (_searching, _notes, _tasks, _proposals, _overview):
        add(router, desk)
    return router


def _searching(router: APIRouter, desk: Desk) -> None:
    root = desk.root

    @router.post("/recall", response_model=shapes.Hits)
    def recall(search: shapes.Search) -> object:
        """Find the notes that bear on a query, best first, each with a quote."""
        question = rank.question_for(root, search.query, search.k, project=search.project, budget=search.budget)

        def find(view: View) -> object:
            inside = kept_inside(question, view.db, view.outside)
            hits = rank.recall(view.db, inside, meaning_of(view.db, root, question.query))
            return [asdict(view.shown(hit)) for hit in hits]

        return {"hits": desk.read(find)}

    @router.post("/ask", response_model=shapes.Answer)
    def ask(asked: shapes.Question) -> object:
        """Answer a question from the notes, and cite them."""
        question = question_to_answer(root, asked.question, asked.project)

        def find(view: View) -> Evidence:
            inside = kept_inside(question, view.db, view.outside)
            return find_evidence(view.db, inside, meaning_of(view.db, root, question.query))

        return answer_from(root, question, desk.read(find)).as_json()  # a slow model holds up no other request


def _notes(router: APIRouter, desk: Desk) -> None:
    @router.get("/note")
    def read_note(path: Annotated[str, Query(max_length=1000, description="As a hit gives it")]) -> shapes.Note:
        """Read a whole note, without its comments, private spans and secrets."""
        path = normalise(path)

        def read(view: View) -> shapes.Note:
            with suppress(GraphifyError):  # the same answer for all, or it would tell which notes are private
                if view.serves(path):
                    return shapes.Note(path=path, title=title_of(path), text=shown_text(view, path))
            raise HTTPException(404, f"{path}: is not a note that can be read")

        return desk.read(read)

    @router.get("/memories")
    def recent_memories(limit: Annotated[int, Query(ge=1, le=200)] = 20) -> shapes.Memories:
        """List the newest memories that are neither archived nor superseded."""

        def read(view: View) -> list[shapes.Memory]:
            return [
                shapes.Memory(**one._asdict(), title=one.title, text=said_in(view, one)) for one in _newest(view, limit)
            ]

        return shapes.Memories(memories=desk.read(read))


def _newest(view: View, limit: int) -> list[Memory]:
    """A memory has only the day of its making, so within a day the file's time decides."""

    def order(one: Memory) -> tuple[str, float]:
        with suppress(OSError):
            return one.created or "", (view.root / view.on_disk(one.path)).stat().st_mtime
        return "", 0

    memories = [one for one in find_memories(view.db, view.settings) if one.active and one.path not in view.outside]
    since = min(nlargest(limit, (one.created or "" for one in memories)), default="")
    return nlargest(limit, (one for one in memories if (one.created or "") >= since), order)


def _tasks(router: APIRouter, desk: Desk) -> None:
    root = desk.root

    @router.get("/tasks", response_model=shapes.Tasks)
    def list_tasks(all: Annotated[bool, Query(description="Also those done or cancelled")] = False) -> object:
        """List the open tasks of every project."""
        found = desk.read(lambda view: [task for task in tasks.all_tasks(view) if task.path not in view.outside])
        return {"tasks": [task._asdict() for task in found if all or task.status == "open"]}

    @router.post("/tasks", response_model=shapes.AddedTask)
    def add_task(new: shapes.NewTask, afterwards: BackgroundTasks) -> object:
        """Add a task to the inbox, unless an open one says the same."""
        with desk.writing():
            task, added = write(root, lambda one: take_task(one, new.text, new.category), new.project, no_project())
        afterwards.add_task(send_new_tasks, root)
        return {"task": task._asdict(), "status": "created" if added else "unchanged"}

    @router.patch("/tasks/{id}", response_model=shapes.Task)
    def change_task(id: str, change: shapes.TaskChange) -> object:
        """Complete a task, cancel it, or open it again."""

        def tick(writer: Writer) -> tasks.Task:
            outside = outside_paths(root, writer.db)
            for task in tasks.all_tasks(writer):
                if task.id == id and task.path not in outside:
                    return tasks.change_task(writer, task, change.status)
            raise HTTPException(404, f"there is no task {id[:80]!r}")

        with desk.writing():
            return write(root, tick, folder=no_project())._asdict()


def _proposals(router: APIRouter, desk: Desk) -> None:
    @router.get("/proposals", response_model=shapes.Proposals)
    def list_proposals() -> object:
        """List the proposals that wait for the user's decision, best first."""

        def read(view: View) -> list[object]:
            shown = []
            for waiting in waiting_in(view):
                proposal = waiting.proposal
                if proposal.subject and any(view.withholds(one.path) for one in proposal.evidence):
                    continue  # the review's text is made of its evidence
                evidence = [one for one in proposal.evidence if not one.path or view.serves(one.path)]
                shown.append(waiting._replace(proposal=replace(proposal, evidence=evidence)))
            return [one.as_json() for one in shown]

        return {"proposals": desk.read(read)}

    @router.patch("/proposals/{id}")
    def decide_proposal(id: str, decision: shapes.Decision, afterwards: BackgroundTasks) -> shapes.Decided:
        """Approve or reject a proposal, for good."""
        with desk.writing():
            path = decide(desk.root, decision.project, id, decision.status)
        afterwards.add_task(send_new_tasks, desk.root)  # some proposals become tasks
        return shapes.Decided(path=path)


def _overview(router: APIRouter, desk: Desk) -> None:
    drawing = Drawing(desk.root)

    @router.get("/health")
    def health() -> shapes.Health:
        """Tell how the hooks and the nightly run are doing."""
        return health_of(desk.root, desk.read(lambda view: view.revision))

    @router.get("/graph", response_class=HTMLResponse, responses={204: {"description": "The vault has no notes"}})
    async def graph() -> Response:
        """Draw the graph as one page that works offline."""
        page = await drawing.at(await run_in_threadpool(desk.read, lambda view: view.revision))
        return HTMLResponse(page) if page else Response(status_code=204)
