"""A text that gives a paper's title, DOI or arXiv id links to it."""

import pytest

from graphify.sources.metadata import identifiers_in, own_identifiers
from sample_files import pdf, word

TITLE = "Winter Habits of Pacific Walruses"


def mentions(vault):
    links = vault.graph().edges(data=True)
    return {(source, target): one for source, target, one in links if one["relation"] == "mentions"}


def test_a_paper_links_to_those_that_it_names(make_vault):
    pages = (
        "Intro.",
        f"We follow {TITLE} here.",
        "References\n[1] Ice. 2020. doi:10.1000/\nICE.7.",
        "See arXiv:2401.01234v2.",
    )
    links = mentions(
        make_vault(
            {
                "citing.pdf": pdf(*pages),
                "by-title.pdf": pdf("They haul out on the shore when the ice has gone.", heading=TITLE),
                "by-doi.docx": word("Floes", "https://doi.org/10.1000/ice.7"),
                "2401.01234v1.txt": "Tides.",
            }
        )
    )
    assert {pair: (one["source_location"], one["confidence"]) for pair, one in links.items()} == {
        ("citing.pdf", "by-title.pdf"): ("p2", "INFERRED"),
        ("citing.pdf", "by-doi.docx"): ("p3", "INFERRED"),
        ("citing.pdf", "2401.01234v1.txt"): ("p4", "INFERRED"),
    }
    assert links["citing.pdf", "by-title.pdf"]["context"] == f"We follow {TITLE} here."


def test_an_id_in_a_links_address_counts(make_vault):
    files = {
        "paper.html": '<meta name="citation_doi" content="10.1000/ice.7"><p>Floes',
        "blog.html": '<p>Read <a href="https://doi.org/10.1000%2Fice.7">this</a>.',
        "Bare.md": "Read https://doi.org/10.1000/ice.7 first.",
        "Other.md": "Read doi:10.1000/ice.77 first.",
    }
    assert set(mentions(make_vault(files))) == {("blog.html", "paper.html"), ("Bare.md", "paper.html")}


def test_edges_follow_the_files_as_they_change(make_vault):
    paper = "Floes\n\ndoi:10.1000/ice.7"
    vault = make_vault({"A.md": "As 10.1000/ice.7 shows.", "B.md": "Nothing."})
    assert mentions(vault) == {}
    assert set(mentions(make_vault({"paper.txt": paper}))) == {("A.md", "paper.txt")}
    assert set(mentions(make_vault({"B.md": "So does 10.1000/ice.7."}))) == {
        (one, "paper.txt") for one in ("A.md", "B.md")
    }
    links = mentions(make_vault({"A.md": "No more.", "copy.txt": paper}))
    assert {pair: one["confidence"] for pair, one in links.items()} == {
        ("B.md", "copy.txt"): "AMBIGUOUS",
        ("B.md", "paper.txt"): "AMBIGUOUS",
    }


@pytest.mark.parametrize("title", ["Annual Report", "Quick Start Guide", "Microsoft Word - walrus habits final.docx"])
def test_a_title_that_any_document_might_have_links_to_nothing(make_vault, title):
    assert mentions(make_vault({"x.html": f"<title>{title}</title><p>Text", "A.md": f"Read the {title} now."})) == {}


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("(doi:10.1016/S0140-6736(20)30183-5).", ["doi:10.1016/s0140-6736(20)30183-5"]),
        ("https://example.org/10.1002/abc.12/full?x=1", ["doi:10.1002/abc.12"]),
        ("arxiv.org/pdf/1706.03762v7.pdf, 10.48550/arXiv.1706.03762", ["arxiv:1706.03762"] * 2),
        ("CoRR, abs/1409.0473; arXiv:hep-th/9711200", ["arxiv:1409.0473", "arxiv:hep-th/9711200"]),
        ("It cost 1706.03762, or 110.1000/day.", []),
    ],
)
def test_ids_as_they_are_printed(text, ids):
    assert [name for name, *_ in identifiers_in(text)] == ids


@pytest.mark.parametrize(
    ("opening", "own"),
    [
        ("arXiv:1706.03762v7 [cs.CL] 2 Aug 2023", ["arxiv:1706.03762"]),
        ("© 2020 Polar Press. https://doi.org/10.1000/ice.7", ["doi:10.1000/ice.7"]),
        ("We build on 10.1000/ice.7 in this paper.", []),
        ("The data are described in\ndoi:10.1000/ice.7", []),
        ("References\ndoi:10.1000/ice.7", []),
    ],
)
def test_which_id_is_a_papers_own(opening, own):
    assert own_identifiers([], [opening]) == own
