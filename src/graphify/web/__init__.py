"""Mission Control: one local page, and the JSON routes behind it. See `docs/serve.md`."""
