"""Numbers the footnotes of a rendered text, and links each to its reference and back."""

from collections.abc import Iterator

from kg2rdf.base.text import fold
from kg2rdf.server.explorer.rendering.elements import Element


class Footnotes:
    def __init__(self, numbers: Iterator[int]):
        """A page's embedded notes share `numbers` with it."""
        self._next = numbers
        self._numbers: dict[str, int] = {}
        self._definitions: list[tuple[str, Element]] = []

    def reference(self, label: str) -> Element:
        if fold(label) not in self._numbers:
            self._numbers[fold(label)] = next(self._next)
        number = self._numbers[fold(label)]
        link = Element("a", str(number), href=f"#[^{number}]", data_place=f"[^{number}]-back")
        link.attributes["aria_label"] = f"Footnote {number}"
        return Element("sup.md-reference", link)

    def definition(self, label: str, line: int | None) -> Element:
        self._definitions.append((fold(label), item := Element("li", data_line=line)))
        return item

    def inline(self) -> tuple[Element, Element]:
        """The reference and the definition of a `^[footnote]`."""
        label = f"[{len(self._definitions)}]"  # no written label has brackets
        return self.reference(label), self.definition(label, None)

    def listed(self) -> list[Element]:
        """One that nothing refers to is listed too, with no way back."""
        items = []
        for label, item in self._definitions:
            number = self._numbers.get(label) or next(self._next)
            item.attributes |= {"value": number, "data_place": f"[^{number}]"}
            if label in self._numbers:
                last = item.children[-1] if item.children else ""
                back = Element("a.md-back", "↩", href=f"#[^{number}]-back", aria_label=f"Back from {number}")
                (last if isinstance(last, Element) and last.name == "p" else item).add(back)
            items.append((number, item))
        ordered = [item for _, item in sorted(items, key=lambda pair: pair[0])]
        return [Element("ol.md-footnotes", *ordered, aria_label="Footnotes")] if items else []
