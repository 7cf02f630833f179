"""Install graphify in Claude Code, check it, and take it out again."""
