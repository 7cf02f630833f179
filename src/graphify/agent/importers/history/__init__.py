"""Import Claude Code's transcripts and auto memory. `selection` chooses the files, and `run` brings them in."""
