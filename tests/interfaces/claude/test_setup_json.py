import json

from hypothesis import given
from hypothesis import strategies as st

from graphify.interfaces.claude.setup.json_file import appended, replaced, text_at, without

TEXT = st.text('ab"\\{}[],: \né😀', max_size=5)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@given(
    st.dictionaries(TEXT, VALUES, max_size=3),
    st.lists(VALUES, max_size=3),
    VALUES,
    st.sampled_from([None, 0, 2, 4, "\t"]),
    st.sampled_from([(",", ":"), (", ", ": "), (" , ", " : ")]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_removing_undoes_adding(others, items, new, indent, separators, newline):
    before = {"list": items, **others}
    text = json.dumps(before, indent=indent, separators=separators).replace("\n", newline)
    longer = appended(appended(text, ("list",), None, new), (), "new", new)
    assert json.loads(longer) == {**before, "list": [*items, new], "new": new}
    assert without(without(longer, ("list", len(items))), ("new",)) == text
    assert json.loads(without(longer, ("list",))) == {**others, "new": new}


def test_an_entry_is_laid_out_like_its_neighbours():
    text = '{\r\n\t"a": [1.50, "\\u00e9"]\r\n}'
    assert appended(text, ("a",), None, {"b": 1}) == '{\r\n\t"a": [1.50, "\\u00e9", {"b": 1}]\r\n}'
    assert appended(text, (), "b", [1]) == '{\r\n\t"a": [1.50, "\\u00e9"],\r\n\t"b": [\r\n\t\t1\r\n\t]\r\n}'


def test_of_two_equal_keys_the_last_counts():
    assert text_at('{"a": 1, "a": 2}', ("a",)) == "2"
    assert replaced('{"a": 1, "a": 2}', ("a",), "3") == '{"a": 1, "a": 3}'
