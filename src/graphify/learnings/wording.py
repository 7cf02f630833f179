"""Whether a learning is worded as a rule. In doubt it is not: the wiki still has it."""

import re

from graphify.learnings.learning import NOTE, Learning
from graphify.words import fold

# Folded, in English, Romanian, Turkish and Chinese.
_ABSOLUTE = r"\b(?:always|never|mereu|intotdeauna|niciodata|daima|asla|her zaman)\b|总是|始终|永远|绝不"
_ORDER = re.compile(rf"(?:^|[,:] |\b(?:must|should|shall|we|so|and) )\W*(?:{_ABSOLUTE})")
_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|probably|possibly|might|may|could|usually|generally|mostly|often|sometimes|typically|ideally"
    r"|seems?|appears?|tends?|consider|try to|prefer\w*|for now|(?:if|where|when|whenever) (?:possible|practical)"
    r"|(?:almost|nearly) (?:always|never)|(?:not|\w+n['’]t) always"
    r"|poate|probabil|de obicei|aproape|belki|muhtemelen|genellikle|neredeyse)\b|可能|也许|通常|尽量|几乎|\?"
)
_DOUBT = re.compile(r"\b(?:i think|i guess|i suspect|not sure|unsure|unconfirmed|sanirim|cred ca)\b")
# What follows is the reason, and a firm rule may well have a likely one.
_REASON = re.compile(r"\b(?:because|since|otherwise|or else|as (?:it|they)|deoarece|pentru ca|cunku)\b|因为|: | [-—] ")


def is_rule(learning: Learning) -> bool:
    """A convention may have its always or never anywhere. Other kinds describe with them, so must give an order."""
    body = fold(re.sub(r"(?s)```.*?```|`[^`\n]*`", "code", learning.body))
    is_asked = learning.change == "new-rule"
    if _DOUBT.search(body) or (learning.kind in (NOTE, "bug-fix") and not is_asked):
        return False
    for sentence in re.split(r"(?<=[.!?;]) |。", " ".join(body.split())):
        word = re.search(_ABSOLUTE, sentence)
        if word and (is_asked or learning.kind == "convention" or _ORDER.search(sentence)):
            reason = _REASON.search(sentence, word.end())
            if not _HEDGE.search(sentence[: reason.start() if reason else None]):
                return True
    return is_asked and not _HEDGE.search(_REASON.split(body)[0])
