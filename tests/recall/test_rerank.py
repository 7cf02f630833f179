"""Reranking, with a tiny cross-encoder for which only a passage with `oven` is an answer."""

import shutil

import pytest

from graphify.index.refresh import read_index
from graphify.models import local, reranker
from graphify.models.model_files import RERANKER, model_folder
from graphify.recall.rank import question_for, recall
from graphify.recall.seeds import meaning_of
from meanings import NOTES, configure
from models.tiny_model import Hub, write_model

QUESTION = "how do I let the dough rise?"
BREAD = {"Asking.md": "Let the dough rise, let the dough rise.", "Telling.md": "Let the dough rise by the oven."}
OTHERS = {name: text for name, text in NOTES.items() if name != "Baking.md"}


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    return Hub(write_model(tmp_path / "published"), monkeypatch)


@pytest.fixture
def vault(make_vault):
    vault = make_vault(OTHERS | BREAD)
    vault.embed()
    return vault


def found(vault, query=QUESTION, **options):
    return [hit.path for hit in vault.recall(query, **options)]


def without_reranking(vault):
    question = question_for(vault.root, QUESTION, k=10)
    return read_index(
        vault.root, lambda index: recall(index, question, meaning_of(index, vault.root, QUESTION, rerank=False))
    )


def test_the_note_that_answers_overtakes_one_that_only_matches(vault):
    assert [hit.path for hit in without_reranking(vault)[:2]] == ["Asking.md", "Telling.md"]
    assert found(vault)[:2] == ["Telling.md", "Asking.md"]
    assert found(vault, k=1) == ["Telling.md"]


@pytest.mark.parametrize("query", ["dough rise", "dough rise este pentru mine și tine"])
def test_keywords_and_other_languages_are_not_reranked(vault, monkeypatch, query):
    monkeypatch.setattr(reranker.Reranker, "scores", lambda *_: pytest.fail("the reranker was asked"))
    assert set(found(vault, query)) == set(BREAD)


def test_a_linked_note_keeps_up_with_the_note_that_led_to_it(vault, make_vault):
    make_vault({"Telling.md": "Let the dough rise by the oven, says [[Ada]].", "Ada.md": "She lives in Leeds."})

    def share(hits):
        scores = {hit.path: hit.score for hit in hits}
        return scores["Ada.md"] / scores["Telling.md"]

    assert share(vault.recall(QUESTION)) == pytest.approx(share(without_reranking(vault)), abs=0.001)


def test_it_changes_no_confidence(vault, make_vault):
    links = " ".join(f"[[{number}]]" for number in range(30))
    make_vault({f"{number}.md": f"Text {number}." for number in range(30)})
    make_vault({"Telling.md": f"Let the dough rise by the oven.\n\n{links}"})
    before = {hit.path: hit.confidence for hit in without_reranking(vault)}
    assert {hit.path: hit.confidence for hit in vault.recall(QUESTION, k=10)} == before


def test_a_superseded_note_lifts_its_successor_and_stays_behind_it(vault, make_vault):
    make_vault({"New.md": '---\nsupersedes: "[[Telling]]"\n---\nUse soda.'})
    assert found(vault)[0] == "New.md"


def test_a_hit_quotes_the_passage_that_answers(vault, make_vault):
    filler = " ".join(["Flour"] * 100)
    make_vault({"Telling.md": f"Let the dough rise. {filler}\n\nLet the dough rise by the oven. {filler}"})
    make_vault({"Asking.md": f"Let the dough rise. {filler} too"})
    snippets = {hit.path: hit.snippet for hit in vault.recall(QUESTION)}
    before = {hit.path: hit.snippet for hit in without_reranking(vault)}
    assert ("oven" in before["Telling.md"], "oven" in snippets["Telling.md"]) == (False, True)


def test_private_text_is_not_judged(vault, make_vault):
    make_vault({"Telling.md": "Let the dough rise in a hot cluster. <private>oven</private>"})
    assert found(vault)[0] == "Asking.md"


def test_without_it_recall_is_silent_and_only_embed_fetches_it(vault, cli, hub):
    shutil.rmtree(model_folder(RERANKER))
    hub.asked.clear()
    assert cli("recall", QUESTION, "--vault", vault.root).err == ""
    assert (found(vault)[0], hub.asked) == ("Asking.md", [])
    assert f"Fetching the model {RERANKER}" in cli("embed", "--vault", vault.root).err
    assert found(vault)[0] == "Telling.md"


def test_vectors_are_made_though_it_cannot_be_fetched(make_vault, cli, hub):
    hub.fails_at = RERANKER
    run = cli("embed", "--vault", make_vault(NOTES).root, "--json")
    assert (run.json["embedded"], run.err.count("recall goes without reranking")) == (len(NOTES), 1)


def test_it_is_not_fetched_when_downloads_are_forbidden_or_for_another_model(vault, cli, hub, monkeypatch):
    shutil.rmtree(model_folder(RERANKER))
    hub.asked.clear()
    with monkeypatch.context() as patch:
        patch.setenv("GRAPHIFY_NO_MODEL", "1")
        assert cli("embed", "--vault", vault.root).err == ""
    configure(model="some/other")
    vault.embed()
    assert hub.asked == ["some/other"]


@pytest.mark.parametrize("file", ["tokenizer.json", "optimized.onnx"])
def test_a_damaged_one_is_named_once_and_fetched_again(vault, cli, file):
    (model_folder(RERANKER) / file).write_bytes(b"cut off")
    local.load.cache_clear()
    asked = cli("ask", QUESTION, "--vault", vault.root)
    assert ("Asking.md" in asked.out, asked.err.count("fetches it again")) == (True, 1)
    vault.embed()
    assert found(vault)[0] == "Telling.md"
