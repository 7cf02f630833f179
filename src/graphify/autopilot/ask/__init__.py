"""Answer a question from the notes, and cite them. See `docs/guides/find-notes.md`."""

from pathlib import Path

from graphify import feedback
from graphify.autopilot.ask.answer import Answer, quoted, written
from graphify.autopilot.ask.questions import log_question
from graphify.index.reading import read_index
from graphify.models.chat import ChatError, chat_for
from graphify.recall.evidence import Evidence, find_evidence
from graphify.recall.meaning import meaning_of
from graphify.recall.rank import Question, question_for

_NOTES = 6


def ask(root: Path, text: str, project: str | None = None, use_model: bool = True) -> Answer:
    question = question_to_answer(root, text, project)
    evidence = read_index(root, lambda index: find_evidence(index, question, meaning_of(index, root, question.query)))
    return answer_from(root, question, evidence, use_model)


def question_to_answer(root: Path, text: str, project: str | None = None) -> Question:
    return question_for(root, text, k=_NOTES, project=project)


def answer_from(root: Path, question: Question, evidence: Evidence, use_model: bool = True) -> Answer:
    answer = None
    if use_model and evidence.passages and (chat := chat_for("answer")):
        try:
            answer = written(chat, question.query, evidence)
        except ChatError as error:
            feedback.warn(f"{error}; so the notes are quoted")
    answer = answer or quoted(evidence)
    log_question(root, question.query, answer)
    return answer
