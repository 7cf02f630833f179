"""Tell what a prompt settles: it picks an option, agrees to advice, or states a choice of its own."""

import re
from typing import NamedTuple

from graphify.agent.conversations import cues, passages
from graphify.agent.conversations.passages import Passage, topic_of
from graphify.agent.conversations.prose import Exchange, Sentence
from graphify.memory.duplicates import subject_words
from graphify.support.words import words

_LOOK_BACK = 3  # replies in which the options may stand
_ONLY_AGREEING = "ok okay yes right let keep use go stick fine good sounds"


class Decision(NamedTuple):
    """Something that was settled, in the words of those who settled it."""

    agents: Passage
    users: Passage
    is_advice: bool = False  # which the user has not answered


def users_decision(said: list[Sentence], earlier: list[Exchange]) -> Decision | None:
    """Return what a prompt settles, with the agent's words that it agrees to. `earlier` turns are on its subject."""
    stated = [one for one in said if not one.is_question and not cues.DOUBTS.search(one.text)]
    replies = [exchange.last_message for exchange in reversed(earlier[-_LOOK_BACK:])]
    if not stated:
        return None
    for sentence in filter(_picks_option, stated[:3]):
        for reply in replies:
            if option := passages.picked_option(sentence.text, reply):
                return Decision(option, _with_own_reason(sentence, stated))

    opening = said[0].text
    refuses = bool(cues.REFUSES.match(opening))
    agrees = said[0] in stated and not refuses and bool(cues.AGREES.match(opening))
    is_report = not earlier or earlier[-1].changed_files
    advice = [] if is_report else passages.advice_in(replies[0])
    answers = refuses or opening.lower().startswith("actually") or (not is_report and (agrees or bool(advice)))
    for sentence in stated:
        if cues.DECIDES.search(sentence.text) or (answers and cues.INSTRUCTS.search(sentence.text)):
            own = _with_own_reason(sentence, stated)
            return Decision([] if refuses else _support_for(sentence, advice, replies), own)
    if agrees and advice and not has_objection(said) and not cues.ONLY_THANKS.match(opening):
        return Decision(advice, stated[:1])
    return None


def change_of_mind(said: list[Sentence], *, question: Passage, decided: Decision) -> Decision | None:
    """Return a prompt's words if they overturn what was `decided` on a `question`, however they put the new choice."""
    stated = [one for one in said[:3] if not one.is_question and not cues.DOUBTS.search(one.text)]
    if not stated or stated[0] != said[0]:
        return None
    alternatives = topic_of(question) - topic_of(decided.users + decided.agents[:1])
    names_alternative = bool(cues.WEIGHS.search(question[-1].text) and alternatives & topic_of(stated))
    if takes_back(said) or (cues.RECONSIDERS.search(said[0].text) and names_alternative):
        return Decision([], stated)
    return None


def takes_back(said: list[Sentence]) -> bool:
    """Tell whether a prompt opens by withdrawing something, as `scrap that` does."""
    return bool(said and not said[0].is_question and cues.REVERSES.search(said[0].text))


def has_objection(said: list[Sentence]) -> bool:
    """Tell whether a prompt opens with a doubt or a `but`, as `ok, but that won't work` does."""
    return any(cues.OBJECTS.search(sentence.text) or cues.DOUBTS.search(sentence.text) for sentence in said[:2])


def _picks_option(sentence: Sentence) -> bool:
    """Tell whether it chooses the option that it names, unlike `not the first one` and `the second one fails`."""
    if not (pick := cues.PICKS.search(sentence.text)):
        return False
    before, after = sentence.text[: pick.start()], sentence.text[pick.end() :]
    if {"not", "don", "dont", "never", "skip", "drop"}.intersection(words(before)[-5:]):
        return False
    stands_alone = not before and not re.match(r" (?!please|then|sounds|it is|for now)[a-z]", after)
    return stands_alone or bool(cues.CHOOSES.search(before + pick[0]))


def _support_for(choice: Sentence, advice: Passage, replies: list[list[Sentence]]) -> Passage:
    """Return the agent's words for what the user chose. Advice for something else would give the wrong reason."""
    topic = topic_of([choice]) - subject_words(_ONLY_AGREEING)
    if advice and (not topic or topic & topic_of(advice[:1])):
        return advice
    reasons = (passages.reason_for(topic, reply) for reply in replies)
    return next(filter(passages.has_reason, reasons), [])


def _with_own_reason(choice: Sentence, stated: Passage) -> Passage:
    """Return the user's choice with a sentence beside it that may say why."""
    beside = [
        one
        for one in stated
        if abs(one.number - choice.number) == 1
        and one.paragraph == choice.paragraph
        and len(words(one.text)) > 3
        and not cues.NEW_SUBJECT.search(one.text)
        and not cues.CHORE.match(one.text)
    ]
    return [choice, *sorted(beside, key=lambda one: not passages.has_reason([one]))[:1]]
