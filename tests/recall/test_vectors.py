"""What happens around the model. A loopback server stands in for it here; tests/integration has real ones."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from graphify.recall import background
from meanings import NOTES, QUERY, configure
from models.embedding_server import embedding_server


@pytest.fixture
def server():
    with embedding_server() as server:
        configure(provider="ollama", url=server.url)
        yield server


@pytest.fixture
def vault(make_vault):
    return make_vault(NOTES)


@pytest.fixture
def embed(cli, vault):
    return lambda: cli("embed", "--vault", vault.root, "--json")


@pytest.fixture
def recall(cli, vault):
    def run(query):
        result = cli("recall", query, "--vault", vault.root, "--json")
        return [hit["path"] for hit in result.json["hits"]], result.err

    return run


def test_no_model_is_asked_until_vectors_exist(server, recall):
    assert recall("gearbox") == (["Vehicle.md"], "")
    assert server.requests == []


def test_nomic_gets_its_prefixes(server, embed, recall):
    assert embed().json == {"model": "nomic-embed-text", "passages": 4, "embedded": 4}
    assert all(text.startswith("search_document: ") for text in server.requests[-1][2])
    assert recall(QUERY) == (["Vehicle.md"], "")
    assert server.requests[-1][2][0] == f"search_query: {QUERY}"


def test_only_changed_passages_are_embedded(server, embed, make_vault, vault):
    embed()
    make_vault({"Money.md": "Paid in full."})
    (vault.root / "old").mkdir()
    (vault.root / "Baking.md").rename(vault.root / "old" / "Baking.md")
    assert embed().json["embedded"] == 1
    assert server.requests[-1][2] == ["search_document: Money\nPaid in full."]


def test_a_name_that_is_only_a_date_is_not_embedded(server, embed, make_vault):
    embed()
    make_vault({"2026-03-09.md": "Paid in full.", "2026-03-10 Bank.md": "Paid in part."})
    embed()
    sent = {text.removeprefix("search_document: ") for text in server.requests[-1][2]}
    assert sent == {"Paid in full.", "2026-03-10 Bank\nPaid in part."}
    assert embed().json["embedded"] == 0


def test_an_interrupted_run_resumes(server, embed, make_vault):
    make_vault({f"{number}.md": f"Text number {number}." for number in range(96)})
    server.answers = [None, None, None, (400, {"error": "out of memory"})]
    failed = embed()
    assert (failed.status, "out of memory" in failed.err) == (1, True)
    assert embed().json["embedded"] == 100 - 64


def test_a_busy_server_is_asked_again(server, embed):
    server.answers = [(503, {}), (429, {})]
    assert embed().json["embedded"] == 4


@pytest.mark.parametrize("answer", [{}, [], {"embeddings": []}, {"embeddings": [["x"]]}, {"embeddings": [[1], [1, 2]]}])
def test_a_wrong_answer_is_one_line(server, embed, answer):
    server.answers = [(200, answer)]
    run = embed()
    assert (run.status, len(run.err.splitlines())) == (1, 1)


def test_a_fresh_edit_is_embedded_by_recall(server, embed, recall, make_vault):
    embed()
    make_vault({"Vehicle.md": "Sold it.", "New.md": "An automobile mechanic."})
    assert recall(QUERY) == (["New.md"], "")


def test_recall_says_when_many_passages_lack_vectors(server, embed, recall, make_vault, vault, background_starts):
    embed()
    make_vault({f"{number}.md": f"Text number {number}." for number in range(70)})
    found, said = recall("gearbox")
    assert (found, background_starts) == (["Vehicle.md"], [vault.root])
    assert "by keywords while 70 passages are embedded" in said


def test_a_newly_named_server_model_gets_no_notes_unasked(server, embed, vault, monkeypatch):
    monkeypatch.setattr("os.nice", lambda _: 0, raising=False)
    embed()
    configure(provider="ollama", url=server.url, model="other")
    server.requests.clear()
    background.work(vault.root)
    assert server.requests == []


def test_wrong_settings_leave_recall_its_keywords(recall):
    configure(providr="none")
    found, said = recall("gearbox")
    assert (found, "embedding_providr" in said) == (["Vehicle.md"], True)


def test_two_models_never_mix(server, embed, recall):
    embed()
    configure(provider="ollama", url=server.url, model="other")
    found, said = recall("gearbox")
    assert (found, "none from other" in said) == (["Vehicle.md"], True)
    assert embed().json["embedded"] == 4
    configure(provider="ollama", url=server.url)
    assert embed().json["embedded"] == 0


@pytest.mark.parametrize("change", [{"size": 256}, {"salt": "new weights"}])
def test_another_model_under_the_same_name_is_noticed(server, embed, recall, change):
    embed()
    vars(server).update(change)
    assert "no longer the model" in recall("gearbox")[1]
    assert embed().json["embedded"] == 4
    assert recall(QUERY) == (["Vehicle.md"], "")


def test_recall_goes_on_when_the_server_fails(server, embed, recall):
    embed()
    server.answers = [(500, {"error": "crashed"})]
    found, said = recall("gearbox")
    assert (found, "without vectors" in said) == (["Vehicle.md"], True)


def test_damaged_vectors_are_made_again(server, embed, recall):
    embed()
    next(Path(os.environ["GRAPHIFY_HOME"]).rglob("vectors.sqlite")).write_bytes(b"not a database" * 99)
    assert "damaged" in recall("gearbox")[1]
    assert embed().json["embedded"] == 4


def test_vectors_outlive_a_fresh_build(server, embed, vault):
    embed()
    vault.build("out", formats=["json"], fresh=True)
    assert embed().json["embedded"] == 0


def test_the_key_is_sent_but_never_shown_or_stored(server, embed, recall, monkeypatch):
    configure(provider="openai", url=server.url + "/v1/", model="any")
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-openai")
    embed()
    assert server.requests[-1][:2] == ("/v1/embeddings", None)
    monkeypatch.setenv("GRAPHIFY_EMBEDDING_KEY", "sk-secret")
    assert recall(QUERY) == (["Vehicle.md"], "")
    assert server.requests[-1][1] == "Bearer sk-secret"
    server.answers = [(401, {"error": "sk-secret is wrong"})]
    assert "[key] is wrong" in embed().err
    stored = [file.read_bytes() for file in Path(os.environ["GRAPHIFY_HOME"]).rglob("*") if file.is_file()]
    assert not any(b"sk-secret" in content for content in stored)


def test_private_notes_never_reach_the_model(server, embed, make_vault):
    make_vault({"Diary.md": "---\nprivate: true\n---\nA confession."})
    assert embed().json["passages"] == 4
    assert "confession" not in str(server.requests)


def test_a_vault_cannot_choose_the_address(server, embed, make_vault):
    make_vault({".graphify/config.toml": f'embedding_url = "{server.url}"'})
    assert (embed().status, server.requests) == (1, [])


@pytest.mark.parametrize("settings", [{"provider": "nobody"}, {"provider": "openai"}, {"url": "localhost"}])
def test_wrong_settings_name_their_file(embed, settings):
    configure(**settings)
    run = embed()
    assert (run.status, "config.toml" in run.err) == (1, True)


def test_purging_a_memory_erases_its_vector(server, embed, vault, cli):
    memory = vault.remember("The zebra crossing is repainted yearly.", project="global")
    embed()
    file = next(Path(os.environ["GRAPHIFY_HOME"]).rglob("vectors.sqlite"))
    with closing(sqlite3.connect(file)) as db:
        before = {vector for (vector,) in db.execute("SELECT vector FROM vectors")}
    assert cli("forget", memory.id, "--purge", "--vault", vault.root).status == 0
    with closing(sqlite3.connect(file)) as db:
        (gone,) = before - {vector for (vector,) in db.execute("SELECT vector FROM vectors")}
    assert gone not in file.read_bytes()
