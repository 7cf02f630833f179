"""Which notes a prompt names."""

from pathlib import Path

NOTES = {
    "People/Priya Raman.md": "---\naliases: [PR]\n---\nShe buys for [[Northwind Freight]].",
    "People/Will Okafor.md": "A designer.",
    "People/Mark Baker.md": "In finance.",
    "People/June Park.md": "A neighbour.",
    "People/Sarah Chen.md": "At [[Northwind Freight]].",
    "People/Sarah Goldberg.md": "A lawyer.",
    "People/Wójcik, Tomasz.md": "---\naliases: [Tomek]\n---\nA contractor.",
    "People/Nobody Written.md": "",
    "People/王小明.md": "我们的会计。",
    "Ingrid Solheim.md": "A professor.",
    "Clients/Northwind Freight.md": "Logistics.",
    "Apple.md": "---\ntype: company\n---\nSignage.",
    "Books/Atomic Habits.md": "On routines.",
    "Soil Sampling Protocol.md": "Five cores.",
    "Rate card.md": "900 a day.",
    "Next steps.md": "Some.",
    "Home.md": "Start here.",
    "Kubernetes.md": "One cluster.",
    "2025-03-19.md": "A day.",
    "40-MEMORY/archive/Zeppelin.md": "Retired.",
}
NAMED = {
    "what does priya want": ["Priya Raman"],
    "Raman's order": ["Priya Raman"],
    "ask tomasz, or wojcik, or tomek": ["Wójcik, Tomasz"],
    "reply to solheim": ["Ingrid Solheim"],
    "is Will around?": ["Will Okafor"],
    "Will said no": ["Will Okafor"],
    "will okafor needs a laptop": ["Will Okafor"],
    "remind mark about it": ["Mark Baker"],
    "lunch with mark tomorrow": ["Mark Baker"],
    "has Baker paid": ["Mark Baker"],
    "sarah called": ["Sarah Chen", "Sarah Goldberg"],
    "sarah at northwind": ["Sarah Chen", "Northwind Freight"],
    "show the Apple contract": ["Apple"],
    "update the rate card for kubernetes": ["Rate card", "Kubernetes"],
    "给王小明写封邮件": ["王小明"],
}
UNNAMED = [
    "Will you tidy this paragraph",
    "i need to mark them as read",
    "Mark the rows",
    "it needs a question mark",
    "an apple pie from the baker",
    "plan a trip for June",
    "open a PR",
    "who is Sarah Connor",
    "quote Mark Twain",
    "make the write atomic",
    "what soil do roses like",
    "list the next steps at home",
    "edit deploy/kubernetes/app.yaml and /home/priya/notes",
    "2025-03-19 ERROR boom",
    "the zeppelin",
    "nobody written",
]


def test_names_and_ordinary_words(make_vault):
    vault = make_vault(NOTES)
    found = {prompt: [Path(offer.path).stem for offer in vault.offers(prompt)] for prompt in [*NAMED, *UNNAMED]}
    assert found == NAMED | {prompt: [] for prompt in UNNAMED}


def test_a_gist_starts_with_prose_and_a_page_that_says_nothing_is_not_offered(make_vault):
    page = "![[Priya 2023.jpeg]]\n*In 2023*\n\n| Born | 1980 |\n| --- | --- |\n\nShe buys for Northwind.\n"
    vault = make_vault({"People/Priya Raman.md": page, "Threshold House.md": '---\ncolor: "#0fb9b1"\n---\n'})
    gists = [offer.gist for offer in vault.offers("is priya at Threshold House?")]
    assert gists == ["She buys for Northwind. In 2023 Born | 1980"]
