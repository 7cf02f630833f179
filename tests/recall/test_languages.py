"""Words are found in the forms that people write, in a vault of one language and in one of many."""

import pytest

from graphify import Vault
from graphify.index.refresh import read_index

# For each note: its text, and queries that must find it first.
NOTES = {
    "russian": ("Вчера мы купили новые книги для детской библиотеки.", "книга", "библиотека", "где новая книга"),
    "russian-yo": ("Под ёлкой лежали подарки.", "елка", "подарки"),
    "ukrainian": ("Діти були у школі до вечора, і їм сподобалося.", "школа", "вечір у школі"),
    "bulgarian": ("Влакът ще пристигне на гарата със закъснение.", "влак", "гара"),
    "greek": ("Οι τιμές των εισιτηρίων ανέβηκαν.", "εισιτήριο", "ΤΙΜΗ"),
    "korean": (
        "어제 친구와 병원에 가서 약을 받고 공원을 산책했습니다.",
        "병원",
        "친구가",
        "약",
        "산책하다",
        "병원은 어디",
    ),
    "korean-compound": ("국립박물관에서 전시를 봤다.", "박물관"),
    "arabic": ("سافرنا بالقطار إلى المدينة والمعلمون معنا.", "قطار", "مدينه", "معلم", "أين القطار"),
    "arabic-vowels": ("قَرَأَ أَحْمَدُ الْكِتَابَ.", "كتاب", "احمد"),
    "persian": ("درخت‌های باغ را آب دادیم.", "درخت", "باغها"),
    "hebrew": ("הילדים שיחקו בגינה ליד השולחנות.", "ילד", "גינה", "שולחן", "הגינה"),
    "hebrew-vowels": ("שָׁלוֹם עַל הַמִּשְׁפָּחָה.", "שלום", "משפחה"),
    "hindi": ("लड़कों ने बाज़ार से किताबें खरीदीं।", "किताब", "लड़का", "बाजार", "किताबों की दुकान कहाँ है"),
    "bengali": ("আমরা বাজারে গিয়েছিলাম।", "বাজার"),
    "tamil": ("புத்தகங்கள் வீட்டில் உள்ளன.", "புத்தகம்", "வீடு"),
    "georgian": ("გუშინ თბილისში ვიყავით.", "თბილისი"),
    "finnish": ("Kävimme eilen kirjastossa ja kaupassa.", "kirjasto", "kauppa"),
    "finnish-plain": ("Ostin uuden polkupyoran torilta.", "tori"),
    "hungarian": ("A barátaimmal a házban maradtunk.", "ház", "barát"),
    "turkish": ("Çocuklar evlerinde kitaplarını okuyor.", "kitap", "ev", "cocuk", "kitabı"),
    "turkish-verb": ("Şifreyi dün değiştirdim ve eskisini sildim.", "değiştirmek", "silmek"),
    "turkish-name": ("Yarın Ankara'ya gidiyoruz.", "Ankara'dan"),
    "german": ("Die Häuser an der Hauptstraße in München sind alt.", "Haus", "Strasse", "Muenchen"),
    "german-compound": ("Der Mietvertrag liegt bei den Steuerunterlagen.", "Vertrag", "Verträge", "Steuer", "Miete"),
    "german-head": ("Die Rechnung ist noch nicht bezahlt.", "Stromrechnung"),
    "dutch": ("De fietsenstalling bij het station is vol.", "fiets", "stalling"),
    "swedish": ("Vi åkte till sjukhuset med bilarna.", "sjukhus", "bil"),
    "danish": ("Vi spiste smørrebrød i København.", "kobenhavn", "brød", "smorrebrod"),
    "french": ("L'hôpital d'Orléans soigne les chevaux qu'elle élève.", "hôpitaux", "cheval", "l'hopital", "orleans"),
    "spanish": ("Cantamos dos canciones en las fiestas.", "canción", "cantar", "cuál es la cancion"),
    "spanish-plural": ("Compré unos lápices para la actriz, y las luces.", "lápiz", "lapiz", "actrices", "luz"),
    "portuguese-plural": ("Os homens não trouxeram os papéis do animal.", "papel", "homem", "animais"),
    "italian-plural": ("Abbiamo visto anche i laghi.", "lago"),
    "french-plural": ("Les travaux sont finis dans la rue.", "travail"),
    "italian": ("Ho lasciato le chiavi nell'ufficio.", "chiave", "uffici", "dell'ufficio"),
    "portuguese": ("As reuniões foram adiadas.", "reunião", "adiar"),
    "polish": ("Pojechaliśmy samochodem do Łodzi po książki.", "samochód", "lodz", "książka", "ksiazka"),
    "czech": ("Bydlíme v Praze u nádraží s kočkami.", "kočka"),
    "croatian": ("Đakovo je poznato po konjima.", "dakovo", "konj"),
    "indonesian": ("Saya membeli sepatu di pasar.", "beli", "sepatunya"),
    "vietnamese": ("Tôi sống ở Đà Nẵng.", "da nang"),
    "chinese": ("我们下周去北京参观长城。", "长城", "什么时候参观长城"),
    "japanese": (
        "昨日、駅前のレストランで寿司を食べました。",
        "寿司",
        "レストラン",
        "寿司を食べる",
        "ﾚｽﾄﾗﾝ",
        "駅はどこですか",
    ),
    "japanese-kana": ("毎朝りんごをかじります。", "りんご"),
    "thai": ("เมื่อวานฉันไปโรงเรียนกับแมวตัวใหญ่", "โรงเรียน", "แมว", "โรงเรียนอยู่ที่ไหน"),
    "lao": ("ຂ້ອຍໄປຕະຫຼາດທຸກມື້", "ຕະຫຼາດ"),
    "khmer": ("ខ្ញុំទៅសាលារៀនរាល់ថ្ងៃ", "សាលារៀន"),
    "burmese": ("ကျွန်တော်ကျောင်းသွားတယ်", "ကျောင်း"),
    "mixed": ("The menu was in two languages.\n\nWir bestellten zwei Kartoffelsuppen und Wasser.", "Suppe", "language"),
}
ENGLISH = {f"e{number}.md": f"This is what we planned for week {number}." for number in range(60)}
CASES = [(name, query) for name, (_, *queries) in NOTES.items() for query in queries]


