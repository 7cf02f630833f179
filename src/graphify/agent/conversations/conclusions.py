"""Choose what to quote of a conversation: for each subject, what was asked, what was decided and how it ended."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from graphify.agent.conversations import cues, passages
from graphify.agent.conversations.passages import Passage, quoted, topic_of
from graphify.agent.conversations.prose import Exchange, Sentence
from graphify.support.words import words

_MOST_SUBJECTS = 6
_MOST_DECISIONS = 8
_LOOK_BACK = 3  # replies in which the options may stand
_NEW_WORDS = 0.6  # the share of a prompt's words that must be new for it to open a subject
_DISCUSSION = 150  # words in the replies of a subject that is worth a note though nothing came of it


class Quote(NamedTuple):
    """Someone's words. A model's summary has no speaker."""

    speaker: str
    text: str


class Conclusions(NamedTuple):
    """The lines of a note. Each is one or two quotes."""

    asked: list[list[Quote]]
    decided: list[list[Quote]]
    outcome: list[list[Quote]]


class _Decision(NamedTuple):
    agents: Passage  # what the agent said for it
    users: Passage  # the words with which the user settled it
    is_advice: bool = False  # which the user has not answered

    def line(self) -> list[Quote]:
        agent = Quote("Claude advised" if self.is_advice else "Claude", quoted(self.agents))
        return [quote for quote in (agent, Quote("You", quoted(self.users))) if quote.text]


@dataclass
class _Subject:
    asked: Passage
    exchanges: list[Exchange] = field(default_factory=list)
    decisions: list[_Decision] = field(default_factory=list)

    @property
    def is_chore(self) -> bool:
        return len(self.exchanges) < 3 and _is_chore(self.asked)

    @property
    def has_substance(self) -> bool:
        """Whether something was decided, changed, found out or discussed at length."""
        if self.decisions or self.is_chore:
            return bool(self.decisions)
        answered = [sentence for exchange in self.exchanges for sentence in exchange.answered]
        if any(exchange.changed_files for exchange in self.exchanges):
            return bool(answered)
        if any(cues.CAUSE.search(sentence.text) for sentence in answered):
            return True
        asked_often = sum(_asks_something(exchange.said) for exchange in self.exchanges) > 1
        return asked_often and sum(len(words(sentence.text)) for sentence in answered) >= _DISCUSSION

    def outcome(self) -> list[Passage]:
        """The agent's fullest report of a change, and its last; or its answer, unless the decisions tell it."""
        told = [sentence for decision in self.decisions for sentence in decision.agents]

        def results(exchanges: list[Exchange]) -> list[Passage]:
            return list(filter(None, (passages.result_in(one.last_message, told=told) for one in exchanges)))

        worked = [exchange for exchange in self.exchanges if exchange.changed_files]
        if reports := results([one for one in worked if not _is_chore(one.said)] or worked):
            fullest = max(reports, key=lambda report: len(quoted(report)))
            is_worth_adding = reports[-1] != fullest and _is_news(reports[-1])
            return [fullest, reports[-1]] if is_worth_adding else [fullest]
        causes = [one for one in self.exchanges if any(cues.CAUSE.search(said.text) for said in one.last_message)]
        if causes or self.decisions:
            return results(causes)[-1:]
        answers = results([one for one in self.exchanges if _asks_something(one.said)])
        return answers[:1] + answers[1:][-1:]


def _is_news(report: Passage) -> bool:
    """Tell a report that may overturn an earlier one from that of a small adjustment."""
    text = quoted(report)
    return len(words(text)) > 8 or bool(cues.RESULT.search(text))


def conclusions_of(exchanges: list[Exchange]) -> Conclusions | None:
    """Return what to quote, or None for a conversation without substance."""
    subjects = [subject for subject in _subjects(exchanges) if subject.has_substance]
    if not subjects:
        return None
    # The first names the note. Of the others, those with a decision matter most, and then the latest.
    ranked = sorted(range(len(subjects)), key=lambda at: (at > 0, not subjects[at].decisions, -at))
    subjects = [subjects[at] for at in sorted(ranked[:_MOST_SUBJECTS])]
    decisions = [decision for subject in subjects for decision in subject.decisions]
    weighty = sorted(decisions, key=lambda one: passages.has_reason(one.agents + one.users))[-_MOST_DECISIONS:]
    outcomes = [outcome for subject in subjects for outcome in subject.outcome()]
    return Conclusions(
        asked=[[Quote("", quoted(subject.asked))] for subject in subjects if subject.asked],
        decided=[decision.line() for decision in decisions if decision in weighty],
        outcome=[[Quote("Claude", quoted(outcome))] for outcome in outcomes],
    )


def _subjects(exchanges: list[Exchange]) -> list[_Subject]:
    subjects: list[_Subject] = []
    for exchange in exchanges:
        said = exchange.said
        if subjects and (decision := _users_decision(said, subjects[-1])):
            _add(subjects[-1], decision)
            said = [sentence for sentence in said if sentence not in decision.users]
        if not subjects or _opens_subject(said, subjects[-1]):
            subjects.append(_Subject(_request_in(said)))
        subject = subjects[-1]
        subject.exchanges.append(exchange)
        if choice := passages.choice_in(exchange.answered):
            _add(subject, _Decision(choice, []))
        elif not exchange.changed_files and said == exchange.said:  # after a decision, the agent only repeats it
            advice = passages.advice_in(exchange.last_message)
            if passages.has_reason(advice):
                _add(subject, _Decision(advice, [], is_advice=True))
    return subjects


