"""Choose what to quote of a conversation: for each subject, what was asked, what was decided and how it ended."""

from dataclasses import dataclass, field
from typing import NamedTuple

from graphify.agent.conversations import cues, passages
from graphify.agent.conversations.decisions import Decision, change_of_mind, has_objection, takes_back, users_decision
from graphify.agent.conversations.passages import Passage, quoted, topic_of
from graphify.agent.conversations.prose import Exchange, Sentence
from graphify.support.words import words

_MOST_SUBJECTS = 6
_MOST_DECISIONS = 8
_NEW_WORDS = 0.6  # the share of a prompt's words that must be new for it to open a subject
_SHARED_WORDS = 2  # by which a reply shows that it is still about the open question
# The words in the replies that make a subject worth a note, though nothing was changed or decided
_JUDGEMENT = 25  # asked whether to do something
_DISCUSSION = 80  # asked more than once
_EXPLANATION = 200


class Quote(NamedTuple):
    """Someone's words. A model's summary has no speaker."""

    speaker: str
    text: str


class Conclusions(NamedTuple):
    """The lines of a note. Each is one or two quotes."""

    asked: list[list[Quote]]
    decided: list[list[Quote]]
    outcome: list[list[Quote]]


@dataclass
class _Subject:
    asked: Passage
    exchanges: list[Exchange] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    decided_at: int = -1  # the exchange in which the user last decided something

    def take_decision(self, said: list[Sentence]) -> Decision | None:
        """Add what the next prompt settles, if anything. A decision that it withdraws at once is dropped."""
        decision = users_decision(said, self.exchanges)
        last = next((one for one in reversed(self.decisions) if one.users), None)
        if last and not decision:
            decision = change_of_mind(said, question=self.asked, decided=last)
        if not decision:
            return None
        if last and takes_back(said) and 0 < self.decided_at == len(self.exchanges) - 1:
            self.decisions.remove(last)
            self.exchanges[-1] = self.exchanges[-1]._replace(answered=[], last_message=[])  # its report is outdated
        self.add(decision)
        self.decided_at = len(self.exchanges)
        return decision

    def add(self, decision: Decision) -> None:
        """Add a decision. It takes the place of unanswered advice before it, if that is on the same point."""
        last = self.decisions[-1] if self.decisions else Decision([], [])
        shared = topic_of(last.agents + last.users) & topic_of(decision.agents)
        if last.users and not decision.users and 2 * len(shared) >= len(topic_of(decision.agents[:1])):
            return  # the agent repeats what was agreed
        if decision.users or len(shared) > 1:
            self.drop_advice()
        self.decisions.append(decision)

    def drop_advice(self) -> None:
        """Drop the last decision, if it is only advice."""
        if self.decisions and self.decisions[-1].is_advice:
            self.decisions.pop()

    @property
    def is_chore(self) -> bool:
        return bool(self.asked) and len(self.exchanges) < 3 and _is_chore(self.asked)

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
        fewest = _JUDGEMENT if _weighs_something(self.asked) else _DISCUSSION if asked_often else _EXPLANATION
        return bool(self.asked) and sum(len(words(sentence.text)) for sentence in answered) >= fewest

    def outcome(self) -> list[Passage]:
        """The agent's fullest report of a change, and its last; or its answer, unless the decisions tell it."""
        told = [sentence for decision in self.decisions for sentence in decision.agents]

        def results(exchanges: list[Exchange]) -> list[Passage]:
            return list(filter(None, (passages.result_in(one.last_message, told=told) for one in exchanges)))

        worked = [exchange for exchange in self.exchanges if exchange.changed_files]
        if reports := results([one for one in worked if not _is_chore(one.said)] or worked):
            fullest = max(reports, key=lambda report: len(quoted(report)))
            is_worth_adding = reports[-1] != fullest and _is_news(reports[-1])
            diagnosis = results([one for one in self._diagnosis() if not one.changed_files])
            return [*diagnosis, fullest, reports[-1]] if is_worth_adding else [*diagnosis, fullest]
        causes = [one for one in self.exchanges if _gives_cause(one)]
        if causes or self.decisions:
            return results(causes)[-1:]
        answers = results([one for one in self.exchanges if _asks_something(one.said)])
        return answers[:1] + answers[1:][-1:]

    def _diagnosis(self) -> list[Exchange]:
        """The last exchange that gives a cause, or else the one that answers an opening `why`."""
        if causes := [exchange for exchange in self.exchanges if _gives_cause(exchange)]:
            return causes[-1:]
        return self.exchanges[:1] if any(cues.ASKS_WHY.search(sentence.text) for sentence in self.asked) else []


