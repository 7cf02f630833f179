"""Offer the few notes that bear on a prompt, and otherwise nothing. `docs/reference/offers.md` has the method."""
