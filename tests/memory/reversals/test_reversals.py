"""Which rule a new statement retires. The pairs are in the tables beside this file."""

from pathlib import Path
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphify.memory.memories import text_in
from graphify.memory.remember import Draft, remember
from graphify.memory.reversals import weigh
from graphify.memory.reversals.judging import judge
from graphify.memory.writer import preview, write


def lines_of(name):
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def pairs_in(name):
    return [tuple(line.split(" => ")) for line in lines_of(name)]


OTHER_RULES = lines_of("other_rules")


def judged(old, new):
    return judge(new, {rule: rule for rule in (*OTHER_RULES, old)})


def test_a_reversal_retires_the_old_rule_and_no_other():
    assert [(old, new) for old, new in pairs_in("reversed") if judged(old, new).retires != [old]] == []


def test_a_look_alike_retires_nothing_and_is_seldom_recorded():
    judgements = {pair: judged(*pair) for pair in pairs_in("standing")}
    assert [pair for pair, judgement in judgements.items() if judgement.retires] == []
    assert sum(bool(judgement.unsure) for judgement in judgements.values()) < len(judgements) / 5


@pytest.mark.parametrize(("old", "new"), pairs_in("unsure"))
def test_a_doubtful_pair_is_only_recorded(old, new):
    judgement = judged(old, new)
    assert (judgement.retires, old in judgement.unsure) == ([], True)


def test_a_statement_that_fits_several_rules_retires_none():
    rules = {rule: rule for rule in ("Access tokens expire after 15 minutes", "Reset tokens expire after 1 hour")}
    assert judge("Tokens expire after 5 minutes now", rules) == ([], list(rules))


_WORDS = sorted({word for pair in pairs_in("reversed") for word in " ".join(pair).split()} | set(",.:;()`\n"))


@given(st.lists(st.sampled_from(_WORDS), max_size=25).map(" ".join))
def test_any_text_is_read_and_leaves_an_unrelated_rule_alone(text):
    assert judge(text, {"other": "Sharpen quills"}) == ([], [])


def say(vault, text, project="shop"):
    """Store a text as a capture does, and return the titles of what it retired."""

    def save(writer):
        retires = weigh(writer, text).retires
        remember(writer, Draft(text, "preference"), [memory.path for memory in retires])
        return [memory.title for memory in retires]

    return write(vault.root, save, project)


def test_the_search_finds_each_reversed_rule(make_vault):
    pairs = pairs_in("reversed")
    notes = {f"40-MEMORY/fact/other {number}.md": rule for number, rule in enumerate(OTHER_RULES)}
    notes |= {f"40-MEMORY/fact/{n}.md": f"---\nproject: p{n}\n---\n{old}" for n, (old, _) in enumerate(pairs)}

    def missed(writer):
        verdicts = [weigh(writer, new, project=f"p{number}") for number, (_, new) in enumerate(pairs)]
        return [pair for pair, verdict in zip(pairs, verdicts, strict=True) if not verdict.retires]

    assert preview(make_vault(notes).root, missed) == []


def test_the_rule_that_is_meant_is_found_among_many_like_it(make_vault):
    meant = "Always run the tests before committing, because a broken build blocks everyone on the team for hours"
    rules = [meant, *(f"Run the {letter}{letter}x tests before committing" for letter in ascii_lowercase)]
    vault = make_vault({f"40-MEMORY/fact/{number}.md": rule for number, rule in enumerate(rules)})
    assert say(vault, "No need to run the tests before committing any more", "global") == ["0"]


def test_going_back_leaves_one_rule(make_vault):
    vault = make_vault({})
    retired = [say(vault, text) for text in ("Use pnpm", "We've moved to bun", "Use pnpm")]
    assert retired == [[], ["Use pnpm"], ["We've moved to bun"]]
    assert [rule.text for rule in vault.rules(project="shop").rules] == ["Use pnpm"]


@pytest.mark.parametrize("owner", ["global", "blog"])
def test_a_project_retires_only_its_own_rules(make_vault, owner):
    vault = make_vault({})
    say(vault, "Always squash commits", owner)
    verdict = preview(vault.root, lambda writer: weigh(writer, "Never squash commits"), "shop")
    assert (verdict.retires, len(verdict.unsure)) == ([], owner == "global")


def test_a_rule_for_a_while_retires_no_lasting_one(make_vault):
    vault = make_vault({})
    say(vault, "Deploy on every merge")
    assert say(vault, "Don't deploy on every merge, until the release") == []


def test_a_restored_rule_outlives_a_repeat_of_what_retired_it(make_vault):
    vault = make_vault({})
    assert [say(vault, text) for text in ("Use pnpm", "We've moved to bun")] == [[], ["Use pnpm"]]
    vault.restore("Use pnpm")
    assert say(vault, "We've moved to bun") == []


def test_the_lessons_of_the_sample_vault_are_not_at_odds():
    folder = Path(__file__).parents[3] / "examples" / "vault" / "40-MEMORY"
    texts = [text_in(note.read_text(encoding="utf-8")) for note in sorted(folder.rglob("*.md"))]
    lessons = [text for text in texts if "sync-protocol" in text]
    assert len(lessons) > 2
    judgements = [judge(new, {old: old for old in lessons if old != new}) for new in lessons]
    assert [judgement for judgement in judgements if judgement != ([], [])] == []


def test_a_lead_in_that_was_cut_off_still_signals_the_change():
    stored = {"old": "Keep secrets in Vault"}
    assert judge("Keep secrets in Doppler", stored).retires == []
    assert judge("Keep secrets in Doppler", stored, trigger="Scratch that, keep secrets in Doppler").retires == ["old"]