def paths(hits):
    return [hit.path for hit in hits]


def file_of(name):
    return f"n{list(NOTES).index(name)}.md"


@pytest.mark.parametrize("name", NOTES)
def test_a_word_is_found_in_another_form(make_vault, name):
    text, *queries = NOTES[name]
    vault = make_vault({"a.md": text, "b.md": "Lunch is at noon."})
    assert {query: paths(vault.recall(query)) for query in queries} == {query: ["a.md"] for query in queries}


def test_a_mostly_english_vault_may_hold_every_language(make_vault):
    vault = make_vault(ENGLISH | {file_of(name): text for name, (text, *_) in NOTES.items()})
    missed = [(name, query) for name, query in CASES if paths(vault.recall(query, 1)) != [file_of(name)]]
    assert not missed, str(missed)


def test_words_that_only_look_alike_and_function_words_find_nothing(make_vault):
    vault = make_vault({file_of(name): text for name, (text, *_) in NOTES.items()})
    queries = [
        *("книжал", "где находится вокзал", "병아리", "약속", "أين المطار", "איפה המכונית", "मेरी गाड़ी कहाँ है"),
        *("wo ist der Bahnhof", "où est la voiture", "dónde está el perro", "missä on auto", "wie ist das Wetter"),
        *("電車はどこですか", "ประเทศญี่ปุ่น", "how do we make pancakes"),
    ]
    assert {query: hits for query in queries if (hits := paths(vault.recall(query)))} == {}


def test_the_word_as_it_was_typed_comes_before_its_forms_and_compounds(make_vault):
    notes = {"c.md": "Der Mietvertrag ist da.", "b.md": "Die Verträge sind da.", "a.md": "Der Vertrag ist da."}
    assert paths(make_vault(notes).recall("Vertrag")) == ["a.md", "b.md", "c.md"]


@pytest.mark.parametrize(
    ("sentence", "query"),
    [
        ("Мы чинили машину.", "машина"),
        ("ذهب الولد إلى المدرسة.", "مدرسة"),
        ("Die Krankenversicherung wird teurer.", "Versicherung"),
        ("책을 빌렸다.", "책이"),
        ("ฉันไปโรงเรียน", "โรงเรียน"),
        ("It lives in sendInvoiceReminder now.", "invoice"),
        ("We moved to v3.4.19 at last.", "3.4.19"),
    ],
)
def test_the_quote_starts_at_the_form_that_matched(make_vault, sentence, query):
    (hit,) = make_vault({"a.md": f"First 3 things.\n\nThen 4 more.\n\n{sentence}"}).recall(query)
    assert (hit.line, hit.snippet) == (5, sentence)


def test_the_forms_follow_the_edits_of_the_notes(make_vault, tmp_path):
    files = {"a.md": "Мы чинили машину.", "b.md": "Die Krankenversicherung und die машины.", "c.md": "Kubernetes."}
    make_vault(files, tmp_path / "edited").recall("машина")
    files |= {"a.md": "Мы пили чай с машинами.", "c.md": "The end."}
    edited, fresh = make_vault(files, tmp_path / "edited"), make_vault(files, tmp_path / "fresh")
    assert sorted(paths(edited.recall("машина"))) == ["a.md", "b.md"]
    assert vocabulary_of(edited) == vocabulary_of(fresh)
    assert not any("kubernetes" in row or "машину" in row for row in vocabulary_of(edited))


def vocabulary_of(vault: Vault):
    return read_index(vault.root, lambda index: index.execute("SELECT * FROM vocabulary").fetchall())


def test_a_contraction_is_no_other_word(make_vault):
    vault = make_vault({"Match.md": "We won the final.", "Boiler.md": "The boiler is cold."})
    assert [hit.path for hit in vault.recall("boiler won’t")] == ["Boiler.md"]


def test_a_contraction_helps_to_choose(make_vault):
    vault = make_vault({"A.md": "The boiler can start.", "B.md": "The old boiler won't start today."})
    assert vault.recall("boiler won't start")[0].path == "B.md"


def test_no_irregular_form_finds_a_stop_word(make_vault):
    vault = make_vault({"Lunch.md": "We have eaten there.", "Call.md": "Ring her at noon."})
    assert [hit.path for hit in vault.recall("eat")] == ["Lunch.md"]
