"""Vectors from the default model, downloaded as a user's would be."""

import subprocess
import sys
import time

import psutil
import pytest

from graphify.models.model_files import RERANKER, model_folder
from graphify.models.reranker import load_reranker
from meanings import NOTES, QUERY, configure

pytestmark = [pytest.mark.integration, pytest.mark.usefixtures("real_model")]


def test_vectors_find_what_words_cannot(make_vault, cli):
    vault = make_vault(NOTES)
    assert cli("embed", "--vault", vault.root, "--json").json["embedded"] == 4
    assert [hit.path for hit in vault.recall(QUERY)] == ["Vehicle.md"]
    assert vault.recall("medieval poetry in Iceland") == []
    assert cli("embed", "--vault", vault.root, "--json").json["embedded"] == 0

    make_vault({"Pets.md": "The puppy barks at the postman and needs a walk twice a day."})
    assert vault.recall("looking after a dog")[0].path == "Pets.md"


def test_the_reranker_tells_an_answer_from_a_passage_on_the_same_subject(make_vault):
    make_vault(NOTES).embed()
    passages = ["Berlin had a population of 3,520,031 registered inhabitants.", "Berlin is well known for its museums."]
    answer, other = load_reranker(model_folder(RERANKER)).scores("How many people live in Berlin?", passages)
    assert answer > 5 and other < -2


def test_recall_never_downloads_the_model(make_vault, cli, tmp_path, monkeypatch):
    vault = make_vault(NOTES)
    assert cli("embed", "--vault", vault.root).status == 0
    monkeypatch.setenv("GRAPHIFY_MODELS", str(tmp_path / "empty"))
    command = [sys.executable, "-m", "graphify", "recall", "gearbox", "--vault", vault.root]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Vehicle.md" in run.stdout
    assert run.stderr.splitlines() == [
        "warning: recall goes by keywords: the model Xenova/all-MiniLM-L6-v2 is not on this machine;"
        " `graphify embed` fetches it"
    ]


def test_an_unknown_model_is_named(make_vault, cli):
    configure(model="no/such-model")
    run = cli("embed", "--vault", make_vault(NOTES).root)
    assert (run.status, "no/such-model" in run.err) == (1, True)


def test_a_background_process_that_is_killed_is_followed_by_one_that_ends_by_itself(make_vault, cli):
    vault = make_vault(NOTES | {f"{number}.md": f"Text number {number}." for number in range(200)})

    def embedding():
        return [child for child in psutil.Process().children() if str(vault.root) in child.cmdline()]

    assert "in the background" in cli("init", vault.root).err
    (first,) = embedding()
    first.kill()
    while first.is_running():
        time.sleep(0.05)
    assert vault.recall(QUERY) == []
    (second,) = embedding()
    while second.is_running():
        time.sleep(0.05)
    assert vault.recall(QUERY)[0].path == "Vehicle.md"


def test_a_vault_in_another_language_gets_the_multilingual_model(make_vault):
    vault = make_vault(
        {
            "Автомобиль.md": "Механик заменил тормоза и коробку передач.",
            "Выпечка.md": "Замесите тесто, оставьте на ночь и испеките хлеб в горячей духовке.",
            "Деньги.md": "Счёт оплатили поздно, и банк начислил проценты.",
        }
    )
    assert "multilingual" in vault.embed().model
    assert vault.recall("ремонт машины")[0].path == "Автомобиль.md"


def test_offers_tell_a_word_s_senses_apart_and_find_other_words(make_vault):
    vault = make_vault({})
    tax = vault.remember(
        "Round tax per line item and then sum; do not round once on the invoice total.", project="global"
    )
    sms = vault.remember("No text messages to recipients between 21:00 and 08:00 local time.", project="global")
    vault.embed()
    assert [offer.id for offer in vault.offers("the tax total is a cent off, are we rounding wrong?")] == [tax.id]
    assert [offer.id for offer in vault.offers("a customer got an sms from us at night")] == [sms.id]
    assert vault.offers("round the corners of the cards a bit more") == []
