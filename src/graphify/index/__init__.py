"""The SQLite cache of parses, edges and search text. Delete it and the answers are the same."""
