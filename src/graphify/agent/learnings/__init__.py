"""Learning markers in transcripts, and where each is saved."""
