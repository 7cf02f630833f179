"""What is kept of a prompt is the user's whole thought, and nothing else."""

import subprocess
import sys

import pytest

from graphify.agent.capture.prompts import captures_in, needs_context
from graphify.agent.capture.sentences import Sentence


def kept(prompt):
    return [capture.text for capture in captures_in(prompt)]


@pytest.mark.parametrize(
    "prompt",
    [
        "The vendor/ dir is a git subtree. Never edit it.",
        "src/gen is protobuf output. dont ever touch anything in there.",
        "why did you edit schema.gen.ts? never touch that file, its generated",
        "you keep adding emojis to commit messages. stop doing that",
        "prod runs python 3.9. never use match statements",
        "Always run migrations with --fake. That's only on staging though, never in prod.",
        "Always write tests first. i mean for bug fixes, not for prototypes",
        "Always show a plan before editing. For small stuff just go ahead.",
        "on staging always pass --dry-run first. never run the seed script.",
        "Never hardcode urls. put them in config.ts. same goes for timeouts",
        "Never catch Exception. catch the specific one. except in the worker loop",
        "We use sqlc. dont hand write the structs, edit the .sql and regenerate",
        "Never run kubectl directly. read only kubectl is ok",
        "Always run ruff, fix the warnings, then commit",
        "whenever you change a model, generate the migration and run it locally",
        "when you add a dep always pin it",
        "when touching the helm charts always bump the chart version",
        "keep line length at 88 always",
        "Use pnpm and always sign commits.",
        "Running migrations is fine now.",
        "I changed my mind about comments, please do add them",
        "run tests with make test, never pytest directly",
        "for migrations:\n- never edit applied ones\n- always write a down step",
        "Always start scripts like this:\n```sh\nset -euo pipefail\n\ncd /\n```",
        "internal/pb is generated. Never edit it by hand, change the .proto and run make proto.",
        "timestamps are all Chicago time, not UTC. bites everyone. keep that in mind whenever you join to the marts",
        "you can drop and recreate the local database whenever you want, no need to ask",
        "enough spanish, back to english for good",
        "when you write a migration for the events table, create indexes concurrently",
        "commit messages start with the ticket",
        "Use axios for api calls",
        "keep your answers short, i read them on my phone",
        "staging is wiped every sunday so dont rely on anything seeded there",
        "no deploys until the release on the 14th",
        "this week dont touch the billing module, maria is rewriting it",
        "Folderul vendor e un subtree. Nu-l modifica niciodată.",
    ],
)
def test_one_thought_is_kept_whole(prompt):
    assert kept(prompt) == [prompt]


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("always use pnpm here and now fix the login test", "Always use pnpm here"),
        ("fix the flaky test, and from now on run ruff before committing", "run ruff before committing"),
        ("we use uv here not pip, redo the install", "We use uv here not pip"),
        ("i prefer small prs. under 300 lines. can you split this one", "I prefer small prs. under 300 lines."),
        ("never use print. theres a few in worker.py, clean those up", "Never use print."),
        ("we use conventional commits. the login page still flickers", "We use conventional commits."),
        ("always run the tests before pushing, but skip them this time", "Always run the tests before pushing"),
        ("The DB is reset on Mondays. Please remember that for the future.", "The DB is reset on Mondays."),
        ("the sandbox only takes the 4242 card, remember that", "The sandbox only takes the 4242 card"),
        ("Remember this: to release,\n1. bump the version\n2. tag it", "to release,\n1. bump the version\n2. tag it"),
        ("to run e2e:\n1. start docker\n2. pnpm e2e\nremember this", "to run e2e:\n1. start docker\n2. pnpm e2e"),
        ("- fix the footer\n- from now on dont open PRs as drafts", "Dont open PRs as drafts"),
        ("FAILED test_a.py\nE  never use this\n\nfix it. and always start redis first", "Always start redis first"),
        ("always use tabs. actually no, scratch that, always use 2 spaces", "Always use 2 spaces"),
        ("vendor 目录是 subtree。永远不要修改它。帮我修一下登录测试。", "vendor 目录是 subtree。永远不要修改它。"),
        (
            "vendor otomatik üretiliyor. Ona asla dokunma. Testi düzelt.",
            "vendor otomatik üretiliyor. Ona asla dokunma.",
        ),
    ],
)
def test_the_rest_of_the_prompt_is_left_out(prompt, text):
    assert kept(prompt) == [text]


@pytest.mark.parametrize(
    ("prompt", "texts"),
    [
        ("never push to main. also always add type hints", ["Never push to main.", "Always add type hints"]),
        (
            "always use pnpm. vendor/ is a subtree. never edit it.",
            ["Always use pnpm.", "vendor/ is a subtree. never edit it."],
        ),
        (
            "rules for this repo:\n- no default exports\n- tests sit by the source\n- never use any\n\nnow add a page",
            ["no default exports", "tests sit by the source", "Never use any"],
        ),
    ],
)
def test_unrelated_rules_are_kept_apart(prompt, texts):
    assert kept(prompt) == texts


