"""Logging in, and servers that cannot be used."""

import pytest

from automation.nightly.observing import repair

pytestmark = pytest.mark.integration
VARIABLE = "GRAPHIFY_POSTGRES_URL"


@pytest.fixture
def laptop(machine):
    laptop = machine("laptop")
    laptop.observe(repair())
    return laptop


def test_a_password_is_in_no_file_and_no_message(laptop, postgres, postgres_server, monkeypatch, tmp_path):
    def use(url):
        monkeypatch.setenv(VARIABLE, url)
        runs = [laptop("flush"), laptop("nightly", "--json"), laptop("recall", "token", "--shared")]
        written = str(runs).encode() + b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
        assert postgres.password.encode() not in written
        return runs[0].err

    assert "wrong user or password" in use(postgres.url(f"admin:{postgres.password}x"))
    assert 'database "absent" does not exist' in use(postgres._replace(name="absent").url())
    assert "must be like" in use(postgres.url(f"admin:{postgres.password}%zz"))
    with postgres_server.down():
        assert "cannot be reached" in use(postgres.url())
    assert use(postgres.url()) == ""
    assert postgres.count("memories") == 1


def test_the_address_may_be_a_setting_with_the_password_in_pgpass(laptop, postgres, monkeypatch, tmp_path):
    monkeypatch.delenv(VARIABLE)
    (config := laptop.folder / "graphify/config").mkdir(exist_ok=True)
    (config / "config.toml").write_text(f'postgres_url = "{postgres.url("admin")}"')
    assert "asks for a password" in laptop("flush").err
    (tmp_path / "home/.pgpass").touch(0o600)
    (tmp_path / "home/.pgpass").write_text(f"127.0.0.1:*:*:admin:{postgres.password}\n")
    assert laptop("flush", "--json").json["moved"] == 4


def test_tables_of_a_newer_version_are_left_alone(laptop, postgres):
    laptop("flush")
    laptop.observe(repair(), "two")
    postgres.sql("UPDATE graphify.version SET version = version + 1")
    before = postgres.everything()
    runs = [laptop("flush"), laptop("recall", "a", "--shared"), laptop("forget", "--purge", "shared:m1")]
    assert [(one.status, "from a newer graphify" in one.err) for one in runs] == [(1, True)] * 3
    assert "from a newer graphify" in laptop("nightly", "--json").json["problems"][0]
    assert (postgres.everything(), laptop.buffered()) == (before, 4)


def test_an_ordinary_user_needs_pgvector_to_be_there_in_any_schema(laptop, postgres, monkeypatch):
    user = f"owner_{postgres.name}"
    postgres.sql(f"CREATE ROLE {user} LOGIN PASSWORD 'p@/?%'; ALTER DATABASE {postgres.name} OWNER TO {user}")
    monkeypatch.setenv(VARIABLE, postgres.url(f"{user}:p%40%2F%3F%25"))
    assert "have a superuser run `CREATE EXTENSION vector`" in laptop("flush").err
    postgres.sql(f"CREATE SCHEMA extras AUTHORIZATION {user}; CREATE EXTENSION vector SCHEMA extras")
    assert laptop("nightly", "--json").json["observations"] == 4


def test_a_database_that_cannot_hold_all_text_is_refused(laptop, postgres_server, monkeypatch):
    monkeypatch.setenv(VARIABLE, postgres_server.new_database("ENCODING 'LATIN1' TEMPLATE template0").url())
    assert ("the database is in LATIN1" in laptop("flush").err, laptop.buffered()) == (True, 4)
