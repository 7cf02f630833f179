"""Vectors from a real Ollama, through its own route and through its OpenAI-compatible one."""

import pytest

from meanings import NOTES, QUERY, configure

pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def ollama(ollama_server):
    ollama_server.add_embedding_model("minilm")
    return ollama_server.url


@pytest.mark.parametrize(("provider", "route"), [("ollama", ""), ("openai", "/v1")])
def test_recall_finds_a_note_by_meaning(ollama, make_vault, cli, provider, route):
    vault = make_vault(NOTES)
    configure(provider=provider, url=ollama + route, model="minilm")
    assert cli("embed", "--vault", vault.root, "--json").json == {"model": "minilm", "passages": 4, "embedded": 4}
    assert vault.recall(QUERY)[0].path == "Vehicle.md"


def test_a_model_that_was_not_pulled_is_named(ollama, make_vault, cli):
    configure(provider="ollama", url=ollama)
    run = cli("embed", "--vault", make_vault(NOTES).root)
    assert run.status == 1
    assert "404" in run.err
    assert "nomic-embed-text" in run.err
