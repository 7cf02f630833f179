"""Words that are too common to be a concept or a name, by language."""

from graphify.support.words import ENGLISH_STOP_WORDS, OTHER_STOP_WORDS, fold

_ENGLISH = """able according across actually al almost alone along already although always among amongst another anyone
anything anyway around away back based became behind beside besides best better beyond cannot certain despite didn doesn
done eg either else enough especially et etc even ever every everyone everything except far fewer hence however ie
including indeed inside instead isn later latter least less like likely many may maybe much near nearly neither never
nevertheless next none nothing now often okay one ones onto others otherwise outside per perhaps please quite rather
really several since someone something sometimes somewhat soon still therefore though throughout thus together toward
towards unless unlike upon versus via vs well whatever whenever whereas whether whilst whole within without won yes yet
two three four five six seven eight nine ten eleven twelve twenty hundred thousand million billion first second third
fourth fifth last previous following various different similar additional particular specific possible available
important necessary new old good bad great entire actual current existing multiple single usual typical main earlier
former corresponding respective useful easy easier larger smaller higher lower greater longer faster slower true false
began begun born brought built came chosen died found gave given gone got held kept knew known led left lost made meant
paid ran said saw seen sent shown spent taken thought told took went written wrote
january february march april june july august september october november december jan feb mar apr jun jul aug sep oct
nov dec monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun today yesterday tomorrow
fig figure chapter section appendix pp vol http https www com org mr mrs dr"""
_VERBS = """accept achieve add affect allow appear apply assume avoid become begin believe bring cause choose come
compare compute consider consist contain continue convert create define demonstrate denote depend describe determine
develop discuss disable enable ensure enter exist expect explain expose fail find fix follow generate get give go happen
help hold identify ignore implement improve include indicate introduce involve keep know let look make mean mention need
obtain occur offer omit outperform perform prefer present prevent produce propose provide put raise receive recommend
reduce refer rely remain remove replace represent require return run say see seem send serve show specify suggest
suppose take tell tend thank think treat try turn understand use want write yield"""
# Fine inside a phrase, as in `decision tree` or `time series`, but neither alone nor only with each other.
_GENERAL = """abstract access account action age amount analysis answer application approach area argument article
aspect attribute author background basic behavior behaviour big body book bug build call case change character child
class code command common company complete conclusion condition configuration content context control copy country data
date day default definition description design detail development difference directory discussion document documentation
early effect element end entry environment error evaluation event example experiment fact family feature field file
final form format free full function future general group hand high home idea implementation index information initial
input instance interface introduction issue item key kind large late level life line link list little local long low man
manual member message method mode model module month name normal note number object open operation option order original
output overview package page paper parameter part people performance period person place point position problem process
program project property public purpose question range real reason recent reference related release report research
result right set setting short side simple size small software source special standard start state step string structure
study summary support system table task term test text thing time title todo top total type update usage user value
variable version warning way week woman word work world year american australian british canadian chinese dutch english
european french german greek indian irish italian japanese mexican polish russian spanish swedish bishop count duke earl
king lady lord prince princess queen saint sir"""
# By language, as one language's small word is another's noun: `die`, `car`, `son`, `war`.
_OTHERS = {
    "de": """aber alle allen als also am an andere auch auf aus bei beim bereits bis da damit dann das dass dem den denn
        der des die dies diese diesem diesen dieser dieses doch dort durch ein eine einem einen einer eines er es etwa
        dazu falls für gegen ihrem ihren jedes selbst gibt haben hat hatte hier ich ihr ihre im immer in ist jede jeder
        jedoch kann kein keine können man mehr mit muss müssen nach nicht noch nun nur ob oder ohne schon sehr sein
        seine seit sich sie sind so soll sowie über um und uns unter viele vom von vor war waren was weil wenn werden
        wie wir wird wurde wurden zu zum zur zwei zwischen""",
    "es": """a al algunos antes así aunque cada como con cual cuando de del desde después donde dos durante el él ella
        en entre era es esa ese eso esta está están estas este esto estos fue ha hace han hasta hay la las le lo los más
        mismo muy no nos o otra otro otros para pero por porque puede pueden que se según ser si sin sobre solo son su
        sus también tiene todo todos un una uno y ya""",
    "fr": """a à afin ainsi alors après au aussi autre autres aux avant avec c car ce cela ces cet cette chaque chez
        comme d dans de depuis des deux doit donc dont du elle elles en entre est et était été être fait il ils j je l
        la le les leur leurs lors mais même n ne nous on ont ou par pas peut plus pour qu quand que qui s sa sans se
        selon ses si son sont sous sur tous tout toute très un une vers votre vous y""",
    "it": """a ai al alla alle anche che ci come con cui da dal dalla degli dei del dell della delle di dopo dove due e
        è ed era essere fra gli ha hanno i il in l la le lo loro ma molto nei nel nell nella non o ogni per più può
        quando questa questo se si sono stato su sua sul sulla suo tra tutti un una uno viene""",
    "nl": """aan al alle als bij dan dat de deze die dit door dus een en er geen had hebben heeft het hij hun in is je
        kan kunnen maar meer met moet naar niet nog of om onder ook op over te tot tussen uit van veel voor waar was wat
        we wel werd worden wordt ze zich zijn zo zoals""",
    "pt": """a à ao aos as até cada com como da das de depois do dois dos e é ela ele em entre era essa esse esta está
        este foi há isso já mais mas mesmo muito na não nas no nos o onde os ou para pela pelo pode por quando que são
        se sem ser seu sobre sua também tem todos um uma""",
    "pl": """a aby ale bardzo być był była czy dla do gdy go i ich jak jako jego jej jest już która które który lub ma
        może na nie o od oraz po przez przy są się ta tak także te tego ten to tylko tym w więc z za ze że""",
    "ru": """а без более будет бы был была были было быть в во вы все всех где да даже для до его ее если есть еще же за
        и из или их к как когда которая которые который ли между может можно мы на над не него нет но о об он она они от
        очень по под после при с со так также то того только у уже чем через что чтобы эта эти это этого этом этот я
        является""",
    "sv da no": """af alla alle att at av blir de dem den denna denne deras dess dessa det detta dette din disse ditt du
        där efter eller en er et ett etter fra från för for har hvis i ikke inte jag jeg kan kommer med men mot måste
        när og och om också på sedan sig sin ska skal som så til till under ut utan var vara vid vi vil vilken vill
        är""",
    "hi": "और इस एक का कि किया की के को गया जाता जो तो था थी थे नहीं ने पर भी में यह या लिए वह से ही है हैं हो होता",
}