@pytest.mark.parametrize(
    "prompt",
    [
        "never do that again",
        "never edit that file",
        "always kill it when youre done",
        "remember that",
        "fix the typo in vendor/foo.js and never touch it again",
        "Always follow these steps. " + "That means a very long list of things. " * 40,
    ],
)
def test_without_its_context_nothing_is_kept_and_the_agent_is_asked(prompt):
    assert (kept(prompt), needs_context(prompt)) == ([], True)


@pytest.mark.parametrize(
    "prompt",
    [
        "my lead says we should always squash but i dont buy it",
        "at my old job we always used gitflow",
        "lets say we never cache the token",
        "add a retry wrapper for the s3 client. always retry 3 times, never on 4xx",
        "build the invite flow:\n- always send an email\n- never reveal if the account exists",
        "write a csv parser. dont use pandas",
        "the spinner shows up, never goes away",
        "always use the v2 client. wait no, ignore that, v2 isnt ready",
        "never cache the responses. just for this run though",
        "dont push until the tests pass",
        "it always crashes the second time i open the camera, never the first",
        "every invoice should display the VAT number",
        "when you get a chance, add a test for the parser",
        "use a left join for the refunds",
        "add a button. scratch that, use a link",
        "whenever i click save the modal reopens",
        "add retries to the sender, always with backoff",
        "write a readme that says always run tests and never push to main",
        "tests are green now",
        "you can push now",
        "header is too tall now",
        "login doesnt work anymore",
        "we dont need the modal anymore, delete it",
        "we moved the button to the left and now its broken",
        "we dropped the users table by accident, can you restore it",
        "stop the dev server and restart it",
        "we moved to the new office",
        "we switched to the other branch, run the tests again",
        "we migrated 400 rows, check the rest",
        "the other team ditched terraform for pulumi",
        "write a validator: usernames must always be lowercase and never contain spaces",
        "the client wrote:\n\nHi, going forward always cc accounting.\n\nThanks,\nJo",
    ],
)
def test_what_is_not_the_users_lasting_word_is_not_kept(prompt):
    assert (kept(prompt), needs_context(prompt)) == ([], False)


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("we moved to vitest", "We moved to vitest"),
        ("we switched from yarn to pnpm so update the readme", "We switched from yarn to pnpm"),
        ("actually make it 100 columns from now on", "make it 100 columns from now on"),
        ("scratch that, PRs go against main", "PRs go against main"),
        ("lodash is fine again", "lodash is fine again"),
        ("stop adding docstrings to private functions", "Stop adding docstrings to private functions"),
        ("don't add type hints anymore", "Don't add type hints anymore"),
        ("line length is 120 now", "line length is 120 now"),
        ("drop the 80 char limit, we use 120 now", "drop the 80 char limit, we use 120 now"),
        ("actually make it 100 columns", "make it 100 columns"),
        ("timeout should be 60s now not 30", "timeout should be 60s now not 30"),
        ("prettier got replaced by biome", "prettier got replaced by biome"),
        ("sessions now expire after 2 hours", "sessions now expire after 2 hours"),
        ("you can commit without asking now", "you can commit without asking now"),
        ("am trecut la vitest", "am trecut la vitest"),
        ("artık yarn kullanmıyoruz", "artık yarn kullanmıyoruz"),
        ("我们改用 vitest 了", "我们改用 vitest 了"),
    ],
)
def test_a_change_of_mind_is_a_correction(prompt, text):
    assert [(one.label, one.text) for one in captures_in(prompt)] == [("correction", text)]


@pytest.mark.parametrize(
    "prompt",
    [
        "forget what I said about mypy",
        "ignore my earlier rule on changelog entries",
        "the no force push rule is dead",
        "i said never use enums. thats no longer true",
        "uită ce am zis despre mypy",
    ],
)
def test_a_rule_is_retracted_in_the_users_words(prompt):
    assert [(one.label, one.text) for one in captures_in(prompt)] == [("retract", prompt)]


def test_a_retraction_and_the_rule_that_follows_it_are_two():
    captures = captures_in("ignore what i said about squashing, we rebase now. fix the build")
    assert [(one.label, one.text) for one in captures] == [
        ("retract", "ignore what i said about squashing"),
        ("correction", "We rebase now."),
    ]


def test_a_plain_prompt_loads_nothing_that_reads_thoughts():
    script = (
        "import sys; from graphify.agent.capture.prompts import captures_in;"
        "captures_in('add pagination to the orders list'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "graphify.agent.capture.prompts" in loaded
    assert "graphify.agent.capture.parts" not in loaded


def test_a_phrase_may_both_start_a_clause_and_end_the_sentence():
    assert Sentence("Hm, forget that.").has("^ forget that $")
    assert not Sentence("Hm, forget that file.").has("^ forget that $")