def _gives_cause(exchange: Exchange) -> bool:
    return any(cues.CAUSE.search(sentence.text) for sentence in exchange.last_message)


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
        decided=[_line_of(decision) for decision in decisions if decision in weighty],
        outcome=[[Quote("Claude", quoted(outcome))] for outcome in outcomes],
    )


def _line_of(decision: Decision) -> list[Quote]:
    agents = Quote("Claude advised" if decision.is_advice else "Claude", quoted(decision.agents))
    return [quote for quote in (agents, Quote("You", quoted(decision.users))) if quote.text]


def _subjects(exchanges: list[Exchange]) -> list[_Subject]:
    subjects = [_Subject([])]
    for exchange in exchanges:
        said = exchange.said
        subject = subjects[-1]
        decision = subject.take_decision(said) if subject.asked else None
        if decision:
            said = [sentence for sentence in said if sentence not in decision.users]
        elif said and cues.REFUSES.match(said[0].text):
            subject.drop_advice()
        if _opens_subject(said, exchange.last_message, subject, after_decision=decision is not None):
            subject = _Subject(_request_in(said))
            subjects.append(subject)
            if stated := users_decision([sentence for sentence in said if sentence not in subject.asked], []):
                subject.add(stated)
        subject.exchanges.append(exchange)
        for question, answer in exchange.choices:
            subject.add(Decision(question, answer))
        if choice := passages.choice_in(exchange.answered):
            subject.add(Decision(choice, []))
        elif advice := _advice_in(exchange, subject):
            if has_objection(said):  # so this is the agent's second thought
                subject.drop_advice()
            subject.add(Decision(advice, [], is_advice=True))
    return subjects


def _advice_in(exchange: Exchange, subject: _Subject) -> Passage:
    """Return advice that was asked for. A report or a look-up often ends with a tip, which concludes nothing."""
    advice = passages.advice_in(exchange.last_message)
    if not advice or _weighs_something([*subject.asked, *exchange.said]):
        return advice
    is_own = cues.OWN_VIEW.search(advice[0].text)
    return advice if is_own and passages.has_reason(advice) and not exchange.changed_files else []


def _weighs_something(said: list[Sentence]) -> bool:
    return any(cues.WEIGHS.search(sentence.text) for sentence in said)


def _opens_subject(said: list[Sentence], reply: list[Sentence], current: _Subject, *, after_decision: bool) -> bool:
    if not current.asked and said:
        return True
    if not _asks_something(said):
        return False
    if not _asks_something(current.asked) or any(cues.NEW_SUBJECT.search(sentence.text) for sentence in said):
        return True
    if after_decision or cues.FOLLOWS_UP.match(said[0].text):
        return False
    last = current.exchanges[-1]
    known = topic_of([*current.asked, *last.said, *last.last_message])
    topic = topic_of(said)
    is_settled = last.changed_files or bool(current.decisions and not current.decisions[-1].is_advice)
    if not is_settled and len(topic_of(reply) & topic_of(current.asked)) >= _SHARED_WORDS:
        return False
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
    questions = [sentence for sentence in said[1:] if sentence.is_question]
    return [*said[:1], *(questions[:1] or said[1:2])]
