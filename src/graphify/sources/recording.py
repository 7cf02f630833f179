"""Transcribe sound and video on this machine. ffmpeg is run, not linked, since its usual builds are under the GPL."""

import json
import math
import subprocess
from pathlib import Path
from shutil import which
from tempfile import TemporaryFile
from typing import IO

from graphify.errors import GraphifyError
from graphify.settings import user_settings
from graphify.sources.readers import is_installed
from graphify.sources.reading import BadFile, Reading, WouldBlock
from graphify.support import feedback
from graphify.support.extras import install_command

RATE = 16_000  # samples a second, each of two bytes
_TICK = RATE // 10  # samples whose loudness is judged together
_QUIET = 0.001  # of full scale, or -60 dB
_PAUSE = 30  # ticks; Whisper loses track of time over a longer silence, so a window ends there
_LEAD = 2  # ticks that are kept around a sound
MAX_HOURS = 6
_TOO_LONG = f"is over the limit of {MAX_HOURS} hours"
_DAMAGED = "is damaged or encrypted, or is no recording"
_PROBE_SECONDS = 20
_DECODE_SECONDS = 900
# ffmpeg goes by content, and a playlist under a recording's name would make it read other files and addresses.
_ONLY_THIS_FILE = ["-protocol_whitelist", "file", "-format_whitelist", "wav,flac,mp3,aac,amr,ogg,mov,matroska,avi"]


def read(file: Path, blocking: bool) -> Reading:
    """Return a block for each phrase, with its second as its line."""
    if not blocking:
        raise WouldBlock
    return Reading([(int(second), "text", text, []) for second, text in _phrases(file)])


def transcribe(file: Path) -> str:
    """Return all that is said, which may be nothing. The file's name does not matter. Secrets are not filtered out."""
    if not is_installed("media"):
        raise GraphifyError(f"{file} needs the `media` extra: {install_command('media')}")
    try:
        return " ".join(text for _, text in _phrases(file))
    except BadFile as error:
        raise GraphifyError(f"{file} {error}") from error


def _phrases(file: Path) -> list[tuple[float, str]]:
    phrases: list[tuple[float, str]] = []
    with TemporaryFile() as samples:  # hours of sound would crowd the memory
        _decode(file, samples)
        seconds = math.ceil(samples.seek(0, 2) / 2 / RATE)
        at = 0
        for second in feedback.track(range(1, seconds + 1), f"Transcribing {file.name}, in seconds", seconds):
            while at < second * RATE:
                found, done = _next_phrases(samples, at)
                phrases += [(round(at / RATE + start, 2), text) for start, text in found]
                at += done
    return phrases


def _next_phrases(samples: IO[bytes], at: int) -> tuple[list[tuple[float, str]], int]:
    """Return the phrases from that sample on, and how many samples they cover. Silence never reaches the model."""
    import numpy as np

    from graphify.sources.whisper import WINDOW, load

    samples.seek(at * 2)
    window = np.frombuffer(samples.read(WINDOW * RATE * 2), "<i2").astype(np.float32) / np.float32(2**15)
    ticks = window[: len(window) // _TICK * _TICK].reshape(-1, _TICK)
    if not len(loud := np.flatnonzero(ticks.std(axis=1) > _QUIET)):
        return [], WINDOW * RATE
    if loud[0] > _LEAD:
        return [], int(loud[0] - _LEAD) * _TICK
    if len(pauses := np.flatnonzero(np.diff(loud, append=len(ticks)) > _PAUSE)):
        window = window[: (loud[pauses[0]] + 1 + _LEAD) * _TICK]
    whisper = load(user_settings().whisper_model)
    phrases, seconds = whisper.transcribe(window, has_more=len(window) == WINDOW * RATE)
    return phrases, round(seconds * RATE)


def _decode(file: Path, samples: IO[bytes]) -> None:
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
