"""Which rule a new statement retires. The pairs are in the tables beside this file."""

from pathlib import Path

import pytest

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


@pytest.mark.parametrize(("old", "new"), pairs_in("reversed"))
def test_a_reversal_retires_the_old_rule_and_no_other(old, new):
    assert judged(old, new).retires == [old]


@pytest.mark.parametrize(("old", "new"), pairs_in("standing"))
def test_a_look_alike_retires_nothing(old, new):
    assert judged(old, new).retires == []


@pytest.mark.parametrize(("old", "new"), pairs_in("unsure"))
def test_a_doubtful_pair_is_only_recorded(old, new):
    judgement = judged(old, new)
    assert (judgement.retires, old in judgement.unsure) == ([], True)


def test_few_look_alikes_are_left_for_the_user_to_settle():
    pairs = pairs_in("standing")
    assert sum(bool(judged(old, new).unsure) for old, new in pairs) < len(pairs) / 5


def test_a_statement_that_fits_several_rules_retires_none():
    rules = {rule: rule for rule in ("Access tokens expire after 15 minutes", "Reset tokens expire after 1 hour")}
    assert judge("Tokens expire after 5 minutes now", rules) == ([], list(rules))


def say(vault, text, project="shop"):
    """Store a text as a capture does, and return the titles of what it retired."""

    def save(writer):
        retires = weigh(writer, text).retires
        remember(writer, Draft(text, "preference"), [memory.path for memory in retires])
        return [memory.title for memory in retires]

    return write(vault.root, save, project)


def test_the_search_finds_each_reversed_rule(make_vault):
    pairs = pairs_in("reversed")[::3]
    notes = {f"40-MEMORY/fact/other {number}.md": rule for number, rule in enumerate(OTHER_RULES)}
    notes |= {f"40-MEMORY/fact/{n}.md": f"---\nproject: p{n}\n---\n{old}" for n, (old, _) in enumerate(pairs)}

    def retired(writer):
        verdicts = [weigh(writer, new, project=f"p{number}") for number, (_, new) in enumerate(pairs)]
        return [[memory.title for memory in verdict.retires] for verdict in verdicts]

    assert preview(make_vault(notes).root, retired) == [[str(number)] for number in range(len(pairs))]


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
