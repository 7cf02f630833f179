"""What counts as the fix of a failure, and what does not."""

import pytest

from automation.nightly.observing import edited, ran
from graphify.agent.observations import Observation
from graphify.agent.observations.episodes import episodes_in
from graphify.agent.observations.outputs import error_signature
from graphify.agent.observations.summaries import summary_of

NO_MODULE = "E   ModuleNotFoundError: No module named 'shop'\nERROR tests/test_cart.py\n1 error in 0.1s"
IN_API = NO_MODULE.replace("tests/", "api/tests/")
NO_YAML = "ModuleNotFoundError: No module named 'yaml'"
WRONG = "E   AssertionError: 3 != 4\nFAILED tests/test_cart.py::test_total - AssertionError: 3 != 4\n1 failed"
REFUSED = "E   ConnectionRefusedError: [Errno 111] Connection refused\n1 failed"


def failed(command, output=NO_MODULE):
    return ran(command, f"Exit code 1\n{output}", failed=True)


def passed(command):
    return ran(command, "12 passed in 0.3s")


def fixes(*calls):
    observations = [Observation(f"o{at}", "one", at, "shop", *call) for at, call in enumerate(calls)]
    summaries = [summary_of(episode) for episode in episodes_in(observations)]
    return [summary.text.partition("`. ")[2] for summary in summaries if summary.repair]


@pytest.mark.parametrize(
    ("first", "error", "second", "way"),
    [
        ("pytest", NO_MODULE, "PYTHONPATH=. pytest", "with `PYTHONPATH=.`: `PYTHONPATH=. pytest`"),
        ("pytest -q", NO_MODULE, "export PYTHONPATH=src && pytest -v", "with `PYTHONPATH=src`: `export"),
        ("pytest", NO_MODULE, "env PYTHONPATH=. pytest 2>&1 | tail -3", "with `PYTHONPATH=.`: `env"),
        ("npm run build", "Error: x", 'NODE_OPTIONS="--a --b" npm run build', 'with `NODE_OPTIONS="--a --b"`'),
        ("TZ=UTC pytest", WRONG, "pytest", "without `TZ=UTC`"),
        ("pytest", NO_MODULE, "pytest --import-mode=importlib", "with `--import-mode=importlib`"),
        ("pytest -n 4", WRONG, "pytest -n 0", "with `-n 0`:"),
        ("pytest", WRONG, "pytest -p no:randomly", "with `-p no:randomly`"),
        ("npm install", "npm error ERESOLVE", "npm install --legacy-peer-deps", "with `--legacy-peer-deps`"),
        ("pytest", IN_API, "cd api && pytest", "in `api`: `cd api && pytest`"),
        ("pytest api/tests", IN_API, "cd api && pytest tests", "in `api`"),
        ("cd web && pytest", NO_MODULE, "pytest", "in the project's top folder"),
        ("make test", "make: *** No rule to make target 'test'", "make -C api test", "with `-C api`"),
        ("pytest", NO_MODULE, "python -m pytest", "as `python -m pytest`."),
        ("pytest", NO_MODULE, "uv run --extra dev pytest", "as `uv run --extra dev pytest`."),
        ("pytest", NO_MODULE, ".venv/bin/pytest", "as `.venv/bin/pytest`."),
        ("pytest", REFUSED, "docker compose exec web pytest", "as `docker compose exec web pytest`."),
        ("pytest", NO_MODULE, "source .venv/bin/activate && pytest", "with `source .venv/bin/activate`"),
        ("python app.py", "bash: python: command not found", "python3 app.py", "as `python3 app.py`."),
        ("python shop/cli.py", NO_MODULE, "python -m shop.cli", "as `python -m shop.cli`."),
        ("npm test", "Error: Cannot find module 'x'", "pnpm test", "as `pnpm test`."),
        ("docker-compose up", "docker-compose: not found", "docker compose up", "as `docker compose up`."),
        ("npm run test", 'npm error Missing script: "test"', "npm run test:unit", "as `npm run test:unit`."),
        ("pip install psycopg2", "Error: no wheel for psycopg2", "pip install psycopg2-binary", "with `psycopg2-bi"),
    ],
)
def test_another_way_to_run_it(first, error, second, way):
    [fix] = fixes(failed(first, error), passed(second))
    assert fix.startswith(f"It passed when run {way}")


@pytest.mark.parametrize(
    ("error", "step"),
    [
        (NO_YAML, "pip install pyyaml"),
        (NO_MODULE, "pip install -e ."),
        (NO_MODULE, "uv sync"),
        (NO_MODULE, "touch tests/__init__.py"),
        (REFUSED, "docker compose up -d db"),
        ("FileNotFoundError: No such file: 'a.json'", "python tools/make_data.py"),
        (REFUSED, "redis-server --daemonize yes"),
        (REFUSED, "brew services start postgresql"),
        ("OperationalError: no such table: cart", "python manage.py migrate"),
        ("OperationalError: no such table: cart", "./scripts/seed_db.sh"),
        ("OSError: Address already in use", "kill 4242"),
        ("FileNotFoundError: var/uploads", "mkdir -p var/uploads"),
        ("RuntimeError: run `make assets` first", "make assets"),
    ],
)
def test_a_command_in_between_or_before_it_in_the_line(error, step):
    unrelated = [ran("git fetch"), ran("rm scratch.txt"), ran("ruff check"), edited("README.md"), ran("mkdir notes")]
    expected = [f"It passed after running `{step}`."]
    assert fixes(failed("pytest", error), ran(step), *unrelated, passed("pytest")) == expected
    assert fixes(failed("pytest", error), passed(f"{step} && pytest")) == expected


