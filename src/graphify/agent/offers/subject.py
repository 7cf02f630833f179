"""Find what a prompt is about. Every prompt passes through here, so this imports next to nothing."""

import re
from collections.abc import Iterable

from graphify.agent.capture.prompts import is_machine_turn

MAX_SUBJECT = 1200  # characters; the model's time grows faster than the length
_OPENING = 500
_CLOSING = 300
_MAX_SEARCHED = 100_000  # characters of a paste in which errors are looked for
_LONGEST_ERROR = 200
_ERROR_WORDS = ("error", "exception", "fatal", "panic", "failed", "denied")
_PUNCTUATION = str.maketrans(dict.fromkeys('!"#$%&()*+,-./:;<=>?@[\\]^_`{|}~…。，！？、', " ") | dict.fromkeys("'’"))

# Words that steer a conversation, and have no subject of their own.
_STEERING_WORDS = """a about actually again agree agreed ah ahead all alright also an and another any approved are
awesome b back be both but by c can cancel carry change changes cheers continue cool correct could did didnt do does
doesnt doing done dont else exactly excellent fine finish first fix for further get go going good got great had has have
hello here hey hi hm hmm hold how i id if ill im in instead is isnt it its just k keep last left let lets lgtm like look
looks makes me mean meant mind more much my nah need never nevermind next nice no nope not now of oh ok okay on once one
ones option or other perfect please pls plz previous proceed ready redo rest resume retry revert right same second see
sense should so sorry sounds start step still stop sure thank thanks that thats the them then there these think third
this those thx to too try ty undo up us wait want was we well went were what whats when where which why with work worked
works would wrong y yea yeah yep yes yet you your yup
bine continuă continua da mersi mulțumesc multumesc nu devam et evet hayır hayir tamam teşekkürler
bitte danke ja nein weiter merci non oui gracias sí si sigue vale
да нет спасибо дальше 好 好的 是 是的 对 不 继续 谢谢 可以"""
_STEERING = frozenset(_STEERING_WORDS.split())


def subject_of(prompt: str, *, but: Iterable[str] = ()) -> str:
    """Return the part of a prompt to look notes up for, or "" if it has no subject. The texts in `but` are left out."""
    if is_machine_turn(prompt):
        return ""
    text = prompt.strip().removeprefix("\ufeff").replace("\r\n", "\n")
    for said in but:
        text = text.replace(said, " ")
    if text.startswith("/") and "/" not in (command := text.split()[0])[1:]:  # and not a path
        text = text.removeprefix(command)
    if "<private" in text.lower():
        text = re.sub(r"(?is)<private\b.*?(?:</private>|\Z)", " ", text)
    if "[Image #" in text or "[Pasted text #" in text:  # the client's stand-ins
        text = re.sub(r"\[(?:Image|Pasted text) #[^\]\n]{0,40}\]", " ", text)
    text = _shortened(text.strip())
    is_steering = all(word in _STEERING or word.isdecimal() for word in _plain_words(text))
    return "" if is_steering else text


def _plain_words(text: str) -> list[str]:
    return [word for word in text.lower().translate(_PUNCTUATION).split() if any(map(str.isalnum, word))]


def _shortened(text: str) -> str:
    """Keep the ends of a long prompt, where the user speaks, and the errors of what is pasted between them."""
    if len(text) <= MAX_SUBJECT:
        return text
    lines = text[_OPENING:-_CLOSING][-_MAX_SEARCHED:].split("\n")
    errors = [line.strip()[:_LONGEST_ERROR] for line in lines if any(word in line.lower() for word in _ERROR_WORDS)]
    middle = "\n".join(dict.fromkeys(errors or lines))[: MAX_SUBJECT - _OPENING - _CLOSING - 2]
    return "\n".join([text[:_OPENING], middle, text[-_CLOSING:]])
