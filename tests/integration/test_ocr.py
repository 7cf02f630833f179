"""RapidOCR on pictures that the tests draw."""

import pytest

from graphify.interfaces.cli import console
from graphify.sources import image, ocr
from sample_files import pdf, picture, saved

pytestmark = pytest.mark.integration


def test_images_and_scans_are_read_once_by_a_build(make_vault, cli, monkeypatch):
    monkeypatch.setattr(console, "_PROGRESS_AFTER", 0)
    scan = pdf("The cover is real text.", picture("The harbour closes in November."))
    vault = make_vault({"board.png": saved(picture("Feeding times\nThe walrus eats at noon.")), "scan.pdf": scan})
    assert vault.recall("walrus harbour") == []
    run = cli("build", vault.root, "--format", "json")
    assert ("Reading images, scans and recordings: 1 of 2" in run.err, "warning" in run.err) == (True, False)
    assert len(run.out.splitlines()) == 2  # the engine prints nothing

    monkeypatch.setattr(ocr, "_engine", lambda: pytest.fail("it was read again"))
    (vault.root / "board.png").rename(vault.root / "sign.png")
    assert vault.build("out", formats=["json"], fresh=True).warnings == []
    [sign], [page] = vault.recall("walrus"), vault.recall("harbour")
    assert (sign.path, sign.location, "The walrus eats at noon." in sign.snippet) == ("sign.png", "line 2", True)
    assert (page.path, page.location, page.snippet) == ("scan.pdf", "page 2", "The harbour closes in November.")


def test_a_photo_that_was_taken_on_its_side_is_read_upright(tmp_path):
    turned = picture("The gate shuts at midnight.").rotate(90, expand=True)
    (exif := turned.getexif())[0x0112] = 6
    (file := tmp_path / "photo.jpg").write_bytes(saved(turned, "JPEG", exif=exif))
    assert [block[2] for block in image.read(file, blocking=True).blocks] == ["The gate shuts at midnight."]
