"""A folder with every kind of node: notes, code, documents, and concepts with names that each export has to escape."""

from graphify.analysis.deep.concepts import add_to
from graphify.index.refresh import read_index
from sample_files import pdf

NAME = '</script><img src=x onerror=alert(1)> it\'s "so" `a|b` \\u0027 [[x]]'
FILES = {
    "Decision.md": "Tokens are renewed in `renew_token`, as [[Plan]] says.",
    "Plan.md": "An okapi guards the gate at night.",
    "auth/tokens.py": "from auth.store import Store\n\n\nclass Vault(Store):\n    pass\n\n\ndef renew_token():\n"
    '    """A zebra docstring."""\n    return Store().fetch_secret()\n',
    "auth/store.py": "class Store:\n    def fetch_secret(self):\n        return 1\n",
    "ring.pdf": pdf("The first page is about the weather.", "We place each of the keys with consistent hashing."),
    "cache.txt": "A quagga is kept in the cache.\n\nIt is spread by consistent hashing over all of the servers.",
}
RELATION = {
    "source": NAME,
    "type": "depends on",
    "target": "consistent hashing",
    "file": "ring.pdf",
    "quote": "We place each of the keys",
}


def mixed_vault(make_vault, name="vault"):
    vault = make_vault(FILES, name)
    verdicts = read_index(vault.root, lambda index: add_to(index, vault.root, {"relations": [RELATION]}), text=False)
    assert all(verdict.accepted for verdict in verdicts)
    return vault
