import re
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from graphify.notes.body import read_body
from graphify.notes.syntax import simple_blocks

LINES = [
    "",
    "",
    "",
    " ",
    "text [[a]]",
    "- item #b",
    "* [[c]] | d",
    "+ [ ] task",
    "- [r]: x",
    "[r]: x",
    "[^1]: note",
    "-",
]
LINES += [
    "  more [[e]]",
    "    code [[f]]",
    "\tx",
    "1. one",
    "> quote",
    "# head",
    "===",
    "---",
    "- | -",
    "```",
    "$$",
    "<div>",
]
LINES += ["## two #", "#tag", "**bold** [[g]]", "* * *", "_x_", "___", "![i](j.png)", "%% [[h]]", "[label", "end]: x"]
LINES += ['<span class="a">[[i]]</span>', '<span class="a">', "-   wide", "-     code", "- **k**", "- [l", "  - half"]
LINES += ["\t- tab [[m]]", "    - four", "\t\t- deep", "        - eight", "\t    -  mixed"]


@settings(max_examples=600)
@given(lines=st.lists(st.sampled_from(LINES), max_size=7))
def test_the_shortcut_reads_what_markdown_it_would(lines):
    markdown = "\n".join(lines)
    quick = read_body(markdown)
    with patch.object(simple_blocks, "_SIMPLE_BLOCK", re.compile("(?!)")):
        assert quick == read_body(markdown)
