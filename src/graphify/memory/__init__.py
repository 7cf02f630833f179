"""Memories, journal entries and wiki pages, and the one writer that changes notes."""
