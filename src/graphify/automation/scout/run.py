"""The scout's run: fetch, drop what was seen, rank, write, and only then remember the feeds' validators."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import httpx

from graphify.automation.research_note import as_text, write_research
from graphify.automation.scout.fetch import fetch
from graphify.automation.scout.items import FeedItem, digest, parse
from graphify.automation.scout.ranking import Scored, score_items, triaged
from graphify.automation.scout.state import KnownItems, ScoutState, WrittenItem
from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.index.refresh import check_folder, read_index
from graphify.memory.filenames import kebab
from graphify.memory.writer import Writer, write
from graphify.models.chat import Chat, ChatUnavailable, chat_for
from graphify.settings import user_settings, vault_settings
from graphify.support import feedback
from graphify.support.folders import user_folder
from graphify.support.locks import locked

_SHORTLIST = 3  # times as many items as are wanted go to the triage model


@dataclass(frozen=True)
class Feed:
    """How the reading of one feed went."""

    topic: str
    name: str
    status: Literal["read", "unchanged", "failed"]
    new: int = 0
    problem: str = ""


@dataclass(frozen=True)
class ScoutedItem:
    """An item of a feed that bears on the vault."""

    topic: str
    title: str
    source: str
    score: float
    related: list[str]
    path: str | None  # None in a dry run


@dataclass(frozen=True)
class Scouted:
    """The best new items, and the feeds that were asked."""

    items: list[ScoutedItem]
    feeds: list[Feed]


def scout(root: Path, topics: list[str], k: int, dry_run: bool = False) -> Scouted:
    """Read the feeds and write up to `k` notes for each of these topics, or for every topic if none is given."""
    check_folder(root)
    wanted = _feeds_of(topics)
    chat = chat_for("triage")
    with nullcontext() if dry_run else locked(root, "scout", timeout=0):
        return _Run(root, chat).scout(wanted, k, dry_run)


def _feeds_of(topics: list[str]) -> dict[str, list[str]]:
    feeds = user_settings().feeds
    file = user_folder("config") / "config.toml"
    if not any(feeds.values()):
        raise GraphifyError(f'{file}: has no feeds; under [feeds], add a line such as databases = ["https://…"]')
    if not all(map(kebab, feeds)):
        raise GraphifyError(f"{file}: a topic under [feeds] needs a letter or a digit in its name")
    for topic in topics:
        if kebab(topic) not in map(kebab, feeds):
            raise GraphifyError(f"{file}: has no topic {topic!r}; there are {', '.join(feeds)}")
    return {topic: feeds[topic] for topic in feeds if not topics or kebab(topic) in map(kebab, topics)}


class _Run:
    def __init__(self, root: Path, chat: Chat | None) -> None:
        self._root = root
        self._chat = chat
        self._settings = vault_settings(root)
        self._state = ScoutState(root)
        self._new: list[tuple[str, FeedItem]] = []  # with its topic
        self._read: list[tuple[str, dict[str, str], list[str]]] = []  # for the state, once the notes are written

    def scout(self, wanted: dict[str, list[str]], k: int, dry_run: bool) -> Scouted:
        listed = [(topic, number, url.strip()) for topic in wanted for number, url in enumerate(wanted[topic], 1)]
        feeds = [self._read_feed(*feed) for feed in feedback.track(listed, "Reading feeds", len(listed))]
        chosen = self._choose(list(wanted), k) if self._new else []
        if dry_run:
            return Scouted([_scouted_item(topic, scored, None) for topic, scored in chosen], feeds)
        paths: dict[int, str] = {}

        def write_all(writer: Writer) -> None:
            for at, (topic, scored) in enumerate(chosen):
                paths[at] = paths.get(at) or self._write(writer, topic, scored)  # a damaged index repeats the turn

        if chosen:
            write(self._root, write_all, folder=self._root)
        for read in self._read:
            self._state.judged(*read)
        self._state.save()
        return Scouted([_scouted_item(topic, scored, paths[at]) for at, (topic, scored) in enumerate(chosen)], feeds)

    def _read_feed(self, topic: str, number: int, address: str) -> Feed:
        key, host = _key_and_host(topic, address)
        name = f"feed {number} of {topic} ({host})" if host else f"feed {number} of {topic}"
        seen = self._state.of_feed(key)
        try:
            if not (fetched := fetch(address, seen.validators)):
                return Feed(topic, name, "unchanged")
            items, is_whole = parse(fetched, address, self._settings.redact_contacts)
        except GraphifyError as error:
            feedback.warn(f"{name}: {error}")
            return Feed(topic, name, "failed", problem=str(error))
        problem = "" if is_whole else "is not well-formed XML, so items may be missing"
        if problem:
            feedback.warn(f"{name}: {problem}")
        new = [(topic, item) for item in items if seen.marks.keys().isdisjoint(item.marks)]
        self._new += new
        self._read.append((key, fetched.validators, [mark for item in items for mark in item.marks]))
        return Feed(topic, name, "read", len(new), problem)

    def _choose(self, topics: list[str], k: int) -> list[tuple[str, Scored]]:
        def rank(index: Index) -> tuple[dict[int, Scored], KnownItems]:
            scored = score_items(index, self._root, self._settings, [item for _, item in self._new])
            return scored, KnownItems(index, self._settings, self._state.written)

        scored, repeats = read_index(self._root, rank)
        chosen: list[tuple[str, Scored]] = []
        for topic in topics:
            ours = sorted((scored[at] for at in scored if self._new[at][0] == topic), key=lambda scored: -scored.score)
            best = repeats.first_new(ours, k * _SHORTLIST if self._chat else k)
            for winner in self._triaged(topic, best)[:k]:
                repeats.add(winner.item)
                chosen.append((topic, winner))
        return chosen

    def _triaged(self, topic: str, closest: list[Scored]) -> list[Scored]:
        if not self._chat:
            return closest
        ranked, error = triaged(self._chat, topic, closest)
        if error:
            feedback.warn(f"{error}; so the remaining items are ranked by closeness alone")
        if isinstance(error, ChatUnavailable):
            self._chat = None
        return ranked

    def _write(self, writer: Writer, topic: str, scored: Scored) -> str:
        """Write an item's note. The state names it first, so the next run can tell whether a stopped run wrote it."""
        state = self._state
        earlier = self._state.written
        record = WrittenItem(scored.item.keys, scored.item.title, state.today, "")

        def announce(path: str) -> None:
            state.written = [*earlier, record._replace(pending=path)]
            state.save()

        path = _write_note(writer, topic, scored, announce)
        state.written = [*earlier, record]
        return path


