"""Concepts and relations that an agent or a model adds."""

import io
import json
import os
import shutil
from pathlib import Path

import pytest

from graphify.analysis.deep.concepts import MAX_INPUT
from models.chat_servers import SPEND_LIMIT, Answer, Says, running
from sample_files import configure

SENTENCE = "Rotating the token prevents a replay attack."
FILES = {
    "auth.txt": f"Some words come first.\n\n{SENTENCE} A refresh token is used only once.",
    "Login.md": "---\naliases: [Sign in]\n---\nThe login page asks for a passkey on every device. #security",
    "app.py": "def rotate():\n    pass\n",
}
FOUND = {"source": "token rotation", "type": "prevents", "target": "replay attack", "quote": SENTENCE}
RELATION = FOUND | {"file": "auth.txt"}
LINK = ("concept:token rotation", "concept:replay attack", "relates:prevents")
PASSKEY = {"name": "passkey", "file": "Login", "quote": "asks for a passkey on every device"}
KEY = "AKIA" + "Q3XZ7RTB5NMW2KJD"


@pytest.fixture
def vault(make_vault):
    return make_vault(FILES)


@pytest.fixture
def deep(vault, cli, monkeypatch):
    def run(*arguments, given=b""):
        data = given if isinstance(given, bytes) else json.dumps(given).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return cli("deep", *arguments, "--vault", vault.root)

    return run


@pytest.fixture
def add(deep):
    return lambda **given: deep("add", "--json", given=given).json["items"]


@pytest.fixture
def model():
    with running(Says(json.dumps({"concepts": [], "relations": [FOUND]}))) as server:
        configure(chat_provider="ollama", chat_url=server.url, chat_model="small")
        yield server


def store():
    (file,) = Path(os.environ["GRAPHIFY_HOME"], "state").rglob("claims.json")
    return file


def waiting(deep):
    return [file["path"] for file in deep("list", "--json").json["files"]]


def test_a_relation_is_inferred_and_cites_the_quote_as_the_file_has_it(vault, add):
    assert add(relations=[RELATION | {"quote": "rotating  the TOKEN\nprevents a replay-attack"}])[0]["accepted"]
    graph = vault.graph()
    keys = "relation", "property", "confidence", "source_file", "source_location", "context"
    assert [graph.edges[LINK][key] for key in keys] == ["relates", "prevents", "INFERRED", "auth.txt", "L3", SENTENCE]
    assert set(graph["auth.txt"]) == set(LINK[:2])


@pytest.mark.parametrize(
    ("name", "node"),
    [
        ("sign in", "Login.md"),
        ("Login.md", "Login.md"),
        ("#security", "tag:security"),
        ("Security", "tag:security"),
        ("app.py::rotate", "app.py::rotate"),
        ("Replay-Attacks", LINK[1]),
    ],
)
def test_a_name_is_the_node_that_has_it(vault, add, name, node):
    add(relations=[RELATION, RELATION | {"type": "Part_Of", "target": name}])
    assert vault.graph().has_edge(LINK[0], node, "relates:part of")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"quote": "Rotating the token allows a replay attack."}, "the quote is not in auth.txt"),
        ({"file": "Login.md"}, "the quote is not in Login.md"),
        ({"quote": "replay attack"}, "too slight"),
        ({"quote": "word " * 200}, "longer than 600"),
        ({"file": "../auth.txt"}, "no note is called"),
        ({"file": "#security"}, "is not a file"),
        ({"target": "Token rotations"}, "to itself"),
        ({"target": "src/gone.py"}, "has no node"),
        ({"target": "the"}, "no name for a concept"),
        ({"target": "long " * 20}, "80 characters"),
        ({"target": f"key {KEY}"}, "secret"),
        ({"target": "red\x1b[31m"}, "plain text"),
        ({"target": 3}, "plain text"),
        ({"type": "x]->(n) DELETE n"}, "a few words"),
        ({"type": "Supersedes"}, "use `replaces`"),
        ({"confidence": "EXTRACTED"}, "just the keys"),
    ],
)
def test_a_bad_item_is_refused_and_the_rest_are_kept(vault, add, change, reason):
    refused, accepted = add(relations=[RELATION | change], concepts=[PASSKEY])
    assert (refused["accepted"], accepted["accepted"]) == (False, True)
    assert reason in refused["says"]
    assert [node for node in vault.graph() if node.startswith("concept:")] == ["concept:passkey"]


@pytest.mark.parametrize(
    "given",
    [b"", b"\xff", b"[]", b'{"nodes": []}', b"[" * 100_000, b" " * (MAX_INPUT + 1), {"concepts": [1] * 1001}],
    ids=range(7),
)
def test_bad_input_is_one_error(deep, given):
    status, out, err = deep("add", given=given)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith("error: standard input: ")


