"""A rule's `forbids`: the paths and commands that it rules out. Every tool call loads `entries` and `stored`."""