def _key_and_host(topic: str, address: str) -> tuple[str, str]:
    """Return a feed's key in the state, and the part of its address that may be shown."""
    try:
        url = httpx.URL(address)
        key = digest(kebab(topic), str(url.copy_with(userinfo=b"")))
        # With a slash in a password, what passes for the host is the user's name.
        is_host = url.userinfo or "@" not in address.replace("/@", "")
        return key, url.host if is_host else ""
    except (httpx.InvalidURL, ValueError):
        return "", ""


def _scouted_item(topic: str, scored: Scored, path: str | None) -> ScoutedItem:
    related = [hit.path for hit in scored.notes]
    return ScoutedItem(topic, scored.item.title, scored.item.address, scored.score, related, path)


def _write_note(writer: Writer, topic: str, scored: Scored, before: Callable[[str], None]) -> str:
    """Write an item as a research note. `before` gets the path just before the note is written."""
    item = scored.item
    title, summary, site = (writer.clean(text, passive=True) for text in (item.title, item.summary, item.site))
    paragraphs = [f"# {as_text(title)}"]
    if summary:
        paragraphs.append(f"> [!quote] From a feed, and not checked\n> {as_text(summary)}")
    address = f"<{item.address}>" if item.address else ""
    if source := f"{as_text(site)} {address}".strip():
        paragraphs.append(f"Source: {source}")
    if links := [writer.link(hit.path) for hit in scored.notes if set("#^|[]").isdisjoint(hit.path)]:
        paragraphs.append(f"Related: {', '.join(links)}")
    properties = {"topic": topic, "published": item.published or None, "source": item.address or None}
    return write_research(writer, kebab(topic), title, properties, paragraphs, before)
