"""`graphify telegram`."""

import sys
from argparse import ArgumentParser, Namespace

from graphify.autopilot.telegram.api import Api, open_api
from graphify.autopilot.telegram.bot import alert, chats_that_wrote, listen
from graphify.cli.console import plain, print_json
from graphify.cli.options import given_text, vault_to_write
from graphify.errors import GraphifyError
from graphify.folders import user_folder
from graphify.settings import user_settings
from graphify.words import counted

EXAMPLE = 'graphify telegram --alert "The backup failed"'


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--once", action="store_true", help="handle what waits, and end")
    add("--alert", metavar="TEXT", help="send this to the allowed chats, and end; - reads standard input")


def run(options: Namespace) -> None:
    chats = user_settings().telegram_chats
    if options.alert is not None and not chats:
        raise GraphifyError("`telegram_chats` is empty; `graphify telegram` helps to fill it")
    with open_api() as api:
        if not chats:
            _find_chats(api, options)
            return
        root = vault_to_write(options).root
        if options.alert is not None:
            handled, sent = 0, alert(root, api, chats, given_text([options.alert]))
        else:
            if not options.once:
                print(f"Listening to {counted(len(chats), 'chat')} for {root}. Ctrl-C stops.", file=sys.stderr)
            bot = listen(root, api, chats, options.once)
            handled, sent = bot.handled, bot.sent
    if options.json:
        print_json({"handled": handled, "sent": sent})
    else:
        updates = f"Handled {counted(handled, 'update')}. " if options.once else ""
        print(f"{updates}Sent {counted(sent, 'message')}.")


def _find_chats(api: Api, options: Namespace) -> None:
    print("No chat is allowed yet. Send your bot a message, and its chat is listed here.", file=sys.stderr)
    chats = chats_that_wrote(api, options.once)
    if options.json:
        print_json({"chats": [{"id": key, "name": name} for key, name in chats.items()]})
    elif chats:
        print(f"Anyone can write to a bot. Put the line for your own chat in {user_folder('config') / 'config.toml'}:")
        for key, name in chats.items():
            print(plain(f"  telegram_chats = [{key}]  # {name}"))