def test_a_command_of_unknown_effect_is_named_only_if_nothing_else_explains_the_pass():
    other = ran("python tools/stats.py")
    assert fixes(failed("pytest"), other, ran("export PYTHONPATH=."), passed("pytest")) == [
        "It passed after running `export PYTHONPATH=.`."
    ]
    assert "stats" not in fixes(failed("pytest"), other, passed("PYTHONPATH=. pytest"))[0]
    assert fixes(failed("pytest", WRONG), other, passed("pytest")) == []


def test_a_task_that_runs_the_same_program():
    task = ran("make test", "PYTHONPATH=. pytest\n12 passed")
    assert fixes(failed("pytest"), task) == ["It passed when run as `make test`."]
    assert fixes(failed("pytest"), ran("make lint", "ruff check")) == []


@pytest.mark.parametrize(
    "later",
    [
        [passed("pytest")],
        [passed("time pytest -x -vv --tb short")],
        [passed("cd . && DEBUG=1 timeout 60 pytest")],
        [passed("pytest tests/test_cart.py::test_total")],
        [passed("pytest --reruns 3")],
        [passed("python -m pytest")],
        [edited("a.py"), passed("pytest tests/test_other.py")],
        [edited("a.py"), passed("pytest -k 'not total'")],
        [passed("PYTHONPATH=. pytest --deselect tests/test_cart.py::test_total")],
        [passed("pytest --ignore=tests/test_cart.py")],
        [passed("cd tests/unit && pytest")],
        [ran("PYTHONPATH=. pytest --collect-only")],
        [ran("PYTHONPATH=. pytest || true")],
        [ran("PYTHONPATH=. pytest || true", WRONG)],
        [ran("PYTHONPATH=. pytest | head -2", "collected 12 items")],
        [ran("PYTHONPATH=. pytest | tail -1", "1 failed, 11 passed")],
        [ran("PYTHONPATH=. pytest > log; echo done", "done")],
        [ran("PYTHONPATH=. pytest &")],
        [ran("CI=1 pytest", "12 skipped in 0.1s")],
        [ran("git stash"), passed("PYTHONPATH=. pytest")],
        [passed("git stash && pytest && git stash pop")],
        [edited("a.py"), ran("git checkout main"), passed("pytest")],
        [ran("pip install rich"), ran("docker compose up -d"), edited("docs/a.md"), passed("pytest")],
    ],
)
def test_what_is_no_fix(later):
    assert fixes(failed("pytest", WRONG), *later) == []


def test_other_scripts_and_overrides_are_no_fix():
    assert fixes(failed("python -c 'import a'"), ran("python -c 'import b'")) == []
    assert fixes(failed("python - <<EOF\na\nEOF"), edited("a.py"), ran("python - <<EOF\nb\nEOF")) == []
    assert fixes(failed("git push", "! [rejected] main"), ran("git push --force")) == []
    assert fixes(failed("mypy --strict", "a.py:1: error: x"), ran("mypy")) == []
    assert fixes(failed("ruff check && pytest", "a.py:1:1: F401 x"), passed("python -m pytest")) == []


def test_writing_code_is_no_repair():
    mending = [failed("pytest", WRONG), edited("src/cart.py"), passed("pytest")]
    assert fixes(*mending) == ["It passed after changing `src/cart.py`."]
    assert fixes(edited("tests/test_cart.py"), *mending) == []
    assert fixes(ran("cat > tests/test_cart.py <<'EOF'\nx\nEOF"), *mending) == []
    assert fixes(edited("src/cart.py"), *mending) == []
    assert fixes(edited("tests/test_cart.py"), *mending[:2], passed("uv run pytest --no-cov")) == []
    assert len(fixes(edited("src/cart.py"), passed("pytest"), *mending)) == 1
    assert len(fixes(edited("tests/test_cart.py"), failed("pytest"), edited("pyproject.toml"), passed("pytest"))) == 1
    assert len(fixes(edited("tests/test_cart.py"), failed("pytest"), passed("PYTHONPATH=. pytest"))) == 1


def test_the_failing_test_alone_may_show_that_an_edit_worked():
    assert fixes(failed("pytest", WRONG), edited("a.py"), passed("pytest tests/test_cart.py")) == [
        "`pytest tests/test_cart.py` passed after changing `a.py`."
    ]


def test_wrong_guesses_are_not_the_fix():
    calls = [failed("pytest"), ran("pip install shop"), failed("pytest")]
    calls += [failed("python -m pytest", "python: No module named pytest"), passed("PYTHONPATH=. pytest")]
    assert fixes(*calls) == ["It passed when run with `PYTHONPATH=.`: `PYTHONPATH=. pytest`."]


def test_one_error_behind_another_gives_two_repairs():
    calls = [failed("pytest", NO_YAML), ran("pip install pyyaml"), failed("pytest", REFUSED)]
    assert fixes(*calls, ran("docker compose up -d db"), passed("pytest")) == [
        "That error went away after running `pip install pyyaml`.",
        "It passed after running `docker compose up -d db`.",
    ]


def test_an_error_is_recognised_when_it_comes_back():
    def signature(line, seconds, port=5432):
        return error_signature(f"src/db.py:{line}: error: port {port} gave up after {seconds}s in /tmp/run{line}/a")

    assert signature(3, 1.5) == signature(41, 20) != signature(3, 1.5, port=6379)
