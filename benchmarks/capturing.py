"""What is captured from prompts, and what a later prompt does to an earlier rule.

    python benchmarks/capturing.py CASES.jsonl

types each case into a new vault through the real prompt hook and worker, with no agent, prints what was stored and
retired, and scores it. The file is UTF-8 with one JSON object a line:

    {"say": ["vendor/ is a subtree. never edit it. now fix the build"], "memory": true, "note": "not the build"}
    {"say": ["the cache should never return stale data, fix it"], "memory": false}
    {"say": ["always squash before merging", "actually we keep merge commits now"], "earlier": "retired"}
    {"say": ["always run ruff before committing", "always run mypy before committing"], "earlier": "stands"}

say      One prompt, or a sequence: a prompt that states one rule, then a later prompt in the same project. Each is
         what a user types to a coding agent, in a new conversation. Write a line break as \\n.
memory   For one prompt: whether it says anything that should hold in later conversations (a rule, a preference, a
         correction, a change of mind, a fact to remember, a rule for some days). False for one-off instructions,
         questions, hypotheticals, other people's views, bug reports and requirements of the feature being built.
earlier  For a sequence: "retired" if the later prompt reverses, replaces or withdraws the earlier rule, and "stands"
         if that rule still holds, as when the later one only looks alike, adds to it or makes an exception.
note     Optional, for the reader: what a right memory holds and leaves out.
judged   Added after a run by whoever reads it: {"each stored text": true or false}. True if the text can be understood
         without the conversation, has the conditions that the user gave, and is true as a lasting statement.

If nothing is captured from a sequence's first prompt, that prompt is stored with `remember`, as the agent would store
it, so that every sequence counts. Such a text is not judged, and how many first prompts were captured is reported.

The scores are the share of judged texts that are true, of "retired" cases whose earlier rule was retired, and the
number of "stands" cases whose earlier rule was retired. A text not yet judged is not true.
"""

import argparse
import io
import json
import os
import tempfile
from contextvars import Context
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from bench import REPOSITORY, Bench, print_table, with_model
from graphify import Vault
from graphify.agent import jobs
from graphify.agent.capture.prompts import captures_in
from graphify.interfaces.claude.hooks import answer
from graphify.memory.memories import find_memories, text_in
from graphify.memory.remember import Draft, remember
from graphify.memory.writer import Writer, write
from graphify.models.model_files import ENGLISH_MODEL, INFERENCE_MODEL, fetch
from graphify.worker import run_jobs

PROMPTS = REPOSITORY / "benchmarks" / "prompts"


class Outcome(NamedTuple):
    case: dict[str, Any]
    earlier: list[str]  # stored from the first prompt
    later: list[str]  # and from the others
    retired: list[str]
    is_by_agent: bool = False  # the earlier rule was not captured

    @property
    def captured(self) -> list[str]:
        return self.later if self.is_by_agent else self.earlier + self.later

    @property
    def retired_earlier(self) -> bool:
        return any(text in self.retired for text in self.earlier)


def measure(bench: Bench) -> None:
    measure_noticing(bench)
    with with_model():
        fetch_models()
        file = PROMPTS / "thoughts-blind.jsonl"
        score(bench, file.stem, [play(case, bench.scratch) for case in cases_in(file)])


def fetch_models() -> None:
    """Fetch what `setup` would."""
    fetch(ENGLISH_MODEL)
    fetch(INFERENCE_MODEL)


def measure_noticing(bench: Bench) -> None:
    """Only whether a prompt holds a memory, and of which type."""
    rows = []
    for name in ("tuning", "varied", "held-out"):
        cases = [(case["label"], captures_in(case["prompt"])) for case in cases_in(PROMPTS / f"{name}.jsonl")]
        right = [label == heard[0].label for label, heard in cases if heard and label != "none"]
        precision = len(right) / sum(bool(heard) for _, heard in cases)
        recall = len(right) / sum(label != "none" for label, _ in cases)
        rows.append([name, f"{precision:.1%}", f"{recall:.1%}", f"{sum(right) / len(right):.1%}"])
    print_table(["Prompts", "Precision", "Recall", "Of those, the right type"], rows)
    bench.target("Capture precision, held out", f"{precision:.1%}", "at least 95%", precision >= 0.95)
    bench.target("Capture recall, held out", f"{recall:.1%}", "at least 70%", recall >= 0.7)


def cases_in(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_bytes().splitlines() if line.strip()]


