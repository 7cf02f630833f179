from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from graphify.notes import properties
from graphify.notes.simple_properties import simple_properties

SIMPLE = ["a: one two ", "b:", "c: ", "d: 007", "e: true", "f: null", "true: 1.5", "- x, y", "- ", "-", "- é - b", ""]
SIMPLE += ["  - it's", "  - 1e3", "g:   A & B (c)!", "h-i: 2024-01-02"]
OTHER = ["  more", " ", "j:k", "-l", "- m: n", "o: p #q", "r: [s]", 't: "u"', "# v", "- - w", "\t- x", "y: &z", "..."]


@settings(max_examples=600)
@given(lines=st.lists(st.sampled_from(SIMPLE * 3 + OTHER), max_size=5))
def test_the_shortcut_reads_what_the_parser_would(lines):
    note = "\n".join(["---", *lines, "---", "body"])
    quick = properties.read_frontmatter(note)
    with patch.object(properties, "simple_properties", return_value=None):
        assert repr(quick) == repr(properties.read_frontmatter(note))


def test_the_shortcut_takes_words_and_lists():
    assert simple_properties("\na: b\nc:\n- d\n") == {"a": ("b", 2), "c": [("d", 4)]}
