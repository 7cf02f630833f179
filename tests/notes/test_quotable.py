"""What may be quoted of a note, and what the parser makes of the rest."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphify.notes.parse import parse_note
from graphify.notes.quotable import quotable, quotable_file, quotable_properties
from graphify.support.secret_filter import redact

WORD = "hunter" + "2"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("a %%x%% b", "a b"),
        ("a %%x\n\ny%% b", "a \n\nb"),
        ("a\n%%\nx", "a\n\n"),
        ("> a %%x\n> y%% b", "> a \n> b"),
        ("a <!-- x\n\ny --> b", "a \n\nb"),
        ("<!-- x\n\ny", "\n\n"),
        ("a <!-- x\n\nb", "a <!-- x\n\nb"),
        ("%% `x %% a `b`", "a `b`"),
        ("%%\n```\n%%\na %%x%%", "\n\n\na "),
        ("a ` b\n\n%%x%% `c`", "a ` b\n\n`c`"),
        ("- a `\n- %%x%% `", "- a `\n- `"),
        ("> ```\n> a\n\n%%x%%", "> ```\n> a\n\n"),
        ("- a\n\n    b %%x%%", "- a\n\n    b "),
        ("a <private>x <private>y</private> z</private> b", "a b"),
        ("a <private>x\n\ny", "a \n\n"),
        ("```\n<private>x</private>\n```", "```\n\n```"),
        ("a %% <private> %% x </private> b", "a b"),
        (f"## Password\n\n{WORD}\n", "## Password\n\n[redacted]\n"),
        (f"Password:\n```\n{WORD}\n```", "Password:\n```\n[redacted]\n```"),
        (f"Password - {WORD}, Passwort: {WORD}", "Password - [redacted], Passwort: [redacted]"),
        (f"password:: {WORD}", "password:: [redacted]"),
        ("- wifi password:: correct horse ^id\nb", "- wifi password:: [redacted] ^id\nb"),
        ("a [password:: sunshine] (api key:: sunshine) b", "a [password:: [redacted]] (api key:: [redacted]) b"),
        ("a [password::sunshine] [mood:: calm]", "a [password::[redacted]] [mood:: calm]"),
        ("> **Passphrase**:: привет", "> **Passphrase**:: [redacted]"),
        ("1. api_keys:: a1b2c3d4e5, f6g7h8i9j0", "1. api_keys:: [redacted]"),
        ("| a | password:: red fox | b |", "| a | password:: [redacted] | b |"),
        ("password:: see [[Safe]]", "password:: see [[Safe]]"),
        ("password:: $DB_PASSWORD", "password:: $DB_PASSWORD"),
        ("password manager:: Bitwarden", "password manager:: Bitwarden"),
        ("secret:: he is the heir, sadly", "secret:: he is the heir, sadly"),
        ("use secret::config;\npassword :: Maybe Text", "use secret::config;\npassword :: Maybe Text"),
        (f"| **Password** | {WORD} |", "| **Password** | [redacted] |"),
        (f"Site | Password\n--- | ---\nbank9 | {WORD}", "Site | Password\n--- | ---\nbank9 | [redacted]"),
        (f"[a](https://example.org/?password={WORD})[[b]]", "[a](https://example.org/?password=[redacted])[[b]]"),
        ("---\npassword:\n  - a b\nn: 1\n---\nb", '---\npassword: ["[redacted]"]\nn: 1\n\n---\nb'),
        ("---\na: <private>x\nb: y\n---\nz</private> c", '---\na: ""\n\n---\nc'),
    ],
)
def test_hidden_text_goes_and_lines_keep_their_numbers(written, shown):
    assert quotable(written) == shown


@pytest.mark.parametrize(
    "text",
    [
        "`%%` and ``a ` %%`` and \\%% and `<!--` and `<private>`",
        "```mermaid\n%% a\n```\nb",
        "- a\n  ~~~\n  %% <!--\n  ~~~\nb",
        'a\n\n    printf("100%%");\n\nb',
        "ssh -i <private key> host, with a Key<Private> at hand",
        "Write to ana@example.org or call +40 721 234 567.",
        "[Password Protection](https://github.com/ana3962/password-protection) by [[Password Win10]]",
        "| `--password` | E2E encryption password |",
        "| Key | Token |\n| --- | --- |\n| Ctrl+F1 | IDENTIFIER |",
        "---\n# mine\ncitekey: smith2020deepLearningModels\nsecret: He is the heir\npin: true\n---\na",
        "---\nproject_keys: [path-9a1b2c3d4e5f]\npreference_key: preferredRunnerForPython3\n---\na",
    ],
)
def test_the_rest_stays_as_it_is_written(text):
    assert quotable(text) == text


def test_a_secret_property_is_found_at_any_depth():
    written = {"db": {"host": "pier", "PIN": 4711}, "passwords": {"bank": "fig tree"}, "api_key": "$KEY", "n": None}
    shown = {"db": {"host": "pier", "PIN": "[redacted]"}, "passwords": {"bank": "[redacted]"}}
    assert quotable_properties(written) == written | shown


def test_links_count_in_a_comment_but_not_in_a_private_span():
    note = parse_note("[[A]] %%x\n[[B|y]] #b <private>[[C]]</private>%% z\n\n<private>[[D]] %%[[E]]%% #d</private>")
    links = [(link.target, link.line, link.context) for link in note.links]
    assert links == [("A", 1, "A z"), ("B", 2, ""), ("b", 2, "")]


def test_hidden_text_gives_no_anchor_alias_or_tag():
    front = "---\naliases: [<private>x</private>, a]\ntags: [b, <private>c, d</private>]\n---\n"
    note = parse_note(front + "# One %%x%%\n\n%%\n# Two\n%%")
    assert (note.aliases, [link.target for link in note.links], note.anchors) == (["a"], ["b"], ["One"])


def test_a_private_note_stays_private_when_a_span_covers_its_property():
    assert parse_note("---\na: <private>x\nprivate: true\n---\n</private>b").properties["private"] is True


def test_hidden_text_makes_no_mention_and_no_hit(make_vault):
    vault = make_vault(
        {"A.md": "Plain. %%Harbor ferry marigold%% <private>Harbor ferry</private>", "Harbor ferry.md": "b"}
    )
    assert list(vault.graph().edges) == []
    assert vault.recall("marigold") == []


def test_a_copy_is_unchanged_unless_it_hides_something():
    assert quotable_file("a.md", b"a\r\nb") == b"a\r\nb"
    assert quotable_file("a.md", b"a %%x%%\r\nb") == b"a \nb"
    assert quotable_file("a.png", b"\0<private>") == b"\0<private>"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Cookie: sid=abc; theme=dark", "Cookie: [redacted]"),
        ("< set-cookie: id=a3f; Path=/; HttpOnly", "< set-cookie: [redacted]; HttpOnly"),
        ("curl -sb 'a=b; c=d' example.org", "curl -sb '[redacted]' example.org"),
        ('curl --cookie "a=b" example.org', 'curl --cookie "[redacted]" example.org'),
        *((same, same) for same in ("curl -b jar.txt example.org", "Cookie: sid=$SID", "Cookie: chocolate chip")),
    ],
)
def test_cookies_are_secrets(text, left):
    assert redact(text)[0] == left


PIECES = ["%%", "<!--", "-->", "<private>", "</private>", "`", "```", "\n", "\n\n", "    ", "> ", "- ", "---\n", "a: "]


@settings(max_examples=400)
@given(st.sampled_from(["", "---\n"]), st.lists(st.sampled_from([*PIECES, "b", f"password: {WORD}", "|", "\n-|-\n"])))
def test_any_text_keeps_its_number_of_lines(start, pieces):
    text = start + "".join(pieces)
    assert quotable(text).count("\n") == text.count("\n")
    parse_note(text)


@pytest.mark.parametrize("piece", [*PIECES, "%%[[a]]%%", "```a\n", "\n\n\ta", "a <!--\n\n", "a|pin\n-|-\n", "` ``"])
def test_time_grows_linearly(piece):
    def cost(count):
        start = time.process_time()
        quotable("%%a%% " + piece * count)
        return time.process_time() - start

    assert cost(20_000) < 30 * cost(2_000) + 0.2
