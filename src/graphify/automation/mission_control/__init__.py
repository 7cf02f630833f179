"""What `serve` shows and changes, apart from HTTP."""