def test_items_outlast_the_index_and_are_stored_once_without_their_quotes(vault, add):
    add(relations=[RELATION])
    add(relations=[RELATION])
    before = dict(vault.graph().edges)
    shutil.rmtree(Path(os.environ["GRAPHIFY_HOME"], "cache"))
    assert dict(vault.graph().edges) == before
    vault.build(fresh=True)
    assert dict(vault.graph().edges) == before
    assert len(json.loads(store().read_bytes())["items"]) == 1
    assert "Rotating" not in store().read_text()


def test_an_item_follows_its_quote_and_goes_with_it(vault, make_vault, add):
    add(relations=[RELATION])
    assert make_vault({"auth.txt": f"{SENTENCE} It moved."}).graph().edges[LINK]["source_location"] == "L1"
    assert set(LINK).isdisjoint(make_vault({"auth.txt": "Rotating the token prevents nothing."}).graph())
    assert make_vault(FILES).graph().has_edge(*LINK)
    (vault.root / "auth.txt").unlink()
    assert set(LINK).isdisjoint(vault.graph())


def test_items_follow_a_renamed_file(vault, deep, add):
    add(relations=[RELATION | {"target": "Login"}], concepts=[PASSKEY])
    (vault.root / "Login.md").rename(vault.root / "Door.md")
    (vault.root / "auth.txt").rename(vault.root / "tokens.txt")
    graph = vault.graph()
    assert graph.edges[LINK[0], "Door.md", LINK[2]]["source_file"] == "tokens.txt"
    assert graph.has_edge("Door.md", "concept:passkey")
    assert waiting(deep) == []


def test_what_quotes_a_private_note_is_erased(make_vault, add):
    add(concepts=[PASSKEY])
    assert "concept:passkey" not in make_vault({"Login.md": f"---\nprivate: true\n---\n{PASSKEY['quote']}"}).graph()
    assert "passkey" not in store().read_text()
    assert not add(concepts=[PASSKEY])[0]["accepted"]


def test_purging_a_memory_erases_what_quotes_it(vault, add, cli):
    memory = vault.remember(text := "The staging database is wiped every night")
    assert add(concepts=[{"name": "staging wipe", "file": memory.path, "quote": text}])[0]["accepted"]
    assert cli("forget", memory.id, "--purge", "--vault", vault.root).status == 0
    assert "staging" not in store().read_text()


def test_version_1_of_the_store_is_read(vault, add):
    add(concepts=[PASSKEY])
    item = ["auth.txt", "14-7-f39f44a5b7e31c2f7d910081", LINK[0], "prevents", LINK[1]]
    store().write_text(json.dumps({"version": 1, "items": [item], "read": {}}))
    assert vault.graph().has_edge(*LINK)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{", "is damaged"),
        ('{"version": 1, "items": [["auth.txt", "x", "", "", "concept:a"]], "read": {}}', "is damaged"),
        ('{"version": 2}', "newer graphify"),
    ],
)
def test_a_store_that_cannot_be_read_is_named_and_left_alone(vault, add, cli, text, reason):
    add(concepts=[PASSKEY])
    store().write_text(text)
    run = cli("build", vault.root)
    assert (run.status, store().read_text()) == (1, text)
    assert "claims.json" in run.err
    assert reason in run.err


def test_list_add_and_drop(vault, make_vault, deep, add):
    assert waiting(deep) == ["auth.txt", "Login.md"]
    add(relations=[RELATION], concepts=[PASSKEY])
    assert deep("list").out == "Nothing is left to read.\n"
    make_vault({"Login.md": FILES["Login.md"] + " More."})
    assert deep("drop", "auth.txt").out == "Dropped 1 item from auth.txt\n"
    assert waiting(deep) == ["auth.txt", "Login.md"]
    assert [node for node in vault.graph() if node.startswith("concept:")] == ["concept:passkey"]


def test_a_long_text_comes_in_parts_and_without_secrets(make_vault, deep):
    lines = [f"This is paragraph {number} of a long note." for number in range(700)]
    make_vault({"Long.md": "\n\n".join([*lines, f"The key is {KEY}"])})
    text = "\n\n".join(deep("text", "Long", "--part", part, "--json").json["text"] for part in (1, 2))
    assert text.split("\n\n")[:-1] == lines
    assert KEY not in text
    assert deep("text", "Long", "--part", 3).err == "error: Long.md: has no part 3; the last is 2\n"


