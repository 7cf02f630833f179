import pytest

TEMPLATE = "Templates/Meeting.md"
TALKS = {
    "Budget talk.md": "The meeting had a short agenda, and we agreed on the budget for spring after a long talk.",
    "Walk.md": "We went along the river and over the hills, had lunch at the mill, and missed a meeting.",
    TEMPLATE: "# Meeting\n\nAttendees:\n\nAgenda:\n",
    "Templates/Book.md": "Author:",
}
ANSWER = {"Queues.md": "We talked of many things that day, and set the retention of our kafka cluster to a week."}


def paths(vault, query, **options):
    hits = vault.recall(query, **options)
    scores = [hit.score for hit in hits]
    assert scores == sorted(scores, reverse=True)
    assert scores[0] == 1
    return [hit.path for hit in hits]


@pytest.mark.parametrize("graph", [True, False])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("meeting agenda", ["Budget talk.md", "Walk.md", TEMPLATE]),
        ("attendees", [TEMPLATE]),
        ("my template for meetings", [TEMPLATE, "Walk.md", "Budget talk.md"]),
    ],
)
def test_a_template_comes_last_unless_it_is_asked_for(make_vault, query, expected, graph):
    assert paths(make_vault(TALKS), query, graph=graph) == expected


def test_what_a_template_links_to_does_not_beat_the_answer(make_vault):
    vault = make_vault(TALKS | {TEMPLATE: "# Meeting agenda\n[[Rooms]]", "Rooms.md": "Upstairs."})
    assert paths(vault, "meeting agenda")[0] == "Budget talk.md"


@pytest.mark.parametrize("text", ["", "# Kafka retention\n", "---\ncreated: 2024-05-06\ntags: [stub]\nup:\n---\n"])
def test_an_empty_note_does_not_outrank_the_answer(make_vault, text):
    vault = make_vault(ANSWER | {"Kafka retention.md": text})
    assert paths(vault, "how long is the Kafka retention") == ["Queues.md", "Kafka retention.md"]


def test_an_empty_note_is_found_by_its_name(make_vault):
    vault = make_vault({f"n{number}.md": f"Kafka runs {'and runs ' * number}" for number in range(12)})
    assert paths(make_vault({"Kafka.md": ""}), "kafka", k=2) == ["n0.md", "Kafka.md"]
    assert "Kafka.md" not in paths(vault, "kafka runs", k=10)


def test_an_empty_note_leads_what_only_shares_its_tag(make_vault):
    vault = make_vault({"Kafka.md": "---\ntags: [queue]\n---\n", "Rabbit.md": "A broker. #queue"})
    assert paths(vault, "kafka")[0] == "Kafka.md"


def test_a_note_of_properties_is_not_empty(make_vault):
    vault = make_vault(ANSWER | {"Kafka retention.md": "---\ndays: 7\n---\n"})
    assert paths(vault, "Kafka retention")[0] == "Kafka retention.md"
