from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it.rules_block import StateBlock

from graphify.notes.syntax import PARSER
from graphify.notes.syntax.engine import QuickStateBlock


@settings(max_examples=300)
@given(markdown=st.text(" \t\n\r\u00a0a", max_size=12))
def test_lines_and_indents_are_those_that_markdown_it_finds(markdown):
    assert vars(QuickStateBlock(markdown, PARSER, {})) == vars(StateBlock(markdown, PARSER, {}, []))
