"""What other memory tools stored, brought in as notes."""
