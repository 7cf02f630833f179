"""`graphify build`."""

import gc
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from pathlib import Path

from graphify import BuildResult
from graphify.errors import GraphifyError
from graphify.interfaces.cli.console import fail, plain, print_json
from graphify.settings import find_vault
from graphify.support.paths import nearest_spelling, repository_top, shell_word
from graphify.vault import OUTPUT_FOLDER, Vault

EXAMPLE = "graphify build ~/notes --obsidian"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", metavar="PATH", help="a vault or any folder (default: your repository, or else the vault)")
    add("--out", metavar="DIR", help=f"where the exports go (default: {OUTPUT_FOLDER})")
    formats = Vault.choices("formats")
    add("--format", action="append", choices=formats, metavar="F", help="only this export; repeatable: %(choices)s")
    algorithms = Vault.choices("algorithm")
    add("--algorithm", choices=algorithms, default="leiden", help="how communities are found (default: %(default)s)")
    add("--resolution", type=_resolution, default=1.0, metavar="R", help="above 1 gives smaller communities")
    add("--obsidian", action="store_true", help="also write map notes, a canvas and graph colours for Obsidian")
    add("--attachments", action="store_true", help="in a vault, also read its PDFs, images, recordings and code")
    add("--with", action="append", dest="join", metavar="DIR", help="join a repository to the vault, from now on")
    add("--without", action="append", dest="leave", metavar="DIR", help="take a joined one out again")
    add("--deep", action="store_true", help="let your chat model add concepts and typed relations")
    add("--no-text", action="store_true", help="leave excerpts and sentences out, for sharing")
    add("--watch", action="store_true", help="build again whenever a note changes")
    add("--fresh", action="store_true", help="read every note again, and give the communities new ids and names")
    add("--force", action="store_true", help="replace files in the output folder that something else wrote")


def run(options: Namespace) -> None:
    vault, home_of_exports = _to_build(options)
    if options.out is None:
        options.out = nearest_spelling(home_of_exports / OUTPUT_FOLDER)

    def build(fresh: bool, leave: list[str] | None = None, deep: bool = False) -> BuildResult:
        return vault.build(
            options.out,
            formats=options.format,
            fresh=fresh,
            force=options.force,
            text=not options.no_text,
            obsidian=options.obsidian,
            attachments=options.attachments,
            deep=deep,
            join=options.join or (),
            leave=leave or (),
            algorithm=options.algorithm,
            resolution=options.resolution,
        )

    if not options.watch:
        gc.set_threshold(1_000_000)  # the process ends before its few cycles could add up
    _show(build(options.fresh, options.leave, options.deep), vault, options)
    if options.watch:
        with suppress(KeyboardInterrupt):
            for _ in vault.watch():
                try:
                    result = build(fresh=False)
                except (GraphifyError, OSError) as error:  # the next save may mend it
                    fail(error)
                else:
                    if result.changed:
                        _show(result, vault, options)


def _to_build(options: Namespace) -> tuple[Vault, Path]:
    """Return what to build, and the folder whose `graphify-out` gets the exports."""
    here = Path.cwd()
    named = find_vault(options.path or options.vault)
    if named is None:
        top = repository_top(here) or here
        return Vault(top), top
    path = named if options.path else None
    names_a_vault = options.vault and not path
    is_elsewhere = path and not here.is_relative_to(Vault(path).root)
    if names_a_vault or is_elsewhere or options.join or options.leave or options.attachments:
        return Vault(named), here
    memories = find_vault(options.vault)
    if memories is None or (path and not Vault(memories).root.is_dir()):
        return Vault(named), here
    vault = Vault(memories).to_build(here, path, by_agent=bool(os.environ.get("CLAUDECODE")))
    return vault, vault.repository.folder if vault.repository else here


def _show(result: BuildResult, vault: Vault, options: Namespace) -> None:
    if options.json:
        print_json(result)
        return
    files = f"{plain(os.path.join(options.out, ''))}: {', '.join(result.files)}"
    print(", ".join(result.tally))
    if result.not_read:
        print(result.not_read_line)
    print(f"{'Wrote' if result.changed else 'Up to date in'} {files}", flush=True)
    if vault.repository and result.changed:
        whole = f"For the whole vault: graphify build {shell_word(vault.root)}"
        print(plain(f"This is {vault.repository.name} with its memories. {whole}"), flush=True)
    if options.obsidian:
        folder, is_copy = vault.maps_at(result.out)
        where = f"Open as a vault in Obsidian: {folder}" if is_copy else f"Maps in {folder}"
        print(plain(where), flush=True)


def _resolution(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < float("inf"):
            return float(text)
    raise ArgumentTypeError(f"must be a number above 0, not {text!r}")
