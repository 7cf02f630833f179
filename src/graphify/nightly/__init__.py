"""From the observations that hooks capture to linked notes, on a timer."""
