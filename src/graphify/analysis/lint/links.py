"""Check links: those that lead nowhere, to no such place in a note, or to one of several notes."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from functools import cache

from graphify.analysis.lint.anchors import Anchors
from graphify.analysis.lint.findings import LinkRepair, Problem
from graphify.analysis.lint.placeholders import has_placeholder
from graphify.analysis.lint.properties import meant_aliases
from graphify.analysis.lint.suggestions import Suggestion, suggest_files
from graphify.analysis.lint.survey import Survey
from graphify.index.queries.graph import IndexedLink
from graphify.notes.paths import is_file, kind_of, title_of
from graphify.notes.resolve import Resolver, lookup_name

_MANY_NOTES = 3


def link_problems(survey: Survey) -> Iterator[Problem]:
    """Yield the problems of the vault's links."""
    links = [link for link in survey.index.written_links() if not has_placeholder(link.written + link.subpath)]
    maps = Resolver(survey.generated)
    links = [link for link in links if is_file(link.target) or not maps.resolve(link.written, link.source)]
    checker = _Checker(survey)
    yield from checker.broken([link for link in links if not is_file(link.target)])
    resolved = [link for link in links if is_file(link.target)]
    yield from _with_shared_causes([problem for link in resolved for problem in checker.missing_anchors(link)])
    for link in resolved:
        yield from checker.ambiguous(link)


def _with_shared_causes(problems: list[Problem]) -> Iterator[Problem]:
    """Make one cause of a heading that many notes lack. Such links come from one template, or one habit."""
    notes_lacking = Counter(cause.partition("#")[2] for cause in {problem.cause for problem in problems})
    for problem in problems:
        anchor = problem.cause.partition("#")[2]
        yield problem._replace(cause=f"#{anchor}") if notes_lacking[anchor] >= _MANY_NOTES else problem


class _Checker:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._anchors = cache(self._read_anchors)
        self._candidates = cache(Resolver(survey.visible_files).candidates)

    def broken(self, links: list[IndexedLink]) -> Iterator[Problem]:
        """Yield a problem for each of these unresolved links, unless it stands for a tag."""
        survey = self._survey
        links = [link for link in links if not survey.graph.is_wiki_link_tag(link.target)]
        suggestions = suggest_files(survey.root, survey.index, links, survey.all_files, meant_aliases(survey))
        with_hash = {lookup_name(path): path for path in sorted(survey.visible_files) if "#" in path}
        spelled: dict[str, str] = {}  # one spelling for each missing note
        for link in sorted(links):
            cause = f"[[{spelled.setdefault(link.target, link.written)}]]"
            message = f"[[{link.written}]] leads nowhere"
            problem = Problem(link.source, link.line, "broken-link", message, subject=link.target, cause=cause)
            suggestion = suggestions.get(link)
            if path := with_hash.get(lookup_name(link.written + link.subpath)):
                message = f"[[{link.written}{link.subpath}]] cannot reach {path}; take the `#` out of that file's name"
                yield problem._replace(message=message, cause=path)
            elif suggestion and suggestion.path in survey.visible_files:
                yield self._with_suggestion(problem, link, suggestion)
            else:
                yield problem._replace(is_hint=_may_be_unwritten(link))

    def _with_suggestion(self, problem: Problem, link: IndexedLink, suggestion: Suggestion) -> Problem:
        if suggestion.moved_from:
            problem = problem._replace(cause=f"{suggestion.moved_from}/ is now {posixpath.dirname(suggestion.path)}/")
        # In a template, a relative link starts wherever the new note is put.
        is_unplaced = link.source in self._survey.templates and link.written.startswith(("./", "../"))
        if suggestion.is_certain and not is_unplaced:
            subpath = self._mended_subpath(suggestion.path, link.subpath)
            problem = problem._replace(repair=LinkRepair(link.written, link.subpath, suggestion.path, subpath))
        return problem._replace(suggestion=suggestion.path)

    def missing_anchors(self, link: IndexedLink) -> Iterator[Problem]:
        """Yield a problem for each heading or block that the link names and its note lacks."""
        if not link.subpath or (anchors := self._anchors(link.target)) is None:
            return
        for part in filter(str.strip, link.subpath.split("#")):
            if anchors.has(part):
                continue
            what = "block" if part.startswith("^") else "heading"
            meant = anchors.meant_by(part)
            repair = LinkRepair(link.written, link.subpath, None, self._mended_subpath(link.target, link.subpath))
            place = f"{link.target if link.written else ''}#{part.lower()}"  # a note's links to itself may be copies
            may_be_filled_in = not meant and link.target in self._survey.templates
            yield Problem(
                link.source,
                link.line,
                f"missing-{what}",
                f"{'this note' if link.target == link.source else link.target} has no {what} {part!r}",
                suggestion=f"#{meant.anchor}" if meant else None,
                subject=place,
                cause=place,
                is_hint=may_be_filled_in or _is_commented_out(link),
                repair=repair if meant and meant.is_certain else None,
            )

    def ambiguous(self, link: IndexedLink) -> Iterator[Problem]:
        """Yield a problem if the link gives only a name that several files have."""
        is_whole_path = "/" in link.written and link.target.lower().startswith(link.written.lower())
        if link.written and not is_whole_path and len(fitting := self._candidates(link.written)) > 1:
            others = [path for path in fitting[:4] if path != link.target][:3]
            more = f" and {len(fitting) - 4} more" if len(fitting) > 4 else ""
            message = f"[[{link.written}]] leads to {link.target}, but also fits {', '.join(others)}{more}"
            subject = link.written.lower()
            cause = f"[[{title_of(fitting[0])}]]"
            yield Problem(link.source, link.line, "ambiguous-name", message, subject=subject, cause=cause, is_hint=True)

    def _read_anchors(self, path: str) -> Anchors | None:
        """None for a file whose headings are not known."""
        known = next((note.anchors for note in self._survey.index.details(paths=[path], kind="note")), None)
        return None if known is None else Anchors(known)

    def _mended_subpath(self, path: str, subpath: str) -> str:
        """The subpath, with each part that is certainly misspelled put right."""
        if not subpath or (anchors := self._anchors(path)) is None:
            return subpath
        parts = []
        for part in subpath.split("#"):
            meant = None if anchors.has(part) else anchors.meant_by(part)
            parts.append(meant.anchor if meant and meant.is_certain else part)
        return "#".join(parts)


def _may_be_unwritten(link: IndexedLink) -> bool:
    """Whether the link may be to a note still to be written. Nobody embeds such a note, or names a place in it."""
    names_a_file = kind_of(link.written) or link.written.startswith(("./", "../"))
    return _is_commented_out(link) or not (link.relation == "embeds" or link.subpath or names_a_file)


def _is_commented_out(link: IndexedLink) -> bool:
    return not link.context  # a comment is never quoted
