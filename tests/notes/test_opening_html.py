"""A note's opening as HTML."""

import pytest

from graphify.notes.opening import render_opening


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("# Title\none\ntwo ^id", "<h4>Title</h4><p>one\ntwo </p>"),
        ("[[A#B|c]] #tag", '<p><span data-to="A#B">c</span> <span class="tag">#tag</span></p>'),
        ("==a== ==b", "<p><mark>a</mark> ==b</p>"),
        ("- [ ] *a*", "<ul><li>☐ <em>a</em></li></ul>"),
        ("- [/] a\n- [x] b\n- [-] c\n- [1] d", "<ul><li>☐ a</li><li>☑ b</li><li>☒ c</li><li>[1] d</li></ul>"),
        ("> [!tip]\n> a", '<blockquote class="callout"><p><strong>Tip</strong>\na</p></blockquote>'),
        ("<script>a</script> &lt;b&gt;", "<p>&lt;script&gt;a&lt;/script&gt; &lt;b&gt;</p>"),
        ('```"><b>\n<b>\n```', "<pre>&lt;b&gt;</pre>"),
        ("[a](javascript:b)", '<p><span title="javascript:b">a</span></p>'),
        ("![](https://example.invalid/a)", '<p><span class="image" title="https://example.invalid/a"></span></p>'),
        ('[[a" onclick="b|<i>]]', '<p><span data-to="a&quot; onclick=&quot;b">&lt;i&gt;</span></p>'),
    ],
)
def test_markdown_is_rendered_and_all_text_stays_text(markdown, html):
    assert render_opening(markdown) == html


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("```\na\n\n# b\n```\n\nc", "<pre>a\n\n# b</pre><p>c</p>"),
        ("````\n```\n\na", "<pre>```\n\na</pre>"),
        ("- a\n\n  b\n\nc\n## d ##", "<ul><li><p>a</p><p>b</p></li></ul><p>c</p><h5>d</h5>"),
        ("- <b>\n# <b>\n- a <b>", "<ul><li>&lt;b&gt;</li></ul><h4>&lt;b&gt;</h4><ul><li>a &lt;b&gt;</li></ul>"),
        ("a | b\n:-- | --", '<table><thead><tr><th style="text-align:left">a</th><th>b</th></tr></thead></table>'),
    ],
)
def test_blocks_are_not_cut_apart(markdown, html):
    assert render_opening(markdown) == html
