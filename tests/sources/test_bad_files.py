"""A file that cannot be read is named with the cause, and the others are read. A missing extra is one line."""

import struct
import sys
import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from graphify import GraphifyError
from graphify.sources import pdf as pdf_reader
from graphify.sources import readers, recording
from graphify.support import extras
from sample_files import ICON, pdf, picture, saved, word

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def zipped(body, name="word/document.xml"):
    with ZipFile(made := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr(name, body)
    return made.getvalue()


def png_that_claims(side):
    header = b"IHDR" + struct.pack(">II", side, side) + ICON[24:29]
    return ICON[:12] + header + struct.pack(">I", zlib.crc32(header)) + ICON[33:]


def test_each_bad_file_is_named_and_the_rest_are_read(make_vault, cli):
    bomb = zipped(b" " * 51_000_000)
    laughs = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    bad = {
        "cut.pdf": (pdf("walrus")[:400], "is damaged, or is no PDF"),
        "locked.pdf": (pdf("walrus", encrypt="a password"), "is encrypted"),
        "cut.docx": (word("walrus")[:900], "is damaged, or is no Word document"),
        "sheet.docx": (zipped("<a/>", "xl/workbook.xml"), "is damaged, or is no Word document"),
        "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "is encrypted, or an old .doc"),
        "bomb.docx": (bomb, "is over the limit of 50 MB of unpacked text"),
        "lying-bomb.docx": (
            bomb.replace(struct.pack("<I", 51_000_000), struct.pack("<I", 100)),
            "is damaged, or is no Word document",
        ),
        "laughs.docx": (
            zipped(f'<!DOCTYPE a [<!ENTITY e0 "walrus">{laughs}]><w:p {W}><w:t>&e9;</w:t></w:p>'),
            "is damaged, or is no Word document",
        ),
        "latin.txt": ("walrus café".encode("cp1252"), "is not UTF-8 text; save it as UTF-8"),
        "wide.txt": ("walrus".encode("utf-16-le"), "is not UTF-8 text; save it as UTF-8"),
        "latin.html": (
            "<meta charset=utf-8>café au lait".encode("cp1252"),
            "is not all UTF-8, so some letters are lost; save it as UTF-8",
        ),
        "huge.html": (bytes(10_000_001), "is over the size limit of 10 MB"),
        "fake.png": (b"<html>Not found</html>", "is damaged, or is no image"),
        "cut.jpg": (saved(picture("walrus"), "JPEG")[:1500], "is damaged, or is no image"),
        "large.png": (png_that_claims(10_000), "is over the limit of 80 megapixels"),
        "bomb.png": (png_that_claims(100_000), "is over the limit of 80 megapixels"),
    }
    fine = {"good.pdf": pdf("walrus"), "~$open.docx": b"\5owner", "icon.png": ICON, "empty.html": "", "empty.txt": ""}
    vault = make_vault({name: content for name, (content, _) in bad.items()} | fine)
    run = cli("build", vault.root, "--format", "json", "--json")
    assert run.status == 0
    assert sorted(run.json["warnings"]) == sorted(f"{name}: {cause}" for name, (_, cause) in bad.items())
    assert [hit.path for hit in vault.recall("walrus")] == ["good.pdf"]
    assert set(vault.graph()) == {*bad, *fine}


def test_a_document_cannot_draw_in_another_file(make_vault, tmp_path):
    (tmp_path / "outside").write_text("walrus")
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "outside").as_uri()}">]>'
    body = f"{entity}<w:p {W}><w:t>narwhal &e;</w:t></w:p>"
    vault = make_vault({"a.docx": zipped(body), "b.xhtml": body})
    assert (len(vault.recall("narwhal")), vault.recall("walrus")) == (2, [])


def test_a_pdf_that_stops_its_reader_costs_only_itself(make_vault, cli, monkeypatch):
    monkeypatch.setattr(pdf_reader, "_PDFIUM", [sys.executable, "-c", "print('{\"pages\": 2}\\n{', end=''); exit(1)"])
    run = cli("recall", "walrus", "--vault", make_vault({"a.pdf": pdf("walrus"), "b.txt": "walrus"}).root)
    assert ("a.pdf: is damaged, or has a page that takes too much" in run.err, "b.txt" in run.out) == (True, True)


def test_each_missing_extra_is_one_line(make_vault, cli, monkeypatch):
    monkeypatch.setattr(readers, "is_installed", lambda extra: False)
    files = dict.fromkeys(["A.md", "a.pdf", "b.docx", "c.html", "d.png", "e.mp4", "f.opus"], "x")
    run = cli("build", make_vault(files).root, "--format", "json")
    assert run.status == 0
    assert run.err.splitlines() == [
        f"warning: {what} not read, as the `{extra}` extra is not installed; run {extras.install_command(extra)}"
        for what, extra in (("3 documents", "docs"), ("2 recordings", "media"), ("1 image", "ocr"))
    ]


def test_scans_and_voice_messages_name_the_extra_that_they_need(make_vault, cli, monkeypatch):
    for module in (pdf_reader, recording):
        monkeypatch.setattr(module, "is_installed", lambda extra: False)
    vault = make_vault({"scan.pdf": pdf(picture("walrus"))})
    assert (
        "scan.pdf: has 1 scanned page not read; install the `ocr` extra"
        in cli("build", vault.root, "--format", "json").err
    )
    with pytest.raises(GraphifyError, match=r"voice\.oga needs the `media` extra: .*'\.\[media\]'"):
        recording.transcribe(vault.root / "voice.oga")


@pytest.mark.parametrize(
    ("mark", "modules", "command"),
    [
        ("pyvenv.cfg", {"pip", "tree_sitter"}, "pip install '.[docs]'"),
        ("pyvenv.cfg", {"tree_sitter"}, "uv pip install '.[docs]'"),
        ("pipx_metadata.json", {"pip", "tree_sitter"}, "pipx install --force '.[code,docs]'"),
        ("uv-receipt.toml", {"fastapi"}, "uv tool install '.[docs,serve]'"),
    ],
)
def test_the_install_command_is_that_of_the_tool_that_installed_it(tmp_path, monkeypatch, mark, modules, command):
    (tmp_path / mark).touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(extras, "find_spec", modules.__contains__)
    assert extras.install_command("docs") == f"`{command}` in graphify's clone"


def test_without_ffmpeg_recordings_wait(make_vault, cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    run = cli("build", make_vault({"a.mp3": b"1", "b.mp3": b"2"}).root, "--format", "json")
    assert (run.status, run.err.count("ffmpeg is not on the PATH")) == (0, 1)
