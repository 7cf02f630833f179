"""Tell a text's language by its function words and its letters. Languages have the names that Snowball gives them."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache

from graphify.support.words import ENGLISH_STOP_WORDS, ROMANIAN_STOP_WORDS, TURKISH_STOP_WORDS, fold, fold_word

ENGLISH = "english"

# Articles, pronouns, prepositions, auxiliaries and question words. Published stop lists also hold words such as
# `house` and `work`, which people search for.
_FUNCTION_WORDS = {
    "german": """aber alle allen als also am an andere auch auf aus bei beim bereits bin bis da damit dann das dass dazu
        dem den denn der des die dies diese diesem diesen dieser dieses doch dort du durch ein eine einem einen einer
        eines er es etwa falls für gegen gibt habe haben hast hat hatte hier ich ihr ihre ihrem ihren im immer in ist
        jede jeder jedes jedoch kann kein keine können man mehr mein meine meinem meinen meiner mich mir mit muss müssen
        nach nicht noch nun nur ob oder ohne schon sehr sein seine seit selbst sich sie sind so soll sowie um und uns
        unter viele vom von vor wann war waren warum was weil welche welcher welches wenn wer werden wie wir wird wo
        wurde wurden zu zum zur zwei zwischen über""",
    "spanish": """a al algunos antes así aunque cada como con cual cuando cuál cuándo cómo de del desde después donde
        dos durante dónde el ella en entre era es esa ese eso esta estas este esto estos está están fue ha hace han
        hasta hay he la las le lo los me mi mis mismo muy más no nos o otra otro otros para pero por porque puede pueden
        que quién qué se según ser si sin sobre solo son su sus también te tengo tiene todo todos tu un una unas uno
        unos y ya yo él""",
    "french": """a afin ai ainsi alors après as au aussi autre autres aux avant avec avez avons c car ce cela ces cet
        cette chaque chez comme comment d dans de depuis des deux doit donc dont du elle elles en entre est et fait il
        ils j je l la le les leur leurs lors ma mais me mes moi mon même n ne nous on ont ou où par pas peut plus pour
        pourquoi qu quand que quel quelle quelles quels qui quoi s sa sans se selon ses si son sont sous suis sur te
        tous tout toute très tu un une vers votre vous y à était été être""",
    "italian": """a abbiamo ai al alla alle anche che chi ci come con cosa cui da dal dalla degli dei del dell della
        delle di dopo dove due e ed era essere fra gli ha hai hanno ho i il in io l la le lo loro ma mi mia miei mio
        molto nei nel nell nella non o ogni per perché più può quale quali quando questa questo se si sono stato su sua
        sul sulla sulle suo tra tutti un una uno viene è""",
    "dutch": """aan al alle als ben bij dan dat de deze die dit door dus een en er geen had heb hebben heeft het hij hoe
        hun ik in is je kan kunnen maar me meer met mijn moet naar niet nog of om onder ook op over te tot tussen uit
        van veel voor waar waarom wanneer was wat we wel welke werd wie wij worden wordt ze zich zijn zo zoals""",
    "portuguese": """a ao aos as até cada com como da das de depois do dois dos e ela ele em entre era essa esse esta
        este está eu foi há isso já mais mas me mesmo meu meus minha minhas muito na nas no nos não o onde os ou para
        pela pelo pode por porque quais qual quando que quem se sem ser seu sobre sua são também tem tenho todos um uma
        à é""",
    "polish": """a aby ale bardzo być był była co czy dla dlaczego do gdy gdzie go i ich ja jak jaka jaki jakie jako
        jego jej jest już kiedy kto która które który lub ma mam mi mnie moja moje może mój na nie o od oraz po przez
        przy się są ta tak także te tego ten to tylko tym w więc z za ze że""",
    "russian": """а без более будет бы был была были было быть в во все всех вы где да даже для до его ее если есть еще
        же за зачем и из или их к как какая какие какой каком когда которая которые который кто куда ли между меня мне
        может можно мои мой моя моё мы на над нам нас не него нет но о об он она они от очень по под после почему при с
        сколько со так также то того только ты у уже чем через что чтобы эта эти это этого этом этот я является""",
    "hindi": """आप इस एक और कब कहाँ का कि किया की के कैसे को कौन क्या क्यों गया जाता जो तो था थी थे नहीं ने पर भी में
        मेरा मेरी मेरे मैं मैंने यह या लिए वह से हम हमने ही है हैं हो होता""",
    "swedish": """alla att av blir de dem den denna deras dess dessa det detta din ditt du där efter eller en ett från
        för har hur i inte jag kan kommer med men min mina mitt mot måste när och också om på sedan sig sin ska som så
        till under ut utan vad var vara varför vem vi vid vilken vill är""",
    "danish": """af alle at blev de dem den denne der det dette din disse du efter eller en er et for fra har hvad hvem
        hvis hvor hvordan hvorfor hvornår i ikke jeg kan kommer med men mig min mine mit og også om på sig sin skal som
        så til ud under var ved vi vil""",
    "norwegian": """alle at av ble blir de dem den denne der det dette din disse du eller en er et etter for fra har hva
        hvem hvis hvor hvordan hvorfor i ikke jeg kan kommer med meg men min mine mitt mot når og også om på seg sin
        skal som så til under ut var ved vi vil å""",
    "romanian": "a am care cine e eu mi mă o în și",
    "turkish": "acaba ben benim biz de her kaç kim mı nereye o ve",
    "finnish": """ei että he hän ja jo joka jos kanssa koska kuin kuka kun me miksi mikä milloin minun minä missä miten
        mitä mutta myös ne niin nyt ole olen oli olla on ovat se sen sinä tai tämä vain""",
    "estonian": """aga ei et ja ka kas kes kui kuidas kus ma me meie miks millal mina minu mis nad ning olen oli oma on
        seda see ta või""",
    "hungarian": """a az azt csak de egy el ez ezt ha hogy hogyan hol is ki meg mert mi mikor mint mit miért már még nem
        nincs vagy van volt én és""",
    "czech": """a aby ale byl byla bylo co do i jak jako jaký je jsem jsme jsou k kde kdo kdy když která které který
        moje má mám můj na nebo o od po pro proč s se si tak to u v ve z za že""",
    "slovak": """a aby ako aký ale alebo bol bola bolo do je k kde kedy keď kto ktorá ktoré ktorý moje má mám môj na o
        od po pre prečo s sa si sme som sú tak to v vo z za čo že""",
    "serbian": """a ali bi bila bio da do gde gdje i ili iz ja je kad kada kako ko koja koje koji li mi moj moja na ne o
        od po s sa sam se smo su to u za zašto šta što где како која који није од са сам смо су шта је""",
    "slovene": """a ali bi bil bila da do in iz je kaj kako kdaj kdo ki kje moj moja na ne o od pa po pri s se sem smo
        so to tudi v z za zakaj""",
    "lithuanian": "apie ar aš bet buvo ir iš ji jis kad kada kaip kas kodėl kur mano mes ne nuo su tai yra į",
    "latvian": "ar bet bija es ir ka kad kas kur kā kāpēc mana mans mēs no par pie tas un uz vai",
    "catalan": """a al als amb com de del dels el els en està hi i l la les meu meva no on per perquè però quan que qui
        un una va vaig és""",
    "basque": "baina bat da dago dira du dut edo eta ez hau nire noiz nola non zen zer",
    "irish": "ag agus an ar atá bhí cad conas cá go is le mo mé na ní sa sé sí tá",
    "indonesian": """ada adalah akan apa atau bagaimana dalam dan dari dengan di ini itu juga kami kapan ke kita mana
        mengapa pada saya siapa sudah tidak untuk yang""",
    "vietnamese": "cho các có của gì khi không là một những nào này sẽ thì trong tôi và với đâu đã được để ở",
    "ukrainian": """а або але був була було в від де для до з за коли ми моя мої мій на не по про та ти у хто це чи чому
        що я як яка який є і із""",
    "bulgarian": """аз в във да до е за защо и или как какво като кога кой къде ли на не ние от по с са се си съм със
        това че ще""",
    "greek": """ένα από αυτό για γιατί δεν είναι η θα και με μια μου να ο οι ποιος πού πότε πώς σε στα στη στην στο στον
        τα τη την της τι το τον του των""",
    "arabic": "أن أنا أو أين إلى التي الذي على عن في كان كانت كيف لا لم لماذا ما ماذا متى مع من نحن هذا هذه هل هو هي و",
    "persian": "آن از است این با برای به بود در را ما من و چرا چه چگونه کجا که یک",
    "hebrew": "אבל או איך איפה אל אם אנחנו אני את גם הוא היא היה זאת זה יש כי כל לא למה מה מי מתי על עם של שלי",
    "nepali": "कसरी कहाँ किन छ छन् थियो पनि मेरो र हो",
    "bengali": "আমরা আমার আমি এই একটি এবং ও কখন কি কী কীভাবে কেন কোথায় থেকে না",
    "korean": """그 그리고 나는 내 내가 누가 무엇 무엇을 뭐 및 수
        어디 어디서 어디에 어디에서 어떤 어떻게 언제 왜 우리 우리는 저는""",
}
# Letters that few languages have.
_LETTERS = {
    "czech": "řěů",
    "danish": "øæå",
    "estonian": "õäö",
    "finnish": "äö",
    "french": "œèêçù",
    "german": "ßäöü",
    "hungarian": "őűöü",
    "latvian": "āēīķļņ",
    "lithuanian": "ėįų",
    "norwegian": "øæå",
    "persian": "پچژگکی",
    "polish": "łąężśńź",
    "portuguese": "ãõç",
    "romanian": "șțţăî",
    "russian": "ыэё",
    "serbian": "đćђћџљњј",
    "slovak": "ľĺŕ",
    "spanish": "ñ",
    "swedish": "åäö",
    "turkish": "ığşçöü",
    "ukrainian": "іїєґ",
    "vietnamese": "ơưđạảếệộờ",
}


@cache
def function_words() -> dict[str, frozenset[str]]:
    """Return each language's function words, folded."""
    found = {language: frozenset(fold(listed).split()) for language, listed in _FUNCTION_WORDS.items()}
    found["romanian"] |= ROMANIAN_STOP_WORDS
    found["turkish"] |= TURKISH_STOP_WORDS
    return found | {ENGLISH: ENGLISH_STOP_WORDS}


