"""Conversations as people have them with a coding agent. A step is a prompt, a reply, or a tool call and its result."""


def edit(file):
    return ("Edit", {"file_path": file, "old_string": "a", "new_string": "b"}, "The file has been updated.")


def you(text):
    return ("user", text)


def claude(text):
    return ("assistant", text)


QUEUE = [
    you(
        "Hey, I'm looking at the worker pool in pool.py. Could we replace the queue with a semaphore? It'd be shorter."
    ),
    claude("Good question! Let me read the pool first."),
    ("Read", {"file_path": "src/pool.py"}, "class Pool: ..."),
    claude(
        """I looked at how `Pool.submit` is used. A semaphore is tempting, and it is about 15 lines shorter:

```python
async with self._slots:
    await job()
```

The trouble is nested jobs. `resize_image` submits thumbnails from inside a job and waits for them. With a semaphore \
the parent holds its slot while it waits, so eight parents would deadlock the pool.

So I'd keep the queue. Let me know if you'd like me to add a comment!"""
    ),
    you("makes sense"),
    claude("Great. Anything else?"),
    you("thanks, that's all"),
    claude("You're welcome!"),
]

OPTIONS = [
    you("We need rate limiting on the public API before the launch. What are our options?"),
    claude(
        """Great question. There are three realistic options:

### Option 1: nginx `limit_req`
No code changes. It only sees IP addresses, so customers behind one NAT share a limit.

### Option 2: Token bucket in Redis
A small middleware keyed by API key. It holds across all four pods because they already share Redis.

- Pros: per-customer plans
- Cons: one more round trip

### Option 3: In-process counter
Simplest, but each pod counts on its own.

| Option | Effort |
| --- | --- |
| nginx | 1 h |

Which would you like?"""
    ),
    you("How much latency does the Redis round trip add?"),
    claude("About 0.4 ms inside the cluster, going by the timings of your session lookups."),
    you("ok, go with the second"),
    claude("Will do. I'll write it up when you're ready to start."),
]

BUG = [
    you(
        """the nightly export crashed again:

Traceback (most recent call last):
  File "/home/maria/shop/export.py", line 88, in run
    rows = cursor.fetchall()
MemoryError: cannot allocate
2026-03-02 03:00:12 ERROR worker 7 died for bob@example.com

can you find out why and fix it?"""
    ),
    claude("I'll start by looking at the export job."),
    ("Bash", {"command": "pytest tests/test_export.py"}, "1 failed"),
    edit("export.py"),
    edit("tests/test_export.py"),
    claude(
        """Done! The export now streams its rows in batches of 5,000.

## What was wrong

The root cause was `fetchall()` loading all 11 million orders into memory at once.

## Changes

- `export.py`: uses a server-side cursor
- `tests/test_export.py`: a new test with 20,000 rows

I chose a server-side cursor rather than LIMIT/OFFSET because offsets skip rows when orders arrive during the export.

All 48 tests pass. Let me know if you want me to tune the batch size."""
    ),
    you("commit it"),
    claude("Committed as `4f2a9c1`."),
]

SEVERAL = [
    you("Can you add a dark mode toggle to the settings page?"),
    edit("web/Settings.tsx"),
    edit("web/theme.css"),
    claude("The settings page now has a dark mode toggle. It follows the system theme until the user picks one."),
    you("the toggle is a bit too far left on the settings page"),
    edit("web/theme.css"),
    claude("Moved it 8px to the right."),
    you("Unrelated: should prices be stored as floats or integer cents?"),
    claude(
        """Use integer cents. Floats cannot represent 0.10 exactly, so totals drift by a cent after a few additions.

If you ever sell in dinars, store the currency's exponent too."""
    ),
    you("No, we'll use Decimal columns. The accountants export straight from the database and want real amounts."),
    claude("Understood. `NUMERIC(12, 2)` is exact as well."),
    you("Next thing: the signup email lands in spam at Gmail. Any idea why?"),
    ("Bash", {"command": "dig TXT shop.example"}, "v=spf1 -all"),
    claude(
        "The problem is the SPF record, which does not list Postmark. Adding `include:spf.mtasv.net` should fix it."
        " I haven't changed the DNS, since I have no access to it."
    ),
]

CHANGE_OF_MIND = [
    you("Where should background jobs live, Celery or a Postgres table?"),
    claude("I'd recommend Celery. It has retries and scheduling built in, which means less code of our own."),
    you("But we have no Redis or RabbitMQ in production, and I don't want to run one."),
    claude(
        """That changes things. In that case I'd use a Postgres table with `FOR UPDATE SKIP LOCKED`. You already run \
Postgres, and a job commits in the same transaction as its order, so none is lost.

Want me to sketch the schema?"""
    ),
    you("yes, do that"),
    edit("db/jobs.sql"),
    claude("I added the `jobs` table in `db/jobs.sql`, with an index on `run_at`. The worker is not yet written."),
]

NUMBERED = [
    you("Our CI takes 25 minutes. How do we get it under 10?"),
    claude(
        """Here's what I found. Most of the time goes to two steps:

1. Building the Docker image (9 min)
2. The browser tests (13 min)

I see two ways forward:

1. **Shard the browser tests** over four runners. That triples the CI bill.
2. **Run browser tests only on main.** Pull requests would take 7 minutes, but a broken page is found after the merge.

I'd go with the second, since your pages rarely break."""
    ),
    you("Not the second one. Option 1, money is cheaper than a broken main."),
    edit(".github/workflows/ci.yml"),
    claude("The browser tests now run in four shards. A trial run took 9 minutes and passed."),
]

ROMANIAN = [
    you("Ar trebui să trecem de la SQLite la Postgres pentru aplicația de facturi?"),
    claude("Recomand să rămânem la SQLite. Aveți un singur proces care scrie, deoarece facturile se emit noaptea."),
    you("de acord"),
    claude("Perfect."),
]

OBJECTION = [
    you("Should sessions be JWTs or server-side cookies?"),
    claude("I'd use server-side cookies, because you can revoke them at once."),
    you("ok but the mobile app can't hold cookies, that won't work for us"),
    claude("Then short-lived JWTs are the better fit, since the app can keep them in the keychain."),
    you("hmm, let me think about it"),
    claude("Sure."),
]

REPORT = [
    you("Evaluate whether we need Kafka for the order events"),
    claude(
        """## Analysis

You emit about 40 events a minute. Kafka needs three brokers and someone on call.

## Recommendation

Postgres LISTEN/NOTIFY is enough at this volume. Revisit at 1,000 events a second.

## Next steps

1. Add a trigger
2. Write the listener"""
    ),
]

FORM = [
    you("Add authentication to the admin panel"),
    ("AskUserQuestion", {}, 'User has answered your questions: "Which sign-in method?"="Google SSO". You can go on.'),
    edit("admin/auth.py"),
    claude("Perfect! Only company accounts can now sign in."),
]

TRIVIAL = {
    "greeting": [you("hi"), claude("Hello! What are we working on today?")],
    "look-up": [you("what does git stash -u do?"), claude("It also stashes untracked files, so the tree is clean.")],
    "tests": [you("run the tests"), ("Bash", {"command": "pytest"}, "48 passed"), claude("All 48 tests pass.")],
    "typo": [you("fix the typo in the README"), edit("README.md"), claude("Fixed `recieve` in the second line.")],
    "no answer": [you("Why does the importer skip rows that have an empty customer id?")],
}
