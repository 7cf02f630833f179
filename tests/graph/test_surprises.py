"""Which links the report calls surprising."""

import pytest
from planted import cluster

CLUSTERS = cluster("apple", links=3) | cluster("birch", links=3) | cluster("cedar", links=3)
CLAIM = "The orchard lost its whole crop in the same late frost that split the bark of [[birch-11]]."


def surprising(make_vault, lines, more=None):
    files = CLUSTERS | {path: f"{CLUSTERS[path]}\n{line}" for path, line in lines.items()} | (more or {})
    report = (make_vault(files).build(formats=["report"]).out / "GRAPH_REPORT.md").read_text("utf-8")
    section = report.partition("## Surprising links")[2].partition("##")[0]
    return [line for line in section.splitlines() if line.startswith("- ")]


def test_a_sentence_with_a_reason_comes_before_a_plain_one(make_vault):
    plain = "The crates for the autumn harvest were cut last winter from planks of [[cedar-11]]."
    shown = surprising(make_vault, {"apple/apple-10.md": plain, "apple/apple-11.md": CLAIM})
    assert ["frost" in line for line in shown] == [True, False]


@pytest.mark.parametrize(
    "line",
    [
        "Like [[birch-11]].",
        "For the whole story of the late frost and of the lost crop, see [[birch-11]].",
        "You can prune the lower branches in the same way as those of [[birch-11]] each winter.",
        "- [[birch-11]]: A pale tree of the northern woods that is the first to grow after a fire.",
        "The frost took the same toll of [[birch-11]], [[birch-10]], [[birch-09]] and [[birch-08]] in that year.",
        "关于那一年的晚霜和果园损失的全部经过，请参阅 [[birch-11]]。",
        f"%% {CLAIM} %%",
    ],
)
def test_a_pointer_an_instruction_or_a_list_is_no_surprise(make_vault, line):
    assert surprising(make_vault, {"apple/apple-11.md": line}) == []


def test_a_sentence_that_many_notes_repeat_is_no_surprise(make_vault):
    assert surprising(make_vault, {f"apple/apple-{number:02}.md": CLAIM for number in range(8, 12)}) == []


def test_a_link_from_a_template_is_no_surprise(make_vault):
    template = f"[[apple-11]] [[apple-10]] [[apple-09]]\n\n{CLAIM}"
    more = {"Templates/Tree.md": template, ".obsidian/templates.json": '{"folder": "Templates"}'}
    assert surprising(make_vault, {}, more) == []
