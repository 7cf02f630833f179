"""What a command printed."""

import json
from typing import NamedTuple


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)
