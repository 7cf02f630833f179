"""Read a vault as Obsidian does: which files exist, what is in them, and where their links point."""
