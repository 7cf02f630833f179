"""From waiting observations to results: a summary for each chunk, and what is to become of it."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import blake2b

from graphify.models.chat import Chat, ChatError, ChatUnavailable
from graphify.nightly import by_model, by_rules
from graphify.nightly.chunks import Chunk, Stretch
from graphify.nightly.repeats import Repeats
from graphify.nightly.store import KEPT, Outcome, Result, Summary
from graphify.settings import VaultSettings

_MODEL_HOURS = 3  # then the rest waits, so that a slow model is not still at work in the morning


class Compressor:
    """Counts why chunks were left waiting, in `failures`."""

    def __init__(self, settings: VaultSettings, repeats: Repeats, chat: Chat | None) -> None:
        self._settings, self._repeats, self._chat = settings, repeats, chat
        self.failures: Counter[str] = Counter()

    def results(self, stretches: Iterable[Stretch]) -> Iterator[list[Result]]:
        """In groups, each of which is to be settled whole."""
        if self._chat:
            yield from self._by_model(self._chat, (chunk for stretch in stretches for chunk in stretch.chunks))
            return
        group: list[Result] = []
        for stretch in stretches:
            if summaries := by_rules.summarise(stretch):
                group += map(self._result, stretch.chunks, summaries)
            if len(group) >= 100:
                yield group
                group = []
        yield group

    def _by_model(self, chat: Chat, chunks: Iterable[Chunk]) -> Iterator[list[Result]]:
        end = time.monotonic() + _MODEL_HOURS * 3600
        for chunk in chunks:
            try:
                if time.monotonic() > end:
                    raise ChatUnavailable(f"{chat.name} has been at work for {_MODEL_HOURS} hours")
                yield [self._result(chunk, by_model.summarise(chat, chunk))]
            except ChatError as error:
                self.failures[str(error)] += 1
                if isinstance(error, ChatUnavailable):
                    return

    def _result(self, chunk: Chunk, summary: Summary | None) -> Result:
        first = chunk[0]
        outcome: Outcome = "digest"
        if not summary or summary.importance < self._settings.importance_min:
            outcome = "dropped"
        else:
            verdict = self._repeats.judge(first.project, summary)
            if verdict == "duplicate":
                outcome = "duplicate"
            elif verdict == "new" and summary.importance >= self._settings.obsidian_importance_min:
                outcome = "note"
        own_id, kept = "m" + blake2b(first.id.encode(), digest_size=5).hexdigest(), summary if outcome in KEPT else None
        return Result(own_id, first.project, chunk[-1].time, [one.id for one in chunk], outcome, kept)
