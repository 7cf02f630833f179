"""What in a conversation is worth keeping."""
