"""The graph of a vault: its nodes and links, communities, layout and insights."""
