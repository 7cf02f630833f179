"""The Python side of the Obsidian plugin: installing it, and what it asks for. Its own code is in `exporters/`."""
