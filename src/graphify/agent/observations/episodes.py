"""Follow each failure of a conversation to the run that passes, and work out what made the difference."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from graphify.agent.observations import Observation
from graphify.agent.observations.outputs import cause_in, error_signature, has_failed, has_passed, plain_output
from graphify.agent.observations.remedies import (
    PROBES,
    can_cure,
    can_matter,
    is_named_in,
    is_work_in_progress,
    leaves_the_code,
    may_cure,
    way_can_cure,
)
from graphify.agent.observations.retries import differences, is_narrower, is_retry
from graphify.agent.observations.runs import Command, commands_of, files_changed_by

_MAX_OPEN = 8  # failures that are followed at once
_MAX_GAP = 60  # observations after the last try, beyond which a pass says nothing of what was done in between
_REWRITES = ("--fix", "--write", "--update", "--snapshot-update")


class Try(NamedTuple):
    """One run of a command."""

    call: Observation
    command: Command


class Change(NamedTuple):
    """An edit to a `file`, or a `command` that changes things."""

    call: Observation
    file: str = ""
    command: Command | None = None


@dataclass
class Episode:
    """One error of one command, the tries that gave it, and what was changed until it went."""

    tries: list[Try]
    place: int  # of its last try, among the observations
    edited_before: list[str]  # since the command last passed
    later_calls: list[Observation] = field(default_factory=list)  # all since the failure, until the pass
    changes: list[Change] = field(default_factory=list)  # since the last try
    guesses: list[Change] = field(default_factory=list)  # since the last try, and of unknown effect
    in_vain: list[Change] = field(default_factory=list)  # the error came again after these
    next_error: Try | None = None  # the first run that failed otherwise
    changes_until_next: int = 0
    passing: Try | None = None
    is_side_effect: bool = False  # of a try at another error that was given up

    @property
    def failure(self) -> Observation:
        """The call that first gave the error."""
        return self.tries[0].call

    @property
    def command(self) -> Command:
        """The command that first gave the error."""
        return self.tries[0].command

    @cached_property
    def output(self) -> str:
        """What the failure printed."""
        return plain_output(self.failure.detail)

    @cached_property
    def cause(self) -> str:
        """The line that says what went wrong."""
        return cause_in(self.output)

    @cached_property
    def signature(self) -> str:
        """The error, in the form by which it is recognised."""
        return error_signature(self.output)

    @property
    def ways(self) -> list[str]:
        """How the passing run was started differently, as far as that can have cured it."""
        if not self.passing:
            return []
        ways = self._lasting_ways() if self.gave_way else self._differences(self.passing)
        return [way for way in ways if way_can_cure(way, cause=self.cause, files=self.files, steps=self.steps)]

    @property
    def gave_way(self) -> bool:
        """Whether it was cured before the pass, and another error took its place."""
        return bool(self.next_error and (self.changes_until_next or self._lasting_ways()))

    @property
    def remedies(self) -> list[Change]:
        """The changes that can have cured it. If the error names one of several packages, that is the one."""
        changes = self.changes[: self.changes_until_next] if self.gave_way else self.changes
        if not changes and self.passing and not self.next_error and not self._differences(self.passing):
            return self.guesses if len(self.guesses) == 1 else []
        installs = [change.command for change in changes if change.command and change.command.kind == "install"]
        named = [command for command in installs if is_named_in(command, self.cause)]
        return [change for change in changes if not named or change.command in named or change.command not in installs]

    @property
    def files(self) -> list[str]:
        """The files among the remedies."""
        return list(dict.fromkeys(change.file for change in self.remedies if change.file))

    @property
    def steps(self) -> list[str]:
        """The commands among the remedies."""
        return list(dict.fromkeys(change.command.in_full for change in self.remedies if change.command))

    @property
    def is_repair(self) -> bool:
        """Whether it has a known error and a fix that is worth knowing when that comes back."""
        if not self.passing or not self.cause or self.is_side_effect:
            return False
        if any(option.startswith(_REWRITES) for option in self.passing.command.options):
            return False
        if self.ways or self.steps:
            return True
        return bool(self.files) and not is_work_in_progress(
            before=self.edited_before, after=self.files, output=self.output
        )

    @property
    def calls(self) -> list[Observation]:
        """The observations that it draws on, in order."""
        parts: list[Try | Change] = [*self.tries, *self.in_vain, *self.remedies]
        parts += [self.passing] if self.passing else []
        return sorted(dict.fromkeys(part.call for part in parts), key=lambda call: call.time)

    def _differences(self, later: Try) -> list[str]:
        return differences(self.tries[-1].command, later.command, output=self.output)

    def _lasting_ways(self) -> list[str]:
        if not self.next_error or not self.passing:
            return []
        return [way for way in self._differences(self.next_error) if way in self._differences(self.passing)]

    def retry_in(self, call: Observation) -> Try | None:
        """Return the call's retry. If the failed line had several checks, any may have failed, so all must be run."""
        last = self.tries[-1]
        wanted = [command for command in commands_of(last.call) if command.is_check and command != last.command]
        retry = None
        for failed in [*wanted, last.command]:
            later = (command for command in reversed(commands_of(call)) if command.kind in ("run", "install"))
            found = (run for run in later if is_retry(failed, run, output=self.output, later_output=call.detail))
            if not (retry := next(found, None)):
                return None
        return Try(call, retry) if retry else None

    def note_changes(self, call: Observation, retry: Try | None) -> None:
        """Record what a call changed that can bear on the error. Of a retry's line, that is what came before it."""
        self.later_calls.append(call)
        commands = list(commands_of(call))
        if retry:
            done_before = [command.text for command in commands_of(self.tries[-1].call)]
            commands = [run for run in commands[: commands.index(retry.command)] if run.text not in done_before]
        elif has_failed(call):
            return
        self.changes += [Change(call, file=file) for file in files_changed_by(call) if can_matter(file, self.output)]
        for command in commands:
            is_other = command.name != self.command.name or command.kind == "install"
            if is_other and can_cure(command, cause=self.cause, output=self.output):
                self.changes.append(Change(call, command=command))
            elif is_other and may_cure(command, cause=self.cause):
                self.guesses.append(Change(call, command=command))


