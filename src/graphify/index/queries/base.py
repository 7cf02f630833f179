"""What the methods of `Index` share."""

import sqlite3
from functools import partial

from graphify import sql


class Queries:
    """`execute` and `executemany` are for the `index` package alone."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.execute = connection.execute
        self.executemany = connection.executemany
        self.transaction = partial(sql.transaction, connection)
        self.read_meta = partial(sql.read_meta, connection)
        self.write_meta = partial(sql.write_meta, connection)
