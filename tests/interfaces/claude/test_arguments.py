"""Arguments as people type them."""

import pytest


@pytest.fixture(autouse=True)
def vault(make_vault, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_VAULT", str(make_vault({"Flags.md": "Pass --force to overwrite."}).root))


def test_two_dashes_may_come_after_words_and_options(cli):
    assert cli("tasks", "add", "--json", "--", "--force", "needs a test").json["task"]["text"] == "--force needs a test"
    assert cli("recall", "overwrite", "--json", "--", "--force").json["hits"][0]["path"] == "Flags.md"
    assert cli("recall", "overwrite", "--forse").status == 2


@pytest.mark.parametrize("command", [["forget"], ["reinforce"], ["deep", "text"]])
def test_an_argument_in_another_encoding_is_named(cli, command):
    run = cli(*command, "caf\udce9")
    assert run.status == 1 and "caf\\udce9" in run.err


def test_a_tilde_that_is_nobodys_home_is_part_of_a_name(cli):
    run = cli("learnings", "scan", "~draft.jsonl")
    assert run.status == 1 and "~draft.jsonl" in run.err
