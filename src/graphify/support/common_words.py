"""Words that are too common to be a concept or a name, by language."""

from graphify.support.languages import ENGLISH, function_words
from graphify.support.words import ENGLISH_STOP_WORDS, OTHER_STOP_WORDS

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


def _forms(verb: str) -> set[str]:
    stem = verb.removesuffix("e")
    return {verb, f"{verb}s", f"{verb}es", f"{verb[:-1]}ies", f"{stem}ed", f"{stem}ing", f"{verb}{verb[-1]}ing"}


ALL_ENGLISH = ENGLISH_STOP_WORDS.union(_ENGLISH.split(), *map(_forms, _VERBS.split()))
# By language, as one language's small word is another's noun: `die`, `car`, `son`, `war`.
SMALL_WORDS = {"en": ENGLISH_STOP_WORDS, "ro tr": OTHER_STOP_WORDS} | {
    language: small for language, small in function_words().items() if language not in (ENGLISH, "romanian", "turkish")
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
