"""Turn the observations that hooks capture into linked notes, on a timer."""
