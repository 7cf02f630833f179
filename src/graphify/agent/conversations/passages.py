"""Find the few sentences of a reply that matter: its advice and the reason, one of its options, or its result."""

import re
from collections.abc import Iterable

from graphify.agent.conversations import cues
from graphify.agent.conversations.prose import Sentence
from graphify.memory.duplicates import subject_words
from graphify.support.words import words

Passage = list[Sentence]

_MOST_SENTENCES = 3
_LONGEST = 520  # characters
_LONGEST_SENTENCE = 320


def quoted(passage: Passage) -> str:
    """Join sentences in their order, with an ellipsis where some are left out between them."""
    text = ""
    previous = None
    for sentence in sorted(set(passage), key=lambda sentence: sentence.number):
        if previous and sentence.number != previous.number + 1:
            text += " … "
        elif previous:
            text += " " if re.search(r"[.!?:。！？][\"”)]?$", previous.text) else ": " if previous.label else "; "
        text += _cut(sentence.text)
        previous = sentence
    return text.rstrip(":")


def _cut(text: str) -> str:
    if len(text) <= _LONGEST_SENTENCE:
        return text
    start = text[:_LONGEST_SENTENCE]
    return (start.rpartition(" ")[0] or start) + "…"


def topic_of(sentences: Iterable[Sentence]) -> frozenset[str]:
    """Return the stems that tell what the sentences are about."""
    return frozenset().union(*(subject_words(sentence.text) for sentence in sentences))


def statements(sentences: list[Sentence]) -> Passage:
    """Return the sentences that say something: no heading, question, small talk or plan."""
    return [sentence for sentence in sentences if sentence.kind != "heading" and _says_something(sentence.text)]


def _says_something(text: str) -> bool:
    if text.endswith(("?", "？")) or cues.SMALL_TALK.search(text):
        return False
    return not cues.PLAN.match(text) or bool(cues.CHOSE.search(text))


def advice_in(reply: list[Sentence]) -> Passage:
    """Return what the agent recommends, and why. An option in a list of them is no advice, unless it says so."""
    said = statements(reply)
    advice = [sentence for sentence in said if cues.ADVICE.search(sentence.text)]
    in_lists = {sentence.paragraph for sentence in reply if sentence.label or sentence.kind == "item"}
    own = [sentence for sentence in advice if cues.OWN_VIEW.search(sentence.text)]
    headings = {one.number for one in reply if one.kind == "heading" and cues.ADVICE.search(f"{one.text}:")}
    headed = [sentence for sentence in said if sentence.number - 1 in headings]
    best = headed or own or [sentence for sentence in advice if sentence.paragraph not in in_lists]
    if not best:
        return []
    if named := picked_option(best[0].text, reply):  # as in `I'd go with the second`
        return _within_limits([best[0], *named[:1], *with_reason(best[0], reply), *named[1:]])
    passage = with_reason(best[0], reply)
    if has_reason(passage):
        return passage
    # A reason need not be marked as one. Then it is most likely what led up to the advice.
    return _within_limits([*passage, *reversed([one for one in said if one.number < best[0].number][-2:])])


def choice_in(reply: list[Sentence]) -> Passage:
    """Return a choice that the agent made in its work, if it says why."""
    for sentence in reversed(statements(reply)):
        if cues.CHOSE.search(sentence.text):
            passage = with_reason(sentence, [other for other in reply if other.paragraph == sentence.paragraph])
            if has_reason(passage):
                return passage
    return []


def has_reason(passage: Passage) -> bool:
    """Tell whether any of the sentences gives a reason."""
    return any(cues.REASON.search(sentence.text) for sentence in passage)


def with_reason(anchor: Sentence, reply: list[Sentence]) -> Passage:
    """Return a sentence with the one that it leans on, and those that best say why."""
    said = {sentence.number: sentence for sentence in statements(reply)}
    topic = topic_of([anchor])

    def weight(sentence: Sentence) -> float:
        distance = sentence.number - anchor.number
        is_beside = sentence.paragraph == anchor.paragraph or anchor.text.endswith(":")
        gives_reason = bool(cues.REASON.search(sentence.text) or cues.CAUSE.search(sentence.text))
        shared = min(2, len(topic & topic_of([sentence])))
        follows = is_beside and distance == 1
        return 1.5 * gives_reason + is_beside + 1.5 * follows + 0.6 * shared - 0.01 * abs(distance)

    others = sorted((sentence for sentence in said.values() if sentence != anchor), key=weight, reverse=True)
    passage = []
    for sentence in [anchor, *(other for other in others if weight(other) >= 1.9)]:
        passage.append(sentence)
        if cues.LEANS_BACK.match(sentence.text) and sentence.number - 1 in said:
            passage.append(said[sentence.number - 1])
    return _within_limits(passage)


