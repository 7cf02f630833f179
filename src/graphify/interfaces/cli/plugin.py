"""`graphify plugin`."""

from argparse import SUPPRESS, ArgumentParser, Namespace

from graphify import PluginChange, Vault
from graphify.interfaces.cli.console import print_json, print_result
from graphify.interfaces.cli.options import given_text, vault_to_write

EXAMPLE = "graphify plugin install --vault ~/notes"

_SWITCH_ON = (
    "To switch it on, restart Obsidian and open Settings > Community plugins.",
    "Turn those on if they are off, and enable Graphify.",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "remove", "request"), metavar="ACTION", help="install or remove")
    parser.add_argument("request", nargs="*", help=SUPPRESS)  # what the plugin itself asks for


def run(options: Namespace) -> None:
    if options.action == "request":
        print_json(_answer(vault_to_write(options), options))
    elif options.request:
        options.refuse(f"unrecognized arguments: {' '.join(options.request)}; name the vault with --vault")
    else:
        result = vault_to_write(options).plugin(options.action)
        print_result(result, *_described(result), as_json=options.json)


def _answer(vault: Vault, options: Namespace) -> object:
    requests = vault.plugin_requests
    match options.request:
        case ["status"]:
            return requests.status()
        case ["index"]:
            return requests.index()
        case ["pane", note]:
            return requests.pane(note)
        case ["remember", note]:
            return requests.remember(note, given_text(["-"]))
        case ["maps"]:
            return requests.maps()
        case ["explorer", note]:
            return requests.explorer(note)
    return options.refuse("that is no request of this version's plugin")


def _described(result: PluginChange) -> list[str]:
    if result.status == "not installed":
        return ["The plugin is not installed in this vault."]
    verb = "Up to date" if result.status == "unchanged" else result.status.capitalize()
    lines = [f"{verb}: {folder}" for folder in result.folders]
    if result.status == "removed":
        return [*lines, "Restart Obsidian to unload it."] if result.enabled else lines
    if not result.enabled:
        return [*lines, *_SWITCH_ON]
    return lines if result.status == "unchanged" else [*lines, "Restart Obsidian to load it."]
