"""Everything that a script can do with a vault, on a scratch copy of the example vault.

Run it with `python examples/script.py`. It pushes to Neo4j only if NEO4J_URI is set, and embeds only with `--embed`,
which may fetch a model.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from graphify import Vault


def explore(vault: Vault, out: Path) -> None:
    """Make the graph, and export it."""
    print("nodes:", vault.graph().number_of_nodes())
    print("exported:", *vault.build(out, formats=["json", "html"]).files)
    if os.environ.get("NEO4J_URI"):
        print("pushed:", vault.push_neo4j(name="graphify-example").nodes.total)
    if "--embed" in sys.argv:
        print("embedded:", vault.embed().embedded)


def read(vault: Vault) -> None:
    """Ask the notes. None of this changes the vault."""
    first, second = vault.recall("why did we choose JWT?", k=2)
    print("recalled:", first.path)
    print("characters:", len(vault.read(first.path)))
    print("community:", vault.explain(first.path).community["name"])
    print("path:", " -> ".join(vault.path(first.path, second.path).path))
    print("answer:", vault.ask("where do we keep the tokens?", model=False).answer)
    print("to mend:", len(vault.lint()))


def write(vault: Vault) -> None:
    """Keep a memory, a journal entry, a wiki page and a task for the project `demo`."""
    memory = vault.remember("Always pin the base image by its digest", type="devops", project="demo")
    print("reinforced:", vault.reinforce(memory.id).reinforced)
    print("first rule:", next(rule.text for rule in vault.rules(project="demo").rules if rule.project == "demo"))
    print("scored:", len(vault.cleanup(project="demo").memories))
    print("forgotten:", vault.forget(memory.id).status)

    print("journal:", vault.journal("Traced the slow build to the cache", project="demo").status)
    print("wiki:", vault.wiki("builds", "A build takes four minutes.", project="demo").path)

    task = vault.add_task("Rotate the staging certificate", project="demo").task
    print("open tasks:", *(one.text for one in vault.tasks(project="demo")))
    print("task:", vault.complete_tasks(task.id)[0].status)


def import_a_wiki(vault: Vault, folder: Path) -> None:
    """Bring in pages that were kept elsewhere."""
    (folder / "wiki").mkdir(parents=True)
    (folder / "wiki" / "releases.md").write_text("# Releases\n\nWe release on Tuesdays.\n", encoding="utf-8")
    print("imported:", vault.import_from(folder / "wiki", project="demo").added["wiki_pages"])


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        # The index and your settings are kept in this folder too, so your own webhook and models are not used.
        os.environ["GRAPHIFY_HOME"] = str(scratch / "home")
        shutil.copytree(Path(__file__).with_name("vault"), scratch / "vault")
        vault = Vault.init(scratch / "vault")
        explore(vault, scratch / "out")
        read(vault)
        write(vault)
        import_a_wiki(vault, scratch / "old")


if __name__ == "__main__":
    main()
