"""What `init` lays down in `vault/`, and the note templates that the writer fills in `templates/`."""