def _forms(verb: str) -> set[str]:
    stem = verb.removesuffix("e")
    return {verb, f"{verb}s", f"{verb}es", f"{verb[:-1]}ies", f"{stem}ed", f"{stem}ing", f"{verb}{verb[-1]}ing"}


ALL_ENGLISH = ENGLISH_STOP_WORDS.union(_ENGLISH.split(), *map(_forms, _VERBS.split()))
SMALL_WORDS = {"en": ENGLISH_STOP_WORDS, "ro tr": OTHER_STOP_WORDS} | {
    language: frozenset(fold(words).split()) for language, words in _OTHERS.items()
}
GENERAL_WORDS = {form for word in _GENERAL.split() for form in (word, f"{word}s", f"{word}es", f"{word[:-1]}ies")}
# Chinese has no spaces, and Japanese writes its grammar in hiragana.
SMALL_CHARACTERS = frozenset(
    "的了是在和与與及或也都就而被把这這那我你他她它们們个個很不但从從将將等之其所以可此为為如"
) | {chr(code) for code in range(0x3040, 0x30A0)}


def singular(key: str) -> str:
    """Drop an English plural ending from folded words."""
    if key.endswith("ies") and len(key) > 5:
        return key[:-3] + "y"
    return key[:-1] if key[-1:] == "s" and len(key) > 3 and key[-2] not in "sui " else key
