"""Writes new YAML in the style of the YAML around it."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from kg2rdf.editing.spans import Layout, Span
from kg2rdf.editing.splices import Splice
from kg2rdf.editing.values import Patched, Unquoted, spread

_UNPRINTABLE = re.compile("[^ -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\U00010000-\U0010ffff]")
# Starts with a letter, and is no word that YAML 1.1 takes for a boolean or null: other tools read notes too.
_PLAIN = re.compile(
    r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[^\W\d_](?:[^:# ]|:(?=[^ ])| +(?=[^ #])|#)*+"
)
_BARE_IN_JSON = re.compile(r"true|false|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?").fullmatch
_FLOW_SIGNS = re.compile(r"[,\[\]{}?]")
_UNITS = {
    '"': re.compile(r"\\(?:u[dD][89abAB]..\\u....|x..|u....|U........|.)|\S", re.DOTALL),
    "'": re.compile(r"''|\S"),
}
_NOT_SPACE = re.compile(r"\S")
_SPACE_ESCAPE = re.compile(r"\\(?:[\stnrvfNLP_]|(?:x|u00)(?:20|0[9a-dA-D]|[aA]0))")


def can_be_plain(text: str, flow: bool) -> bool:
    needs_quotes = _UNPRINTABLE.search(text) or (flow and _FLOW_SIGNS.search(text))
    return not needs_quotes and bool(_PLAIN.fullmatch(text))


def quoted(text: str, quote: str) -> str:
    if quote == "'" and not _UNPRINTABLE.search(text):
        return "'" + text.replace("'", "''") + "'"
    return _UNPRINTABLE.sub(lambda odd: f"\\u{ord(odd[0]):04x}", json.dumps(text, ensure_ascii=False))


def patch_scalar(text: str, span: Span, old: str, new: Patched, flow: bool) -> list[Splice] | None:
    """The splices of `new` at their places in a scalar's source, folded or escaped as that may be.

    None if the span is no scalar, or its style cannot hold the new text.
    """
    if span.kind != "scalar":
        return None
    start, end, style = span.start, span.end, span.style
    if span.quote:
        start, end = start + 1, end - 1
    elif style:
        start = text.index("\n", start)
    elif not can_be_plain("a" + " ".join(new.split()), flow) or new.splices[0].start == 0:
        return None
    # Folding and indenting move only white space, so the other characters pair off in order.
    found = _UNITS.get(style, _NOT_SPACE).finditer(text, start, end)
    units = [unit for unit in found if not _SPACE_ESCAPE.match(unit[0])]
    places = [match.start() for match in _NOT_SPACE.finditer(old)]
    if len(units) != len(places):
        return None
    unit_at = dict(zip(places, units, strict=True))
    return [
        Splice(unit_at[a].start(), unit_at[b - 1].end(), quoted(part, style)[1:-1] if span.quote else part)
        for a, b, part in new.splices
    ]


class YamlStyle:
    """How one frontmatter quotes and indents."""

    def __init__(self, layout: Layout):
        self._layout = layout
        root = layout.root
        self.json = bool(root and root.style == "flow" and is_json(root))

    @cached_property
    def quote(self) -> str:
        """That of its first quoted link, or failing that of its first quoted value."""
        found = [span for span in self._layout.scalars if span.quote]
        return next((span.style for span in found if "[[" in span.key), found[0].style if found else '"')

    def _step(self, kind: str) -> int | None:
        layout, root = self._layout, self._layout.root
        for value in root.children[1::2] if root else ():
            if root and value.kind == kind and not value.style:
                return layout.column(value.start) - layout.column(root.start)
        return None

    @cached_property
    def map_step(self) -> int:
        return self._step("map") or self._step("list") or 2

    @cached_property
    def list_step(self) -> int:
        return self.map_step if (step := self._step("list")) is None else step

    def scalar(self, text: str, flow: bool, quote: str = "") -> str:
        """In `quote` if one is given, and else in quotes only if it needs them."""
        if self.json and not (type(text) is Unquoted and _BARE_IN_JSON(text)):
            return quoted(text, '"')
        if type(text) is Unquoted or (not quote and can_be_plain(text, flow)):
            return text
        return quoted(text, quote or self.quote)

    def flow(self, value: Any, as_json: bool = False) -> str:
        if isinstance(value, str):
            return self.scalar(value, True, '"' if as_json else "")
        if isinstance(value, dict):
            return "{" + ", ".join(self.pair(key, item, as_json) for key, item in value.items()) + "}"
        return "[" + ", ".join(self.flow(item, as_json) for item in spread(value)) + "]"

    def item(self, value: Any, quote: str, as_json: bool = False) -> str:
        """An item of a flow list whose strings stand in `quote`."""
        return self.scalar(value, True, quote) if isinstance(value, str) else self.flow(value, as_json)

    def pair(self, key: str, value: Any, as_json: bool) -> str:
        return f"{self.flow(key, as_json)}: {self.flow(value, as_json)}"

    def block(self, value: Any, column: int, dash: str = "- ", quote: str = "") -> Iterator[str]:
        """The lines of a list or mapping that starts at this column. A list's strings stand in `quote`."""
        margin = " " * column
        if isinstance(value, dict):
            for key, item in value.items():
                if isinstance(item, str):
                    yield f"{margin}{self.scalar(key, False)}: {self.scalar(item, False)}\n"
                else:
                    yield f"{margin}{self.scalar(key, False)}:\n"
                    yield from self.nested(item, column)
            return
        for item in spread(value):
            if isinstance(item, str):
                yield f"{margin}{dash}{self.scalar(item, False, quote)}\n"
            else:
                yield margin + dash + "".join(self.block(item, column + len(dash))).lstrip(" ")

    def nested(self, value: Any, column: int) -> Iterator[str]:
        """The lines of the value of a key at this column."""
        return self.block(value, column + (self.map_step if isinstance(value, dict) else self.list_step))


def is_json(span: Span) -> bool:
    """Whether a flow mapping, or the first in a flow list, has its keys in double quotes."""
    if not span.children:
        return False
    first = span.children[0]
    return first.style == '"' if span.kind == "map" else first.kind == "map" and is_json(first)
