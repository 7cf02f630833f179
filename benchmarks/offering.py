"""What the prompt hook offers, and whether it keeps quiet otherwise, by the scorer `prompt_score.py`."""

import json
import subprocess
import sys
from pathlib import Path

from bench import Bench, print_table, say, with_model

_OUR_SETS = ("memories-tuning", "memories-held-out", "notes-tuning", "notes-held-out")
_COLUMNS = ("found", "precision", "false alarms", "leaks", "tokens")
_AT_LEAST = {"found": 65, "precision": 72}
_AT_MOST = {"false alarms": 10, "leaks": 0}


def measure(bench: Bench) -> None:
    folders = [
        bench.shared / "data" / "prompts" / "dev",
        *(Path(__file__).parent / "offers" / name for name in _OUR_SETS),
    ]
    scores = {folder.name: _score(bench, folder) for folder in folders}
    rows = [[name, *(f"{score[column]:g}" for column in _COLUMNS)] for name, score in scores.items()]
    print_table(["Prompts", *map(str.capitalize, _COLUMNS)], rows)
    dev = scores["dev"]
    for name, least in _AT_LEAST.items():
        bench.target(f"Offers: {name}", f"{dev[name]:g}", f"at least {least}", dev[name] >= least)
    for name, most in _AT_MOST.items():
        bench.target(f"Offers: {name}", f"{dev[name]:g}", f"at most {most}", dev[name] <= most)


def _score(bench: Bench, folder: Path) -> dict[str, float]:
    say(f"Sending the prompts of {folder.name}")
    with with_model():
        command = [sys.executable, bench.shared / "tools" / "prompt_score.py", folder]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
