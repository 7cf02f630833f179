from hypothesis import given, settings
from hypothesis import strategies as st

from graphify.notes.syntax import PARSER
from graphify.notes.syntax.engine import inline_tokens
from graphify.notes.syntax.simple_inline import simple_tokens

SIMPLE = ["[[a]]", "[[a#b|c]]", "[t](a.md)", '[t](https://a.b "c")', "[](a%20b)", "[<b>t</b>](a)", "[https://a.b](c)"]
SIMPLE += ["<https://a.b>", "<a@b.c>", '<a href="b">', "</a>", "https://a.b/c", "`a b`", "%%", "a_b", " ", "\n", "!"]
OTHER = ["[", "]", "(", ")", "](", "<", ">", "`", "` a `", "*", "_", "\\", "#a", ".", '"', "&amp;", "==", "$", "é"]


def fields_of(tokens):
    return [(token.type, token.content, token.map, token.meta, token.nesting) for token in tokens]


@settings(max_examples=600)
@given(pieces=st.lists(st.sampled_from(SIMPLE * 3 + OTHER), max_size=6))
def test_the_shortcut_gives_the_tokens_that_the_rules_would(pieces):
    source = "".join(pieces)
    if (quick := simple_tokens(source, 0, len(source))) is not None:
        assert fields_of(quick) == fields_of(inline_tokens(source, PARSER))


def test_the_shortcut_takes_links_tags_and_code_but_leaves_emphasis():
    source = " ".join(SIMPLE)
    assert fields_of(simple_tokens(source, 0, len(source))) == fields_of(inline_tokens(source, PARSER))
    assert simple_tokens("a *b*", 0, 5) is None
