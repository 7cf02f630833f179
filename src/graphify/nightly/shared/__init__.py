"""Postgres with pgvector, as the store of several machines. See `docs/postgres.md`."""
