from graphify.support.cues import Cues


def test_cues_are_found_in_the_order_given_even_where_they_overlap():
    cues = Cues([("word$", "end"), ("pass", "start"), ("密码", "Chinese"), ("token", "absent")])
    assert cues.found_in("密码 password") == ["end", "start", "Chinese"]
    assert cues.found_in("nothing") == []


def test_a_byte_that_is_no_utf8_hides_no_cue():
    assert Cues([("pass", True)]).found_in(b"\xffpass".decode(errors="surrogateescape")) == [True]
