"""What a sentence does, by its build: it asks, sets a task, or refers to something outside itself."""

from itertools import dropwhile

from graphify.agent.capture import edge_phrases as edges
from graphify.agent.capture import phrases
from graphify.agent.capture.sentences import PAUSES, Sentence
from graphify.support.words import STOP_WORDS

_CHORES = frozenset(edges.CHORES.split())
_MANNERS = frozenset(edges.MANNERS.split())
_SMALL = STOP_WORDS.union(edges.ADVERBS.split())
_OPENS_ORDER = _CHORES.union(_MANNERS, edges.ADVERBS.split(), ("we", "you", "i", "do", "to", "not"))
_EMPTY = STOP_WORDS.union(edges.EMPTY.split())
_OBJECTS = {"the", "a", "an", "this", "these", "those", "it", "them", "me", "my", "our"}
_VERBS_OF_STATE = {
    "is",
    "are",
    "was",
    "were",
    "has",
    "have",
    "must",
    "should",
    "needs",
    "runs",
    "goes",
    "lives",
    "takes",
}
_PRONOUNS = {"it", "its", "them", "they", "theyre", "their", "theirs", "him", "he", "she", "ones", "both", "either"}
_POINTERS = {"this", "that", "thats", "these", "those", "there"}
_CLAUSE_STARTS = PAUSES.union(edges.CONJUNCTIONS.split())
_TAKE_A_CLAUSE = {"so", "sure", "ensure", "check", "verify", "agreed", "decided", "assume", "mind", "note", "remember"}
_SUBJECTS = {"the", "a", "an", "our", "my", "we", "i", "im", "you", "all"}
# After `this`, what every conversation in the project knows.
_KNOWN = {"repo", "project", "codebase", "monorepo", "app", "team", "company", "machine", "laptop"}
_PERIODS = {"week", "sprint", "month", "quarter", "year"}
_EMPTY_IT = """
like it when|hate it when|love it when|prefer it when|prefer it if|appreciate it if|it a habit|it a rule|its fine to
its ok to|its okay to|it is fine to|its better to|itd be|it would be|make it 1*|make it 2*|make it 4|make it 8*
make it 9*|keep it short|keep it brief|keep it simple|if its|when its|unless its
"""


def is_question(said: Sentence) -> bool:
    """Tell whether a sentence asks something, with or without its question mark."""
    return said.text.rstrip("!").endswith(("?", "？")) or said.has(phrases.QUESTION)


def is_task(body: Sentence) -> bool:
    """Tell whether a sentence, without its lead-in, asks for something to be done, as opposed to how to work."""
    if body.has(edges.ASKS) or body.has(edges.LAST_CHORES):
        return True
    verb, second, third = [*dropwhile(lambda word: word == "just", body.words), "", "", ""][:3]
    if verb in _CHORES:  # unless it is a noun here, as in `commit messages are short` and `build/ is generated`
        is_noun = second in ("/", ".", "_", "messages", "not") or not _VERBS_OF_STATE.isdisjoint((second, third))
        return second in _OBJECTS or not is_noun or body.length == 1
    could_be_verb = verb.isalpha() and verb not in _SMALL | _MANNERS and not verb.endswith(("s", "ed", "ing", "ly"))
    return could_be_verb and verb.isascii() and second in _OBJECTS


def topic_words(said: Sentence) -> set[str]:
    """Return the beginnings of the words that name something, so that `migration` meets `migrations`."""
    named = [word for word in said.words if word.isalnum() and word not in _EMPTY]
    if said.has("any $|any ,|any in|any type*"):  # TypeScript's
        named.append("any")
    return {word.removesuffix("s")[:6] for word in named}


def refers_back(body: Sentence) -> bool:
    """Tell whether a sentence has an `it`, a `that file` or a `there` for something that it has not named itself."""
    if body.has(edges.FOLLOWS_ON):
        return True
    # As in `this is a monorepo` and `it's camelCase for keys, not snake_case`.
    if body.has("@ this is a|@ this is an") or (
        body.has("@ its") and (body.has("here $") or (body.has("for") and body.has(", not")))
    ):
        return False
    first_clause = Sentence(body.text.replace("，", ",").partition(",")[0])
    if first_clause.has(edges.POINTS_BACK):
        return True
    words = body.words
    named = 0  # words that say something: an order's verb, and then what it is about
    named_before_clause = 0
    opens_with_verb = bool(words) and words[0] in _OPENS_ORDER
    enough = 2 if opens_with_verb and not body.has(edges.SCOPE) else 1
    for at, word in enumerate(words):
        if word in _CLAUSE_STARTS:
            named_before_clause = named
        if _is_reference(words, at, has_noun=named >= enough) and not (word in ("it", "its") and body.has(_EMPTY_IT)):
            is_announced = ":" in words[at : at + 6]  # `write this down somewhere: ...`
            return not is_announced and named_before_clause < enough and named < (3 if body.has(edges.SCOPE) else 4)
        named += (word.isalnum() and word not in _SMALL) or word == "do"
    return False


def _is_reference(words: list[str], at: int, *, has_noun: bool) -> bool:
    word = words[at]
    if word not in _POINTERS:
        return word in _PRONOUNS and not (has_noun and word in ("both", "either", "ones", "its", "their"))
    before = words[at - 1] if at else ""
    after = words[at + 1] if at + 1 < len(words) else ""
    if word == "there":
        return after not in ("is", "are", "was", "were", "should", "must", "will")
    if word in ("that", "thats"):  # which also starts a clause, as in `tests that hit the network`
        starts_clause = word == "that" and (before in _TAKE_A_CLAUSE or after in _SUBJECTS)
        return not starts_clause and (before in _SMALL or not has_noun or not after.isalnum())
    return after not in _KNOWN | _PERIODS and (word, after) != ("these", "days")
