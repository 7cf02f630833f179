import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

FILLER = {f"filler/{word}.md": f"Some {word} lore." for word in ("amber", "birch", "cedar", "dune", "elm", "fjord")}


def paths(hits):
    return [hit.path for hit in hits]


def test_a_hit_has_its_passage_and_line(make_vault):
    text = (
        "---\ntype: wiki\n---\n# Plan\n\n"
        + "Nothing to see here.\n\n" * 40
        + "We chose **Redis** for queues. It is quick.\n"
    )
    (hit,) = make_vault({"dir/Plan.md": text}).recall("redis")
    assert (hit.path, hit.title, hit.score, hit.via) == ("dir/Plan.md", "Plan", 1, ["dir/Plan.md"])
    assert (hit.snippet, hit.line) == ("We chose Redis for queues. It is quick.", 86)


def test_the_snippet_of_an_endless_sentence_holds_the_match(make_vault):
    (hit,) = make_vault({"a.md": "padding " * 90 + "needle " + "padding " * 5}).recall("needle")
    assert "needle" in hit.snippet
    assert len(hit.snippet) <= 320


def test_a_linked_note_is_found_without_the_words(make_vault):
    vault = make_vault(
        {"auth-refresh.md": "Rotation follows [[JWT decision]].", "JWT decision.md": "Stateless.", **FILLER}
    )
    hits = vault.recall("rotation")
    assert [hit.via for hit in hits] == [["auth-refresh.md"], ["auth-refresh.md", "JWT decision.md"]]
    assert hits[1].snippet == "Stateless."
    assert paths(vault.recall("rotation", graph=False)) == ["auth-refresh.md"]


@pytest.mark.parametrize(
    ("seed", "other", "between"),
    [
        ("", "See [[seed]].", []),
        ("#ops", "#ops", ["tag:ops"]),
        ("[[ops]]", "[[Ops]]", ["unresolved:ops"]),
        ("Ask the Other Party.", "", []),
    ],
)
def test_relevance_spreads_over_backlinks_tags_and_mentions(make_vault, seed, other, between):
    vault = make_vault({"seed.md": f"Rotation. {seed}", "Other Party.md": f"Unrelated. {other}", **FILLER})
    assert vault.recall("rotation")[1].via == ["seed.md", *between, "Other Party.md"]


def test_a_written_link_beats_a_mention(make_vault):
    notes = {
        "seed.md": "Rotation.\n\nAsk Alpha Team.\n\nAsk [[Omega Team]].",
        "Alpha Team.md": "a",
        "Omega Team.md": "o",
    }
    assert paths(make_vault(notes | FILLER).recall("rotation")) == ["seed.md", "Omega Team.md", "Alpha Team.md"]


def test_the_link_that_the_query_asks_about_comes_first(make_vault):
    film = "Night Ferry stars [[Abe]] as a purser on a long crossing, and was directed by [[Zed]]."
    vault = make_vault({"Night Ferry.md": film, "Abe.md": "Born in Ghent.", "Zed.md": "Born in Leeds.", **FILLER})
    assert paths(vault.recall("Where was the director of Night Ferry born?", 2)) == ["Night Ferry.md", "Zed.md"]


def test_a_rare_name_that_the_best_passage_has_lifts_another_match(make_vault):
    notes = {
        "trip.md": "We went sailing and diving with Ingrid.",
        "a.md": "More diving, this time with Oskar.",
        "b.md": "More diving, this time with Ingrid.",
        "c.md": "A call from Ingrid.",
    }
    vault = make_vault(notes | FILLER | {f"x{number}.md": f"Item {number}." for number in range(4)})
    assert paths(vault.recall("sailing diving")) == ["trip.md", "b.md", "a.md"]
    assert paths(vault.recall("sailing diving", graph=False)) == ["trip.md", "a.md", "b.md"]


def test_hubs_and_catch_all_tags_bring_nothing_along(make_vault):
    notes = {f"n{number}.md": f"Entry {number}. [[Index]] #all" for number in range(40)}
    notes |= {"Index.md": " ".join(f"[[{path}]]" for path in notes), "Close.md": "Detail."}
    notes["n0.md"] += "\n\nRotation.\n\n[[Close]]"
    assert paths(make_vault(notes).recall("rotation")) == ["n0.md", "Close.md"]


