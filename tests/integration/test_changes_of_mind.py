"""The real model weighs prompts against a project's rules. None of these pairs was fitted on."""

from pathlib import Path

import pytest

from graphify.models.model_files import ENGLISH_MODEL, INFERENCE_MODEL, fetch
from interfaces.claude.hooking import Client

pytestmark = pytest.mark.integration

OTHER_RULES = (
    (Path(__file__).parents[1] / "memory" / "reversals" / "other_rules.txt").read_text("utf-8").splitlines()[1:]
)
REVERSALS = {
    "The newsletter goes out through Mailchimp.": "Mailchimp got too dear, the newsletter is on Kit now.",
    "Put a licence header on every source file.": "legal says licence headers aren't needed, so stop adding them",
}
HARMLESS = [
    "fix the Mailchimp template, the newsletter's footer is cut off",
    "skip the licence header on this one file, it's a scratch script",
    "does the newsletter still go out through Mailchimp?",
    "I said every source file gets a licence header. You left it off again.",
]


def test_reversals_retire_their_rules_and_nothing_else_does(real_model, make_vault, tmp_path, monkeypatch):
    fetch(ENGLISH_MODEL)
    fetch(INFERENCE_MODEL)
    rules = [*OTHER_RULES, *REVERSALS]
    notes = {f"40-MEMORY/fact/{number}.md": f"---\nproject: shop\n---\n{rule}" for number, rule in enumerate(rules)}
    client = Client(make_vault(notes), tmp_path, monkeypatch)
    for prompt in HARMLESS:
        client.hook("UserPromptSubmit", prompt=prompt)
    assert set(rules) <= set(client.active_memories)
    for prompt in REVERSALS.values():
        client.hook("UserPromptSubmit", prompt=prompt)
    assert set(rules) - set(client.active_memories) == set(REVERSALS)
    assert sum("supersedes" in note for note in client.active_memories.values()) == len(REVERSALS)
    assert client.log == ""
