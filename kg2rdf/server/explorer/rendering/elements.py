"""The elements of a rendered note. The page builds them one by one, and never parses HTML."""

from collections.abc import Iterator
from typing import Any, TypeAlias

Content: TypeAlias = "Element | str"


class Element:
    """`name` is a tag with any classes, as in `span.md-tag`. `data_line=3` is the attribute `data-line`."""

    __slots__ = ("attributes", "children", "name")

    def __init__(self, name: str, *children: Content, **attributes: str | int | bool | None):
        self.name = name
        self.children = list(children)
        self.attributes = {key: value for key, value in attributes.items() if value is not None}

    @property
    def tag(self) -> str:
        return self.name.partition(".")[0]

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def add(self, child: Content) -> None:
        if isinstance(child, str) and self.children and isinstance(self.children[-1], str):
            self.children[-1] += child
        elif child:
            self.children.append(child)

    def walk(self) -> Iterator["Element"]:
        """It and every element inside it, in order."""
        yield self
        for child in self.children:
            if isinstance(child, Element):
                yield from child.walk()

    def json(self) -> list[Any]:
        """The arguments of `h` in page.js."""
        attributes = {key.replace("_", "-"): value for key, value in self.attributes.items()}
        return [self.name, attributes, *(c if isinstance(c, str) else c.json() for c in self.children)]


def remark(text: str) -> Element:
    """What the explorer says, among the note's own words."""
    return Element("span.md-remark", text)


def source_block(label: str, text: str, line: int | None) -> Element:
    """Text as it is written. `line` is that of its start in the file."""
    rows = [
        Element("span", row + "\n", data_line=line and line + number)
        for number, row in enumerate(text.removesuffix("\n").split("\n"))
    ]
    caption = [Element("figcaption", label)] if label else []
    return Element("figure.md-code", *caption, Element("pre", Element("code", *rows), tabindex=0))
