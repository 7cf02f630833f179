"""`folder`, `where`, and filters with no query."""

import os
from datetime import date

import pytest

from graphify import GraphifyError

BOOKS = {
    "Books/Emma.md": '---\nstatus: Done\nauthor: "[[Jane Austen]]"\ngenre: [satire, romance]\nrating: 4\n---\nA novel.',
    "Books/Old/Candide.md": "A novel. [status:: done] (genre:: satire)\n\nRead on:: 2026-03-09\nlent:: true",
    "Bookshop/Stock.md": "---\nstatus:\n---\nA novel or two.",
    "Bücher/Effi.md": "status:: open\n\nA novel. %% rating:: 4 %%",
    "Books/Diary.md": "---\nprivate: true\nstatus: done\n---\nA novel.",
}


def titles(hits):
    return [hit.title for hit in hits]


@pytest.mark.parametrize("query", ["novel", ""])
@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"folder": "Books"}, {"Emma", "Candide"}),
        ({"folder": "./books/old/"}, {"Candide"}),
        ({"folder": ["Bu\u0308cher", "Bookshop"]}, {"Effi", "Stock"}),
        ({"folder": "."}, {"Emma", "Candide", "Effi", "Stock"}),
        ({"where": "status=done"}, {"Emma", "Candide"}),
        ({"where": "status="}, {"Stock"}),
        ({"where": "author = jane austen"}, {"Emma"}),
        ({"where": "author=[[Jane Austen]]"}, {"Emma"}),
        ({"where": ["genre=satire", "genre=romance"]}, {"Emma"}),
        ({"where": {"rating": 4}}, {"Emma"}),
        ({"where": {"lent": True, "read-on": date(2026, 3, 9)}}, {"Candide"}),
        ({"where": "status=done", "folder": "Bookshop"}, set()),
        ({"where": "status=' OR 1=1 --"}, set()),
    ],
)
def test_folder_and_where(make_vault, query, filters, expected):
    assert set(titles(make_vault(BOOKS).recall(query, **filters))) == expected


def test_a_folder_may_be_given_by_its_full_path(make_vault):
    vault = make_vault(BOOKS)
    assert titles(vault.recall(folder=vault.root / "Books" / "Old")) == ["Candide"]


@pytest.mark.parametrize("written", ["9.50", "1.10", "4.0", "-0.250", "'2.50'"])
def test_a_number_is_found_as_it_is_written(make_vault, written):
    vault = make_vault({"A.md": f"---\nsize: {written}\n---\nText.", "B.md": "---\nsize: 7\n---\nText."})
    assert titles(vault.recall(where={"size": written.strip("'")})) == ["A"]


def test_a_property_that_no_visible_note_has_is_named(make_vault, tmp_path, caplog):
    theirs = {"40-MEMORY/fact/Theirs.md": "---\ntype: fact\nproject: other\ncodename: zebra\n---\nText."}
    vault = make_vault(BOOKS | theirs).seen_from(tmp_path, "mine")
    assert not any(vault.recall(where=condition) for condition in ("status=lost", "staus=done", "codename=zebra"))
    assert [message.partition(": no note has")[0] for message in caplog.messages] == ["staus", "codename"]


@pytest.mark.parametrize("folder", ["Boks", "..", "Books/Emma.md", "Bo\0oks"])
def test_what_is_no_folder_is_refused(make_vault, folder):
    with pytest.raises(GraphifyError, match="is no folder of the vault"):
        make_vault(BOOKS).recall("novel", folder=folder)


def test_a_folder_may_be_named_as_the_shell_does(make_vault, monkeypatch):
    vault = make_vault(BOOKS)
    monkeypatch.chdir(vault.root / "Books")
    assert titles(vault.recall(folder="Old")) == ["Candide"]


def test_a_folder_without_notes_is_named(make_vault, cli):
    vault = make_vault(BOOKS)
    (vault.root / "empty").mkdir()
    assert "empty/: has no notes to search" in cli("recall", "novel", "--folder", "empty", "--vault", vault.root).err


@pytest.mark.parametrize(
    "text",
    [
        '---\nauthor: "[[People/Jane Austen|Aunt Jane]]"\n---\nA novel.',
        '---\nauthor: ["[[Bob]]", "[[Jane Austen#Life|Aunt Jane]]"]\n---\nA novel.',
        "author:: [[Bob]] and [[Jane Austen|Aunt Jane]]",
        "author:: [Aunt Jane](https://example.com/jane), [[Jane Austen]]",
    ],
)
def test_a_link_is_found_by_its_note_and_by_its_alias(make_vault, text):
    vault = make_vault({"Emma.md": text, "Other.md": "author:: [[Bob|Uncle]]"})
    assert (
        titles(vault.recall(where="author=aunt jane")) == titles(vault.recall(where="author=Jane Austen")) == ["Emma"]
    )


@pytest.mark.parametrize("condition", ["status", "=done", "rating>=4", "status!=done", "status==done"])
def test_what_is_no_condition_is_refused(make_vault, cli, condition):
    result = cli("recall", "--where", condition, "--vault", make_vault(BOOKS).root)
    assert result.status == 2 and "is not NAME=VALUE" in result.err


def test_filters_alone_list_the_newest_first(make_vault, cli, monkeypatch):
    monkeypatch.setattr("graphify.notes.scan._SETTLING_NS", 0)
    vault = make_vault(
        {
            ".obsidian/templates.json": '{"folder": "Templates"}',
            "Templates/Task.md": "---\ndate: 2026-12-01\n---\n#task",
            "March.md": "---\ndate: 2026-03-01\n---\nSow the beans. #task",
            "May.md": "---\ndate: 2026-05-01\n---\nPick the beans. #task",
            "A saved early.md": "Mend the fence. #task",
            "B saved late.md": "Oil the gate. #task",
        }
    )
    os.utime(vault.root / "A saved early.md", (1000, 1000))
    os.utime(vault.root / "B saved late.md", (2000, 2000))
    hits = cli("recall", "--tag", "task", "--json", "--vault", vault.root).json["hits"]
    assert [hit["title"] for hit in hits] == ["May", "March", "B saved late", "A saved early", "Task"]
    assert hits[0]["snippet"].startswith("Pick the beans.")
    assert titles(vault.recall(tag="task", k=1, as_of="2026-04")) == ["March"]


def test_no_query_and_no_filter_finds_nothing(make_vault):
    assert make_vault(BOOKS).recall("", as_of="2030") == []
