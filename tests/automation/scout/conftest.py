import pytest

from automation.scout.feed_server import configure, serving

NOTES = {
    "Hypertables.md": "TimescaleDB hypertables compress old chunks. Continuous aggregates need a retention policy.",
    "Webhooks.md": "Stripe webhook signatures need the raw body, before the Express middleware parses JSON.",
    "Broker.md": "The MQTT broker delivers duplicates at QoS 1, so consumers must be idempotent. [[Sharding]]",
    "Team.md": "Ana reviews on Mondays.",
}


@pytest.fixture
def server():
    with serving() as server:
        configure({"Dev news": [f"{server.url}/feed"]})
        yield server


@pytest.fixture
def vault(make_vault, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_VAULT", str((vault := make_vault(NOTES)).root))
    return vault


@pytest.fixture
def titles(cli, vault):
    """Run the scout, and give the titles of what it wrote."""
    return lambda *options: sorted(one["title"] for one in cli("scout", "--json", *options).json["items"])
