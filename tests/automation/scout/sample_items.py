"""Items as engineering feeds publish them. The labels, for the sample vault, are model-labelled."""

# With a note that each bears on.
ON_TOPIC = [
    (
        "Refresh token rotation without logging everyone out",
        "Reuse detection revokes a token family when two browser tabs race to refresh. We look at grace periods, the "
        "Web Locks API and what the OAuth security guidance says.",
        "Parallel refreshes log users out",
    ),
    (
        "TimescaleDB 2.24: faster continuous aggregates",
        "This release makes refreshing a continuous aggregate incremental, warns when a refresh window reaches past "
        "the retention policy, and speeds up compression of hypertable chunks.",
        "retention-and-rollups",
    ),
    (
        "Verifying Stripe webhook signatures in Express 5",
        "The JSON middleware changes the body before your handler sees it. Mount the raw parser on the webhook route,"
        " or every signature check will fail.",
        "Webhook signatures need the raw body",
    ),
    (
        "What MQTT QoS levels really promise",
        "At-least-once delivery means duplicates. A tour of persistent sessions, in-flight limits and "
        "acknowledgements in the Mosquitto and EMQX brokers, with advice on idempotent consumers.",
        "QoS 1 delivers duplicates",
    ),
    (
        "Why last write wins loses data",
        "Offline edits on two devices, a skewed clock, and a paragraph is gone. We compare three-way merges with "
        "CRDTs for a notes app.",
        "Last write wins lost edits",
    ),
    (
        "Exclusion constraints, the Postgres feature you forgot",
        "Stop checking for overlapping reservations in application code. A range type and a GiST index let the "
        "database refuse a double booking, even under concurrent transactions.",
        "Let Postgres refuse double bookings",
    ),
    (
        "Background tasks in iOS 27",
        "Apple has changed how the system schedules background refresh. Apps that the user seldom opens get even less"
        " time, so do not rely on it to sync.",
        "iOS background refresh is not a schedule",
    ),
    (
        "Taming flapping alerts",
        "An alert that fires and clears every minute trains people to ignore the pager. Use separate thresholds for "
        "raising and clearing it.",
        "Hysteresis stops flapping alerts",
    ),
    (
        "Designing idempotency keys",
        "How to retry a payment safely after a timeout.",
        "Idempotency keys on every charge",
    ),
    (
        "High cardinality took down our InfluxDB",
        "A post-mortem. Someone added a request id as a tag, the series count exploded and the server ran out of "
        "memory within the hour. Here is how we found it, what we changed in our schema reviews, and the dashboards "
        "that we wish we had had that night.",
        "Series cardinality exhausted memory",
    ),
]
# Most share words with the vault.
OFF_TOPIC = [
    (
        "The best chocolate chip cookies",
        "Brown the butter, rest the dough for a day, and store them in a tin. This batch makes two dozen.",
    ),
    (
        "Ten harbor towns to visit this summer",
        "From lantern festivals to high tide walks, our writers pick the coastal breaks worth booking early.",
    ),
    (
        "We are hiring a head of marketing",
        "Join a fast-growing team. You will own our brand, plan every release announcement and report to the founders.",
    ),
    (
        "CSS anchor positioning is now in every browser",
        "Tooltips and menus no longer need JavaScript. We build a popover step by step and test the fallback.",
    ),
    (
        "Central bank holds rates as inflation cools",
        "Money markets had expected a cut. The decision was not unanimous, and the minutes show a split over wages.",
    ),
    (
        "A new proof about prime gaps",
        "Two mathematicians have tightened a bound that had stood for years, using a sieve that nobody thought would "
        "work.",
    ),
    (
        "Bird migration starts earlier each year",
        "Readings from weather radar show that flocks now arrive nine days sooner than in 1970.",
    ),
    (
        "Writing a ray tracer in Rust",
        "Spheres, materials and a bounding volume hierarchy in a weekend, with notes on memory layout and parallel "
        "rendering.",
    ),
    (
        "Crypto token falls 40% after exchange outage",
        "Users could not log in for six hours. The company says that no keys were lost and that funds are safe.",
    ),
    ("Weekly links", "Things I read this week."),
    ("Postgres", ""),
    (
        "Review: the new noise-cancelling headphones",
        "Battery life is 40 hours, the app is better than last time, and they pair with two devices at once. The case"
        " is still too big for a pocket, and the price has gone up again, but on a long flight nothing else that we "
        "tested comes close.",
    ),
]
