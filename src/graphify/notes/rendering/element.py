"""The tree that a rendered note is."""

from typing import TypedDict


class Element(TypedDict):
    """An HTML element. Its tag and its attributes' names are ours; a note gives only values and text."""

    tag: str
    attributes: dict[str, str]
    children: list["Element | str"]


def element(selector: str, *children: Element | str, **attributes: str) -> Element:
    """Make an element, as in `element("a.tag", "#auth", data_node="tag:auth")`."""
    tag, *classes = selector.split(".")
    named = {name.replace("_", "-"): value for name, value in attributes.items()}
    if classes:
        named["class"] = " ".join(classes)
    return Element(tag=tag, attributes=named, children=list(children))


def on_lines(block: Element, first: int, last: int) -> Element:
    """Give a block the lines of the file that it comes from, and return it."""
    block["attributes"] |= {"data-line": str(first), "data-end": str(last)}
    return block
