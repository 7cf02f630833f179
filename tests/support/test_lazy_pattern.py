"""A lazy pattern gives what the compiled one gives, and is compiled only for a text that has its words."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphify.support.lazy_pattern import LazyPattern, Rewrites, needed_words

ITEMS = ["a", "b", "ab", " ", ".", r"\.", r"\w", r"\S", r"\x61", r"\141", "[ab]", "[]a]", r"[\]|)]", "[^]b]", "}"]
REPEATS = ["", "", "", "?", "*", "+", "??", "++", "{0,2}", "{,1}", "{2}", "{1,2}?"]
OPENINGS = ["(", "(?:", "(?=", "(?!", "(?i:", "(?>"]


def repeated(items):
    return st.tuples(items, st.sampled_from(REPEATS)).map("".join)


def alternatives(items):
    return st.lists(st.lists(items, max_size=3).map("".join), min_size=1, max_size=2).map("|".join)


def groups(items):
    return repeated(st.builds("{}{})".format, st.sampled_from(OPENINGS), alternatives(items)))


PATTERNS = alternatives(st.recursive(repeated(st.sampled_from(ITEMS)), groups, max_leaves=5))


@given(PATTERNS, st.lists(st.text("abA .]}", max_size=5), min_size=8, max_size=8))
def test_no_match_is_missed(source, texts):
    for text in texts:
        assert LazyPattern(source).occurs_in(text) == bool(re.search(source, text))


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\S{1,200}x", "ax"),
        (r"colou?r", "color"),
        (r"(?<!not )(?:very )?good", "good"),
        (r"(?<=we )left", "we left"),
        (r"(?P<word>a+)-(?P=word)", "a-a"),
        (r"\N{EM DASH}", "—"),
        (r"(?i)never", "NEVER"),
        (r"(?x) a b", "ab"),
        (r"a|", ""),
    ],
)
def test_what_a_match_can_do_without_is_not_needed(source, text):
    assert LazyPattern(source).search(text)


def test_a_text_needs_one_word_of_each_choice():
    assert needed_words(r"\b(?:moved|went) to \w+") == [("moved", "went"), (" to ",)]


def test_a_pattern_is_not_compiled_for_a_text_without_its_words(monkeypatch):
    rewrites = Rewrites((r"\bgave up on\b", "no longer"), (r"no longer (\w+)", r"never \1"))
    assert rewrites.applied_to("we gave up on yarn") == "we never yarn"
    monkeypatch.delattr(re, "compile")
    assert Rewrites((r"\bgave up on\b", "no longer")).applied_to("we use bun") == "we use bun"
    assert LazyPattern("token|secret").occurs_in("a secret")
    monkeypatch.undo()
