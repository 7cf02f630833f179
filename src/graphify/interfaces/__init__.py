"""The doors: the command line, Claude Code and the web page. Each reads options, calls `Vault` and prints."""
