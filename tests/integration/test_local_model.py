"""Vectors from the default model, downloaded as a user's would be."""

import subprocess
import sys

import pytest

from meanings import NOTES, QUERY, configure

pytestmark = pytest.mark.integration


@pytest.fixture(autouse=True)
def one_download(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_MODELS", str(tmp_path_factory.getbasetemp() / "models"))


def test_vectors_find_what_words_cannot(make_vault, cli):
    vault = make_vault(NOTES)
    assert vault.recall(QUERY) == []
    assert cli("embed", "--vault", vault.root, "--json").json["embedded"] == 4
    assert [hit.path for hit in vault.recall(QUERY)] == ["Vehicle.md"]
    assert vault.recall("medieval poetry in Iceland") == []
    assert cli("embed", "--vault", vault.root, "--json").json["embedded"] == 0

    make_vault({"Pets.md": "The puppy barks at the postman and needs a walk twice a day."})
    assert vault.recall("looking after a dog")[0].path == "Pets.md"


def test_recall_never_downloads_the_model(make_vault, cli, tmp_path, monkeypatch):
    vault = make_vault(NOTES)
    assert cli("embed", "--vault", vault.root).status == 0
    monkeypatch.setenv("GRAPHIFY_MODELS", str(tmp_path / "empty"))
    command = [sys.executable, "-m", "graphify", "recall", "gearbox", "--vault", vault.root]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Vehicle.md" in run.stdout
    assert run.stderr.splitlines() == [
        "warning: recall goes without vectors: the model Xenova/all-MiniLM-L6-v2 is not on this machine;"
        " run `graphify embed`"
    ]


def test_an_unknown_model_is_named(make_vault, cli):
    configure(model="no/such-model")
    run = cli("embed", "--vault", make_vault(NOTES).root)
    assert (run.status, "no/such-model" in run.err) == (1, True)