def _add(subject: _Subject, decision: _Decision) -> None:
    """Add a decision. It takes the place of the advice before it that nobody answered, if that is on the same point."""
    last = subject.decisions[-1] if subject.decisions else None
    shared = topic_of(last.agents) & topic_of(decision.agents + decision.users) if last else frozenset()
    if last and last.is_advice and (decision.users or len(shared) > 1):
        subject.decisions.pop()
    elif last and last.users and not decision.users and 2 * len(shared) >= len(topic_of(decision.agents)):
        return  # the agent reports what was agreed
    subject.decisions.append(decision)


def _users_decision(said: list[Sentence], subject: _Subject) -> _Decision | None:
    """Return what a prompt settles, with the agent's words that it agrees to."""
    stated = [one for one in said if not one.text.endswith(("?", "？")) and not cues.DOUBTS.search(one.text)]
    replies = [exchange.last_message for exchange in reversed(subject.exchanges[-_LOOK_BACK:])]
    if not stated:
        return None
    for sentence in stated[:3]:
        options = (passages.picked_option(sentence.text, reply) for reply in replies)
        if _picks(sentence.text) and (option := next(filter(None, options), None)):
            return _Decision(option, _with_own_reason(sentence, stated))

    refuses = bool(cues.REFUSES.match(said[0].text))
    agrees = stated[0] == said[0] and not refuses and bool(cues.AGREES.match(said[0].text))
    advice = [] if subject.exchanges[-1].changed_files else passages.advice_in(replies[0])
    answers = agrees or refuses or bool(advice) or said[0].text.lower().startswith("actually")
    for sentence in stated:
        if cues.DECIDES.search(sentence.text) or (answers and cues.INSTRUCTS.search(sentence.text)):
            own = _with_own_reason(sentence, stated)
            return _Decision([] if refuses else _support_for(sentence, own, advice, replies), own)
    is_only_agreement = len(stated) == len(said) or any(cues.NEW_SUBJECT.search(one.text) for one in said)
    if agrees and advice and is_only_agreement and not cues.SMALL_TALK.search(" ".join(said[0].text.split()[1:2])):
        return _Decision(advice, stated[:1] if _asks_something(stated[1:]) else stated[:2])
    if refuses and subject.decisions and subject.decisions[-1].is_advice:
        subject.decisions.pop()
    return None


def _picks(text: str) -> bool:
    """Tell whether a text chooses the option that it names, unlike `not the first one` and `the second one fails`."""
    if not (pick := cues.PICKS.search(text)):
        return False
    before = text[: pick.start()]
    if {"not", "don", "dont", "never", "skip", "drop"}.intersection(words(before)[-5:]):
        return False
    stands_alone = not before and not re.match(r" (?!please|then|sounds|it is|for now)[a-z]", text[pick.end() :])
    return stands_alone or bool(cues.CHOOSES.search(text[: pick.end()]))


def _support_for(choice: Sentence, own: Passage, advice: Passage, replies: list[list[Sentence]]) -> Passage:
    """Return the agent's words for what the user chose. Advice for something else would give the wrong reason."""
    topic = topic_of([choice]) - topic_of([choice._replace(text="ok okay yes let keep use go stick fine good sounds")])
    if advice and (not topic or topic & topic_of(advice[:1])):
        return advice
    if passages.has_reason(own):
        return []
    return next(filter(None, (passages.reason_for(topic, reply) for reply in replies)), [])


def _with_own_reason(choice: Sentence, stated: Passage) -> Passage:
    """Return the user's choice with a sentence beside it that may say why."""
    beside = [one for one in stated if abs(one.number - choice.number) == 1 and one.paragraph == choice.paragraph]
    beside = [one for one in beside if len(words(one.text)) > 3 and not cues.NEW_SUBJECT.search(one.text)]
    beside = [one for one in beside if not _is_chore([one])]
    return [choice, *sorted(beside, key=lambda one: not passages.has_reason([one]))[:1]]


def _opens_subject(said: list[Sentence], current: _Subject) -> bool:
    if not _asks_something(said):
        return False
    if not _asks_something(current.asked) or any(cues.NEW_SUBJECT.search(sentence.text) for sentence in said):
        return True
    if cues.FOLLOWS_UP.match(said[0].text):
        return False
    last = current.exchanges[-1]
    known = topic_of([*current.asked, *last.said, *last.last_message])
    topic = topic_of(said)
    is_settled = last.changed_files or bool(current.decisions and not current.decisions[-1].is_advice)
    # While a question is open, a prompt is about it unless they have nothing in common.
    return len(topic - known) >= (_NEW_WORDS if is_settled else 1) * len(topic)


def _asks_something(said: list[Sentence]) -> bool:
    return len(topic_of(said)) >= 3 and not _is_chore(said)


def _is_chore(said: list[Sentence]) -> bool:
    texts = [cues.OPENING.sub("", sentence.text) for sentence in said]
    return all(not text or cues.CHORE.match(text) for text in texts)


def _request_in(said: list[Sentence]) -> Passage:
    """Return a prompt's opening and its question, or else its first two sentences, without greetings."""
    said = [sentence for sentence in said if len(words(cues.OPENING.sub("", sentence.text))) > 1]
    said = [one for one in said if len(words(one.text)) > 3 or not cues.NEW_SUBJECT.search(one.text)]
    questions = [sentence for sentence in said[1:] if sentence.text.endswith(("?", "？"))]
    return [*said[:1], *(questions[:1] or said[1:2])]
