"""The order of notes that were chosen by filters alone."""

from collections.abc import Mapping

from graphify.index.database import Index
from graphify.notes.scan import modified_in


def newest_first(index: Index, notes: Mapping[int, str]) -> list[int]:
    """Sort notes by their date, then by when they were saved. Undated ones follow, and templates come last."""
    templates = index.templates()
    times = {note: (day or "", modified_in(stamp)) for note, day, stamp in index.dates_and_stamps(notes)}
    by_path = sorted(times, key=notes.__getitem__)
    return sorted(by_path, key=lambda note: (note not in templates, times[note]), reverse=True)
