from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it.rules_block import StateBlock

from graphify.notes.body import read_body
from graphify.notes.syntax import PARSER
from graphify.notes.syntax.engine import QuickStateBlock


@settings(max_examples=300)
@given(markdown=st.text(" \t\n\r\u00a0a", max_size=12))
def test_lines_and_indents_are_those_that_markdown_it_finds(markdown):
    assert vars(QuickStateBlock(markdown, PARSER, {})) == vars(StateBlock(markdown, PARSER, {}, []))


def test_a_long_run_of_plain_text_is_kept_whole_and_starts_no_tag():
    text = "a [ b" * 1000 + "#no #yes"
    body = read_body(text)
    assert [block[2] for block in body.blocks] == [text]
    assert [link.target for link in body.links] == ["yes"]
