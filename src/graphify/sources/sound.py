"""A recording's sound, through the ffmpeg program. It is not linked in, since its usual builds are under the GPL."""

import json
import subprocess
from pathlib import Path
from shutil import which
from typing import IO

from graphify.errors import GraphifyError
from graphify.sources.reading import BadFile

RATE = 16_000  # samples a second, each of two bytes
MAX_HOURS = 6
_TOO_LONG = f"is over the limit of {MAX_HOURS} hours"
_DAMAGED = "is damaged or encrypted, or is no recording"
_PROBE_SECONDS, _DECODE_SECONDS = 20, 900
# ffmpeg goes by content, and a playlist under a recording's name would make it read other files and addresses.
_ONLY_THIS_FILE = ["-protocol_whitelist", "file", "-format_whitelist", "wav,flac,mp3,aac,amr,ogg,mov,matroska,avi"]


def decode(file: Path, samples: IO[bytes]) -> None:
    """Write the first sound track, in mono; nothing if there is none."""
    if not (which("ffmpeg") and which("ffprobe")):
        raise GraphifyError("ffmpeg is not on the PATH; get it with `apt install ffmpeg` or `brew install ffmpeg`")
    source = ["-v", "quiet", *_ONLY_THIS_FILE, "-i", f"file:{file}"]
    asked = ["-show_entries", "format=duration:stream=codec_type", "-of", "json"]
    about = json.loads(_run(["ffprobe", *source, *asked], subprocess.PIPE, _PROBE_SECONDS))
    if not any(stream.get("codec_type") == "audio" for stream in about.get("streams", ())):
        return
    if float(about["format"].get("duration", 0)) > MAX_HOURS * 3600:
        raise BadFile(_TOO_LONG)
    # Gaps and a late start are filled with silence, so that times are those a player shows.
    form = ["-map", "0:a:0", "-af", "aresample=async=1:first_pts=0", "-ac", "1", "-ar", str(RATE), "-f", "s16le"]
    _run(["ffmpeg", *source, *form, "-t", str(MAX_HOURS * 3600 + 1), "-"], samples, _DECODE_SECONDS)
    if samples.seek(0, 2) > MAX_HOURS * 3600 * RATE * 2:  # a file need not state its length
        raise BadFile(_TOO_LONG)


def _run(command: list[str], output: int | IO[bytes], seconds: int) -> bytes:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, timeout=seconds, check=True).stdout
    except subprocess.SubprocessError as error:
        raise BadFile(_DAMAGED) from error
