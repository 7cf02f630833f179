"""Whatever part of the index is overwritten, a command still ends well."""

import os
import random
import shutil
from pathlib import Path

import pytest

TRIES = int(os.environ.get("TRIES", 4))  # more, for a longer search
COMMANDS = [("recall", "sign out"), ("build", "--format", "json"), ("remember", "Tokens expire"), ("explain", "Home")]


@pytest.mark.parametrize("words", COMMANDS, ids=lambda words: words[0])
def test_a_sector_of_noise_or_zeros(example_vault, cli, monkeypatch, tmp_path, words):
    monkeypatch.setenv("GRAPHIFY_VAULT", str(shutil.copytree(example_vault.root, tmp_path / "vault")))
    cli("recall", "tokens")
    (index,) = Path(os.environ["GRAPHIFY_HOME"]).rglob("index.sqlite")
    whole, chance = index.read_bytes(), random.Random(words[0])
    for number in range(TRIES):
        size = chance.choice([512, 4096, 16384])
        at = chance.randrange(len(whole) // size) * size
        index.write_bytes(whole[:at] + (chance.randbytes(size) if number % 2 else bytes(size)) + whole[at + size :])
        shutil.rmtree("graphify-out", ignore_errors=True)
        run = cli(*words)
        assert run.status == 0 and run.out, (at, size, run.err)
