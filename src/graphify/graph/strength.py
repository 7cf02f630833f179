"""How much a link says about the two nodes it joins."""

# What someone chose to link counts for more than a name that happens to be in the text.
_STRENGTHS = {"links_to": 1.0, "embeds": 1.0, "property": 1.0, "tagged": 0.7, "mentions": 0.5}
_STRENGTHS |= {"contains": 1.0, "inherits": 1.0, "calls": 0.7, "imports": 0.4, "relates": 1.0}


def strength(relation: str, confidence_score: float) -> float:
    """Return the weight of a link with this relation and confidence."""
    return _STRENGTHS[relation] * confidence_score
