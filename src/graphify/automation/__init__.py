"""Work done while the user is away: the nightly run, timers, the review, the scout, Telegram and Postgres."""
