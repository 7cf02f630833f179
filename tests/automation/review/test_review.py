"""`graphify review`: what it proposes, what it keeps quiet about, and what becomes of a proposal."""

import json
import os
import shutil
import time
from contextlib import closing
from datetime import date, timedelta

import pytest

from automation.nightly.observing import edited, observe, ran, repair
from graphify.agent.learnings.actions import decide_proposal, waiting_proposals
from graphify.errors import GraphifyError
from graphify.index.refresh import read_index
from graphify.memory.reader import Reader
from graphify.support.buffer import open_buffer

LESSON = "Run migrations against a copy of production data before merging."
RELEASE = [ran("pytest"), ran("npm run build"), ran("docker push shop:2"), ran("helm upgrade shop ./chart")]


def waiting_in(root):
    return read_index(root, lambda db: waiting_proposals(Reader(root, db, root)), text=False)


def no_database(port=5432):
    refused = f"OperationalError: connection refused on port {port}"
    return [ran("pytest -q", refused, failed=True), ran("docker compose up -d db"), ran("pytest -q")]


class Work:
    """A project called shop, and what was done in it so many days ago."""

    def __init__(self, top, cli):
        self.top, self.cli, self.root, self.folder = top, cli, top / "vault", top / "shop"
        (self.folder / ".claude").mkdir(parents=True)
        self.put("Home.md", "Welcome.")

    def run(self, *arguments):
        run = self.cli(*arguments, "--vault", self.root, "--json")
        assert run.status == 0, run.err
        return run.json

    def review(self, *arguments):
        return self.run("review", *arguments)["proposals"]

    def put(self, path, text, days=0):
        (file := self.root / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        os.utime(file, (time.time() - days * 86400,) * 2)

    def did(self, calls, *days):
        return [observe(self.root, calls, self.folder, os.urandom(4).hex(), time.time() - day * 86400) for day in days]

    def asked(self, question, *days):
        with closing(open_buffer(self.root)) as buffer:
            rows = [(time.time() - day * 86400, question) for day in days]
            buffer.executemany("INSERT INTO questions VALUES (?, ?, '[]')", rows)

    def learned(self, text, days, agent="claude", project="shop", more="type: journal"):
        path = f"20-JOURNAL/{project}/{(day := date.today() - timedelta(days))}_{agent}.md"
        self.put(path, f"---\n{more}\ndate: {day}\nproject: {project}\n---\n\n## Learnings\n\n- {text} ^b{days}\n")
        return path

    def notes(self):
        return {file: file.read_bytes() for top in (self.root, self.folder) for file in top.rglob("*.md")}

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    @property
    def queue(self):
        return next(self.top.glob("graphify-home/state/*/learnings.json"))

    def next_day(self):
        self.queue.write_text(self.queue.read_text().replace(f'"{date.today()}T', '"2020-01-01T'))


@pytest.fixture
def work(tmp_path, cli, monkeypatch):
    work = Work(tmp_path.resolve(), cli)
    monkeypatch.chdir(work.folder)
    return work


def test_ordinary_work_in_the_example_vault_gives_nothing(work, example_vault):
    shutil.copytree(example_vault.root, work.root, dirs_exist_ok=True)
    checks = [ran("ruff check . && mypy"), ran("pytest"), ran('git commit -m "Mend"'), ran("git push")]
    for day, name in enumerate(["auth", "cart", "mail", "tax"], 1):
        work.did([*repair(name, "AssertionError: assert 1 == 2"), *checks], day)
    work.did(no_database(), 1, 2)
    work.asked("Where is the staging server?", 1, 1, 1)
    work.learned(LESSON, 1), work.learned(LESSON, 2)
    assert work.review() == []


def test_a_failure_with_one_remedy_becomes_a_devops_memory_only_when_approved(work):
    first = [work.did(no_database(5430 + day), day)[0][0] for day in (1, 2, 3)]
    before = work.notes()
    (fix,) = work.review()
    assert (fix["change"], fix["project"], work.notes()) == ("workflow-fix", "shop", before)
    assert fix["text"].endswith("on port 5431`, run `docker compose up -d db`.")
    assert [one["observation"] for one in fix["evidence"]] == first
    assert [one["id"] for one in work.run("learnings", "scan")["proposals"]] == [fix["id"]]

    path = work.run("learnings", "approve", fix["id"])["approved"][0]["path"]
    assert path.startswith("40-MEMORY/devops/")
    assert fix["text"] in work.read(path)
    work.did(no_database(), 4)
    assert work.review() == []


def test_more_evidence_keeps_the_id_and_raises_the_score(work):
    work.did(no_database(), 1, 2, 3)
    (before,) = work.review()
    work.did(no_database(6543), 0.5, 4)
    (after,) = work.review()
    assert (after["id"], after["new"]) == (before["id"], False)
    assert after["score"] > before["score"]


def test_a_rejection_holds_when_the_finding_changes_its_kind_and_when_the_state_is_lost(work):
    work.did(no_database()[:1], 5, 6, 7)
    (unsolved,) = work.review()
    assert unsolved["change"] == "optimisation"
    work.run("learnings", "reject", unsolved["id"])
    work.did(no_database(), 1, 2, 3, 4)
    assert work.review() == []
    work.queue.unlink()
    assert work.review() == []


def test_a_procedure_becomes_a_skill_in_its_own_project_from_anywhere(work, monkeypatch):
    work.did([edited("app.js"), *RELEASE], 1, 2, 3)
    (skill,) = work.review()
    monkeypatch.chdir(work.top / "work")
    assert [one.as_json() | {"new": True} for one in waiting_in(work.root)] == [skill]
    path = decide_proposal(work.root, "shop", skill["id"], "approved")
    assert "1. `npm run build`\n2. `docker push shop:2`\n3. `helm upgrade" in (work.folder / path).read_text()
    with pytest.raises(GraphifyError, match="was approved already"):
        decide_proposal(work.root, "shop", skill["id"], "rejected")


def test_a_rejected_procedure_does_not_return_with_one_more_step(work):
    work.did(RELEASE, 5, 6, 7)
    work.run("learnings", "reject", work.review()[0]["id"])
    work.did([*RELEASE, ran("kubectl rollout status shop")], 1, 2, 3, 4, 4.5, 4.6, 4.7, 4.8, 4.9, 4.95)
    assert work.review() == []


def test_memories_on_a_topic_merge_with_the_skill_that_markers_proposed(work):
    bodies = ["Tag, then upload.", "Tag, build, then upload."]
    for number, body in enumerate(bodies):
        marker = f"<!-- learning\ntopic: release\nkind: pattern\nbody: {body}\n-->"
        line = {"type": "assistant", "message": {"content": marker}, "timestamp": f"2026-03-0{number + 1}T10:00:00Z"}
        (transcript := work.top / f"{number}.jsonl").write_text(json.dumps(line))
        proposed = work.run("learnings", "save", transcript)["proposals"]
    for text in ("Sign each tag", "Build wheels in CI", "Upload with a short-lived token", "Announce in the changelog"):
        work.run("remember", text, "--type", "devops", "--tag", "release")
    (merged,) = work.review()
    assert (merged["id"], merged["text"], len(merged["evidence"])) == (proposed[0]["id"], bodies[1], 4)


def test_a_question_is_a_gap_until_a_trusted_note_answers_it(work):
    answer = "The staging server runs in Frankfurt."
    work.put("Clipping.md", f"---\ntype: research\n---\n{answer}")
    work.asked("Where does the staging server run?", 1, 2, 3)
    (gap,) = work.review()
    assert (gap["change"], [one["path"] for one in gap["evidence"]]) == ("faq-gap", [""])

    work.put("Hosting.md", answer)
    (entry,) = work.review()
    assert (entry["id"], entry["change"], entry["evidence"][0]["path"]) == (gap["id"], "faq", "Hosting.md")
    path = work.run("learnings", "approve", entry["id"])["approved"][0]["path"]  # a global one, from the project
    assert path == "10-WIKI/faq-where-does-the-staging-server-run.md"
    assert f"{answer} [[Hosting|Hosting]]" in work.read(path)


def test_a_rejected_question_stays_rejected_in_other_words(work):
    work.asked("Who owns the billing dashboard?", 4, 5, 6)
    work.run("learnings", "reject", work.review()[0]["id"])
    with closing(open_buffer(work.root)) as buffer:
        buffer.execute("DELETE FROM questions")
    work.asked("who owns our billing dashboards", 1, 2, 3)
    assert work.review() == []


def test_a_question_stays_text_in_its_task(work):
    work.asked("Is ![[Payroll]] in #general or <img src=x>?", 1, 2, 3)
    path = work.run("learnings", "approve", work.review()[0]["id"])["approved"][0]["path"]
    assert r"Is !\[\[Payroll]] in \#general or \<img src=x>?" in work.read(path)
    (task,) = work.run("tasks")["tasks"]
    assert "`Asked on " in work.read(task["origin"].partition("#")[0] + ".md")


def test_a_lesson_of_two_projects_becomes_a_page_that_links_to_both(work):
    work.learned(LESSON, 5)
    work.learned(LESSON, 4, project="blog", more="type: research")
    work.learned(LESSON, 3, project="diary", more="private: true")
    work.learned(LESSON.replace("Run", "Never run"), 2, project="game")
    assert work.review() == []
    other = work.learned(f"Always {LESSON.lower()}", 1, "reviewer", "api")
    (insight,) = work.review()
    assert (insight["change"], insight["project"], len(insight["evidence"])) == ("team-insight", "global", 2)
    page = work.read(decide_proposal(work.root, "global", insight["id"], "approved"))
    assert f"[[{other[:-3]}#^b1|" in page


def test_optimisations_become_tasks_and_go_when_their_cause_does(work):
    work.did([ran("sleep 20; gh pr checks")] * 4, 1, 2, 3)
    work.put("40-MEMORY/devops/Retry.md", "---\nfailed: 9\nsucceeded: 1\n---\nRetry each deploy twice.")
    work.put("00-INBOX/Todo.md", "- [ ] Renew the domain #blocked\n- [ ] Paint\n- [ ] Sweep\n- [ ] Dust\n", days=40)
    found = {one["name"]: one for one in work.review()}
    assert sorted(found) == ["blocked-renew-domain", "reruns-gh-pr-checks", "rule-retry", "stale-tasks"]
    work.run("learnings", "approve", found["rule-retry"]["id"])
    assert found["rule-retry"]["text"] in [task["text"] for task in work.run("tasks")["tasks"]]
    work.run("tasks", "done", "Renew the domain")  # which changes the note, and makes the rest no younger
    assert sorted(one["name"] for one in work.review()) == ["reruns-gh-pr-checks", "stale-tasks"]


def test_the_best_five_are_queued_a_day_and_a_dry_run_queues_none(work):
    for times, thing in enumerate(["boiler", "garage", "attic", "cellar", "fence", "roof", "porch"], 3):
        work.asked(f"Who mends the {thing}?", *range(1, times + 1))
    assert (len(work.review("--dry-run")), waiting_in(work.root)) == (5, [])
    result = work.run("review")
    assert [one["name"].split("-")[-1] for one in result["proposals"]] == ["porch", "roof", "fence", "cellar", "attic"]
    assert (result["held_back"], len(work.review())) == (2, 5)
    work.next_day()
    assert len(work.review()) == 7


@pytest.mark.parametrize("decision", [None, "reject"])
def test_a_purge_leaves_no_text_in_the_queue(work, decision):
    memory = work.run("remember", LESSON)
    work.run("remember", LESSON, "--project", "blog")
    work.did(no_database(), 1, 2, 3)
    (insight,) = [one for one in work.review() if one["change"] == "team-insight"]
    if decision:
        work.run("learnings", decision, insight["id"])
    work.run("forget", memory["id"], "--purge")
    assert "migrations" not in work.queue.read_text()
    assert [one.proposal.change for one in waiting_in(work.root)] == ["workflow-fix"]


def test_a_secret_in_a_note_stays_out_of_the_queue(work):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    work.put("00-INBOX/Todo.md", f"- [ ] Revoke {token} #blocked\n", days=20)
    assert len(work.review()) == 1
    assert token[4:20].lower() not in work.queue.read_text().lower()


def test_the_nightly_run_reviews_only_if_asked_and_reports_what_waits(work):
    work.did(no_database(), 1, 2, 3)
    work.run("nightly")
    assert waiting_in(work.root) == []
    work.put(".graphify/config.toml", "nightly_review = true")
    report = work.run("nightly")["report"]
    ((_, fix),) = waiting_in(work.root)
    assert fix.evidence[0].path.startswith("40-MEMORY/auto/")
    assert f"- `{fix.id}` workflow-fix" in work.read(report)
    work.run("learnings", "reject", fix.id)
    assert fix.id not in work.read(work.run("nightly")["report"])
