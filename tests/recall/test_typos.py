"""A typo is mended from the words that the asker may see, and no other question is."""

import pytest

from graphify import Vault

NOTES = {
    "cluster.md": "Kubernetes moves to the next minor version in June.",
    "kitchen.md": "The upgrade of the kitchen took a week, and the butter melted.",
    "money.md": "Our banking is separate. We receive each invoice for the accommodation.",
    "house.md": "The house has a plant.",
    "ru.md": "Мы были в библиотеке.",
}


def corrections(vault: Vault, *queries: str):
    return {query: [(hit.path, hit.corrected_query) for hit in vault.recall(query, 1)] for query in queries}


def test_a_typo_is_mended(make_vault):
    expected = {
        "kuberentes upgrade": [("cluster.md", "kubernetes upgrade")],
        "When do we bump Kubrenetes?": [("cluster.md", "When do we bump Kubernetes?")],
        "recieve": [("money.md", "receive")],
        "invoce": [("money.md", "invoice")],
        "invocies": [("money.md", "invoice")],
        "seperate": [("money.md", "separate")],
        "acomodation": [("money.md", "accommodation")],
        "buttr melted": [("kitchen.md", "butter melted")],
        "билбиотеке": [("ru.md", "библиотеке")],
        "kitchen": [("kitchen.md", None)],
    }
    assert corrections(make_vault(NOTES), *expected) == expected


def test_another_word_is_no_typo(make_vault):
    queries = ["baking", "horse", "planet", "how to make batter", "recieve wild mushroom recipes", "junk"]
    queries.append("kuberentes walrus otter beaver")
    assert corrections(make_vault(NOTES), *queries) == {query: [] for query in queries}


def test_a_british_or_american_spelling_finds_the_other_and_is_no_typo(make_vault):
    notes = {"a.md": "Summarize the color.", "b.md": "Summaries.", "c.md": "The neighbour analysed it for a prize."}
    expected = {"summarise": "a.md", "colours": "a.md", "neighbor": "c.md", "analyzed": "c.md"}
    vault = make_vault(notes)
    assert corrections(vault, *expected) == {query: [(path, None)] for query, path in expected.items()}
    assert corrections(vault, "prise", "four") == {"prise": [], "four": []}


def test_a_short_word_is_not_bent_to_fit_a_note(make_vault):
    assert corrections(make_vault(NOTES), "kitchen batter") == {"kitchen batter": [("kitchen.md", None)]}


def test_a_word_that_a_note_has_is_left_alone(make_vault):
    vault = make_vault(NOTES | {"slip.md": "I wrote kuberentes."})
    assert corrections(vault, "kuberentes") == {"kuberentes": [("slip.md", None)]}


@pytest.mark.parametrize(
    "text",
    [
        "---\nprivate: true\n---\nZanzibar",
        "A trip. %% Zanzibar %%",
        "A trip. <private>Zanzibar</private>",
        "---\ndate: 2030-01-01\n---\nZanzibar",
    ],
)
def test_hidden_text_offers_no_correction(make_vault, text):
    hits = make_vault(NOTES | {"trip.md": text}).recall("kitchen upgrade zanzibra", as_of="2029")
    assert [(hit.path, hit.corrected_query) for hit in hits] == [("kitchen.md", None)]


def test_the_command_says_what_it_searched_for(make_vault, cli):
    run = cli("recall", "kuberentes", "--vault", make_vault(NOTES).root)
    assert run.out.startswith("Showing results for: kubernetes\n\n 1. cluster")
