"""What communities are called."""

import json

import pytest
from planted import cluster, communities, ring

OTHERS = cluster("apple") | cluster("birch")
DAYS = [f"2024-01-0{day}" for day in range(1, 7)]


def name_of(graph, node):
    return graph.nodes[node]["community_name"]


def names(graph):
    return sorted(community["name"] for community in communities(graph).values())


def diary(text, folder=""):
    """Six notes that link each other, and whose titles say nothing. `{day}` keeps their lines apart."""
    links = " ".join(f"[[{day}]]" for day in DAYS)
    return {f"{folder}{day}.md": f"{text.format(day=day)}\n\n{links}" for day in DAYS}


def diary_name(vault):
    return name_of(vault.graph(), f"{DAYS[0]}.md")


def test_a_tag_on_every_note_names_no_community(make_vault):
    files = {path: f"{text} #everything" for path, text in ring("1", "2", "3", links=3).items()}  # no words in titles
    names = [community["name"] for community in communities(make_vault(files).graph()).values()]
    assert len(names) == 3
    assert [name for name in names if "Everything" in name] == []


def test_names_come_from_a_central_note_a_shared_tag_or_a_shared_title_word(make_vault):
    files = {f"a/{title}.md": "[[🔑 Passkeys]]" for title in ("Phones", "Recovery", "Rollout")} | {"🔑 Passkeys.md": ""}
    files |= {f"b/{title}.md": "#billing" for title in ("Refunds", "Invoices", "Taxes")}
    graph = make_vault(files | cluster("cedar", 6)).graph()
    assert name_of(graph, "a/Phones.md") == "Passkeys"
    assert name_of(graph, "b/Taxes.md") == "Billing"
    assert name_of(graph, "cedar/cedar-00.md") == "Cedar"


def test_a_long_title_is_cut_short(make_vault):
    title = "Why we will never again deploy the payment service on a Friday"
    graph = make_vault({f"{title}.md": ""} | {f"2024-01-0{day}.md": f"[[{title}]]" for day in range(1, 8)}).graph()
    assert name_of(graph, f"{title}.md") == "Why we will never again deploy the payment…"


def test_no_two_communities_share_a_name(make_vault):
    files = {f"{folder}/{name}.md": f"[[{folder}/Index]]" for folder in "abc" for name in ("Index", "Todo")}
    vault = make_vault(files | {"Unlinked.md": "", "x.md": "[[Unlinked]]", "y.md": "[[Unlinked]]"})
    vault.graph()
    names = [community["name"] for community in communities(make_vault({"Alone.md": ""}).graph()).values()]
    assert len(names) == len(set(names)) == 5


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("---\ntype: recipe\nstatus: draft\ncssclasses: wide\n---", "Recipe"),
        ("topic:: pottery\nmood:: {day}", "Pottery"),
        ("#0🌲 #status/done #genre/jazz", "Jazz"),
        ("![[Pasted image.png]] [[scan.pdf]] #pottery", "Pottery"),
        ("Fed the sourdough on {day}.", "Sourdough"),
        ("{day} 的酸面团", "酸面团"),
        ("```dataview\nTABLE mood FROM x\n```\n<% tp.date.now() %> #pottery", "Pottery"),
    ],
)
def test_a_name_is_the_subject_and_not_the_machinery(make_vault, text, name):
    assert name in diary_name(make_vault(OTHERS | diary(text))).split(", ")[0]


def test_a_folder_names_a_community_without_its_number(make_vault):
    graph = make_vault(OTHERS | diary("", "02.05 🏺 Pottery/")).graph()
    assert names(graph) == ["Apple", "Birch", "Pottery"]


def test_a_name_is_not_cut_into_its_words(make_vault):
    files = {f"{title}.md": "[[Ada Lovelace]]" for title in ("Ada Lovelace letters", "Poems by Ada Lovelace", "Looms")}
    assert name_of(make_vault(OTHERS | files | {"Ada Lovelace.md": ""}).graph(), "Looms.md") == "Ada Lovelace"


def test_templates_name_nothing_and_stray_ones_make_one_community(make_vault):
    templates = {f"Templates/{name}.md": f"#{name}" for name in ("coffee", "email", "quote")}
    templates |= {"Templates/Monthly review.md": "", ".obsidian/templates.json": '{"folder": "Templates"}'}
    graph = make_vault(OTHERS | templates | diary("[[Monthly review]] #pottery")).graph()
    assert names(graph) == ["Apple", "Birch", "Pottery", "Templates"]
    assert name_of(graph, "Templates/quote.md") == name_of(graph, "Templates/coffee.md") == "Templates"


@pytest.mark.parametrize(
    "text",
    [
        "%% [[Bluebird plan]] #bluebird Bluebird {day} %%",
        "<private>Bluebird {day}</private>",
        "Read [[Bluebird]] on {day}.",
        '---\nproject: "[[Bluebird]]"\n---',
    ],
)
def test_nothing_hidden_gets_into_a_name(make_vault, text):
    vault = make_vault(OTHERS | diary(text) | {"Bluebird.md": "---\nprivate: true\n---"})
    assert "bluebird" not in json.dumps(vault.graph().graph).lower()


def test_a_word_of_the_text_leaves_the_name_when_it_is_hidden(make_vault):
    assert "Sourdough" in diary_name(make_vault(OTHERS | diary("Sourdough on {day}.")))
    assert "sourdough" not in diary_name(make_vault(diary("%% Sourdough on {day}. %%"))).lower()


def test_an_export_without_text_has_no_word_of_the_text_in_a_name(make_vault):
    vault = make_vault(OTHERS | diary("Sourdough on {day}."))
    assert "Sourdough" in diary_name(vault)
    out = vault.build(text=False).out
    assert [file.name for file in out.iterdir() if file.is_file() and b"sourdough" in file.read_bytes().lower()] == []


def test_a_name_stays_while_it_fits_though_another_would_now_win(make_vault):
    assert diary_name(make_vault(OTHERS | diary("#pottery"))) == "Pottery"
    files = diary("#pottery #glazes")
    files[f"{DAYS[0]}.md"] = files[f"{DAYS[0]}.md"].replace("#pottery", "")
    vault = make_vault(files)
    assert diary_name(vault) == "Pottery"
    vault.build(formats=["json"], fresh=True)
    assert diary_name(vault).startswith("Glazes")


def test_how_graphify_files_a_memory_names_nothing(make_vault):
    memories = diary("---\ntype: gotcha\nsource: inferred\ntags: [redis]\n---", "40-MEMORY/auto/")
    assert names(make_vault(OTHERS | memories).graph()) == ["Apple", "Birch", "Redis"]


def test_a_field_of_several_tags_is_not_one_name(make_vault):
    name = diary_name(make_vault(diary("genre:: #scifi #classic") | OTHERS))
    assert "#" not in name
    assert "scifi" in name.lower()
