"""Notes, settings, documents and `deep add`."""

import json
import os
import subprocess
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pypdfium2
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from sample_files import ICON, pdf, saved

TOO_MUCH = "has too many lines or too much markup"


def docx(body):
    with ZipFile(made := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("word/document.xml", f"<document>{body}</document>")
    return made.getvalue()


def blank_pdf(pages):
    document = pypdfium2.PdfDocument.new()
    for _ in range(pages):
        document.new_page(10, 10).close()
    document.save(made := BytesIO())
    return made.getvalue()


def repeating_pdf(operators, times, pages=1):
    """A small file that is much work, since each page draws one form again and again."""
    canvas = Canvas(made := BytesIO())
    canvas.beginForm("form")
    canvas.setFont("Helvetica", 1)
    operators(canvas)
    canvas.endForm()
    for _ in range(pages):
        for _ in range(times):
            canvas.doForm("form")
        canvas.showPage()
    canvas.save()
    return made.getvalue()


def check_warnings(capped, vault, causes):
    run = capped("build", vault.root, "--format", "json", "--json")
    warnings = dict(warning.split(": ", 1) for warning in run.json["warnings"])
    assert (run.status, warnings.keys()) == (0, causes.keys())
    assert {name: warnings[name] for name, cause in causes.items() if cause not in warnings[name]} == {}


def test_notes_past_a_limit_are_named(capped, make_vault):
    aliases = "l0: &l0 [x, x]\n" + "".join(f"l{n + 1}: &l{n + 1} [{f'*l{n}, ' * 9}]\n" for n in range(20))
    files = {
        "large.md": ("x" * 10_000_001, "size limit of 10 MB"),
        "lines.md": ("\n" * 1_000_001, TOO_MUCH),
        "steps.md": ("> # x\ny\n" * 2000, TOO_MUCH),
        "marks.md": ("``[" * 300_000, TOO_MUCH),
        "values.md": (f"---\n{aliases}---", "more than 50,000 values"),
        "characters.md": (f"---\na: &a {'x' * 100_000}\nb: [{'*a, ' * 100}]\n---", "10,000,000 characters"),
        "deep.md": (f"---\na: {'[' * 33}{']' * 33}\n---", "nested more than 32 deep"),
        "name.md": (f"---\n? {'k' * 1025}\n: 1\n---", "longer than 1,024"),
        "arrows.canvas": (json.dumps({"edges": [{}] * 50_001}), "more than 50,000 arrows"),
        "cards.canvas": (json.dumps({"nodes": [{}] * 50_001}), "more than 50,000 cards"),
    }
    vault = make_vault({name: content for name, (content, _) in files.items()})
    check_warnings(capped, vault, {name: cause for name, (_, cause) in files.items()})


def test_links_and_tags_past_a_limit(capped, make_vault):
    most = "a" * 1000
    paragraphs = [
        f"[[{most}]] [[{most}b]] [x]({most}c) #{most}d",
        f"[{'a[' * 4}x{']' * 4}](four) [{'a[' * 5}x{']' * 5}](five) [x](three((()))) [x](more(((()))))",
        f"[{'`x` ' * 50}](pieces) [{'`x` ' * 51}](too-many)",
        "> " * 5000 + "[[quoted]]",
        "- " * 5000 + "[[listed]]",
        "``[" * 30_000,
    ]
    vault = make_vault({"N.md": "\n\n".join(paragraphs), "T.md": f"---\ntags: ['{'{{' * 200_000}']\n---"})
    assert capped("lint", "--vault", vault.root).status == 0
    missing = [f"unresolved:{name}" for name in (most, "four", "three((()))", "pieces", "quoted", "listed")]
    assert set(vault.graph()["N.md"]) == {*missing, f"tag:{most}"}


def test_inline_fields_past_a_limit(capped, make_vault):
    lines = [f"{'n' * 100}:: 1", f"{'n' * 101}:: 1", f"long:: {'x ' * 16_384}x", "[a::" * 8000, "many:: 1\n" * 200_000]
    vault = make_vault({"N.md": "\n".join(lines)})
    assert capped("build", vault.root, "--format", "json").status == 0
    fields = vault.graph().nodes["N.md"]["fields"]
    assert (list(fields), len(fields["many"])) == (["n" * 100, "a", "many"], 9998)


def test_a_link_s_definition_and_its_sentence(capped, make_vault):
    def defined(name, lines):
        return f"[{name}]: address '" + "title\n" * (lines - 1) + f"[[{name}]]'\n\n"

    sentence = f"{'so ' * 50_000}[[Far]] {'on ' * 50_000}"
    notes = {"N.md": defined("Ten", 10) + defined("Eleven", 11) + sentence, "Ten.md": "", "Eleven.md": "", "Far.md": ""}
    vault = make_vault(notes)
    assert capped("build", vault.root, "--format", "json").status == 0
    links = {to: link for _, to, link in vault.graph().out_edges("N.md", data=True) if link["relation"] == "links_to"}
    assert links.keys() == {"Eleven.md", "Far.md"}  # a link counts in text, and not in a definition
    assert "Far" in links["Far.md"]["context"] and len(links["Far.md"]["context"].strip("…")) <= 240


def test_headings_among_which_lint_suggests_one(capped, make_vault):
    notes = {f"H{count}.md": "# Walrus\n" + "".join(f"# h{at}\n" for at in range(1, count)) for count in (500, 501)}
    root = make_vault(notes | {"N.md": "[[H500#Walrsu]]\n\n[[H501#Walrsu]]"}).root
    found = capped("lint", "--vault", root, "--json").json["findings"]
    assert [one["suggestion"] for one in found if one["kind"] == "missing-heading"] == ["#Walrus", None]


def test_documents_past_a_limit_are_named(capped, make_vault):
    dot = Image.new("1", (1, 1))
    files = {
        "paragraphs.txt": ("a\n\n" * 3_000_000, "200,000 paragraphs"),
        "tags.html": ("<p>a" * 2_000_000, "600,000 tags"),
        "deep.html": ("<div>" * 100_000, "nested too deeply"),
        "tags.docx": (docx("<r/>" * 2_000_000), "2,000,000 tags"),
        "paragraphs.docx": (docx("<p/>" * 200_001), "200,000 paragraphs"),
        "unpacked.docx": (docx(" " * 50_000_000), "50 MB of unpacked text"),
        "pages.pdf": (blank_pdf(5001), "5,000 pages"),
        "pixels.png": (saved(Image.new("1", (9000, 9000))), "80 megapixels"),
        "pages.tif": (saved(dot, "TIFF", save_all=True, append_images=[dot] * 200), "200 pages"),
        "cells.ipynb": ('{"cells": [' + "{}," * 10_000 + "{}]}", "10,000 cells"),
        "lists.ipynb": ("[" + "[]," * 5_000_000, "5,000,000 brackets"),
        "long.ipynb": ('{"cells": [{"cell_type": "raw", "source": "' + "a " * 1_000_001 + '"}]}', "2,000,000 char"),
        "minified.js": ("a();" * 1000, "is minified"),
        "generated.py": ("# Do not edit\n" + "a = 1\n" * 40_000, "is generated, and over 200 kB"),
        "deep.py": ("a = " + "[\n" * 1001 + "]\n" * 1001, "more than 1,000 levels"),
        "name.py": (f"def {'a' * 1001}(): pass", "name of over 1,000 characters"),
    }
    sizes = {"a.pdf": 200, "a.docx": 50, "a.html": 10, "a.txt": 10, "a.png": 50, "a.mp3": 4000, "a.py": 2}
    sizes |= {"a.ipynb": 100, "a.mdx": 10}
    vault = make_vault({name: content for name, (content, _) in files.items()} | dict.fromkeys(sizes, ICON))
    for name, megabytes in sizes.items():
        os.truncate(vault.root / name, megabytes * 1_000_000 + 1)  # a hole, which takes no room
    causes = {name: f"size limit of {megabytes} MB" for name, megabytes in sizes.items()}
    check_warnings(capped, vault, causes | {name: cause for name, (_, cause) in files.items()})


def test_a_pdf_of_too_many_scans_is_read_without_them(capped, make_vault):
    vault = make_vault({"scans.pdf": pdf("A walrus.", *[Image.new("L", (3, 4))] * 1001)})
    check_warnings(capped, vault, {"scans.pdf": "1,000 scanned pages"})
    assert [hit.path for hit in vault.recall("walrus")] == ["scans.pdf"]


@pytest.mark.integration
def test_pdfs_that_are_too_much_work_are_named(capped, make_vault):
    def text(canvas):
        for line in range(25):
            canvas.drawString(0, line * 2, "walrus tusk " * 80)

    files = {
        "text.pdf": repeating_pdf(text, times=1, pages=900),
        "slow.pdf": repeating_pdf(lambda canvas: canvas.addLiteral("q Q\n" * 200_000), times=20_000),
    }
    check_warnings(capped, make_vault(files), {"text.pdf": "20,000,000 characters", "slow.pdf": "too much time"})


@pytest.mark.integration
def test_a_long_recording_is_named(capped, make_vault):
    vault = make_vault({})
    silence = ["-f", "lavfi", "-i", "anullsrc=r=10:cl=mono:d=21700", vault.root / "long.wav"]
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *silence], check=True)
    check_warnings(capped, vault, {"long.wav": "6 hours"})


@pytest.mark.parametrize("name", [".graphify/config.toml", ".obsidian/app.json", ".graphifyignore"])
def test_a_large_settings_file_is_refused(capped, make_vault, name):
    run = capped("build", make_vault({"A.md": "", name: " " * 1_000_001}).root)
    assert (run.status, f"{Path(name)}: is over the size limit of 1 MB" in run.err) == (1, True)


def test_a_large_settings_file_of_the_user_is_refused(capped):
    (file := Path(os.environ["GRAPHIFY_HOME"], "config", "config.toml")).parent.mkdir()
    file.write_text(" " * 1_000_001)
    run = capped("recall", "walrus")  # it looks there for the default vault
    assert (run.status, "config.toml: is over the size limit of 1 MB" in run.err) == (1, True)


@pytest.mark.parametrize(
    ("given", "cause"),
    [(b" " * 2_000_001, "limit of 2 MB"), (json.dumps({"concepts": [1] * 1001}).encode(), "more than 1,000 items")],
    ids=["size", "items"],
)
def test_too_much_for_deep_add_is_refused(capped, make_vault, given, cause):
    run = capped("deep", "add", "--vault", make_vault({"A.md": ""}).root, given=given)
    assert (run.status, cause in run.err) == (1, True)
