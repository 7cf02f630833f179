"""What a later push sends, removes and leaves alone."""

from itertools import count

import pytest

from graphify.export.neo4j import connection

pytestmark = pytest.mark.integration

NOTES = {
    "Tea.md": "---\ntype: drink\nstatus: hot\nauthor: '[[Ann]]'\n---\nBrew it slowly in the [[Pot]]. #drink",
    "Pot.md": "It stands on the [[Stove]].",
    "Stove.md": "",
    "Ann.md": "",
}
EDITS = {"Tea.md": "---\ntype: recipe\nserves: 2\n---\nWarm the [[Pot]] and a [[Cup]].", "Cup.md": "#china"}


@pytest.fixture
def write(database, make_vault):
    return lambda files: make_vault(files, database.name)


def sent(pushed):
    counts = (pushed[part][how] for part in ("nodes", "relationships") for how in ("added", "changed", "removed"))
    return sum(counts) + pushed["reranked"]


def assert_edited(database, vault):
    database.assert_holds(vault, rank_within=0.011)
    labels, tea = database.node("Tea.md")
    assert (labels, tea.keys() & {"status", "author", "serves"}) == ({"Graphify", "Note", "Recipe"}, {"serves"})


def test_a_push_follows_edits_and_says_what_it_did(database, write, cli):
    vault = write(NOTES)
    first = database.push(vault)
    assert first["nodes"]["added"] == first["nodes"]["total"] == len(database.contents()[0])
    assert sent(database.push(vault)) == 0
    assert cli("neo4j", "push", "--vault", vault.root).out.startswith(f"Up to date: `{database.name}` at ")
    (write(EDITS).root / "Ann.md").unlink()
    assert " removed" in cli("neo4j", "push", "--vault", vault.root).out
    assert_edited(database, vault)


def test_one_new_link_sends_little_though_every_pagerank_moves(database, write):
    vault = write({f"n{n}.md": f"[[n{n // 10 * 10}]] [[n{n // 10 * 10 + (n + 1) % 10}]]" for n in range(300)})
    database.push(vault)
    before = dict(vault.graph().nodes(data="pagerank"))
    write({"n5.md": "[[n0]] [[n6]] [[Missing]]"})
    assert all(rank != before.get(node) for node, rank in vault.graph().nodes(data="pagerank"))
    assert sent(database.push(vault)) < 25
    database.assert_holds(vault, rank_within=0.011)


def test_a_push_that_stops_at_any_statement_is_mended_by_the_next(database, write, cli, monkeypatch):
    run = connection.Database.run
    for stop in count():
        vault = write(NOTES)
        (vault.root / "Cup.md").unlink(missing_ok=True)
        database.push(vault)
        (write(EDITS).root / "Ann.md").unlink()
        batches = count()

        def interrupted(self, statement, stop=stop, batches=batches, **parameters):
            if "lines" in parameters and next(batches) == stop:
                raise KeyboardInterrupt
            return run(self, statement, **parameters)

        with monkeypatch.context() as patch:
            patch.setattr(connection.Database, "run", interrupted)
            status = cli("neo4j", "push", "--vault", vault.root).status
        database.push(vault)
        assert_edited(database, vault)
        if status != 130:
            break
    assert (status, stop > 5) == (0, True)


def test_a_push_mends_what_loads_by_file_left(database, write):
    vault = write(NOTES)
    database.load(vault)
    (write(EDITS).root / "Ann.md").unlink()
    database.push(vault)
    assert_edited(database, vault)
    database.load(write(NOTES))  # an older export, over the push
    (write(EDITS).root / "Ann.md").unlink()
    database.push(vault)
    assert_edited(database, vault)


def test_a_push_mends_lost_and_doubled_elements(database, write):
    database.push(vault := write(NOTES))
    database.ask("MATCH (n:Graphify {vault: $vault, id: 'Stove.md'}) DETACH DELETE n")
    database.ask("MATCH (a:Graphify {vault: $vault})-[r:AUTHOR]->(b) CREATE (a)-[s:AUTHOR]->(b) SET s = properties(r)")
    database.push(vault)
    database.assert_holds(vault)


