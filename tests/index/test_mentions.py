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


CASES = [  # a note, a text, and whether the text mentions the note
    ("Max", "He was sent to a super-max facility.", False),
    ("Max", "Set the max value. Max out the card.", False),
    ("Max", "We saw Mad Max at the Max Planck Institute.", False),
    ("Max", "Mad Max is a film.", False),
    ("Max", "Max called about the max value.", True),
    ("Max", "Ask Max.", True),
    ("Max", "Lunch with Max on Monday.", True),
    ("Rose", "We visited Aunt Rose.", True),
    ("Mark", "Mark the date.", False),
    ("Will", "It will do, and I will ask Will.", True),
    ("The Gap", "We must close the gap. The gap is wide.", False),
    ("The Gap", "I got it at the Gap.", True),
    ("Among Us", "There are spies among us.", False),
    ("Kafka", "A Kafka-based queue.", True),
    ("Kafka", "Restart Kafka.", True),
    ("Kafka", "We call the Kafka API.", True),
    ("Apple", "I eat an apple a day.", False),
    ("Rust", "The gate has rust. Rust spreads fast.", False),
    ("Rust", "The gate has rust. Its lock is written in Rust.", True),
    ("Rust", "Rust compiles slowly.", True),
    ("People/Robin", "A robin sang.", False),
    ("nginx", "we moved to nginx", True),
    ("K8s", "we moved to k8s", True),
    ("Photosynthesis", "Plants live by photosynthesis.", True),
    ("제주도", "내일 제주도 여행", True),
    ("Kafka", "Use kafka-python or Kafka-2.", False),
    ("Google", "She is ex-Google.", True),
    ("Anhalt", "The house of Anhalt-Bernburg, and the Duke of Anhalt.", False),
    ("Empire (film)", "It was in the Ottoman Empire, an empire of old.", False),
    ("James Adam", "A son of James Adam Littlejohn.", False),
    ("James Adam", "A son of Sir James Adam.", True),
    ("Songs/Ended", "It ended well.", False),
    ("Songs/Glass Harbour", "It is a glass harbour.", False),
    ("Songs/Glass Harbour", "They played Glass Harbour twice.", True),
    ("Plugins/Image Size", "Adjust Image Size: the image size in pixels", False),
    ("Plugins/AI Assistant", "It is an AI assistant.", False),
    ("Plugins/Command palette", "Open the command palette.", True),
    ("Machine Learning", "A book on machine learning.", True),
    ("People/Ada Lovelace", "read about ada lovelace", True),
    ("Logic", "Apply logic here.\n\n# Logic", False),
    ("Friday", "It is due on Friday.", False),
    ("People/April", "I went with April.", True),
    ("Dawn", "We read The Dawn of Everything.", False),
    ("People/garden-club", "It is popular in the garden club.", False),
    ("README", "The library has a long README.", False),
    ("For Vim users", "It is handy for Vim users.", False),
    ("About Kafka", "Read more about Kafka.", False),
    ("Tango (club mix)", "We heard Tango.", False),
    ("Tango (club mix)", "We heard the club mix of Tango.", True),
    ("Tango (club mix)", "We heard another mix of Tango.", False),
    ("Tango (live)", "We heard Tango live.", True),
    ("Heat (1995 film)", "We saw Heat (1986).", False),
    ("Heat (1995 film)", "We saw Heat (1995).", True),
    ("2024-03-05", "As we agreed on 2024-03-05.", True),
    ("2024-03-05", "due:: 2024-03-05", False),
    ("2024-03-05", "**Days**:: 2024-03-04, 2024-03-05", False),
    ("2024-03-05", "- [ ] Pay [due:: 2024-03-05] (start:: 2024-03-05)", False),
    ("2024-03-05", "- [ ] Pay 📅 2024-03-05", False),
    ("2024-03-05", "Pay [cost:: 5] as agreed on 2024-03-05.", True),
    ("2024-03-05", "mood:: good\nBetter than on 2024-03-05.", True),
    ("Kafka", "queue:: Kafka", True),
    ("Plugins/Kindle", "I read it on my Kindle.", False),
    ("Plugins/Kindle", "Install the Kindle plugin.", True),
    ("Scrollbar", "Drag the Notion scrollbar.", False),
    ("Scrollbar", "Left scrollbar icons are small.", True),
    ("侧边栏", "前往 Notion 侧边栏。", False),
    ("Notepad++", "Open it in Notepad.", False),
    ("Notepad++", "Open it in Notepad++.", True),
    ("中国", "这是发展中国家。", False),
    ("中国", "我明天去中国旅行。", True),
    ("上海", "他马上海选。", False),
    ("北京大学", "他是北京大学生。", False),
    ("北京大学", "他考进北京大学读书。", True),
    ("问题", "这是一个问题。", False),
    ("删除文件", "不要删除文件。", False),
    ("创建账户", "请先创建账户的副本。", False),
    ("创建账户", "- 创建账户", True),
    ("搜索引擎", "这是搜索引擎的原理。", True),
    ("パン", "パンダを見た。", False),
    ("パン", "朝にパンを食べた。", True),
]


