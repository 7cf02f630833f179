"""What works for the user unasked: answers, tasks, Telegram, scouts and the review."""