def reason_for(topic: frozenset[str], reply: list[Sentence]) -> Passage:
    """Return what the agent said of something that the user then chose by name."""
    about = [sentence for sentence in statements(reply) if topic & topic_of([sentence])]
    if not about:
        return []
    best = max(about, key=lambda sentence: len(topic & topic_of([sentence])) + has_reason([sentence]))
    return with_reason(best, [sentence for sentence in reply if sentence.paragraph == best.paragraph])


def picked_option(text: str, reply: list[Sentence]) -> Passage:
    """Return the option of a reply that a text such as `go with the second` means, or nothing."""
    if not (pick := cues.PICKS.search(text)):
        return []
    name = next(filter(None, pick.groups())).lower()
    place = cues.ORDINALS.get(name) or _place_of(name)
    starts = _option_starts(reply)
    if not place or place > len(starts):
        return []
    start = starts[place - 1 if place > 0 else place]
    end = next((other.number for other in starts if other.number > start.number), reply[-1].number + 1)
    is_title = start.kind == "heading" or sum(other.paragraph == start.paragraph for other in reply) == 1
    reach = 2 if start.kind == "heading" else int(is_title and end <= reply[-1].number)
    body = [
        sentence
        for sentence in statements(reply)
        if start.number < sentence.number < end and sentence.paragraph <= start.paragraph + reach
    ]
    return _within_limits([start, *body[:1], *sorted(body[1:], key=lambda sentence: not has_reason([sentence]))])


def _place_of(label: str) -> int:
    return int(label) if label.isdecimal() else "abcde".find(label) + 1


def _option_starts(reply: list[Sentence]) -> Passage:
    """Return the first sentence of each option: those that are called so, or else the items of the likeliest list."""
    named = {sentence.label: sentence for sentence in reversed(reply) if sentence.is_option}
    if len(named) > 1:
        return [named[label] for label in sorted(named)]
    firsts = list({sentence.paragraph: sentence for sentence in reversed(reply)}.values())[::-1]
    announced = next((sentence.number for sentence in reply if cues.OPTIONS.search(sentence.text)), -1)
    for after in (announced, -1):
        later = [sentence for sentence in firsts if sentence.number > after]
        numbered: Passage = []
        for sentence in later:
            if sentence.label and _place_of(sentence.label) == len(numbered) + 1:
                numbered.append(sentence)
            elif sentence.label and numbered:
                break
        items = [sentence for sentence in later if sentence.kind == "item"]
        bullets = [item for place, item in enumerate(items) if item.paragraph == items[0].paragraph + place]
        if len(found := numbered or bullets) > 1:
            return found
    in_prose = re.compile(r"(?i)(?:the )?(?:first|second|third|other|one (?:way|option)|another|alternatively)\b")
    found = [sentence for sentence in reply if in_prose.match(sentence.text)]
    return found if len(found) > 1 else []


def result_in(message: list[Sentence], *, told: Passage) -> Passage:
    """Return a message's opening, the cause that it found, and how the checks went; but nothing that is `told`."""
    said = [sentence for sentence in statements(message) if sentence not in told]
    verdict = [sentence for sentence in said[:1] if words(sentence.text) in (["yes"], ["no"])]
    said = [sentence for sentence in said if len(words(sentence.text)) > (4 if sentence.text.endswith(":") else 1)]
    causes = [sentence for sentence in said if cues.CAUSE.search(sentence.text)]
    results = [sentence for sentence in said if cues.RESULT.search(sentence.text)]
    second = [sentence for sentence in said[1:2] if sentence.paragraph <= said[0].paragraph + (sentence.kind == "item")]
    second = [sentence for sentence in second if not re.match(r"`[^`]+`:", sentence.text)]  # one of a list of files
    return _within_limits([*said[:1], *verdict, *causes[:1], *results[-1:], *second])


def _within_limits(candidates: Passage) -> Passage:
    """Keep the first few, which matter most."""
    passage: Passage = []
    for sentence in dict.fromkeys(candidates):
        if len(passage) < _MOST_SENTENCES and len(quoted([*passage, sentence])) <= _LONGEST:
            passage.append(sentence)
    return passage
