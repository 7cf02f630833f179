"""Captions, and what a build keeps. The OCR engine itself is tested in tests/integration."""

import json
import re
import sys
from base64 import b64decode
from functools import cache
from io import BytesIO

import pytest
from PIL import Image

from graphify.index.inventory import readings_folder
from graphify.interfaces.cli import console
from graphify.sources import image
from graphify.sources.layout import Paragraph
from models.chat_servers import Answer, Says, running
from sample_files import configure, picture, saved

PHOTO = saved(picture("Pier 9"))


@pytest.fixture(autouse=True)
def shown(monkeypatch):
    """The pictures that reach OCR."""
    pictures = []
    monkeypatch.setattr(image, "paragraphs_in", lambda page: pictures.append(page) or [Paragraph(["Pier 9"], 30)])
    return pictures


@pytest.fixture
def server():
    with running(Says(json.dumps({"caption": "A walrus on\na jetty."}))) as server:
        configure(chat_provider="ollama", chat_url=server.url, vision_model="seer")
        yield server


def build(vault):
    return vault.build("out", formats=["json"]).warnings


def test_a_caption_is_made_once_from_a_small_copy_without_the_cameras_data(make_vault, server):
    exif = Image.Exif()
    exif.update({0x010F: "Acme Camera", 0x0112: 6})  # the maker, and that it was held on its side
    vault = make_vault({"photo.jpg": saved(picture("Pier 9", (2048, 1024)), "JPEG", exif=exif, comment="Acme")})
    assert (vault.recall("walrus"), server.requests) == ([], [])
    assert build(vault) == []
    (vault.root / "photo.jpg").rename(vault.root / "jetty.jpg")
    assert build(vault) == []
    [hit], [request] = vault.recall("walrus"), server.requests
    assert (hit.path, hit.snippet) == ("jetty.jpg", "Caption: A walrus on a jetty. Pier 9")
    sent = b64decode(request.body["messages"][-1]["images"][0])
    assert (request.body["model"], Image.open(BytesIO(sent)).size, b"Acme" in sent) == ("seer", (512, 1024), False)


def test_pictures_go_only_to_a_model_that_was_named_for_them(make_vault, server):
    configure(chat_provider="ollama", chat_url=server.url, chat_model="talker")
    vault = make_vault({"a.png": PHOTO})
    assert (build(vault), server.requests) == ([], [])
    configure(chat_provider="ollama", chat_url=server.url, vision_model="seer")
    assert (build(vault), len(vault.recall("walrus"))) == ([], 1)


def test_images_wait_while_the_server_refuses(make_vault, server, shown):
    server.answers.append(Answer(401, {"error": "unauthorized"}))
    vault = make_vault({"a.png": PHOTO, "b.png": saved(picture("Pier 10"))})
    assert (len(build(vault)), len(server.requests), shown) == (2, 1, [])
    assert (build(vault), len(vault.recall("walrus"))) == ([], 2)


def test_an_unusable_reply_leaves_the_text_and_the_next_build_asks_again(make_vault, server):
    server.answers.append(Says("I cannot see"))
    vault = make_vault({"a.png": PHOTO})
    [warning] = build(vault)
    assert warning.startswith("a.png: has no caption: seer: ")
    assert vault.recall("pier")[0].snippet == "Pier 9"
    assert build(vault) == build(vault) == []
    assert (len(vault.recall("walrus")), len(server.requests)) == (1, 2)


@pytest.mark.parametrize(("ink", "ground"), [("black", (255, 255, 255)), ("white", (0, 0, 0))])
def test_text_on_a_transparent_ground_shows(make_vault, shown, ink, ground):
    build(make_vault({"a.png": saved(picture("Pier 9", ink=ink, ground=(0, 0, 0, 0), mode="RGBA"))}))
    assert shown[0].getpixel((0, 0)) == ground


def test_a_file_that_is_renamed_during_a_build_is_not_remembered_as_damaged(make_vault, monkeypatch):
    vault = make_vault({"a.png": PHOTO, "b.png": saved(picture("Pier 10"))})

    def read_and_rename(_):
        if (vault.root / "b.png").exists():
            (vault.root / "b.png").rename(vault.root / "c.png")
        return [Paragraph(["Pier"], 30)]

    monkeypatch.setattr(image, "paragraphs_in", read_and_rename)
    build(vault)
    assert (build(vault), len(vault.recall("pier"))) == ([], 2)


def test_what_a_deleted_image_said_leaves_the_disk(make_vault):
    vault = make_vault({"a.png": PHOTO, "logo.svg": "<svg/>", "A.md": "x"})
    build(vault)
    assert len(list(readings_folder(vault.root).iterdir())) == 1
    (vault.root / "a.png").unlink()
    build(vault)
    assert list(readings_folder(vault.root).iterdir()) == []


def test_on_a_terminal_a_files_progress_stands_under_the_builds(monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(console, "_PROGRESS_AFTER", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(console, "_bars", cache(console._bars.__wrapped__))
    track = console.Terminal().track
    pages = [page for _ in track(range(2), "All files", 2) for page in track(range(2), "Reading [draft].tif", 2)]
    assert pages == [0, 1, 0, 1]
    assert re.search(r"All files [^\r\n]*\nReading \[draft\]\.tif", capsys.readouterr().err)
