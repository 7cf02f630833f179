"""Whether a call obeys a rule, by their words."""

import pytest

from graphify.memory.obeying import conduct_of


@pytest.mark.parametrize(
    ("rule", "breaks", "obeys"),
    [
        ("we use uv here, not pip", "pip3 install rich", "uv run pytest"),
        ("we use uv here, not pip", "uv sync;python -m pip install rich", "uv pip install rich"),
        ("Use uv, not pip. uv is much faster.", "pip install rich", "uv sync"),
        ("Prefer rg over grep or ack", "ack x", "rg x"),
        ("Use `make test` instead of pytest", "pytest -q", "make test"),
        ("Run `uv run pytest`, never bare pytest", "pytest", "uv run pytest -q"),
        ("Don't use yarn; use pnpm", "yarn add a", "pnpm add a"),
        ("Never force push to a shared branch", "git push -f", "git push origin main"),
        ("Never commit with --no-verify", "git commit --no-verify", "git commit"),
        ("Never run `docker compose down -v`", "docker compose down -v", "docker compose up"),
        ("Never run helm without --atomic", "helm upgrade", "helm upgrade --atomic"),
        ("Keep tokens in cookies, not in localStorage", "localStorage.setItem(k)", "cookies.set(k)"),
    ],
)
def test_a_rule_that_rules_something_out(rule, breaks, obeys):
    assert [conduct_of(call.split(";"), rule).name for call in (breaks, obeys)] == ["BREAKS", "OBEYS"]


@pytest.mark.parametrize(
    ("rule", "call", "conduct"),
    [
        ("Always run pytest with -x", "pytest -xq", "OBEYS"),
        ("Always run pytest with -x", "pytest -q", "UNKNOWN"),
        ("Run the tests with TZ=UTC", "TZ=UTC pytest", "OBEYS"),
        ("Always use pnpm", "pnpm install", "OBEYS"),
        ("Run `make lint` before `git commit`", "make lint", "OBEYS"),
        ("Run `make lint` before `git commit`", "git commit", "IS_OCCASION"),
        ("Lint before each commit. Never pass --no-verify.", "git commit", "IS_OCCASION"),
        ("Always sign commits. Never pass --no-verify.", "git commit", "UNKNOWN"),
        ("Open pull requests as drafts with gh pr create", "gh pr create", "UNKNOWN"),
        ("Install packages with uv", "uv sync", "OBEYS"),
        ("Run `terraform apply` only from infra/", "terraform apply", "UNKNOWN"),
        ("Before you use docker, start colima", "docker ps", "UNKNOWN"),
        ("Never swallow exceptions in Python", "except Exception: pass", "SEEMS_TO_OBEY"),
    ],
)
def test_other_rules(rule, call, conduct):
    assert conduct_of([call], rule).name == conduct
