"""What runs at each of Claude Code's events."""
