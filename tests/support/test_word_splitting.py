from hypothesis import given, settings
from hypothesis import strategies as st

from graphify.support.words import word_parts, words


@settings(max_examples=200)
@given(text=st.text("aZ09 _-+#.\t\x1c\x7fжé°→🗂\u0301\u00ad\u200d\ufe0f", max_size=10))
def test_plain_text_has_the_words_that_it_has_beside_another_script(text):
    assert [*words(text), "图"] == words(f"{text} 图")


def test_parts_are_found_with_and_without_a_version():
    assert word_parts("parseHeader.") == ["parse", "header"]
    assert word_parts("in 3.4.19") == ["3.4.19"]
    assert word_parts("parseHeader 3.4") == ["parse", "header", "3.4"]


def test_curly_quotes_and_dashes_part_words():
    assert words("“C++” isn’t—café…") == ["c++", "isn", "t", "cafe"]
