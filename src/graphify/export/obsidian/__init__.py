"""Maps of the communities, for browsing in Obsidian."""
