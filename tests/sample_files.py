"""Documents, pictures and recordings, made with other programs than those that read them."""

import os
import subprocess
from io import BytesIO
from pathlib import Path

import docx
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas


def pdf(*pages, heading="", title="", **options):
    """A page is a picture, or text whose lines are set as they are written."""
    canvas = Canvas(made := BytesIO(), pagesize=(600, 800), **options)
    canvas.setTitle(title or "untitled")
    if heading:
        canvas.setFont("Helvetica-Bold", 18)
        canvas.drawString(50, 750, heading)
    for page in pages:
        if isinstance(page, str):
            text = canvas.beginText(50, 700)
            text.setFont("Helvetica", 10, 12)
            text.textLines(page)
            canvas.drawText(text)
        else:
            canvas.drawImage(ImageReader(page), 0, 0, 600, 800, preserveAspectRatio=True)
        canvas.showPage()
    canvas.save()
    return made.getvalue()


def word(*paragraphs, change=None):
    """A paragraph is its text, or that and a style. `change` gets the document before it is saved."""
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(*([paragraph] if isinstance(paragraph, str) else paragraph))
    if change:
        change(document)
    document.save(made := BytesIO())
    return made.getvalue()


def picture(text, size=(800, 240), at=(30, 30), ink="black", ground="white", mode="RGB"):
    image = Image.new(mode, size, ground)
    ImageDraw.Draw(image).multiline_text(at, text, ink, ImageFont.load_default(30), spacing=12)
    return image


def saved(image, form="PNG", **options):
    image.save(made := BytesIO(), form, **options)
    return made.getvalue()


ICON = saved(Image.new("RGB", (16, 16)))  # too small to hold text, so no engine starts


def speak(file, *parts, video=False):
    """A part is a sentence, or seconds of silence. The file's name decides the format."""
    inputs = []
    for number, part in enumerate(parts):
        if isinstance(part, str):
            subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", f"said-{number}.wav", part], check=True)
            inputs += ["-i", f"said-{number}.wav"]
        else:
            inputs += ["-f", "lavfi", "-i", f"anullsrc=r=22050:cl=mono:d={part}"]
    film = ["-f", "lavfi", "-i", "color=s=64x64:r=1", "-map", f"{len(parts)}:v", "-shortest"] * video
    ffmpeg(*inputs, *film, "-filter_complex", f"concat=n={len(parts)}:v=0:a=1", file)


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *arguments], check=True)


def configure(**settings):
    file = Path(os.environ["GRAPHIFY_HOME"], "config", "config.toml")
    file.parent.mkdir(exist_ok=True)
    file.write_text("".join(f"{name} = {value!r}\n" for name, value in settings.items()))