def test_a_model_reads_each_file_once_and_only_true_quotes_count(vault, make_vault, cli, model):
    make_vault({"Login.md": FILES["Login.md"] + f" {KEY}", "Diary.md": "---\nprivate: true\n---\n" + "wombat " * 20})
    run = cli("build", vault.root, "--deep")
    assert (run.status, len(model.requests)) == (0, 2)
    assert "1 item from" in run.err
    assert vault.graph().edges[LINK]["source_file"] == "auth.txt"
    assert not any(text in json.dumps(request.body) for request in model.requests for text in (KEY, "wombat"))
    cli("build", vault.root, "--deep")
    assert len(model.requests) == 2


def test_a_file_that_the_model_fails_on_waits_and_the_build_goes_on(vault, cli, deep, model):
    usual, model.usual = model.usual, Answer(404, {"error": "model 'small' not found"})
    run = cli("build", vault.root, "--deep")
    assert (run.status, waiting(deep)) == (0, ["auth.txt", "Login.md"])
    assert "for the next `build --deep`" in run.err
    model.usual = usual
    cli("build", vault.root, "--deep")
    assert vault.graph().has_edge(*LINK)


def concepts_of(vault):
    return {node.removeprefix("concept:") for node in vault.graph() if node.startswith("concept:")}


def about(*names):
    return Says(json.dumps({"concepts": [{"quote": SENTENCE, "name": name} for name in names], "relations": []}))


@pytest.fixture
def anthropic(model):
    configure(chat_provider="anthropic", chat_url=model.url, chat_model="small")
    model.model = "thinking"
    return model


def test_more_and_longer_items_than_were_asked_for_are_kept(make_vault, cli, anthropic):
    long = "Rotating the token " + "and once more the key " * 20 + "prevents a replay attack."
    vault = make_vault({"auth.txt": f"{SENTENCE} {long}"})
    items = [{"quote": SENTENCE, "name": f"idea {number}"} for number in range(12)]
    items += [{"quote": long, "name": "rotation", "why": "unasked"}, {"quote": SENTENCE, "name": "far too long " * 9}]
    anthropic.usual = Says(json.dumps({"concepts": items, "relations": []}))
    run = cli("build", vault.root, "--deep")
    assert concepts_of(vault) == {item["name"] for item in items[:-1]}
    assert "1 item from" in run.err


def test_the_whole_items_of_a_reply_that_is_cut_off_are_kept(make_vault, cli, anthropic):
    vault = make_vault({"auth.txt": SENTENCE})
    anthropic.usual = Says(about("first idea", "second idea").text.partition("cond idea")[0], "cut")
    for _ in range(2):
        cli("build", vault.root, "--deep")
    assert (concepts_of(vault), len(anthropic.requests)) == ({"first idea"}, 1)


@pytest.mark.parametrize("text", ["", '{"concepts": [{"quote": "Rota', "[1, 2", '{"concepts": 7, "relations": [3'])
def test_a_file_waits_if_its_reply_is_cut_off_before_any_item(make_vault, cli, anthropic, text):
    anthropic.usual = Says(text, "cut")
    run = cli("build", make_vault({"auth.txt": SENTENCE}).root, "--deep")
    assert (run.status, "auth.txt: waits for the next `build --deep`: small: the reply was cut" in run.err) == (0, True)


@pytest.mark.parametrize("renamed", [False, True])
def test_a_spend_limit_stops_the_run_and_no_part_is_paid_for_twice(vault, make_vault, cli, deep, anthropic, renamed):
    make_vault({"auth.txt": "\n\n".join(f"{SENTENCE} " + f"filler{number} " * 1400 for number in range(3))})
    anthropic.answers, anthropic.usual = [about("first idea")], SPEND_LIMIT
    run = cli("build", vault.root, "--deep")
    assert (len(anthropic.requests), run.err.count("API usage limits")) == (2, 1)
    assert ("first idea" in concepts_of(vault), waiting(deep)) == (True, ["auth.txt", "Login.md"])

    if renamed:
        (vault.root / "auth.txt").rename(vault.root / "tokens.txt")
    anthropic.usual = about("later idea")
    cli("build", vault.root, "--deep")
    sent = [json.dumps(request.body) for request in anthropic.requests[2:]]
    assert [sum(f"filler{number}" in body for body in sent) for number in range(3)] == [0, 1, 1]
    assert (concepts_of(vault) >= {"first idea", "later idea"}, waiting(deep)) == (True, [])


def test_deep_without_a_model_says_what_to_do(vault, cli):
    run = cli("build", vault.root, "--deep")
    assert run.status == 1
    assert "--deep needs `chat_model`" in run.err
