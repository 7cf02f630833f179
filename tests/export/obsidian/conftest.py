import pytest


@pytest.fixture(autouse=True)
def one_word_names(monkeypatch):
    """These tests find maps by their paths, which should not turn on which note is second in a community."""
    monkeypatch.setattr("graphify.graph.naming._RUNNER_UP", 2)
