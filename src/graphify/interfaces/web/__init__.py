"""Mission Control: one local page, and the JSON routes behind it. See `docs/guides/serve-a-dashboard.md`."""
