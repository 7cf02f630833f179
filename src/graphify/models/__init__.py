"""Models that add to a product which works without them."""

OLLAMA_ADDRESS = "http://localhost:11434"
