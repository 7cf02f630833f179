"""Vectors by default: fetching the model, and keeping up with the notes. The model is a tiny one."""

import sqlite3
from contextlib import closing

import pytest

from graphify import Vault
from graphify.index.vectors import vectors_file
from graphify.models import local
from graphify.models.model_files import ENGLISH_MODEL, INFERENCE_MODEL, MULTILINGUAL_MODEL, RERANKER, model_folder
from graphify.recall import auto_embed, background
from graphify.recall.embed import DECOYS
from graphify.recall.language import lead_of
from graphify.support.locks import locked
from meanings import NOTES, QUERY, configure
from models.tiny_model import Hub, write_model

MANY = {f"{number}.md": f"Loaf {number}." for number in range(70)}
ROMANIAN = {f"{number}.md": f"Mașina este în garaj de {number} zile și nu pornește." for number in range(6)}


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    monkeypatch.setattr("os.nice", lambda _: 0, raising=False)  # the background's work runs in this process
    return Hub(write_model(tmp_path / "published"), monkeypatch)


@pytest.fixture
def vault(make_vault):
    return make_vault(NOTES)


def found(vault, query=QUERY):
    return [hit.path for hit in vault.recall(query)]


def vector_count(vault):
    with closing(sqlite3.connect(vectors_file(vault.root))) as db:
        return db.execute("SELECT count(*) FROM vectors").fetchone()[0] - len(DECOYS)


def before_each_batch(monkeypatch, action):
    embed = local.LocalModel.embed

    def watched(model, texts):
        if texts != list(DECOYS):
            action()
        return embed(model, texts)

    monkeypatch.setattr(local.LocalModel, "embed", watched)


@pytest.mark.parametrize("command", [["init"], ["setup", "--user"], ["embed"]])
def test_the_model_is_fetched_once_and_that_is_said(cli, vault, hub, command, background_starts):
    assert f"Fetching the model {ENGLISH_MODEL} (4 MB)" in cli(*command, "--vault", vault.root).err
    assert vector_count(vault) == len(NOTES)
    assert found(vault) == ["Vehicle.md"]
    assert "Fetching" not in cli(*command, "--vault", vault.root).err
    assert (hub.asked, background_starts) == ([ENGLISH_MODEL, RERANKER, *[INFERENCE_MODEL] * ("setup" in command)], [])


@pytest.mark.parametrize("command", [["init"], ["setup", "--user"]])
@pytest.mark.parametrize("refusal", ["--no-model", "--dry-run", "setting", "variable"])
def test_the_model_can_be_refused(cli, vault, hub, monkeypatch, command, refusal):
    if refusal == "setting":
        configure(provider="none")
    if refusal == "variable":
        monkeypatch.setenv("GRAPHIFY_NO_MODEL", "1")
    run = cli(*command, "--vault", vault.root, *[refusal] * refusal.startswith("--"))
    assert (run.status, run.err, found(vault), hub.asked) == (0, "", [], [])


def test_the_setting_also_turns_off_vectors_that_exist(cli, vault):
    vault.embed()
    configure(provider="none")
    assert (found(vault), cli("recall", "gearbox", "--vault", vault.root).err) == ([], "")
    assert "turned off" in cli("embed", "--vault", vault.root).err


@pytest.mark.parametrize("fails_at", ["model_info", "model.onnx"])
def test_offline_it_is_said_once_and_keywords_work(cli, vault, hub, fails_at):
    hub.fails_at = fails_at
    run = cli("init", vault.root)
    assert (run.status, run.err.count("recall goes by keywords until you run `graphify embed`")) == (0, 1)
    recalled = cli("recall", "gearbox", "--vault", vault.root)
    assert ("Vehicle.md" in recalled.out, recalled.err, len(hub.asked)) == (True, "", 1)
    hub.fails_at = None
    assert vault.embed().embedded == len(NOTES)


def test_recall_says_once_that_the_model_is_gone_and_does_not_fetch_it(cli, vault, hub):
    vault.embed()
    (model_folder(ENGLISH_MODEL) / "tokenizer.json").unlink()
    said = [cli("recall", "gearbox", "--vault", vault.root).err for _ in range(2)]
    assert ("is not on this machine" in said[0], said[1], len(hub.asked)) == (True, "", 2)
    assert vault.embed().embedded == 0


@pytest.mark.parametrize("file", ["tokenizer.json", "optimized.onnx"])
def test_a_damaged_model_is_fetched_again_but_only_when_asked(cli, vault, hub, file):
    vault.embed()
    (model_folder(ENGLISH_MODEL) / file).write_bytes(b"cut off")
    local.load.cache_clear()
    recalled = cli("recall", "gearbox", "--vault", vault.root)
    background.work(vault.root)
    assert ("Vehicle.md" in recalled.out, "fetches it again" in recalled.err, len(hub.asked)) == (True, True, 2)
    assert (vault.embed().embedded, len(hub.asked), found(vault)) == (0, 3, ["Vehicle.md"])