def episodes_in(calls: list[Observation]) -> list[Episode]:
    """Return the failures among a conversation's observations, in order."""
    episodes: list[Episode] = []
    unsolved: list[Episode] = []
    edited: dict[str, int] = {}  # the place of each file's last edit
    last_pass: dict[str, int] = {}  # by the command's name
    for place, call in enumerate(calls):
        commands = commands_of(call)
        unsolved = [episode for episode in unsolved if not episode.passing and place - episode.place <= _MAX_GAP]
        unsolved = [] if any(map(leaves_the_code, commands)) else unsolved[-_MAX_OPEN:]
        retries = [(episode, episode.retry_in(call)) for episode in unsolved]
        for episode, retry in retries:
            episode.note_changes(call, retry)
        retried = [(episode, retry) for episode, retry in retries if retry]
        edited.update(dict.fromkeys(files_changed_by(call), place))
        runs = [command for command in commands if command.kind in ("run", "install") and command.name not in PROBES]
        if not runs:
            continue
        if not has_failed(call):
            last_pass.update({run.name: place for run in runs if has_passed(call, run)})
            for file in _record_pass(retried):
                edited.pop(file, None)
        elif not _record_failure(retried, place):
            before = [file for file, edited_at in edited.items() if edited_at > last_pass.get(runs[-1].name, -1)]
            before = retried[0][0].edited_before + before if retried else before
            episodes.append(Episode([Try(call, runs[-1])], place=place, edited_before=before))
            unsolved.append(episodes[-1])
    return episodes


def _record_failure(retried: list[tuple[Episode, Try]], place: int) -> bool:
    """Record a failed retry. Tell whether its error is one that is followed already."""
    is_known = False
    for episode, retry in retried:
        episode.place = place
        if error_signature(retry.call.detail) in (episode.signature, ""):
            is_known = True
            episode.tries.append(retry)
            episode.in_vain += episode.changes
            episode.changes = []
            episode.guesses = []
            episode.next_error = None
        elif not episode.next_error:
            episode.next_error = retry
            episode.changes_until_next = len(episode.changes)
    return is_known


def _record_pass(retried: list[tuple[Episode, Try]]) -> list[str]:
    """Record a retry that did not fail. Return the files of the repairs that it completes."""
    passed = []
    for episode, retry in retried:
        failed = episode.tries[-1].command
        is_changed = episode.changes or differences(failed, retry.command, output=episode.output)
        # A test that only passes by itself is not mended.
        if has_passed(retry.call, retry.command) and (is_changed or not is_narrower(failed, retry.command)):
            episode.passing = retry
            passed.append(episode)
    given_up = [episode.next_error.call for episode in passed if episode.next_error and not episode.gave_way]
    for episode in passed:
        episode.is_side_effect = episode.failure in given_up
    return [file for episode in passed if episode.is_repair for file in episode.files]
