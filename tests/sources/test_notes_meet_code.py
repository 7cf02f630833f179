"""Notes that name code, and what recall and the hook make of that."""

import pytest

from interfaces.claude.hooking import Client

FILLER = "".join(f"def helper_{number}():\n    pass\n" for number in range(80))
SHOP = {
    "src/auth.py": FILLER + "class SessionStore:\n    def rotate(self):\n        pass\n"
    "def refresh_token():\n    pass\ndef get():\n    pass\n",
    "src/api.py": "from src.auth import refresh_token\ndef login_view():\n    refresh_token()\n",
    "src/cart.py": "def total():\n    pass\n",
    "old/cart.py": "def total():\n    pass\n",
}


@pytest.fixture
def joined(make_vault, tmp_path, monkeypatch):
    client = Client(make_vault({".obsidian/app.json": "{}", "Home.md": "x"}), tmp_path, monkeypatch)
    make_vault(SHOP, "shop")
    client.vault.build(tmp_path / "out", formats=["json"], join=[client.project])
    return client


def mentioned(vault, note):
    edges = vault.graph().out_edges(note, data=True)
    return sorted(
        (to.removeprefix("shop/"), one["confidence"]) for _, to, one in edges if one["relation"] == "mentions"
    )


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("See src/auth.py.", ["src/auth.py"]),
        ("At `auth.py:10-20` and src\\cart.py", ["src/auth.py", "src/cart.py"]),
        (
            "Call refresh_token, then SessionStore.rotate.",
            ["src/auth.py::SessionStore.rotate", "src/auth.py::refresh_token"],
        ),
        ("Call `rotate` or api.py::login_view", ["src/api.py::login_view", "src/auth.py::SessionStore.rotate"]),
        ("在refresh_token里调用rotate()", ["src/auth.py::SessionStore.rotate", "src/auth.py::refresh_token"]),
        ("We rotate the total, and `get` it from oauth.py or lib/auth.py or Cache.rotate", []),
        ("```\nrefresh_token()\n```\nhttps://example.com/src/auth.py", []),
    ],
)
def test_what_a_note_mentions(joined, make_vault, text, targets):
    assert mentioned(make_vault({"Note.md": text}), "Note.md") == [(target, "INFERRED") for target in targets]


def test_namesakes_and_edits_on_either_side(joined, make_vault):
    vault = make_vault({"Note.md": "First.\n\nIt is in cart.py. And round_cents too."})
    assert mentioned(vault, "Note.md") == [("old/cart.py", "AMBIGUOUS"), ("src/cart.py", "AMBIGUOUS")]
    (joined.project / "old/cart.py").unlink()
    make_vault({"src/cart.py": "def round_cents():\n    pass\n"}, "shop")
    assert mentioned(vault, "Note.md") == [("src/cart.py", "INFERRED"), ("src/cart.py::round_cents", "INFERRED")]
    edge = vault.graph().edges["Note.md", "shop/src/cart.py", "mentions"]
    assert (edge["source_file"], edge["source_location"], edge["context"]) == ("Note.md", "L3", "It is in cart.py.")


def test_a_projects_note_speaks_of_its_own_repository(joined, make_vault, tmp_path):
    joined.vault.build(tmp_path / "out", formats=["json"], join=[make_vault({"auth.py": ""}, "blog").root])
    vault = make_vault({"Note.md": "---\nproject: blog\n---\nSee auth.py"})
    assert mentioned(vault, "Note.md") == [("blog/auth.py", "INFERRED")]


def test_recall_and_the_hook_bring_up_notes_on_a_file_and_on_its_callers(joined):
    own = joined.vault.remember("refresh_token gives up after one try", type="decision")
    caller = joined.vault.remember("login_view swallows errors", type="gotcha")
    joined.vault.remember("Sums in src/cart.py are cents", type="decision")
    hits = joined.vault.recall("", near="src/auth.py", k=2)
    assert [hit.path for hit in hits] == [own.path, caller.path]
    assert hits[1].via == [
        "shop/src/auth.py",
        "shop/src/auth.py::refresh_token",
        "shop/src/api.py::login_view",
        caller.path,
    ]
    assert joined.vault.recall("", near="refresh_token")[0].path == own.path
    call = {"tool_name": "Read", "tool_input": {"file_path": str(joined.project / "src/auth.py")}}
    lines = joined.context("PreToolUse", **call).split("\n")
    assert [line.partition(" (")[0] for line in lines if line.startswith("- ")] == [
        "- decision: refresh_token gives up after one try",
        "- gotcha: Problem: login_view swallows errors",
    ]
    assert not joined.context("PreToolUse", **call)
