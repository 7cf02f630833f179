import json
import re

import pytest
from learning_setup import marker, said, shop_fixture  # noqa: F401

GOOD = marker("cache", "Redis holds the sessions.")


def bodies(run):
    return [one["body"] for one in run.json["learnings"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Done.\n\n{GOOD}\n\nMore.", ["Redis holds the sessions."]),
        (GOOD.replace("\n", "\r\n"), ["Redis holds the sessions."]),
        (marker("a", "One.\nTwo: still the body.\nkind: Deployment"), ["One.\nTwo: still the body.\nkind: Deployment"]),
        (marker("a", "|\n  One.\n    Two."), ["One.\n  Two."]),
        (marker("a", "It goes a --> b, then back."), ["It goes a --> b, then back."]),
        (marker("a", "Run:\n```\nagent: any\nx -->\n```"), ["Run:\n```\nagent: any\nx -->\n```"]),
        (marker("a", "Left open:\n```\nx") + "\n" + GOOD, ["Left open:\n```\nx", "Redis holds the sessions."]),
        (marker("a", "Write `<!-- learning -->` there."), ["Write `<!-- learning -->` there."]),
        ("So <!-- learning: tea helps --> and <!--learning: so does sleep-->.", ["tea helps", "so does sleep"]),
        (f"A stray ` here.\n{marker('a', 'Use `uv`.')}", ["Use `uv`."]),
        (f"Like this:\n```md\n{GOOD}\n```\n{marker('a', 'Real.')}", ["Real."]),
        (f"````\n```\n{GOOD}\n```\n````", []),
        (f"1. Like this:\n   ~~~\n{GOOD}\n   ~~~", []),
        ("Write `<!-- learning: text -->`, or ``<!-- learning``.", []),
        ("<!-- learning rate is 0.1 --> <!-- learnings: none -->", []),
    ],
)
def test_what_is_a_marker(shop, text, expected):
    run = shop.scan(text)
    assert (bodies(run), run.json["problems"]) == (expected, [])


@pytest.mark.parametrize("key", ["doc-impact", "doc_impact", "DocImpact"])
def test_keys_in_any_spelling_and_order(shop, key):
    text = f"<!-- Learning\n  BODY: Why not.\n  Topic: node.js\n  Kind: Anti_Pattern\n  {key}: README\n-->"
    (found,) = shop.scan(text).json["learnings"]
    assert [found[name] for name in ("topic", "kind", "doc_impact", "body")] == [
        "node.js",
        "anti-pattern",
        "readme",
        "Why not.",
    ]


def test_only_what_the_assistant_said_counts(shop):
    def line(kind, role, content):
        return json.dumps({"type": kind, "message": {"role": role, "content": content}})

    run = shop.scan(
        line("user", "user", GOOD),
        line("user", "user", [{"type": "tool_result", "content": GOOD}]),
        line("api-request-blob", "assistant", [{"type": "text", "text": GOOD}]),
        line(
            "assistant",
            "assistant",
            [{"type": "tool_use", "input": {"text": GOOD}}, {"type": "thinking", "text": GOOD}],
        ),
        line("assistant", "assistant", marker("plain", "A string will do.")),
    )
    assert bodies(run) == ["A string will do."]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (marker("../Up", "x"), "topic"),
        (marker("a", "x", kind="rant"), "kind"),
        (marker("a", ""), "no body"),
        (marker("a", "x", doc_impact="huge"), "doc-impact"),
        (marker("a", "x", change="skill-core"), "`skill:`"),
        (marker("a", "<private>x</private>"), "private"),
        (marker("a", "x").removesuffix("-->"), "not closed"),
    ],
)
def test_a_malformed_marker_is_reported_every_time_and_stops_nothing(shop, text, cause):
    file = shop.transcript("Hello.", f"{text}\n{GOOD}")
    first, second = shop.run("save", file, "--json"), shop.run("save", file, "--json")
    assert (first.status, bodies(first), bodies(second)) == (0, ["Redis holds the sessions."], [])
    for run in (first, second):
        assert re.search(f"{re.escape(str(file))}:2: .*{cause}", run.err)
    assert len(json.loads(shop.state_file.read_text())["projects"]["shop"]["processed"]) == 1


def test_a_bad_line_or_file_stops_nothing(shop):
    file = shop.transcript(GOOD)
    file.write_bytes(b'{"type": "assi\n\xff\xfe learning\n[]\n' + file.read_bytes())
    run = shop.run("--json", "save", "--transcripts", f"gone.jsonl,{file}")
    assert (run.status, bodies(run)) == (1, ["Redis holds the sessions."])
    assert [(one["file"], one["line"]) for one in run.json["problems"]] == [("gone.jsonl", None), (str(file), 1)]


@pytest.mark.parametrize("moved", [False, True])
def test_the_projects_own_transcripts_are_found(shop, monkeypatch, moved):
    config = shop.top / ("elsewhere" if moved else "home/.claude")
    if moved:
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(config))
    for folder, path, body in [
        (shop.folder, "one.jsonl", "main"),
        (shop.folder, "one/subagents/agent-a1.jsonl", "subagent"),
        (shop.folder / "api", "two.jsonl", "subfolder"),
        (shop.top / "shop-api", "three.jsonl", "a neighbour with the same slug"),
    ]:
        folder.mkdir(exist_ok=True)
        file = config / "projects" / re.sub("[^A-Za-z0-9]", "-", str(folder)) / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(said(marker("a", body), cwd=str(folder)))
    assert sorted(bodies(shop.run("scan", "--json"))) == ["main", "subagent", "subfolder"]


ONE, TWO = (json.dumps({"topic": name, "kind": "discovery", "body": name}, indent=None) for name in ("one", "two"))


@pytest.mark.parametrize("text", [f"[{ONE},\n{TWO}]", f"{ONE}\n\n{TWO}\n", f'\ufeff{{"learnings": [{ONE}, {TWO}]}}'])
def test_json_on_standard_input(shop, text):
    assert bodies(shop.pipe(text)) == ["one", "two"]
    assert bodies(shop.pipe(ONE, "--stdin")) == []
    assert shop.state_of("two") == "two"


def test_bad_json_stops_nothing(shop):
    run = shop.pipe(f'{ONE}\n{{"topic": \n{{"topic": "a", "kind": "pattern", "body": 3}}\n[7]\n{TWO}')
    assert (run.status, bodies(run)) == (1, ["one", "two"])
    assert [one["line"] for one in run.json["problems"]] == [2, 3, 4]


@pytest.mark.parametrize("arguments", ["approve", "approve a --all", "save --all", "scan --push", "drain"])
def test_wrong_usage(shop, arguments):
    assert shop.run(*arguments.split()).status == 2
