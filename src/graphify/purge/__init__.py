"""`forget --purge`: erase a memory from every place where graphify has put its words. Start at `steps.py`."""
