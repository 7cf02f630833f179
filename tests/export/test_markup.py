"""Values that are escaped together stay apart, and stay text."""

from xml.etree.ElementTree import fromstring

from graphify.export.markup import escape_all, escape_attributes, filled, json_lines

TEXTS = ["", "100%b %s", '<a href="x">&amp;</a>', "two\r\nlines\tand a tab", "ÿþ 茶 🍵"]


def test_texts_come_back_as_they_were():
    content = fromstring(filled([b"<all>", *[b"<one>%b</one>"] * len(TEXTS), b"</all>"], TEXTS))
    assert [one.text or "" for one in content] == TEXTS
    assert [fromstring(b'<one id="%b"/>' % value).get("id") for value in escape_attributes(TEXTS)] == TEXTS


def test_what_xml_cannot_hold_is_replaced():
    assert escape_all(["a\0b", "\x1f\ufffe\uffff"]) == ["a\ufffdb".encode(), "\ufffd\ufffd\ufffd".encode()]


def test_other_values_are_json():
    assert escape_all([1.5, True, ["<"]]) == [b"1.5", b"true", b"[&quot;&lt;&quot;]"]


def test_no_values_give_nothing():
    assert (escape_all([]), json_lines([])) == ([], b"")
