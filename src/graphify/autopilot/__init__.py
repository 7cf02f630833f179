"""Work done on the user's behalf: answers, tasks, the Telegram bot, the feed scout and the review."""