@pytest.mark.parametrize("way", ["push", "load"])
def test_what_the_user_added_survives_an_update(database, write, way):
    database.push(write(NOTES))
    tea = "MATCH (tea:Graphify {vault: $vault, id: 'Tea.md'})-[r:LINKS_TO {key: 'links_to'}]->(pot {id: 'Pot.md'})"
    database.ask(f"""{tea} SET tea:Favourite, tea.stars = 5, r.checked = true
        CREATE (tea)-[:LINKS_TO {{mine: 1}}]->(pot), (tea)-[c:COPY]->(pot) SET c = properties(r), c.mine = 2""")
    getattr(database, way)(write(EDITS))
    assert database.ask(f"{tea} RETURN tea:Favourite, tea.stars, r.checked, r.context") == [
        (True, 5, True, "Warm the Pot and a Cup.")
    ]
    assert sorted(link[-1]["mine"] for link in database.contents()[1] if "mine" in link[-1]) == [1, 2]


@pytest.mark.parametrize(
    ("add", "take_away"),
    [
        ("CREATE (:Note {test: $vault})-[:LIKES]->(n)", "MATCH (n)<-[r:LIKES]-() DELETE r"),
        ("SET n:Favourite", "REMOVE n:Favourite"),
        ("SET n.stars = 5", "REMOVE n.stars"),
    ],
)
def test_a_node_with_the_users_data_is_stripped_and_not_deleted(database, write, cli, add, take_away):
    tea = "MATCH (n:Graphify {vault: $vault, id: 'Tea.md'})"
    database.push(vault := write(NOTES))
    database.ask(f"{tea} {add}")
    before = database.node("Tea.md")
    (vault.root / "Tea.md").unlink()
    run = cli("neo4j", "push", "--json", "--vault", vault.root)
    assert (run.json["kept"], "Tea.md: has left the graph" in run.err) == (["Tea.md"], True)
    labels, left = database.node("Tea.md")
    assert (labels - {"Favourite"}, left.keys() - {"stars"}) == ({"Graphify", "GraphifyRemoved"}, {"vault", "id"})
    assert sent(database.push(vault)) == 0

    assert database.push(write(NOTES))["kept"] == []
    assert [set(part) for part in database.node("Tea.md")] == [set(part) for part in before]
    (vault.root / "Tea.md").unlink()
    assert database.push(vault)["kept"] == ["Tea.md"]
    database.ask(f"{tea} {take_away}")
    assert database.push(vault)["kept"] == []
    database.assert_holds(vault, rank_within=0.011)


def test_private_notes_and_text_are_taken_back(database, write):
    database.push(vault := write(NOTES | {"Diagnosis.md": "Quite secret. [[Tea]]"}))
    assert database.node("Diagnosis.md")[1]["opening"].startswith("Quite secret")
    database.push(write({"Diagnosis.md": "---\nprivate: true\n---\nQuite secret. [[Tea]]"}))
    assert [word for word in ("Diagnosis", "secret", "slowly") if word in str(database.contents())] == ["slowly"]
    database.push(vault, "--no-text")
    assert "slowly" not in str(database.contents())


@pytest.mark.parametrize("way", ["push", "load"])
def test_another_folder_of_the_same_name_is_refused(database, write, make_vault, cli, tmp_path, way):
    getattr(database, way)(first := write(NOTES))
    (tmp_path / "elsewhere").mkdir()
    second = make_vault({"Tea.md": "[[Other]]"}, f"elsewhere/{database.name}")
    run = cli("neo4j", "push", "--vault", second.root)
    assert (run.status, run.err.count("\n"), "--name" in run.err, "--force" in run.err) == (1, 1, True, True)
    database.push(second, "--name", database.name + "2")
    database.assert_holds(first)
    database.assert_holds(second, database.name + "2")
    database.push(second, "--force")
    database.assert_holds(second, rank_within=0.011)
    assert cli("neo4j", "push", "--vault", first.root).status == 1


def test_an_emptied_folder_removes_nothing_unless_forced(database, write, cli):
    database.push(vault := write(NOTES))
    for name in NOTES:
        (vault.root / name).unlink()
    assert cli("neo4j", "push", "--vault", vault.root).status == 1
    assert database.node("Tea.md")
    database.push(vault, "--force")
    assert database.contents() == ({}, [])
