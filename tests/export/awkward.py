"""A vault full of text that each export has to escape."""

import json

MARKUP = "</script><img src=x onerror=alert(1)><!-- ]]> &amp;"
TEXTS = [
    'it\'s "quoted"; MATCH (n) RETURN n; // and /* more',
    "`ticks` and ``two``",
    "C:\\users\\new",
    "\\u0027 \\\\u0027 \\u0060",
    "\\é ends in a backslash\\",
    "one\ntwo;\r\n:exit\n\tthree",
    "nul\0 bell\a escape\x1b delete\x7f \\\x01 next\x85line\u2028para\u2029 \ufffe",
    "🦊 👩‍👩‍👧 Işık 知识",
    "$vault ${name} {x}",
    MARKUP,
    " ",
    "",
]
TITLES = [
    'It\'s "so"; `really`',
    "C:\\users",
    "\\u0027",
    "two\nlines",
    "bell\a escape\x1b",
    "🦊 Işık 知识",
    "<img src=x onerror=alert(1)> & co",
    "1. a|b *c* _d_",
]
PROPERTIES = {
    "type": "how-to `guide`",
    "texts": TEXTS,
    **{f"text{number}": text for number, text in enumerate(TEXTS)},
    **{f"name {text}": number for number, text in enumerate(TEXTS)},
    "due": "2024-02-29",
    "no day": "2023-02-29",
    "count": -123456789012345678,
    "huge": 1.5e30,
    "tiny": -2.5e-30,
    "done": False,
    "nothing": None,
    "numbers": [1, 2],
    "empty": [],
    "mixed": [1, "a", None, 2.5, True],
    "nested": {"a": [{"b": "it's"}], "c": [[1], [2]]},
    "id": "mine",
    "vault": "mine",
    "part of": "[[Centre]]",
    "it's `odd`; \\u0060": "[[Centre]]",
    "2nd": "[[Centre]]",
    "null": "[[Centre]]",
}
SENTENCE = 'It\'s "here"; C:\\users and \\u0027 🦊 \x01 lead to'


def _yaml(value):
    """JSON is YAML, once what YAML takes for a line end or cannot print is escaped."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(f"\\u{ord(one):04x}" if one in "\x7f\x85\u2028\u2029\ufffe" else one for one in text)


FILES = {
    "Centre.md": "#émoji🦊/nested [[Missing's \"note\"; `x` \\u0027]] [[Centre]] ![[it's.png]]\n",
    "Properties.md": "---\n"
    + "".join(f"{_yaml(name)}: {_yaml(value)}\n" for name, value in PROPERTIES.items())
    + "---\n",
    "Markup.md": "---\ntype: not\n---\nBeware `</script><img src=x onerror=alert(1)><!--` near [[Centre]].\n",
    "it's.png": b"",
    **{f"{title}.md": f"{SENTENCE} [[Centre]].\n" for title in TITLES},
}
