"""The nightly run with a real chat model and a real embedding model."""

import pytest

from automation.nightly.observing import edited, observe, repair
from graphify.memory.editing import properties_of

pytestmark = pytest.mark.integration


def test_a_real_model_sums_a_chunk_up(chat_model, make_vault, cli, tmp_path):
    chat_model.configure()
    vault = make_vault({".graphify/config.toml": "importance_min = 0\nobsidian_importance_min = 0"})
    ids = observe(vault.root, repair(), tmp_path / "shop")
    for _ in range(3):  # so small a model may ramble until it is cut off, and the chunk then waits
        if memories := cli("nightly", "--json", "--vault", vault.root).json["memories"]:
            break
    [memory] = memories
    assert "It passed after changing" not in memory["summary"]
    assert properties_of((vault.root / memory["path"]).read_text(encoding="utf-8"))["observations"] == ids


def test_real_vectors_put_a_near_repeat_in_the_digest(make_vault, cli, tmp_path, real_model):
    vault = make_vault({"A.md": "A note", ".graphify/config.toml": "obsidian_importance_min = 0.4"})
    assert cli("embed", "--vault", vault.root).status == 0
    for session, error in enumerate(["AssertionError: token expired 5 s ago", "AssertionError: token expired 6 s ago"]):
        observe(vault.root, repair(error=error)[:1], tmp_path / "shop", str(session))
    observe(vault.root, [edited("docs/logo.svg")], tmp_path / "shop", "other")
    night = cli("nightly", "--json", "--vault", vault.root).json
    assert (len(night["memories"]), night["duplicates"], night["problems"]) == (3, 0, [])
    folders = {memory["summary"]: memory["path"].partition("/")[0] for memory in night["memories"]}
    assert sorted(folder for said, folder in folders.items() if "token expired" in said) == ["20-JOURNAL", "40-MEMORY"]
    assert cli("embed", "--json", "--vault", vault.root).json["embedded"] == 1  # only the report, which comes last
