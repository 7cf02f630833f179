"""Timers that run `flush` and `nightly` for a vault."""