@cache
def _languages_by_word() -> dict[str, list[str]]:
    found = defaultdict(list)
    for language, small in function_words().items():
        for word in small:
            found[word].append(language)
    return dict(found)


@cache
def _telling_words() -> tuple[frozenset[str], frozenset[str]]:
    """The function words that only English has, and those that it lacks. A single letter tells nothing."""
    by_word = {word: languages for word, languages in _languages_by_word().items() if len(word) > 1}
    english = frozenset(word for word, languages in by_word.items() if languages == [ENGLISH])
    return english, frozenset(by_word.keys() - ENGLISH_STOP_WORDS)


def english_lead(spelled: Collection[str]) -> int:
    """Return over 0 if these `spellings` seem English, and under 0 if they seem not to be. A list of names has 0."""
    english, foreign = _telling_words()
    accented = 0 if "".join(spelled).isascii() else sum([not word.isascii() for word in spelled])
    if not accented and foreign.isdisjoint(spelled):  # the usual case, and quick
        return 0 if english.isdisjoint(spelled) else 1
    others = sum([word in foreign for word in spelled])
    # One such word alone may be English too, as `die` and `van` are.
    return 2 * sum([word in english for word in spelled]) - accented - (others if others + accented > 1 else 0)


def signs_of_languages(spelled: Collection[str]) -> Counter[str]:
    """Count each language's function words among these `spellings`, and the words with a letter of its own."""
    by_word = _languages_by_word()
    signs: Counter[str] = Counter()
    for word in set(spelled):
        languages = by_word.get(fold_word(word), [])
        signs.update(languages if word.isascii() else {*languages, *_with_letters_of(word)})
    return signs


def _with_letters_of(word: str) -> list[str]:
    letters_of_word = set(word)
    return [language for language, letters in _LETTERS.items() if not letters_of_word.isdisjoint(letters)]


def likeliest_languages(spelled: Collection[str]) -> list[str]:
    """Return the languages with the most signs in these `spellings`: several if they tie, and none if there is none."""
    signs = signs_of_languages(spelled)
    most = max(signs.values(), default=0)
    return sorted(language for language, count in signs.items() if count == most)
