"""PDF, Word, HTML and plain text: what is read of each, and the place that a hit cites."""

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from graphify.sources import docx, html, text
from graphify.sources import pdf as pdf_reader
from graphify.sources.layout import Line, paragraphs_on, rejoined_lines
from sample_files import pdf, picture, word


def found(vault, query):
    return [(hit.path, hit.location, hit.snippet) for hit in vault.recall(query)]


@pytest.fixture
def read(tmp_path):
    def run(reader, content):
        (file := tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
        return reader.read(file, blocking=False)

    return run


def test_a_hit_in_a_pdf_cites_its_page(make_vault, cli):
    third = "The tide turns twice a day, and the\nwalrus hauls out when the tempera-\nture drops."
    vault = make_vault({"Arctic.pdf": pdf("Ice forms in autumn.", "", third)})
    sentence = "The tide turns twice a day, and the walrus hauls out when the temperature drops."
    assert found(vault, "temperature") == [("Arctic.pdf", "page 3", sentence)]
    assert "Arctic.pdf, page 3" in cli("recall", "walrus", "--vault", vault.root).out
    assert cli("recall", "walrus", "--vault", vault.root, "--json").json["hits"][0]["line"] == 3


def test_a_pdf_has_its_largest_type_for_a_title_and_no_page_numbers(read):
    content = pdf(
        "Ice forms in autumn, all along the coast.\n\n\n\n1", heading="Winter Habits of Walruses", title="a.dvi"
    )
    reading = read(pdf_reader, content)
    assert reading.title == "Winter Habits of Walruses"
    assert [block[1:3] for block in reading.blocks] == [
        ("heading", "Winter Habits of Walruses"),
        ("text", "Ice forms in autumn, all along the coast."),
    ]


def test_recall_finds_a_partly_scanned_pdf_by_its_text_and_names_it(make_vault, cli):
    vault = make_vault({"Mixed.pdf": pdf(picture("A scan"), "The walrus sleeps.")})
    run = cli("recall", "walrus", "--vault", vault.root)
    assert "Mixed.pdf, page 2" in run.out
    assert "Mixed.pdf: is not read yet; `graphify build` reads it" in run.err


def test_a_long_pdf_waits_for_a_build(make_vault, tmp_path):
    vault = make_vault({"Book.pdf": pdf(*[""] * 300, "The walrus sleeps.")})
    assert found(vault, "walrus") == []
    assert vault.build(tmp_path / "out", formats=["json"]).warnings == []
    assert found(vault, "walrus") == [("Book.pdf", "page 301", "The walrus sleeps.")]


@pytest.mark.parametrize(
    ("lines", "known", "whole"),
    [
        (["high pre-", "cision"], set(), "high precision"),
        (["a pre-", "trained net"], {"pre-trained"}, "a pre-trained net"),
        (["the self-", "attention"], set(), "the self-attention"),
        (["COVID-", "19"], set(), "COVID-19"),
        (["at 10.1000/", "xyz123"], set(), "at 10.1000/xyz123"),
        (["see 10.1000/xyz.", "Then go"], set(), "see 10.1000/xyz. Then go"),
        (["知识", "图谱"], set(), "知识图谱"),
    ],
)
def test_what_a_line_break_split_is_joined(lines, known, whole):
    assert " ".join(rejoined_lines(lines, known)) == whole


def test_a_sentence_runs_on_into_the_next_column_and_ligatures_are_letters():
    page = [Line("The ﬁrst column", 0, 90, 700, 10), Line("goes on.", 100, 190, 0, 10), Line("New.", 100, 120, 30, 10)]
    assert [one.lines for one in paragraphs_on(page)] == [["The first column", "goes on."], ["New."]]


def test_a_word_document_reads_as_with_its_changes_accepted(read):
    def change(document):
        row = document.add_table(1, 2).rows[0]
        row.cells[0].text, row.cells[1].text = "Walrus", "1,200 kg"
        edited = document.add_paragraph("It eats ")._p
        edited.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>fish</w:delText></w:r></w:del>"))
        edited.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>clams.</w:t></w:r></w:ins>"))
        document.core_properties.title = "The Template It Was Copied From"

    reading = read(docx, word(("Winter Habits of Walruses", "Title"), "", ("Diet", "Heading 1"), change=change))
    assert reading.title == "Winter Habits of Walruses"
    assert [block[:3] for block in reading.blocks] == [
        (1, "heading", "Winter Habits of Walruses"),
        (2, "heading", "Diet"),
        (3, "text", "Walrus | 1,200 kg"),
        (4, "text", "It eats clams."),
    ]


def test_a_long_page_is_read_whole_and_a_deep_one_up_to_there(read):
    items = "<p>Seals<ul><li>Café<li>Tusk</ul>" * 1000
    long = read(html, f"{'<div>' * 500}{items}<p>End")
    assert (len(long.blocks), long.problem) == (3001, "")
    deep = read(html, f"{items}{'<div>' * 20_000}<p>End")
    assert len(deep.blocks) == 3000 and "nested too deeply" in deep.problem


def test_a_page_is_read_as_a_visitor_sees_it(read):
    page = """<title>Winter Habits of Walruses | Polar Times</title><style>p {}</style>
        <nav>Home</nav><script>track()</script><p hidden>Unseen</p><!-- unseen -->
        <p>They <b>haul</b> out &amp;
        sleep.<span style="display: none">unseen</span> Often.
        <table><tr><td><p>Weight</p><td>1,200 kg</table>
        <pre>a\n  b</pre><footer>Imprint</footer>"""
    reading = read(html, page)
    assert reading.title == "Winter Habits of Walruses"
    assert [block[:3] for block in reading.blocks] == [
        (3, "text", "They haul out & sleep. Often."),
        (5, "text", "Weight | 1,200 kg"),
        (6, "code", "a\n  b"),
    ]


@pytest.mark.parametrize(
    ("item", "count", "is_kept"),
    [
        ('<li><a href="a.html">Sea <b>ice</b></a>', 5, False),
        ('<a href="a.html">Sea ice</a> | ', 5, False),
        ('<a href="a.html"><div>Sea ice</div></a>', 5, False),
        ('<li><a href="a.html">Sea ice</a>', 4, True),
        ('<li><a href="a.html">Sea ice</a> melts', 5, True),
        ('<li><a href="a.html">Sea ice in the winter months</a>', 5, True),
        ('<li><a href="https://doi.org/10.1000/ice">Sea ice</a>', 5, True),
        ('<li><a name="a">Sea ice</a>', 5, True),
    ],
)
def test_a_run_of_short_links_is_a_menu(read, item, count, is_kept):
    *menu, last = read(html, f"<div>{item * count}</div><p>They haul out.").blocks
    assert (bool(menu), last[2]) == (is_kept, "They haul out.")


@pytest.mark.parametrize(
    "content",
    ["<p>Café".encode(), "<p>Café".encode("utf-16"), '<meta charset="windows-1252"><p>Café'.encode("cp1252")],
)
def test_a_page_is_read_in_the_encoding_that_it_states(read, content):
    reading = read(html, content)
    assert ([block[2] for block in reading.blocks], reading.problem) == (["Café"], "")


@pytest.mark.parametrize("heading", ["Winter Habits of Walruses\n=====\n", "= 4. Winter Habits of Walruses\n\n"])
@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_plain_text_however_it_was_saved(read, heading, start, end):
    reading = read(text, start + f"{heading}\nThey haul out.\n".replace("\n", end))
    assert (reading.title, reading.blocks[1:]) == ("Winter Habits of Walruses", [(4, "text", "They haul out.", [])])


def test_each_kind_is_recalled_without_its_secrets(make_vault):
    said = "The walrus has password=hunter2hunter2"
    files = {"a.DOCX": word("First", said), "b.htm": f"<p>First\n<p>{said}", "c.txt": f"First\n{said}"}
    hits = sorted(found(make_vault(files | {"d.pdf": pdf("First", said)}), "walrus"))
    assert [hit[:2] for hit in hits] == [*((name, "line 2") for name in files), ("d.pdf", "page 2")]
    assert all(hit[2].endswith("password=[redacted]") for hit in hits)
