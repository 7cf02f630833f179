"""What the review proposes stays with the project that it comes from."""

import shutil
import subprocess

import pytest

from agent.learnings.learning_setup import marker, said
from automation.nightly.observing import edited
from automation.review.test_review import LESSON, RELEASE, Work

QUESTION = "Where does the staging server run?"
ANSWER = "The staging server runs in Frankfurt."


@pytest.fixture
def work(tmp_path, cli, monkeypatch):
    work = Work(tmp_path.resolve(), cli)
    monkeypatch.chdir(work.folder)
    return work


def make_repository(folder, remote):
    subprocess.run(["git", "init", "-q", folder], check=True)
    subprocess.run(["git", "-C", folder, "remote", "add", "origin", remote], check=True)


def test_a_faq_page_is_filed_under_the_project_that_it_quotes(work):
    work.run("wiki", "hosting", ANSWER, "--project", "blog")
    work.asked(QUESTION, 1, 2, 3)
    (entry,) = work.review()
    assert (entry["change"], entry["project"]) == ("faq", "blog")
    path = work.run("learnings", "approve", entry["id"], "--project", "blog")["approved"][0]["path"]
    assert path == "10-WIKI/blog/faq-where-does-the-staging-server-run.md"
    assert ANSWER in work.read(path)


def test_a_faq_page_quotes_no_second_project(work):
    cities = {"blog": "Frankfurt", "game": "Dublin"}
    work.run("wiki", "hosting", "The staging server runs on rented Frankfurt hardware.", "--project", "blog")
    work.run("wiki", "hosting", "The staging server runs inside our Dublin basement.", "--project", "game")
    work.asked(QUESTION, 1, 2, 3)
    (entry,) = work.review()
    assert [project for project, city in cities.items() if city in str(entry)] == [entry["project"]]


def test_a_skill_is_not_written_into_a_repository_that_took_its_projects_folder(work):
    make_repository(work.folder, "https://git.example/ana/shop.git")
    work.run("journal", "Began")
    work.did([edited("app.js"), *RELEASE], 1, 2, 3)
    (skill,) = work.review()
    approve = ("learnings", "approve", skill["id"], "--project", "shop")

    (work.folder / ".git").rename(work.top / "shop.git")
    make_repository(work.folder, "https://git.example/client/store.git")
    refused = work.cli(*approve, "--vault", work.root)
    assert list(work.folder.rglob("SKILL.md")) == []
    assert (refused.status, "approve it from the project's folder" in refused.err) == (1, True)

    shutil.rmtree(work.folder / ".git")
    (work.top / "shop.git").rename(work.folder / ".git")
    path = work.run(*approve)["approved"][0]["path"]
    assert "docker push shop:2" in (work.folder / path).read_text()


def test_a_projects_proposal_does_not_stand_in_for_a_global_one(work):
    transcript = work.top / "session.jsonl"
    transcript.write_text(said(marker("migrations", LESSON, change="new-rule")))
    (own,) = work.run("learnings", "save", transcript)["proposals"]
    work.learned(LESSON, 4, project="blog")
    work.learned(LESSON, 1, "reviewer", "api")
    assert sorted((one["project"], one["change"]) for one in work.review()) == [
        ("global", "team-insight"),
        ("shop", own["change"]),
    ]
