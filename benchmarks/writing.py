"""`remember` beside `recall`, as whole processes, in a vault of 10,000 memories."""

import json
import random
import re
import time
from pathlib import Path
from statistics import median

from bench import REPOSITORY, Bench, print_table, say
from tool import SETTLE, Tool

NOTES = 10_000
_TYPES = ("correction", "devops", "preference", "failure", "decision", "pattern", "gotcha", "fact")
_ROUNDS = 15


def measure(bench: Bench) -> None:
    ours = Tool(bench, "graphify", str(REPOSITORY), bench.scratch / "memories")
    sentences = real_sentences(bench)
    write_vault(ours.vault, sentences[:NOTES])
    # In a project that Claude Code works in, so that the rule files and skills are kept up to date too.
    project = bench.scratch / "project0"
    project.mkdir()
    say("Timing remember")
    time.sleep(SETTLE)
    vault = ("--vault", str(ours.vault))
    ours.run("setup", *vault, folder=project)
    ours.run("remember", "The first memory also indexes the vault.", *vault, folder=project)
    recalls, remembers = [], []
    for number, text in enumerate(sentences[NOTES : NOTES + _ROUNDS]):
        remembers.append(ours.run("remember", text, "--type", _TYPES[number % 8], *vault, folder=project).seconds)
        time.sleep(SETTLE)
        ours.run("recall", "index whatever is left", *vault)
        recalls.append(ours.run("recall", " ".join(text.split()[:6]), *vault).seconds)
    remember, recall = median(remembers), median(recalls)
    print_table([f"{NOTES:,} memories", "Time"], [["`remember`", f"{remember:.2f} s"], ["`recall`", f"{recall:.2f} s"]])
    bench.target("`remember` against `recall`", f"{remember / recall:.1f} times", "at most 3", remember <= 3 * recall)


def write_vault(root: Path, sentences: list[str]) -> None:
    """Memories of eight types in ten projects, each with tags and links to earlier ones."""
    chance, titles = random.Random(1), []
    for number, text in enumerate(sentences):
        kind, tags = _TYPES[number % 8], [f"topic-{chance.randrange(200)}" for _ in range(2)]
        related = ", ".join(f"[[{title}]]" for title in chance.choices(titles, k=2)) if titles else ""
        titles.append(" ".join(re.findall(r"\w+", text)[:8]) + f" {number}")
        file = root / "40-MEMORY" / kind / f"{titles[-1]}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(
            f"---\nid: m{number:010x}\ntype: {kind}\ncreated: 2026-0{1 + number % 9}-15\n"
            f"project: project{chance.randrange(10)}\ntags: [{', '.join(tags)}]\n---\n\n{text}\n\n"
            f"Tags: [[{tags[0]}]] [[{tags[1]}]]\nRelated: {related}\n",
            encoding="utf-8",
        )


def real_sentences(bench: Bench) -> list[str]:
    """Real sentences, so that words are as common and as rare as in real text."""
    lines = (bench.shared / "data" / "recall" / "2wiki-dev" / "notes.jsonl").read_bytes().splitlines()
    texts = (json.loads(line)["text"].rpartition("---\n")[2] for line in lines)
    found = sorted({one for text in texts for one in re.split(r"(?<=\.) |\n", text) if 50 < len(one) < 250})
    random.Random(1).shuffle(found)
    return [one for one in found if one[0].isalpha()]