def test_template_text_does_not_drive_the_ranking(make_vault):
    notes = {f"day{number}.md": f"## Deploy checklist review\n\nItem {number}." for number in range(8)}
    notes["real.md"] = "We went over many things today, and among them the checklist that we use for a deploy."
    hits = make_vault(notes).recall("deploy checklist review")
    assert hits[0].path == "real.md"
    assert max(hit.score for hit in hits[1:]) < 0.4


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("pooler", "PgBouncer.md"),
        ("pgbouncer", "PgBouncer.md"),
        ("#infra", "Tagged.md"),
        ("what did we buy", "2026-03-09.md"),
        ("standup in April 2026", "2026-04-20.md"),
        ("standup on 9 March", "2026-03-09.md"),
        ("2026-04-20", "2026-04-20.md"),
        ("C++", "Plus.md"),
        ("c#", "Sharp.md"),
        ("to be or not to be", "Play.md"),
        ("The Who", "The Who.md"),
    ],
)
def test_seeds(make_vault, query, best):
    notes = {
        "PgBouncer.md": "---\naliases: [pooler]\n---\nKeeps connections.",
        "Chatter.md": "A pooler, a pooler, pgbouncer and more pgbouncer, and infra in C.",
        "Tagged.md": "---\ntags: [infra/db]\n---\nServers.",
        "2026-03-09.md": "At the standup we bought a switch.",
        "2026-04-20.md": "At the standup we sold a router.",
        "Plus.md": "Written in C++ by hand.",
        "Sharp.md": "Written in C# by hand.",
        "Play.md": "To be, or not to be: a question.",
        "The Who.md": "A band.",
    }
    assert make_vault(notes).recall(query)[0].path == best


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("如何解决同步冲突", "zh-sync.md"),
        ("插件", "zh-plugins.md"),
        ("iOS插件", "zh-plugins.md"),
        ("isik", "tr-light.md"),
        ("IŞIK", "tr-light.md"),
        ("istanbul", "tr-city.md"),
        ("notlarımı", "tr-city.md"),
        ("not", "tr-city.md"),
        ("stergerea fisierelor", "ro-files.md"),
        ("ŞTERGE", "ro-files.md"),
    ],
)
def test_other_languages(make_vault, query, best):
    notes = {
        "zh-sync.md": "两台设备同时修改会产生同步冲突。",
        "zh-plugins.md": "在iOS上安装第三方插件需要关闭安全模式。",
        "tr-light.md": "Bu ışık çok parlak ve göz yorucu.",
        "tr-city.md": "İstanbul için aldığım notlar bu klasörde.",
        "ro-files.md": "Poți șterge un fișier din coșul de gunoi.",
    }
    assert make_vault(notes).recall(query)[0].path == best


@pytest.mark.parametrize(
    "query", ["", "  ", "the", "what is it?", "***", "zxqv", "best way to make sourdough bread", "红烧肉的做法"]
)
def test_nothing_relevant_gives_no_hits(example_vault, query):
    assert example_vault.recall(query) == []


@pytest.mark.parametrize("query", ['"redis', "redis*", "-redis", "redis AND", "NOT redis", "body:redis", "NEAR(redis)"])
def test_search_syntax_is_plain_text(make_vault, query):
    assert paths(make_vault({"a.md": "Redis queues.", "b.md": "Rediscover nothing."}).recall(query)) == ["a.md"]


@given(
    query=st.lists(
        st.sampled_from([*"\"'*-+#^:()\\\0\ud800 ıİ同步19/", "redis", " 2026", " may "]) | st.characters()
    ).map("".join)
)
def test_any_query_is_answered(make_vault, query):
    assert set(paths(make_vault({"a.md": "---\ndate: 2024-02-29\n---\nRedis 同步."}).recall(query))) <= {"a.md"}


def test_an_edit_made_a_moment_ago_is_seen(make_vault):
    vault = make_vault({"a.md": "We use Redis."})
    assert paths(vault.recall("redis")) == ["a.md"]
    make_vault({"a.md": "We use Kafka."})
    assert (vault.recall("redis"), paths(vault.recall("kafka"))) == ([], ["a.md"])
    (vault.root / "a.md").rename(vault.root / "b.md")
    assert paths(vault.recall("kafka")) == ["b.md"]


def test_private_notes_are_neither_hits_nor_steps(make_vault):
    notes = {"a.md": "Rotation [[secret]]", "secret.md": "---\nprivate: true\n---\nRotation [[b]]", "b.md": "Far."}
    assert paths(make_vault(notes).recall("rotation")) == ["a.md"]


