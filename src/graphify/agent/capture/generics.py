"""Notice a rule that has no `always`, by its form: it is about all things of a kind, or about each time."""

from graphify.agent.capture import change_phrases as changes
from graphify.agent.capture import edge_phrases as edges
from graphify.agent.capture import phrases
from graphify.agent.capture.announcements import names_tool
from graphify.agent.capture.grammar import is_task
from graphify.agent.capture.sentences import Sentence
from graphify.support.words import STOP_WORDS

# What is said of things of a kind when it is a rule for them.
_NORMS = """
should|must|need a|needs a|need an|needs an|need the|need to|needs to|have to|has to|go in|goes in|go through
goes through|go to|go against|go under|goes behind|go behind|live in|live under|live next|belong in|start with|follow
come from|target|use|get a|gets a|get an|gets an|get wrapped|get generated|are written|are stored|are named|are kept
are managed|are built|are read|are serialized|go next
"""
_WAYS = """
@ use|@ keep|@ put|@ write|@ avoid|@ dont|@ do not|@ no|@ indent|@ name|@ tag|@ prefix|@ format|@ wrap|@ pin|@ run|@ log
@ store|@ explain
"""
_EACH_TIME = """
for everything|for anything|in anything|for any|for every|for each|for new|on every|on each|with every|with each
before each|before committing|before commits|before pushing|before you commit|before you push|your answers|your replies
your responses
"""
_CONDITIONS = "^ when you|^ if you|^ once a|so when you|so if you|^ if a|^ when a"
_ANY_ONE = "a|an|any|anything|something"
_THIS_ONCE = """
youre done|you are done|you finish|you can|you could|you want|you need|you think|you get|you have|you find|you see
you notice|you spot|you look|you click|you open|you type|you press|you scroll|you hit|you try|you dont|you were|you had
user|users|customer|request|this|these|it should
"""
_ADVICE = "dont|do not|use|run|tell me|ask|add|create|put|keep|update|explain|make sure|write|go into|go in|we"
_FOLLOWS = "so dont|so do not|so no|so avoid|so any|so for any"
_LASTING_FACT = "every|anything|any|generated|stuck on|owned by|has to keep"


def is_generic_rule(said: Sentence, body: Sentence) -> bool:
    """Tell whether a sentence is a rule for all cases of a kind. `body` is without its lead-in."""
    claim = Sentence(body.text.partition(",")[0])
    if claim.has(changes.FAULT + phrases.THIS_PLACE) or said.has(
        "this page|this screen|this endpoint|but it|but its|but they"
    ):
        return False
    return _is_of_a_kind(claim) or _is_way_of_working(claim) or _is_conditional(said) or _draws_a_rule(said, body)


def _is_of_a_kind(claim: Sentence) -> bool:
    """`Commit messages start with the ticket`, `every PR needs a screenshot`."""
    words = claim.words
    verb = next((at for at in range(1, min(len(words), 7)) if _opens_with_norm(words[at : at + 2])), 0)
    subject = Sentence(" ".join(words[:verb]))
    if not verb or subject.has("the|this|these|those|that|my|i|you|it|they|we|both|of|also|still|:|two|three"):
        return False
    if subject.has("@ every|@ any|@ anything|@ new|@ all our"):
        return claim.has(edges.PRACTICE) or not claim.has(f"{edges.SCREEN}|display|show|return")
    is_plural = (words[verb - 1].endswith("s") and words[0] not in STOP_WORDS) or subject.has("@ all")
    return (
        is_plural
        and (subject.has(edges.PRACTICE) or names_tool(claim))
        and (verb < 3 or not is_task(claim) or subject.has("@ commit"))
    )


def _opens_with_norm(words: list[str]) -> bool:
    return any(" ".join(words[:count]) in _NORMS.replace("\n", "|").split("|") for count in (1, 2))


def _is_way_of_working(claim: Sentence) -> bool:
    """`Keep your answers short`, `it's pnpm here`."""
    if claim.has("@ its|@ we") and claim.has("here $") and claim.length < 7:
        return claim.has(edges.PRACTICE) and not claim.has("need|want|are|have")
    is_pointed = claim.has("this|these|those|it|them|that") and not claim.has(edges.WHOLE_PROJECT)
    is_general = claim.has(_EACH_TIME) and (claim.has(edges.PRACTICE) or claim.has("your|for everything|anything"))
    if claim.has("@ use") and claim.has("for") and not claim.has("the|a|an|my|one|now"):  # `use axios for API calls`
        is_general |= names_tool(claim) or claim.has(edges.PRACTICE)
    return claim.has(_WAYS) and is_general and not is_pointed


def _is_conditional(said: Sentence) -> bool:
    """`When you write a migration, add a down step`."""
    if not said.has(_CONDITIONS) or said.has(edges.SCREEN):
        return False
    start = next(at for at, word in enumerate(said.words) if word in ("when", "if", "once"))
    condition = Sentence(" ".join(said.words[start : start + 5]))
    if condition.has(_THIS_ONCE) or not condition.has(_ANY_ONE):
        return False
    return said.has(_ADVICE) and (condition.has("you") or condition.has(edges.PRACTICE))


def _draws_a_rule(said: Sentence, body: Sentence) -> bool:
    """`The database is wiped every Sunday, so don't rely on it`."""
    return (
        said.has(_FOLLOWS)
        and said.has(_LASTING_FACT)
        and not is_task(body)
        and not said.has("so no need|so dont worry")
    )
