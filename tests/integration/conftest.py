import os
from contextlib import closing

import pytest

from integration.browsers import launch_chromium, launch_firefox
from integration.server.launch import running_server

pytest.register_assert_rewrite("integration.server.database")


@pytest.fixture(scope="session")
def neo4j_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("neo4j")


@pytest.fixture(scope="session")
def own_neo4j(neo4j_folder):
    with running_server(neo4j_folder) as variables:
        yield variables


@pytest.fixture(scope="session")
def neo4j_variables(request):
    """The server at NEO4J_URI if that is set, or else our own."""
    if not os.environ.get("NEO4J_URI"):
        return request.getfixturevalue("own_neo4j")
    user = os.environ.get("NEO4J_USERNAME") or os.environ.get("NEO4J_USER") or "neo4j"
    return {"NEO4J_USERNAME": user} | {name: os.environ.get(name, "") for name in ("NEO4J_URI", "NEO4J_PASSWORD")}


@pytest.fixture
def database(neo4j_variables, monkeypatch, cli):
    from neo4j import GraphDatabase

    from integration.server.database import Database

    for name, value in neo4j_variables.items():
        monkeypatch.setenv(name, value)
    user, password = neo4j_variables["NEO4J_USERNAME"], neo4j_variables["NEO4J_PASSWORD"]
    with GraphDatabase.driver(neo4j_variables["NEO4J_URI"], auth=(user, password) if password else None) as driver:
        database = Database(driver, cli)
        yield database
        database.clean_up()


@pytest.fixture(scope="session")
def postgres_server():
    from integration.server.postgres import running_postgres

    with running_postgres() as server:
        yield server


@pytest.fixture
def postgres(postgres_server, scratch_home, monkeypatch):
    """An empty database, whose address is in the environment."""
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    database = postgres_server.new_database()
    monkeypatch.setenv("GRAPHIFY_POSTGRES_URL", database.url())
    yield database
    postgres_server.drop(database)  # files are slow to delete once they have reached the disk


@pytest.fixture
def machine(postgres, tmp_path, monkeypatch, cli):
    """Makes a machine that has this database for its store."""
    from integration.server.machine import Machine

    return lambda name: Machine(tmp_path / name, monkeypatch, cli)


@pytest.fixture(scope="session")
def ollama_server(tmp_path_factory):
    from integration.server.ollama import running_ollama

    with running_ollama(tmp_path_factory.mktemp("ollama")) as server:
        yield server


@pytest.fixture(scope="session")
def chat_model(ollama_server):
    """A model small enough for any machine. It shows that the protocol works, and its answers mean little."""
    from integration.server.ollama import ChatModel

    ollama_server.add_chat_model("smollm2")
    return ChatModel(ollama_server.url, "smollm2")


@pytest.fixture(scope="module")
def playwright():
    """It ends with the module, since no other event loop can run beside its own."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def chromium(playwright):
    with closing(launch_chromium(playwright)) as browser:
        yield browser


@pytest.fixture(scope="module")
def firefox(playwright):
    with closing(launch_firefox(playwright)) as browser:
        yield browser


@pytest.fixture
def browser(request):
    """Chromium, or each of the two for a test marked `in_firefox_too`."""
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def show(browser):
    """Open an export offline. The test fails if the page asks for anything, opens a dialog or logs an error."""
    page, trouble, files = browser.new_page(offline=True, viewport={"width": 1400, "height": 900}), [], []
    page.on("request", lambda request: request.url.partition("#")[0] in files or trouble.append(request.url))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))

    def open_export(vault, form="html", text=True):
        files.append((vault.build(f"{vault.root.name}-out", formats=[form], text=text).out / f"graph.{form}").as_uri())
        page.goto(files[-1])
        return page

    yield open_export
    page.close()
    assert trouble == []
