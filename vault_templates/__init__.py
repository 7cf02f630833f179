"""Note templates. Installed as `graphify.vault_templates`."""
