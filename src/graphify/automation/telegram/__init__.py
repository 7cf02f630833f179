"""A Telegram bot for one vault. Start at `bot.py`, and see `docs/guides/use-telegram.md`."""
