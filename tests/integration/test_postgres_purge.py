"""`forget --purge` reaches the server."""

import pytest

from automation.nightly.observing import observe, ran, repair

pytestmark = pytest.mark.integration


@pytest.fixture
def desk(machine):
    return machine("desk")


@pytest.fixture
def made(desk, postgres):
    """The id of a memory about an expired token. Another, about a coupon, is to stay."""
    desk.observe(repair())
    desk.observe(repair("cart", "KeyError: coupon"), "two")
    [own_id] = [one["id"] for one in desk("nightly", "--json").json["memories"] if "expired" in one["summary"]]
    postgres.sql("INSERT INTO graphify.vectors SELECT number, 'model', '[1]' FROM graphify.memories")
    return own_id


def is_erased(postgres):
    left = [postgres.count(table) for table in ("observations", "results", "memories", "vectors")]
    return left == [4, 1, 1, 1] and "expir" not in postgres.everything()


def test_forgetting_hides_it_here_and_purging_erases_it_there(desk, made, machine, postgres):
    desk("forget", made)
    assert desk.recall("expired") == []
    assert machine("laptop").recall("expired") == [f"shared:{made}"]
    assert desk("forget", "--purge", made).status == 0
    assert is_erased(postgres)


def test_a_machine_without_the_note_can_purge_it(made, machine, postgres):
    laptop = machine("laptop")
    assert "--purge erases it" in laptop("forget", f"shared:{made}").err
    assert not is_erased(postgres)
    assert laptop("forget", "--purge", f"shared:{made}").status == 0
    assert is_erased(postgres)
    assert "no shared memory has the id" in laptop("forget", "--purge", f"shared:{made}").err


def test_with_the_server_down_the_next_flush_erases_it(desk, made, postgres, postgres_server):
    with postgres_server.down():
        purged = desk("forget", "--purge", made)
    assert (purged.status, "the server may still have it" in purged.err) == (0, True)
    assert (desk.recall("expired"), is_erased(postgres)) == ([], False)
    desk("flush")
    assert is_erased(postgres)


def test_observations_that_quote_it_go_but_not_those_of_another_vault(desk, postgres, make_vault, cli, tmp_path):
    text = "The door code is behind the 100% cotton towel"
    desk.observe([ran(f"echo {text}"), ran("ls")])
    desk("flush")
    other = make_vault({"A.md": "A note"})
    observe(other.root, [ran("ls")], tmp_path / "shop")
    assert "several vaults" in cli("forget", "--purge", other.remember(text).id, "--vault", other.root).err
    assert postgres.count("observations") == 2
    desk("forget", "--purge", desk("remember", text, "--json").json["id"])
    assert postgres.sql("SELECT subject FROM graphify.observations") == [("ls",)]
