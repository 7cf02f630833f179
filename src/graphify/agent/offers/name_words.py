"""Word lists that tell a name from an ordinary word, in English."""

from graphify.support.ordinary_words import is_common
from graphify.support.words import ENGLISH_STOP_WORDS

_GIVEN_NAMES = """amber angel april art ash august autumn basil bill bob brook buck bud can carol chase chip chuck clay
cliff crystal daisy dale dawn dean destiny don dot drew duke earl ebony eve faith fern flora frank gene ginger glen
grace grant guy harmony hazel heath heather holly hope hunter iris ivy jack jade jan jasmine jay jean joy june kit
lance lily mark mason max may melody miles min nick norm olive pat patience pearl peg penny pierce poppy ray reed rich
river rob robin rocky rod rose ruby rusty sage sandy sky sue summer sunny tab victor violet wade ward will willow"""
_SURNAMES = """archer baker banks barber bass bell berry bird bishop bolt booth brewer brooks burns bush butcher butler
cannon carpenter carter cash castle chambers chandler cherry church cook cooper crane cross farmer fields fish fisher
fletcher flood ford forest foster fox frost gardener gates glass gold golden gray green grey hall hart hill hood horn
house hunt king knight lamb lane law love marsh marshall mills miller moon moss noble park parks payne pike pool pope
porter post potter powers price rice rivers rock rush salt sands shaw shepherd silver singer smith snow sparks spring
steel stone strong sun swift tailor turner walker wall waters weaver webb wells west wheeler white winter wise wolf wood
woods wright young"""
_COMPANIES = """acorn adobe alphabet amazon anchor apex apple arch atlas beacon blackberry blizzard bloom canon
caterpillar cedar compass continental crown delta discord dove eagle echo element ember falcon forge frontier gap harbor
harbour harvest horizon intel jaguar keystone ladder lantern linear lotus maple medium mercury meta mint monday mosaic
nest notion oak ocean oracle orange orbit peak phoenix pine pioneer pivot plaid prism puma pulse ramp ring sequoia shell
signal sketch slack snap spark sprint square subway summit tide united universal vanguard vertex visa wave zoom"""


def _set_of(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ORDINARY_GIVEN_NAMES = _set_of(_GIVEN_NAMES)
ORDINARY_SURNAMES = _set_of(_SURNAMES)
_ORDINARY = ORDINARY_GIVEN_NAMES | ORDINARY_SURNAMES | _set_of(_COMPANIES)
DATES = _set_of("jan april may june august monday summer autumn winter spring")
HONORIFICS = _set_of("aunt auntie uncle dr doctor prof professor mr mrs ms miss sir dame")

# What a note's type, category, folder or tag may call it, without a plural ending.
PERSON_KINDS = _set_of("author colleague contact coworker family friend people person staff")
PERSON_PROPERTIES = _set_of("birthday company email employer phone pronouns role")
COMPANY_KINDS = _set_of(
    "account business client companie company customer org organisation organization partner supplier vendor"
)
COMPANY_ENDINGS = _set_of("""ab ag bank bv capital co company consulting corp corporation gmbh group holdings inc
industries labs llc llp ltd partners plc sa software solutions srl studio studios systems technologies ventures""")

# What stands before and after someone's name, and seldom round an ordinary word.
ADDRESSING = _set_of("ask asked cc dear did does email emailed invite meet met ping remind tell thank told")
SPEAKING = _set_of("agreed asked asks emailed mentioned promised replied said says thinks told wanted wants wrote")
VERBS = SPEAKING | _set_of("and called from had has is just needs sent was will would")
PREPOSITIONS = _set_of("at for from to with")
CLOSING = _set_of("about and at next on re today tomorrow yesterday")
ARTICLES = _set_of("a an any each every no some")
DETERMINERS = ARTICLES | _set_of("her his its my our the their this your")


def is_ordinary(word: str) -> bool:
    """Tell whether a folded word has an everyday meaning, besides being a name."""
    return word in _ORDINARY or word in ENGLISH_STOP_WORDS or is_common(word)


def may_be_in_a_name(word: str) -> bool:
    """Tell whether a folded word, written with a capital beside a name, would be a part of it."""
    return word not in HONORIFICS | ADDRESSING | DATES and (word in _ORDINARY or not is_ordinary(word))
