"""What each of a note's names stands for. That tells whether its words mean the note wherever they occur."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from graphify.notes.names import QUALIFIER, name_key
from graphify.support.ordinary_words import is_common
from graphify.support.words import ENGLISH_STOP_WORDS, words

TOPIC = "topic"
PERSON = "person"
THING = "thing"  # a work, a product or a place
ADD_ON = "add-on"  # a plugin or theme, which often takes the name of what it works with or looks like
KEYWORD = "keyword"  # a name that is wider than its note, as `Windows` is for `Windows tools`

_PEOPLE = "actor artist author character colleague contact friend npc people person"
_THINGS = """album anime app band book brand companies company episode film game label movie place podcast product
release restaurant series show software song tool track"""
ADD_ON_KINDS = ("extension", "plugin", "theme")
_SENSE_OF_KIND = (
    dict.fromkeys(_PEOPLE.split(), PERSON) | dict.fromkeys(_THINGS.split(), THING) | dict.fromkeys(ADD_ON_KINDS, ADD_ON)
)
PREPOSITIONS = ("about ", "for ", "on ", "关于")

Description = tuple[str, str, bool]  # a name's sense, what it adds in brackets, and whether it always has a capital


def described_names(names: Sequence[str], *, kinds: Iterable[str] = ()) -> dict[str, Description]:
    """Return a description of each of the `name_keys`. `kinds` are the note's type, folder and tags."""
    if not names:
        return {}
    usual = next(filter(None, map(_sense_of_kind, kinds)), TOPIC)
    if _is_description(names[0]):  # as `Plugins/Command palette` is
        usual = TOPIC
    described: dict[str, tuple[str, str]] = {}
    short = {}
    for name in names:
        sense = KEYWORD if usual == TOPIC and _is_keyword(name, names) else _sense(name, usual)
        described.setdefault(name_key(name), (sense, ""))
        if found := QUALIFIER.search(name):  # others have the bare name too, or it would need none
            bare = name[: found.start()]
            short[name_key(bare)] = _sense(bare, THING if usual == TOPIC else usual), found[0].strip(" ()")
    short.pop(name_key(names[0]), None)  # an alias in brackets takes nothing from a bare title
    bare_names = (QUALIFIER.sub("", name) for name in names)
    uncapitalised = {name_key(name) for name in bare_names if name == name.lower()}
    return {key: (*both, key not in uncapitalised) for key, both in (described | short).items() if key}


@lru_cache(maxsize=4096)
def _sense_of_kind(kind: str) -> str | None:
    """The last word tells, as in `TV shows` and `media/book`. `Book notes` need not be books."""
    word = "".join(words(kind)[-1:])
    return _SENSE_OF_KIND.get(word) or _SENSE_OF_KIND.get(word.removesuffix("s"))


def _sense(name: str, usual: str) -> str:
    """A title that starts or ends with a small word is a work's, as `The Gap` and `Among Us` are."""
    if usual == TOPIC and name.lower().startswith(PREPOSITIONS):  # in a sentence, `for students` is just grammar
        return THING
    first, *rest = name.split() or [""]
    if rest and usual == TOPIC and not ENGLISH_STOP_WORDS.isdisjoint([first.lower(), rest[-1].lower()]):
        return THING if rest[-1][0].isupper() and not _is_description(name) else TOPIC
    return usual


def _is_description(title: str) -> bool:
    """Whether a word is in lower case that would have a capital in a name."""
    rest = QUALIFIER.sub("", title).split()[1:]
    return any(word.islower() and len(word) > 3 and word not in ENGLISH_STOP_WORDS for word in rest)


def _is_keyword(name: str, names: Sequence[str]) -> bool:
    """Whether a name stands for a longer one that describes. `Kafka` for `Apache Kafka`, or an acronym, is a name."""
    title = names[0]
    if " for " in title and any(f" {name.lower()} " in f" {side.lower()} " for side in title.split(" for ")):
        return True  # `Slack for Android`
    if not (name.isascii() and name.isalpha()):
        return False
    if any(name in other.split()[1:-1] and _is_description(other) for other in names):  # `Print PDF files`
        return True
    if name.isupper() or len(described := words(title)) < 2:
        return False
    if title.endswith(f" {name}") and not name.islower():  # the title's subject: `Introduction to Kafka`
        return False
    if _is_description(title) or not ENGLISH_STOP_WORDS.isdisjoint(described[1:]):
        return True
    return described[-1] != name.lower() and is_common(described[-1])
