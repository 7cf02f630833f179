"""What each export needs besides Python. Installed as `graphify.exporters`."""
