import pytest


@pytest.fixture(autouse=True)
def one_word_names(monkeypatch):
    """These tests find maps by their paths, which should not turn on how a name is put together."""
    monkeypatch.setattr("graphify.graph.traits._folder_traits", lambda folder: [])
    monkeypatch.setattr("graphify.graph.naming._RUNNER_UP", 2)