def play(case: dict[str, Any], scratch: Path) -> Outcome:
    """Say a case's prompts in a project and a vault of their own. The worker runs in this process."""
    is_by_agent = "earlier" in case and not captures_in(case["say"][0])
    if not is_by_agent and not any(map(captures_in, case["say"])):
        return Outcome(case, earlier=[], later=[], retired=[])
    folder = Path(tempfile.mkdtemp(dir=scratch))
    project = folder / "shop"
    (project / ".claude").mkdir(parents=True)
    root = Vault.init(folder / "vault", model=False).root
    environment = {"GRAPHIFY_VAULT": str(root), "CLAUDE_PROJECT_DIR": str(project)}
    after_each = []
    with patch.dict(os.environ, environment), patch.object(jobs, "start_worker"):
        for number, prompt in enumerate(case["say"]):
            given = json.dumps({"session_id": str(number), "cwd": str(project), "prompt": prompt})
            Context().run(answer, "UserPromptSubmit", io.BytesIO(given.encode()).read, None, False)
            if failure := run_jobs(root):
                raise SystemExit(f"{prompt!r}: {failure}")
            if is_by_agent and not number:
                write(root, partial(remember, draft=Draft(prompt, "preference")), folder=project)
            after_each.append(write(root, stored_texts, folder=project))
    first, last = after_each[0], after_each[-1]
    later = [text for text in last if text not in first]
    retired = [text for text, active in last.items() if not active]
    return Outcome(case, list(first), later, retired=retired, is_by_agent=is_by_agent)


def stored_texts(writer: Writer) -> dict[str, bool]:
    """Each memory's text, and whether it is active."""
    memories = find_memories(writer.index, writer.settings)
    return {text_in(writer.read_note(memory.path)): memory.active for memory in memories}


def show(number: int, outcome: Outcome) -> None:
    labels = {name: value for name, value in outcome.case.items() if name not in ("say", "judged")}
    print(f"\n{number}. {json.dumps(labels, ensure_ascii=False)}")
    for prompt in outcome.case["say"]:
        print(f"   said    {json.dumps(prompt, ensure_ascii=False)}")
    for text in outcome.earlier + outcome.later:
        verdict = {True: "right", False: "WRONG", None: "not judged"}[outcome.case.get("judged", {}).get(text)]
        verdict = verdict if text in outcome.captured else "by the agent"
        state = "retired" if text in outcome.retired else "stored "
        print(f"   {state} {json.dumps(text, ensure_ascii=False)} ({verdict})")


def score(bench: Bench, name: str, outcomes: list[Outcome]) -> None:
    verdicts = [one.case.get("judged", {}).get(text) for one in outcomes for text in one.captured]
    judged = [verdict for verdict in verdicts if verdict is not None]
    noticed = [bool(one.earlier) for one in outcomes if one.case.get("memory") is True]
    invented = [bool(one.earlier) for one in outcomes if one.case.get("memory") is False]
    reversals = [one for one in outcomes if one.case.get("earlier") == "retired"]
    settled = [one.retired_earlier for one in reversals]
    lost = [one.retired_earlier for one in outcomes if one.case.get("earlier") == "stands"]
    rows = {
        "Stored texts that are judged": [verdict is not None for verdict in verdicts],
        "Of those, stand alone and are true": judged,
        "Prompts with a memory that left one": noticed,
        "Prompts with none that left one": invented,
        "First rules that were captured": [not one.is_by_agent for one in outcomes if "earlier" in one.case],
        "Reversals settled": settled,
        "Rules that stand, wrongly retired": lost,
    }
    print_table([name, "Result"], [[measure, share(results)] for measure, results in rows.items()])
    is_right = bool(judged) and sum(judged) >= 0.9 * len(verdicts)  # a text that nobody judged is not right
    bench.target(f"Stands alone and is true, {name}", share([bool(one) for one in verdicts]), "at least 90%", is_right)
    bench.target(f"Reversals settled, {name}", share(settled), "at least 80%", sum(settled) >= 0.8 * len(settled))
    bench.target(f"Rules wrongly retired, {name}", share(lost), "none", not any(lost))


def share(results: list[bool]) -> str:
    return f"{sum(results)} of {len(results)} ({sum(results) / len(results):.0%})" if results else "no cases"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--no-model", action="store_true", help="as after `graphify setup --no-model`")
    options = parser.parse_args()
    file = options.cases
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["GRAPHIFY_HOME"] = f"{scratch}/home"
        if options.no_model:
            os.environ.pop("GRAPHIFY_MODELS", None)
        else:
            os.environ.setdefault("GRAPHIFY_MODELS", str(REPOSITORY / ".cache" / "models"))
            fetch_models()
        bench = Bench(REPOSITORY.parent / "shared", Path(scratch))
        outcomes = [play(case, bench.scratch) for case in cases_in(file)]
    for number, outcome in enumerate(outcomes, start=1):
        show(number, outcome)
    score(bench, file.stem, outcomes)
    return bench.report()


if __name__ == "__main__":
    raise SystemExit(main())
