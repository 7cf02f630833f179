"""A voice message as Telegram encodes it, heard by openai/whisper-tiny. The Bot API is the one on loopback."""

import pytest

from automation.telegram.bot_api import CHAT, running_telegram
from sample_files import speak

pytestmark = pytest.mark.integration


def test_a_voice_message_becomes_a_task(make_vault, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("GRAPHIFY_VAULT", str(make_vault({}).root))
    speak(voice := tmp_path / "voice.opus", "Please remember to water the flowers in the garden.")
    speak(silence := tmp_path / "silence.opus", 2)
    with running_telegram(monkeypatch) as telegram:
        telegram.allow(CHAT, more='whisper_model = "openai/whisper-tiny"')
        for content in (b"no sound", silence.read_bytes(), voice.read_bytes()):
            telegram.speak(content)
        assert cli("telegram", "--once").status == 0
        assert telegram.texts[0].startswith("That did not work: the recording is damaged")
        assert telegram.texts[1] == "I heard no words."
        telegram.press("Task")
        assert cli("telegram", "--once").status == 0
    (task,) = cli("tasks", "--json").json["tasks"]
    assert "flowers in the garden" in task["text"].lower()
    assert list(tmp_path.rglob("recording")) == []
