import pytest

from graphify.index import mentions
from notes.edge_rows import edges

TITLES = ["Kafka", "Kafka Streams", "Mercury (planet)", "Node.js", "C++", "知识图谱", "图谱", "Işık Hızı", "İstanbul"]
TITLES += ["Home", "Notes", "It", "2024", "X"]
TEXTS = {
    "a title": ("We chose Kafka.", ["Kafka"]),
    "an alias": ("Sign a json web token.", ["JWT"]),
    "a title property": ("See the Release Checklist.", ["JWT"]),
    "the longest name": ("We use Kafka Streams.", ["Kafka Streams"]),
    "across a line end": ("We use Kafka\nStreams.", ["Kafka Streams"]),
    "not across punctuation": ("We use Kafka. Streams too.", ["Kafka"]),
    "not across code": ("We use Kafka `x` Streams.", ["Kafka"]),
    "without its qualifier": ("Go to Mercury.", ["Mercury (planet)"]),
    "punctuation in a name": ("Both Node.js and C++, not C.", ["C++", "Node.js"]),
    "a possessive": ("Read Kafka's log.", ["Kafka"]),
    "part of a word": ("Kafkaesque src/kafka.py kafka_client https://x.y/kafka", []),
    "code and maths": ("`Kafka` $Kafka$\n\n```\nKafka\n```\n<!-- Kafka -->", []),
    "links and tags": ("[[Other|Kafka]] [Kafka](https://x.y) #kafka", []),
    "everyday words": ("Home is where it is. Notes at home, in 2024, by X.", []),
    "an everyday word used as a name": ("Go back to Home.", ["Home"]),
    "Chinese": ("我们用知识图谱做检索。", ["知识图谱"]),
    "Chinese beside Latin": ("用Kafka画图谱", ["Kafka", "图谱"]),
    "Turkish case": ("IŞIK HIZI ve ışık hızı", ["Işık Hızı"]),
    "a Turkish suffix": ("Dün istanbul'da", ["İstanbul"]),
}


def mentioned(vault, *keys):
    return [
        (source, target, *rest) for source, target, how, *rest in edges(vault, "relation", *keys) if how == "mentions"
    ]


@pytest.mark.parametrize(("text", "expected"), TEXTS.values(), ids=TEXTS)
def test_what_a_text_mentions(make_vault, text, expected):
    jwt = '---\naliases: [JSON Web Token, "Kafka \\0 Streams"]\ntitle: Release checklist\n---\n'
    vault = make_vault({f"{title}.md": "" for title in TITLES} | {"JWT.md": jwt, "Source.md": text})
    assert mentioned(vault) == [("Source.md", f"{title}.md") for title in expected]


def test_a_mention_has_its_audit_trail(make_vault):
    vault = make_vault({"Kafka.md": "About Kafka.", "A.md": "# Queues\n\nOne.\nWe chose **Kafka**. Yes, Kafka."})
    assert mentioned(
        vault, "source_file", "source_location", "context", "weight", "confidence", "confidence_score"
    ) == [("A.md", "Kafka.md", "A.md", "L4", "We chose Kafka.", 2, "INFERRED", 0.8)]


@pytest.mark.parametrize(("namesakes", "score"), [(2, 0.4), (5, 0.16), (6, None)])
def test_namesakes_share_the_score(make_vault, namesakes, score):
    notes = [f"{number}/Kafka.md" for number in range(namesakes)]
    vault = make_vault(dict.fromkeys(notes, "") | {"A.md": "We chose Kafka."})
    expected = [("A.md", note, "AMBIGUOUS", score) for note in notes if score]
    assert mentioned(vault, "confidence", "confidence_score") == expected


@pytest.mark.parametrize(
    ("title", "text", "most"),
    [("Garden", "In the garden.", 8), ("Rate limit", "Mind the rate limit.", 30), ("Kafka", "We use Kafka.", 200)],
)
def test_a_name_that_is_used_everywhere_mentions_nothing(make_vault, title, text, most):
    assert len(mentioned(make_vault({f"{title}.md": ""} | {f"n{number}.md": text for number in range(most)}))) == most
    assert mentioned(make_vault({"one more.md": text})) == []


def test_names_are_looked_for_in_the_start_of_a_huge_note(make_vault, monkeypatch):
    monkeypatch.setattr(mentions, "MAX_PROSE", 100)
    text = "```\n" + "code " * 50 + "\n```\nUse Kafka " + "and more " * 20 + "`x` Redis.\n\nAnd Redis."
    assert mentioned(make_vault({"A.md": text, "Kafka.md": "", "Redis.md": ""})) == [("A.md", "Kafka.md")]


def test_a_name_that_ceases_to_be_everywhere_is_mentioned_with_its_sentences(make_vault):
    notes = {f"n{number:03}.md": f"Note {number} asks Ada Lovelace." for number in range(210)}
    vault = make_vault(notes | {"Ada Lovelace.md": "A person."})
    assert vault.graph().number_of_edges() == 0
    for path in list(notes)[:20]:
        (vault.root / path).unlink()
        del notes[path]
    assert {source: context for source, _, context in vault.graph().edges(data="context")} == notes
