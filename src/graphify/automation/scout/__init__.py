"""Read the user's feeds, and keep the items that bear on the vault. See `docs/guides/follow-feeds.md`."""