@pytest.mark.parametrize(("title", "text", "is_mention"), CASES)
def test_words_mention_a_note_only_where_they_mean_it(make_vault, title, text, is_mention):
    assert mentioned(make_vault({f"{title}.md": "", "A.md": text})) == [("A.md", f"{title}.md")] * is_mention


@pytest.mark.parametrize("kind", ["type: movie", "tags: [media/films]", 'categories: ["[[Movies]]"]'])
def test_properties_tell_that_a_title_is_a_works(make_vault, kind):
    vault = make_vault({"Glass Harbour.md": "", "A.md": "It is a glass harbour."})
    assert mentioned(vault)
    assert not mentioned(make_vault({"Glass Harbour.md": f"---\n{kind}\n---\n"}))


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        ("A.md", "[[Work/Beta/Mercury]] We spoke of Mercury.", "Work/Beta/Mercury.md"),
        ("A.md", "The planets start with Mercury.", "Mercury (planet).md"),
        ("Work/Alpha/A.md", "We spoke of Mercury.", "Work/Alpha/Mercury.md"),
    ],
)
def test_the_source_tells_namesakes_apart(make_vault, source, text, expected):
    notes = dict.fromkeys(["Work/Alpha/Mercury.md", "Work/Beta/Mercury.md", "Mercury (planet).md"], "")
    assert mentioned(make_vault(notes | {source: text}), "confidence") == [(source, expected, "INFERRED")]


def test_an_add_on_owns_its_name_once_three_notes_clearly_mean_it(make_vault):
    notes = {"Plugins/Juggl.md": "", "A.md": "I like Juggl.", "B.md": "See [[Juggl]], and try Juggl."}
    vault = make_vault(notes | {"C.md": "Get the Juggl plugin."})
    assert [source for source, _ in mentioned(vault)] == ["C.md"]
    make_vault({"D.md": "Update the Juggl plugin."})
    assert [source for source, _ in mentioned(vault)] == ["A.md", "C.md", "D.md"]  # B has its link


def test_an_alias_does_not_make_a_version_the_thing_itself(make_vault):
    notes = {"Tango.md": "", "Tango (live).md": "---\naliases: [Tango]\n---\n", "A.md": "We heard Tango."}
    assert mentioned(make_vault(notes)) == [("A.md", "Tango.md")]


def test_an_alias_that_is_the_titles_subject_is_a_name(make_vault):
    notes = {f"n{number}.md": "We use Kafka." for number in range(9)}
    assert len(mentioned(make_vault(notes | {"Introduction to Kafka.md": "---\naliases: [Kafka]\n---\n"}))) == 9


def test_a_chinese_name_that_another_modifies_is_no_mention(make_vault):
    vault = make_vault({"反向链接.md": "", "文件列表.md": "", "A.md": "这是反向链接文件列表。"})
    assert mentioned(vault) == [("A.md", "反向链接.md")]


def test_a_bare_title_wins_over_its_versions(make_vault):
    vault = make_vault({"Tango.md": "", "Tango (live).md": "", "A.md": "We heard Tango."})
    assert mentioned(vault) == [("A.md", "Tango.md")]


@pytest.mark.parametrize(
    ("notes", "text", "most"),
    [
        ({"Known caveats.md": ""}, "# Known caveats", 2),
        ({"Linux tools.md": "---\naliases: [Linux]\n---\n"}, "It runs on Linux.", 8),
        ({"PDF.md": "---\naliases: [Print PDF files]\n---\n"}, "It is a PDF.", 8),
        ({"Lecture notes.md": ""}, "I took lecture notes.", 8),
        ({"Slack for Android.md": "---\naliases: [Android]\n---\n"}, "It runs on Android.", 8),
        ({"Using Vim for Prose.md": "---\naliases: [vim]\n---\n"}, "It is like Vim.", 8),
    ],
    ids=["a section", "a wide alias", "a wide title", "a kind of note", "half a title", "half in lower case"],
)
def test_a_weak_mention_is_not_repeated(make_vault, notes, text, most):
    assert len(mentioned(make_vault(notes | {f"n{number}.md": text for number in range(most)}))) == most * len(notes)
    assert mentioned(make_vault({"one more.md": text})) == []


