"""A real Postgres with pgvector on loopback, which asks for a password."""

import os
import secrets
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psycopg

_FETCHED = Path(__file__).resolve().parents[3] / ".cache" / "postgres"
_USER = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root


class Database(NamedTuple):
    port: int
    password: str
    name: str

    def url(self, login=None):
        return f"postgresql://{login or f'admin:{self.password}'}@127.0.0.1:{self.port}/{self.name}"

    def sql(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def count(self, rows):
        return self.sql(f"SELECT count(*) FROM graphify.{rows}")[0][0]

    def everything(self):
        """All that its tables hold, as text."""
        tables = self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'graphify' ORDER BY 1")
        return str([self.sql(f"SELECT one::text FROM graphify.{table} one ORDER BY 1") for (table,) in tables])


class Postgres:
    def __init__(self, programs, folder):
        self._programs, self._folder = programs, folder
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._admin = Database(free.getsockname()[1], secrets.token_hex(12), "postgres")
        (folder / "password").write_text(self._admin.password)
        (folder / "password").chmod(0o644)
        self._run("initdb", "-U", "admin", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync")

    def new_database(self, options=""):
        name = f"test_{secrets.token_hex(6)}"
        self._admin.sql(f"CREATE DATABASE {name} {options}")
        return self._admin._replace(name=name)

    def drop(self, database):
        self._admin.sql(f"DROP DATABASE {database.name} WITH (FORCE)")

    def start(self):
        options = f"-h 127.0.0.1 -p {self._admin.port} -c unix_socket_directories= -c fsync=off"
        self._run("pg_ctl", "start", "-l", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop")

    @contextmanager
    def down(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def _run(self, program, *arguments):
        command = [self._programs / "bin" / program, "-D", "data", *arguments]
        environment = {"PATH": os.defpath, "LC_ALL": "C"}
        done = subprocess.run(command, cwd=self._folder, env=environment, user=_USER, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


def _install_again(programs, folder):
    """A plain copy would still read the original's files, whose paths are written into the programs."""
    clone = folder / "programs"
    command = ["micromamba", "create", "-q", "-y", "--offline", "-p", clone, "--clone", programs]
    environment = {"PATH": os.environ["PATH"], "HOME": folder, "CONDA_PKGS_DIRS": _FETCHED / "packages"}
    subprocess.run(command, env=environment, check=True)
    return clone


@contextmanager
def running_postgres():
    assert (_FETCHED / "fetched").exists(), "Postgres has not been fetched; run `make .cache/postgres/fetched`"
    with TemporaryDirectory(prefix="graphify-postgres-") as name:
        folder, programs = Path(name), _FETCHED / "programs"
        if _USER:  # who may enter neither pytest's folders nor a checkout in root's home
            programs = _install_again(programs, folder)
            shutil.chown(folder, _USER)
        server = Postgres(programs, folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()
