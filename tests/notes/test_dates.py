import pytest

from graphify.notes.dates import Period, note_date, periods_in


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-07", "2024/3/7", "2024-03-07T10:15:00Z", "20240307", "202403071015", "7.3.2024", "2024年3月7日"),
        *("7 March 2024", "7th of March, 2024", "Mar. 7, 2024", "7 martie 2024", "7 MART 2024"),
        *("07/Mar/2024", "7Mar2024", "2024-Mar-07", "7. March 2024", "2024. 03. 07.", "March  7,  2024", "2024–03–07"),
    ],
)
def test_spellings_of_a_day(text):
    assert periods_in(text) == [Period(2024, 3, 7)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("what changed in Şubat 2023?", [Period(2023, 2)]),
        ("2023-02", [Period(2023, 2)]),
        ("on March 7", [Period(0, 3, 7)]),
        ("in May", [Period(0, 5)]),
        ("we may use port 12024", []),
        ("01/02/2024", [Period(2024)]),
        *((text, [Period(2024, 3, 25)]) for text in ("25/03/2024", "3/25/2024", "25-03-2024")),
        ("03/03/2024", [Period(2024, 3, 3)]),
        ("2023-02-30", [Period(2023)]),
        ("2021 or 2022", [Period(2021), Period(2022)]),
    ],
)
def test_partial_and_doubtful_dates(text, expected):
    assert periods_in(text) == expected


@pytest.mark.parametrize(
    ("path", "properties", "expected"),
    [
        ("2020-01-01.md", {"Date": "2024-03-07", "created": "2022-02-02"}, "2024-03-07"),
        ("a.md", {"date": "soon", "created": 20240307}, "2024-03-07"),
        ("2020-01-01/2024-03-07_agent.md", {}, "2024-03-07"),
        ("2024/03/07/a.md", {}, "2024-03-07"),
        ("Plan 2024.md", {"updated": "2024-03-07"}, None),
    ],
)
def test_the_date_of_a_note(path, properties, expected):
    assert note_date(path, properties) == expected