LINKS = "[[One]] [[Two]] [[Three]] [[Five]] "
PASSING = {"Desktop/Status bar.md": "See [[Four]].", "Phone/A.md": f"{LINKS}Swipe down from the status bar."}
EVIDENCE = {
    "a link back": {"Desktop/Status bar.md": "See [[A]]."},
    "capitals": {"Phone/A.md": f"{LINKS}Swipe down from the Status Bar."},
    "few links": {"Phone/A.md": "[[One]] Swipe down from the status bar."},
    "a target with no links": {"Desktop/Status bar.md": "At the bottom."},
    "a term of the vault": {f"n{number}.md": "In the status bar." for number in range(8)},
}


@pytest.mark.parametrize("change", EVIDENCE.values(), ids=EVIDENCE)
def test_ordinary_words_in_a_well_linked_note_need_more_evidence(make_vault, change):
    mention = ("Phone/A.md", "Desktop/Status bar.md")
    assert mention not in mentioned(make_vault(PASSING))
    assert mention in mentioned(make_vault(change))
    assert mention not in mentioned(make_vault(dict.fromkeys(change, "") | PASSING))


@pytest.mark.parametrize(
    ("title", "source", "text"),
    [
        ("Desktop/Status bar", "Phone/A", "Find the status bar, and swipe down from the status bar."),
        ("Desktop/Status bar", "Phone/A", "Unlike the [[Status bar]] of a desktop, its status bar is on top."),
        ("Lists/Android Apps", "Phone/A", "It looks like most Android apps."),
        ("Songs/North", "Songs/A", "The river runs North from here."),
        ("界面/侧边栏", "Phone/A", "网站的侧边栏很窄。"),
    ],
    ids=["a second use", "a link to it", "a common last word", "a work beside it", "a Chinese word"],
)
def test_what_is_no_evidence_for_ordinary_words(make_vault, title, source, text):
    mention = (f"{source}.md", f"{title}.md")
    assert mention in mentioned(make_vault({f"{title}.md": "", f"{source}.md": LINKS + text}))
    assert mention not in mentioned(make_vault({f"{title}.md": "[[Four]]"}))


@pytest.mark.parametrize(("title", "is_a_term"), [("命令面板", True), ("侧边栏", False)])
def test_only_a_phrase_becomes_a_term_of_the_vault(make_vault, title, is_a_term):
    notes = {f"n{number}.md": f"{LINKS}请看{title}。" for number in range(9)}
    assert len(mentioned(make_vault(notes | {f"界面/{title}.md": "[[Four]]"}))) == 9 * is_a_term


def test_an_alias_in_lower_case_needs_no_capital(make_vault):
    assert not mentioned(make_vault({"Kafka.md": "", "A.md": "we moved to kafka"}))
    assert mentioned(make_vault({"Kafka.md": "---\naliases: [kafka]\n---\n"})) == [("A.md", "Kafka.md")]


def test_a_name_that_heads_a_section_in_many_notes_counts_only_in_sentences(make_vault):
    notes = {f"n{number}.md": "# MOC" for number in range(3)}
    assert mentioned(make_vault(notes | {"MOC.md": "", "A.md": "Start from a MOC."})) == [("A.md", "MOC.md")]


@pytest.mark.parametrize(
    "title", ["Phone/Status bar", "Desktop/Spaced repetition"], ids=["one folder", "unusual words"]
)
def test_a_neighbour_or_an_unusual_phrase_needs_no_link(make_vault, title):
    vault = make_vault({f"{title}.md": "[[Four]]", "Phone/A.md": f"{LINKS}A status bar for spaced repetition."})
    assert mentioned(vault) == [("Phone/A.md", f"{title}.md")]


def test_capitals_do_not_make_a_common_kind_of_note_one_note(make_vault):
    notes = {f"n{number}.md": "I took lecture notes." for number in range(9)}
    assert not mentioned(make_vault(notes | {"Lecture notes.md": "", "A.md": "It syncs with Lecture Notes."}))


def test_a_mention_has_its_audit_trail(make_vault):
    vault = make_vault({"Kafka.md": "About Kafka.", "A.md": "# Queues\n\nOne.\nWe chose **Kafka**. Yes, Kafka."})
    assert mentioned(
        vault, "source_file", "source_location", "context", "weight", "confidence", "confidence_score"
    ) == [("A.md", "Kafka.md", "A.md", "L4", "We chose Kafka.", 2, "INFERRED", 0.8)]


def test_a_name_that_fits_several_notes_alike_mentions_none(make_vault):
    assert mentioned(make_vault({"a/Kafka.md": "", "A.md": "We chose Kafka."})) == [("A.md", "a/Kafka.md")]
    assert mentioned(make_vault({"b/Kafka.md": ""})) == []


@pytest.mark.parametrize(
    ("title", "text", "most"),
    [
        ("Greenhouse", "In the greenhouse.", 8),
        ("Rate limit", "Mind the rate limit.", 50),
        ("Kafka", "We use Kafka.", 200),
    ],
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
