"""Postgres with pgvector, as the store of several machines. See `docs/guides/share-with-postgres.md`."""
