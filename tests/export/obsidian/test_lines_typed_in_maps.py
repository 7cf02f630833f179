"""A line typed anywhere in a map, the index or the report survives every build."""

import json

NOTES = {".obsidian/app.json": "{}", "Tea.md": "Brewed in a warm [[Pot]].", "Pot.md": "Made of clay."}


def pages(vault):
    return sorted((vault.root / "60-graphify").rglob("*.md"))


def all_text(vault):
    return "".join(page.read_text(encoding="utf-8") for page in pages(vault))


def test_typed_lines_outlive_rebuilds_and_their_community(make_vault):
    vault, typed = make_vault(NOTES), []
    vault.build(obsidian=True)
    for page in pages(vault):
        head, mark, block = page.read_text(encoding="utf-8").partition("<!-- graphify:begin")
        lines = []
        for line in block.splitlines():
            typed.append(f"- [[Mine {len(typed)}]]" if len(typed) % 2 else f"Typed {len(typed)}.")
            lines += [line, typed[-1]]
        page.write_text(head + mark + "\n".join(lines) + "\n", encoding="utf-8")
    make_vault({"Kettle.md": "For [[Tea]]."}).build()
    assert [line for line in typed if all_text(vault).count(line) != 1] == []
    assert not vault.build(obsidian=True).changed
    make_vault({".graphifyignore": "Tea.md\nPot.md\nKettle.md", "Bike.md": "Red."}).build(obsidian=True, fresh=True)
    assert [line for line in typed if all_text(vault).count(line) != 1] == []
    assert "Brewed" not in all_text(vault)


def test_a_link_that_obsidian_respelled_is_still_ours(make_vault):
    vault = make_vault(NOTES)
    vault.build(obsidian=True)
    assert "[[Tea]]: Brewed" in all_text(vault).replace("Tea|", "")
    for page in pages(vault):
        page.write_text(page.read_text(encoding="utf-8").replace("[[Tea", "[[Green tea"), encoding="utf-8")
    (vault.root / "Tea.md").unlink()
    vault.build()
    assert "Brewed" not in all_text(vault)


def test_a_line_typed_into_our_card_gets_a_card_of_its_own(make_vault):
    vault = make_vault(NOTES)
    vault.build(obsidian=True)
    file = vault.root / "60-graphify/Communities (graphify).canvas"
    canvas = json.loads(file.read_bytes())
    next(card for card in canvas["nodes"] if card["type"] == "text")["text"] += "\nAsk Ann"
    file.write_text(json.dumps(canvas))
    for name in ("Kettle.md", "Cup.md"):
        make_vault({name: "For [[Tea]]."}).build()
    cards = json.loads(file.read_bytes())["nodes"]
    assert [card["text"] for card in cards if not card["id"].startswith("graphify-")] == ["Ask Ann"]
