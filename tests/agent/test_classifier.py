"""The fitted weights notice rules that no phrase marks, and keep tasks and pasted output out of a thought."""

import pytest

from graphify.agent.capture import classifier
from graphify.agent.capture.classifier import Reading, Weights, best_run
from graphify.agent.capture.prompts import captures_in
from graphify.errors import GraphifyError


def kept(prompt):
    return [capture.text for capture in captures_in(prompt)]


@pytest.mark.parametrize(
    "prompt",
    [
        "database columns are snake_case",
        "helpers live in src/lib, not next to the routes",
        "no wildcard imports in python files",
        "Every new endpoint needs an integration test.",
    ],
)
def test_a_rule_needs_no_phrase(prompt):
    assert [(one.label, one.text) for one in captures_in(prompt)] in (
        [("preference", prompt)],
        [("correction", prompt)],
    )


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("We use Renovate for all updates now. Close the Dependabot PRs.", "We use Renovate for all updates now."),
        ("database columns are snake_case. for the demo add a seed script", "database columns are snake_case."),
        (
            "we swapped desks, so the left printer is off limits. kick off the build",
            "We swapped desks, so the left printer is off limits.",
        ),
        ("Write the backup script. All our scripts live in bin/.", "All our scripts live in bin/."),
        (
            "Build failed: exit status 2\nno more cgo in our services, pure go only",
            "no more cgo in our services, pure go only",
        ),
    ],
)
def test_tasks_and_pasted_output_are_left_out(prompt, text):
    assert kept(prompt) == [text]


def test_a_rule_without_a_phrase_keeps_its_exception():
    prompt = "database columns are snake_case. except in the legacy schema"
    assert kept(prompt) == [prompt]


@pytest.mark.parametrize(
    "prompt",
    [
        "database columns are snake_case for now",
        "database columns are snake_case?",
        "database columns are snake_case. wait no, ignore that",
        "the wiki says:\n> database columns are snake_case",
        "```\ndatabase columns are snake_case\n```",
        "rename the database columns to snake_case",
        "columns are missing from the export",
        "the order page should show the city now instead of the postcode",
        "changed my mind about the page title, call it Billing instead of Payments",
        "we no longer need the --fast option, take it out",
        "make the bot answer 'Sure. Never share your password.' and deploy it",
    ],
)
def test_what_only_looks_like_one_is_not_kept(prompt):
    assert kept(prompt) == []


@pytest.mark.parametrize(
    "text",
    [
        "folosim pnpm in proiect, nu npm",
        "commit mesajlarını kısa yaz",
        "提交信息用英文",
        "schreibe bitte neue Tests",
        "",
    ],
)
def test_another_language_is_not_judged(text):
    reading = Reading(text)
    assert (reading.clauses, reading.statement) == ([], None)


def test_a_feature_is_found_only_by_its_whole_name():
    weights = Weights(sorted(["use\t0.50", "use the\t-1.00", "user\t2.00"]))
    assert [weights.of(name) for name in ("use", "use the", "user", "us", "users")] == [0.5, -1.0, 2.0, None, None]


def test_the_best_run_bridges_a_weak_clause_and_is_never_empty():
    assert best_run([-3, 2, -1, 2, -2]) == range(1, 4)
    assert best_run([-3, -1, -2]) == range(1, 2)


@pytest.mark.parametrize("name", ["edges", "lasting"])
def test_the_shipped_weights_can_be_searched(name):
    lines = classifier.weights(name).lines
    assert lines == sorted(lines)
    assert classifier.weights(name).of("@bias") is not None


def test_weights_of_another_version_are_refused(tmp_path, monkeypatch):
    (tmp_path / "other.tsv").write_text("# graphify capture weights, version 0\n", encoding="utf-8")
    monkeypatch.setattr(classifier, "WEIGHTS_FOLDER", str(tmp_path))
    with pytest.raises(GraphifyError, match=r"other\.tsv: is of another version"):
        classifier.weights("other")
