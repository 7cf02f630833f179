"""Questions about a whole vault: `ask`, `lint` and `deep`."""
