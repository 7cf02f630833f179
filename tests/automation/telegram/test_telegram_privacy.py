"""What the bot keeps of a message."""


def test_a_message_off_the_record_is_stored_nowhere(telegram, once, on_disk):
    telegram.write("Off the record, never trust the zebras")
    once()
    assert telegram.last["text"].startswith("This message is not kept.")
    assert (telegram.last["buttons"], on_disk("zebras")) == ({}, [])


def test_a_memory_keeps_its_contact_details(telegram, once, client):
    telegram.write(text := "Support is at help@example.org or +44 20 7946 0958")
    once()
    telegram.press("Memory")
    once()
    assert list(client.memories) == [text]