LINES = ["alpha beta", "beta gamma [[n1]]", "## shared heading", "gamma #tag", "[[n2]] delta", "alpha N3"]
EDITS = st.dictionaries(
    st.sampled_from([f"n{number}.md" for number in range(8)]), st.lists(st.sampled_from(LINES), max_size=3)
)


@given(edits=st.lists(EDITS, min_size=2, max_size=4))
def test_answers_do_not_depend_on_the_history_of_the_index(make_vault, tmp_path_factory, edits):
    folder, files = tmp_path_factory.mktemp("vaults"), {"kept.md": "Alpha comes before gamma."}
    for edit in edits:
        files |= {path: "\n\n".join(lines) for path, lines in edit.items()}
        found = make_vault(files, folder / "edited").recall("alpha gamma heading")
    assert "kept.md" in paths(found)
    assert found == make_vault(files, folder / "cold").recall("alpha gamma heading")


def test_every_step_of_a_route_is_a_link_of_the_graph(example_vault):
    graph = example_vault.graph().to_undirected()
    hits = example_vault.recall("tombstones", 20) + example_vault.recall(near="auth-refresh", k=20)
    steps = [step for hit in hits for step in pairwise(hit.via)]
    assert len(steps) > 10
    assert all(graph.has_edge(*step) for step in steps)
    assert all(hit.via[-1] == hit.path for hit in hits)


def test_recall_loads_nothing_heavy(make_vault):
    vault = make_vault({"a.md": "Redis"})
    vault.recall("redis")
    script = "import sys; from graphify.interfaces.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", script, "recall", "redis", "--vault", vault.root], capture_output=True, text=True
    )
    assert "a.md" in run.stdout
    assert {"networkx", "numpy", "markdown_it", "rich", "yaml"}.isdisjoint(run.stdout.split())


FEW = {
    "Tokens.md": "We chose JWT over server sessions because the API is stateless.",
    "Release.md": "To deploy, run `make release`.",
    "pets.md": "我的猫喜欢吃鱼。",
    "home.md": "Toplantıda su faturası ödendi.",
    **FILLER,
}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("should the signup endpoint return a jwt or some other credential in the response headers", ["Tokens.md"]),
        ("how to make pancakes", []),
        ("how to run a marathon", []),
        ("make", ["Release.md"]),
        ("deployments", ["Release.md"]),
        ("猫 鱼", ["pets.md"]),
        ("猫和鱼", ["pets.md"]),
        ("我的自行车", []),
        ("su", ["home.md"]),
        ("when was the toplantı held", ["home.md"]),
    ],
)
def test_in_a_small_vault_one_telling_word_is_enough(make_vault, query, expected):
    assert paths(make_vault(FEW).recall(query)) == expected


def test_a_template_line_may_hold_a_date(make_vault):
    notes = {f"day{day}.md": f"## Deploy checklist for 2026-03-1{day}\n\nItem {day}." for day in range(8)}
    vault = make_vault(notes | {"real.md": "We went over many things, and among them the checklist for a deploy."})
    assert paths(vault.recall("deploy checklist"))[0] == "real.md"
    hit = vault.recall("2026-03-15")[0]
    assert (hit.path, hit.snippet) == ("day5.md", "Deploy checklist for 2026-03-15 Item 5.")


def test_a_quote_starts_with_its_sentence_where_lines_are_wrapped(make_vault):
    text = "Intro.\n\nThis comes first. The queue that we have been running since the spring is\nkept in Redis."
    (hit,) = make_vault({"a.md": text}).recall("redis")
    assert (hit.line, hit.snippet) == (3, "The queue that we have been running since the spring is kept in Redis.")


def test_a_short_form_that_no_note_has_is_completed(make_vault):
    vault = make_vault({"a.md": "Authentication uses cookies.", "b.md": "Other things."})
    assert paths(vault.recall("auth")) == ["a.md"]


def test_a_general_word_alone_makes_no_hit(make_vault):
    vault = make_vault({"a.md": "The best queue is Redis.", "b.md": "The best coffee."})
    assert paths(vault.recall("best queue")) == ["a.md"]


def test_a_line_in_many_notes_can_still_be_found(make_vault):
    notes = {f"service{number}.md": "Uses PostgreSQL." for number in range(6)} | {"Guide.md": "Tuning PostgreSQL."}
    assert paths(make_vault(notes).recall("postgresql")) == ["Guide.md", *sorted(notes.keys() - {"Guide.md"})]
