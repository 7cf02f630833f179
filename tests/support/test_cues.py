import pytest

from graphify.support import cues
from graphify.support.cues import Cues
from graphify.support.secret_filter import redact, without_secrets


@pytest.fixture(autouse=True, params=[10**12, -1], ids=["re", "RE2"])
def engine(request, monkeypatch):
    monkeypatch.setattr(cues, "_LITTLE_TEXT", request.param)


def test_cues_are_found_in_the_order_given_even_where_they_overlap():
    known = Cues([("word$", "end"), ("pass", "start"), ("密码", "Chinese"), ("token", "absent")])
    assert known.found_in("密码 password") == ["end", "start", "Chinese"]
    assert known.found_in("nothing") == []


def test_a_byte_that_is_no_utf8_hides_no_cue():
    assert Cues([("pass", True)]).found_in(b"\xffpass".decode(errors="surrogateescape")) == [True]


@pytest.mark.parametrize(
    ("before", "secret"),
    [
        ("use ", "ghp_" + "a1" * 10),
        ("use ", "AKIA" + "B2" * 8),
        ("use ", "SK" + "c3" * 16),
        ("Bearer ", "d4" * 8),
        ("login: admin / ", "Winter-2024"),
        ("PIN: ", "4321"),
        ("ŞİFRE: ", "e5f6g7h8"),
        ("密码：", "e5f6g7h8"),
    ],
)
def test_either_engine_leads_the_filter_to_a_secret(before, secret):
    assert without_secrets(before + secret) == redact(before + secret)[0] == f"{before}[redacted]"
