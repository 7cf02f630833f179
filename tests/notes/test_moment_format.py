from datetime import datetime

import pytest

from graphify.notes.moment_format import ISO_WEEKS, Locale, format_moment, shifted

SUNDAY = datetime(2027, 1, 3, 0, 5, 9)


@pytest.mark.parametrize(
    ("moment_format", "expected"),
    [
        ("YYYY/MM-MMMM/YYYY-MM-DD ddd", "2027/01-January/2027-01-03 Sun"),
        ("dddd, MMM Do YY", "Sunday, Jan 3rd 27"),
        ("D.M.Y dd d E e", "3.1.2027 Su 0 7 0"),
        ("gggg-[W]ww GGGG-[W]WW", "2027-W02 2026-W53"),
        ("[Day] DDD DDDD [Q]Q", "Day 3 003 Q1"),
        ("h:mm:ss a, HH k", "12:05:09 am, 00 24"),
        ("LL [LL] l", "January 3, 2027 LL 1/3/2027"),
        ("YYYY年M月D日", "2027年1月3日"),
    ],
)
def test_a_date_is_written_as_moment_writes_it(moment_format, expected):
    assert format_moment(SUNDAY, moment_format) == expected


def test_a_locale_sets_the_weeks_and_the_words():
    german = Locale(weeks=ISO_WEEKS, words={("dddd", "Sunday"): "Sonntag"})
    assert format_moment(SUNDAY, "gggg-ww dddd", german) == "2026-53 Sonntag"


def test_a_month_later_is_never_past_the_end_of_that_month():
    assert shifted(datetime(2024, 1, 31), 1, "M") == datetime(2024, 2, 29)
    assert shifted(datetime(2024, 1, 31), 1, "m") == datetime(2024, 1, 31, 0, 1)
    with pytest.raises(ValueError, match="out of range"):
        shifted(SUNDAY, 999_999, "years")
