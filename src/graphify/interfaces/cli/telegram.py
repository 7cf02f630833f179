"""`graphify telegram`."""

import sys
from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import plain, print_json, print_result
from graphify.interfaces.cli.options import given_text, vault_to_write
from graphify.settings import user_settings
from graphify.support.folders import user_folder
from graphify.support.words import counted
from graphify.vault import Vault

EXAMPLE = 'graphify telegram --alert "The backup failed"'


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--once", action="store_true", help="handle what waits, and end")
    add("--alert", metavar="TEXT", help="send this to the allowed chats, and end; - reads standard input")


def run(options: Namespace) -> None:
    chats = user_settings().telegram_chats
    vault = vault_to_write(options) if chats else Vault(".")  # with no chat allowed, no vault is needed

    def announce() -> None:
        if not options.once:
            print(f"Listening to {counted(len(chats), 'chat')} for {vault.root}. Ctrl-C stops.", file=sys.stderr)

    if options.alert is not None:
        result = vault.telegram.alert(given_text([options.alert]))
    elif chats:
        result = vault.telegram.listen(once=options.once, ready=announce)
    else:
        _find_chats(vault, options)
        return
    updates = f"Handled {counted(result.handled, 'update')}. " if options.once else ""
    print_result(result, f"{updates}Sent {counted(result.sent, 'message')}.", as_json=options.json)


def _find_chats(vault: Vault, options: Namespace) -> None:
    advice = "No chat is allowed yet. Send your bot a message, and its chat is listed here."
    chats = vault.telegram.find_chats(once=options.once, ready=lambda: print(advice, file=sys.stderr))
    if options.json:
        print_json({"chats": [{"id": key, "name": name} for key, name in chats.items()]})
    elif chats:
        print(f"Anyone can write to a bot. Put the line for your own chat in {user_folder('config') / 'config.toml'}:")
        for key, name in chats.items():
            print(plain(f"  telegram_chats = [{key}]  # {name}"))
