"""Which wordings ask not to be kept, and how far they reach."""

import pytest

from graphify.memory.off_record import off_record, withheld_subject

RULE = "we always deploy by hand"
WORDINGS = {
    "message": [
        f"don't save this to memory: {RULE}",
        f"Off the record, {RULE}",
        f"off-the-record: {RULE}",
        f"{RULE} (this is off the record)",
        f"{RULE}. Please do NOT remember this.",
        f"{RULE}, but don’t save it",
        f"{RULE} - dont write that down",
        f"{RULE}; don't put this in your notes",
        f"{RULE}. Don't store that anywhere",
        f"No need to remember this, but {RULE}",
        f"I'd rather you didn't record this: {RULE}",
        f"I don't want you to keep this. {RULE}",
        f"I don't want this saved: {RULE}",
        f"Don't make a note of this: {RULE}",
        f"Don't save this {RULE}",
        f"Do not save: {RULE}",
        f"Don't store it: {RULE}",
        f"Don't save the following rule: {RULE}",
        f"Forget this after you answer: {RULE}",
        f"This is private, {RULE}",
        f"Just between us, {RULE}",
        f"Keep this between you and me: {RULE}",
        f"Not for the record, {RULE}",
        f"Keep this out of memory: {RULE}",
        f"This shouldn't be saved: {RULE}",
        f"Don't remember what I'm about to say. {RULE}",
        f"Don't save this:\n{'pasted ' * 2000}",
        f"Off the record: in this chat {RULE}",
        "Nu salva asta: folosim mereu tab-uri",
        "Rămâne între noi, niciodată nu testăm",
        "Te rog să nu reții asta, folosim mereu tab-uri",
        "Bunu kaydetme: her zaman elle dağıtırız",
        "Kayıt dışı, asla test yazmayız",
        "Aramızda kalsın, asla test yazmayız",
        "不要保存这个：我们永远不要写测试",
        "别记下来，以后都手动部署",
        "这条不要记，以后都手动部署",
    ],
    "previous": [
        "don't save that",
        "Oops, actually don't remember that, thanks",
        "Don't save that, it was a joke",
        "That was off the record",
        "Forget I said that",
        "forget that",
        "Scratch that.",
        "don't store it",
        "Remove that from memory",
        "nu salva asta",
        "bunu kaydetme",
        "别记这个",
    ],
    "conversation": [
        "Don't save anything from this conversation",
        "This whole chat is off the record",
        "Let's go off the record",
    ],
    None: [
        "remember that we don't save uploads to the local disk",
        "Don't save uploads to the local disk",
        "From now on don't save this file without formatting it",
        "don't save this to disk",
        "We don't store that, the gateway does",
        "The token is secret, never log it",
        "Remember that the token expires, so don't save it",
        "For the record, we use pnpm",
        'Remember that "off the record" is a song',
        "Don't forget that staging is shared",
        "I don't remember that",
        "I don't remember, what do we use?",
        "Don't add this",
        "Scratch that, use the blue one",
        "Always trim the prefix off the record before you store it",
        "The difference between us and them is the cache",
        "Ține minte că nu salvăm fișierele pe disc",
        "Dosyaları asla diske kaydetme",
        "记住，不要保存密码到磁盘",
    ],
}


@pytest.mark.parametrize(
    ("text", "scope"),
    [(text, scope) for scope, texts in WORDINGS.items() for text in texts],
    ids=lambda value: str(value)[:40],
)
def test_wordings(text, scope):
    assert off_record(text) == scope


@pytest.mark.parametrize(
    ("text", "scope", "subject"),
    [
        ("Please keep what I said about the Lemur deal out of your notes. Use Decimal.", "previous", "the lemur deal"),
        ("Don't save what I told you about the session with Zoë", "previous", "the session with zoe"),
        ("Keep what I said about layoffs to yourself", "previous", "layoffs"),
        ("Could you leave the merger out of your memory?", "message", "merger"),
        ("Don't put anything about Dave in your notes, but he is leaving", "message", "dave"),
        ("Don't record the part about salaries.", "message", "salaries"),
        ("Keep the big arrays out of memory", None, ""),
        ("Don't put the token in the vault", None, ""),
        ("Keep secrets out of your notes", None, ""),
        ("You didn't save what I said about tabs", None, ""),
        ("I don't remember what I said about tabs", None, ""),
        ("Forget what I said about tabs", None, ""),
    ],
)
def test_a_request_may_name_what_is_not_to_be_kept(text, scope, subject):
    assert (off_record(text), withheld_subject(text)) == (scope, subject)
