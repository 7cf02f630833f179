"""Claude Code: setting it up, its hooks and the MCP server."""
