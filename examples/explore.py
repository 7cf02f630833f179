"""A first look at a vault from Python: python examples/explore.py [VAULT]"""

import sys
from pathlib import Path

from graphify import Vault

vault = Vault(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("vault"))

for community in vault.graph().graph["communities"]:
    print(f"{community['size']:4}  {community['name']}")

for hit in vault.recall("which database do we store readings in?", k=3):
    print(f"\n{hit.path}:{hit.line}", f"(superseded by {hit.superseded_by})" if hit.superseded_by else "")
    print(hit.snippet)
