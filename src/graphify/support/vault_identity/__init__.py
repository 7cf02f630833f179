"""Which vault a folder is, so that its state follows it when it moves. Start at `recognise.py`."""
