"""Read what is not a note: code, documents, images and recordings. Start at `readers.py`."""
