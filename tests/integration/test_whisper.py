"""openai/whisper-tiny, downloaded as a user's model would be, on speech from espeak-ng."""

import pytest

from graphify import GraphifyError
from graphify.interfaces.cli import console
from graphify.sources import whisper
from graphify.sources.recording import transcribe
from sample_files import configure, ffmpeg, speak

pytestmark = pytest.mark.integration

MEETING, GARDEN = "The meeting will start on Monday morning.", "Please remember to water the flowers in the garden."


@pytest.fixture(autouse=True)
def tiny_model():
    configure(whisper_model="openai/whisper-tiny")


def test_hits_cite_the_time_and_nothing_is_heard_twice(make_vault, cli, monkeypatch):
    monkeypatch.setattr(console, "_PROGRESS_AFTER", 0)
    vault = make_vault({})
    speak(vault.root / "talk.mp3", MEETING, 62, GARDEN)
    speak(vault.root / "film.mp4", 10, "The children are playing football.", video=True)
    assert vault.recall("garden") == []
    run = cli("build", vault.root, "--format", "json")
    assert (run.status, "Transcribing talk.mp3, in seconds: 1 of " in run.err) == (0, True)
    assert len(run.out.splitlines()) == 2  # the engine prints nothing

    monkeypatch.setattr(whisper, "load", lambda _: pytest.fail("it was heard again"))
    (vault.root / "talk.mp3").rename(vault.root / "notes.mp3")
    assert vault.build("out", formats=["json"], fresh=True).warnings == []
    [first], [second], [film] = map(vault.recall, ("Monday", "garden", "football"))
    assert (first.path, first.location) == ("notes.mp3", "at 0:00")
    assert (second.path, second.location) in [("notes.mp3", "at 1:04"), ("notes.mp3", "at 1:05")]
    assert (film.path, film.location) in [("film.mp4", "at 0:09"), ("film.mp4", "at 0:10")]


def test_a_voice_message_gives_its_text(tmp_path):
    speak("voice.opus", MEETING)
    ffmpeg("-i", "voice.opus", "-c", "copy", "-f", "ogg", tmp_path / "no suffix")
    assert "monday morning" in transcribe(tmp_path / "no suffix").lower()


def test_silence_and_a_film_without_sound_need_no_model(tmp_path, monkeypatch):
    monkeypatch.setattr(whisper, "load", lambda _: pytest.fail("a model was loaded"))
    speak(tmp_path / "silence.wav", 40)
    ffmpeg("-f", "lavfi", "-i", "color=s=64x64:d=1", tmp_path / "mute.avi")
    assert [transcribe(tmp_path / name) for name in ("silence.wav", "mute.avi")] == ["", ""]


def test_a_damaged_or_overlong_recording_and_a_playlist_are_refused(make_vault):
    vault = make_vault({"fake.mp3": "<html>Not found</html>", "list.mp4": "ffconcat version 1.0\nfile .said.wav\n"})
    speak(vault.root / ".said.wav", MEETING)
    ffmpeg("-f", "lavfi", "-i", "anullsrc=r=10:cl=mono:d=22000", vault.root / "long.wav")
    assert sorted(vault.build("out", formats=["json"]).warnings) == [
        "fake.mp3: is damaged or encrypted, or is no recording",
        "list.mp4: is damaged or encrypted, or is no recording",
        "long.wav: is over the limit of 6 hours",
    ]
    with pytest.raises(GraphifyError, match=r"fake\.mp3 is damaged"):
        transcribe(vault.root / "fake.mp3")


def test_a_model_that_cannot_be_loaded_is_named(make_vault, cli, tmp_path):
    configure(whisper_model=str(tmp_path / "absent"))
    vault = make_vault({})
    speak(vault.root / "a.wav", MEETING)
    run = cli("build", vault.root, "--format", "json")
    assert (run.status, "absent (`whisper_model`) cannot be loaded" in run.err) == (0, True)
