"""Read the user's feeds, and keep the items that bear on the vault. Start at `run.py`; see `docs/scout.md`."""
