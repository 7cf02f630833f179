"""Read source code through tree-sitter. Start at `reader.py`."""