def test_an_interrupted_setup_says_what_is_missing_and_the_next_fetches_it(cli, vault, hub, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    vault.embed()
    with monkeypatch.context() as patched:
        patched.setattr(local, "optimize", interrupt)
        run = cli("setup", "--user", "--vault", vault.root)
    assert (run.status, "the hooks work" in run.err, model_folder(INFERENCE_MODEL).exists()) == (130, True, False)
    assert cli("setup", "--user", "--vault", vault.root).status == 0
    assert model_folder(INFERENCE_MODEL).exists()


def test_a_model_may_be_a_folder(cli, vault, hub, tmp_path):
    configure(model=hub.folder.as_posix())
    assert (found(vault), hub.asked) == (["Vehicle.md"], [])
    configure(model=(tmp_path / "nowhere").as_posix())
    assert "nowhere: holds no embedding model" in cli("embed", "--vault", vault.root).err


def test_init_sends_nothing_to_a_server(cli, vault, background_starts):
    configure(provider="ollama", url="http://127.0.0.1:9")
    assert (cli("init", vault.root).err, background_starts) == ("", [])


def test_many_passages_are_left_to_the_background(cli, make_vault, background_starts):
    vault = make_vault(NOTES | MANY)
    assert "Embedding 74 passages in the background" in cli("init", vault.root).err
    assert background_starts == [vault.root]
    background.work(vault.root)
    assert found(vault) == ["Vehicle.md"]


def test_notes_that_have_vectors_are_not_favoured_over_those_that_wait(vault, make_vault, background_starts):
    vault.embed()
    make_vault(MANY | {"New.md": "The gearbox."})
    meanwhile = vault.recall("gearbox")
    assert background_starts == [vault.root]
    configure(provider="none")
    assert meanwhile == vault.recall("gearbox")


def test_only_a_build_that_changed_something_starts_the_background(vault, make_vault, background_starts):
    vault.build(formats="json")
    vault.embed()
    vault.build(formats="json")
    assert background_starts == []
    make_vault({"New.md": "More."}).build(formats="json")
    assert background_starts == [vault.root]


@pytest.mark.parametrize("job", ["embed", "embed-background"])
def test_the_background_yields_to_another_process(vault, make_vault, job):
    vault.embed()
    make_vault(MANY)
    with locked(vault.root, job):
        background.work(vault.root)
    assert vector_count(vault) == len(NOTES)


def test_the_background_stops_when_vectors_are_turned_off(vault, make_vault, monkeypatch):
    vault.embed()
    make_vault(MANY)
    before_each_batch(monkeypatch, lambda: configure(provider="none"))
    background.work(vault.root)
    assert len(NOTES) < vector_count(vault) < len(MANY)


def test_a_memory_that_is_purged_while_it_is_embedded_leaves_no_vector(vault, monkeypatch):
    vault.embed()
    waiting = [vault.remember("The zebra crossing is repainted yearly.", project="global").id]
    before_each_batch(monkeypatch, lambda: waiting and vault.forget(waiting.pop(), purge=True))
    monkeypatch.setattr("graphify.recall.embed._ROUNDS", 1)  # as if it were killed before it looks again
    background.work(vault.root)
    assert (waiting, vector_count(vault)) == ([], len(NOTES))


def test_a_note_that_turns_private_loses_its_vector(vault, make_vault):
    vault.embed()
    make_vault({"Vehicle.md": f"---\nprivate: true\n---\n{NOTES['Vehicle.md']}"})
    assert (found(vault), vector_count(vault)) == ([], len(NOTES) - 1)


def test_a_vault_in_another_language_is_offered_the_multilingual_model(cli, vault, make_vault, hub):
    Vault.init(vault.root)
    make_vault(ROMANIAN)
    assert f"{MULTILINGUAL_MODEL}, for notes that are not in English" in cli("recall", "x", "--vault", vault.root).err
    assert (vault.nightly().problems, hub.asked) == ([], [ENGLISH_MODEL, RERANKER])
    cli("embed", "--vault", vault.root)
    assert hub.asked == [ENGLISH_MODEL, RERANKER, MULTILINGUAL_MODEL]


def test_the_english_model_is_not_asked_in_another_language(vault):
    vault.embed()
    assert (found(vault, "where is the car"), found(vault, "unde este mașina")) == (["Vehicle.md"], [])


def test_the_language_is_judged_again_when_the_notes_change(make_vault):
    vault = make_vault({"A.md": "The neighbour has built a garage."})
    assert [auto_embed.refreshed_model(vault.root).name for _ in range(2)] == [ENGLISH_MODEL] * 2
    make_vault({"A.md": "Vecinul și-a făcut un garaj în curte."})
    assert [auto_embed.refreshed_model(vault.root).name for _ in range(2)] == [MULTILINGUAL_MODEL] * 2


def test_bare_keywords_are_in_the_language_of_the_notes_that_have_them(vault, make_vault):
    make_vault({"Vecinul.md": "Vecinul și-a făcut un garage în curte."}).embed()
    assert (found(vault, "car"), found(vault, "garage")) == (["Vehicle.md"], ["Vecinul.md"])


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("Where was Antonín Dvořák born?", 1),
        ("the café on the Rue de la Paix is closed", 1),
        ("kubernetes ingress timeout", 0),
        ("learning rate α", 0),
        ("Wie kann ich das Passwort ändern", -1),
        ("Het is een van de boeken in de kast", -1),
        ("saya tidak tahu apa yang terjadi", -1),
        ("как настроить Docker", -1),
        ("配置 Docker", -1),
        ("सेटिंग कैसे बदलें", -1),
    ],
)
def test_which_texts_look_english(text, sign):
    lead = lead_of(text)
    assert (lead > 0) - (lead < 0) == sign
