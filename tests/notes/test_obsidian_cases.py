"""Small vaults and what Obsidian finds in them. The expectations are model-labelled; each case names its source."""

import json
from pathlib import Path

import pytest

from notes.edge_rows import edges

CASES = json.loads(Path(__file__).with_name("obsidian_cases.json").read_bytes())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_agrees_with_obsidian(make_vault, case):
    found = edges(make_vault(case["files"]), "relation")
    for path, expected in case["expect"].items():
        unchecked = ["mentions"] if "tags" in expected else ["mentions", "tagged"]
        assert {target for source, target, relation in found if source == path and relation not in unchecked} == {
            *expected["links"],
            *(f"unresolved:{name.casefold()}" for name in expected["unresolved"]),
            *(f"tag:{name}" for name in expected.get("tags", [])),
        }
