"""Make the offers for the prompt hook, which must not keep the user waiting. No word of the prompt is stored."""

import re
import time
from typing import TYPE_CHECKING

from graphify.agent.capture.prompts import captures_in
from graphify.agent.offers.subject import subject_of
from graphify.agent.session import HookLog, Session

if TYPE_CHECKING:
    from graphify.agent.offers.choosing import Offer

_SECONDS = 3.0  # for the whole hook, on a machine that is very busy; at 4 it would end without a word
_LOG = HookLog("UserPromptSubmit")


def offer_notes(session: Session, prompt: str, *, prompt_id: str, told: str, started: float) -> tuple[str, str] | None:
    """Return what to tell the agent and the user, if any note bears on the prompt.

    `told` is what the agent is told of this prompt's captures. They come with their nearest rules, so their words are
    not looked up again. The hook `started` at that `time.monotonic()`.
    """
    try:
        if ids := re.findall(r"\bm[0-9a-f]{10}\b", told) if told else None:
            from graphify.agent.shown import record_shown

            record_shown(session, dict.fromkeys(ids, "capture"))
        subject = subject_of(prompt, but=[capture.trigger for capture in captures_in(prompt)] if told else ())
        if not subject:
            return None
        return _offer(session, subject, prompt_id=prompt_id, has_captured=bool(ids), deadline=started + _SECONDS)
    except Exception as error:  # what else the hook has to say must still be said
        _LOG.failure(error)
        return None


def _offer(
    session: Session, subject: str, *, prompt_id: str, has_captured: bool, deadline: float
) -> tuple[str, str] | None:
    from graphify.agent.jobs import digest_of
    from graphify.agent.shown import in_view, record_shown
    from graphify.settings import vault_settings

    if not session.root.is_dir() or not vault_settings(session.root).prompt_offers:
        return None
    if not has_captured:  # after a capture, the worker is at it
        from graphify.agent.indexing import catch_up_if_quick

        catch_up_if_quick(session)
    offers = _choose_in_time(session, subject, in_view(session), has_captured=has_captured, deadline=deadline)
    if not offers:
        return None
    from graphify.agent.offers.choosing import for_agent, for_user

    if session.is_off_record(prompt_id):  # even a path would tell what was said
        record_shown(session, {digest_of(offer.id): "off the record" for offer in offers})
    else:
        new = record_shown(session, {offer.id: offer.kind for offer in offers})
        offers = [offer for offer in offers if offer.id in new]
    return (for_agent(offers), for_user(offers)) if offers else None


def _choose_in_time(
    session: Session, subject: str, shown: set[str], *, has_captured: bool, deadline: float
) -> list["Offer"]:
    from contextvars import copy_context
    from threading import Thread

    from graphify.agent.indexing import FEW_FILES
    from graphify.agent.jobs import digest_of
    from graphify.agent.offers.choosing import offers_for
    from graphify.index.database import Index, peek
    from graphify.index.narrowing import narrowed
    from graphify.memory.reader import Reader, seen_from

    offers: list[Offer] = []

    def is_shown(key: str) -> bool:
        return key in shown or digest_of(key) in shown

    def choose(index: Index) -> None:
        with index.transaction(), narrowed(index):
            reader = Reader(session.root, index, session.folder)
            has_time = not has_captured or index.file_count() <= FEW_FILES  # or the capture has used half of it
            offers.extend(offers_for(reader, subject, is_shown=is_shown, use_model=has_time))

    def work() -> None:
        try:
            with seen_from(session.root, session.folder):
                peek(session.root, choose)
        except Exception as error:
            _LOG.failure(error)

    thread = Thread(target=copy_context().run, args=[work], daemon=True)
    thread.start()
    thread.join(deadline - time.monotonic())
    return list(offers)
