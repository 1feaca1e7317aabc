"""What an import could not carry over."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from kg2rdf.base.jsonform import json_object

Effect = Literal["stricter", "looser", "unused"]
"""The rules refuse more than the source, or they say less, or the construct was no rule at all."""


@dataclass(frozen=True)
class Loss:
    construct: str
    """A keyword of JSON Schema, or an RDF property."""
    effect: Effect
    reason: str
    where: str
    """A JSON Pointer, or the class, property or shape that it is said of."""
    line: int | None = None
    entry: tuple[str, ...] = ()
    """The keys that lead to the entry that it bears on, in the YAML."""

    @property
    def field(self) -> str:
        """The dotted path of that entry, if it is a field."""
        return ".".join((self.entry[2:] if self.entry[:1] != ("fields",) else self.entry)[1::2])

    def to_json(self) -> dict[str, Any]:
        return json_object(self, "construct", "effect", "reason", "where", "line", "field")


def sentences(losses: Iterable[Loss], most: int | None = None) -> Iterator[str]:
    """One for each construct and reason, with its places: all of them, or at `most` so many."""
    groups: dict[tuple[str, str, str], dict[str, None]] = {}
    for loss in losses:
        place = ("the top" if loss.where == "#" else loss.where) + (
            f" (line {loss.line})" if loss.line else ""
        )
        groups.setdefault((loss.effect, loss.construct, loss.reason), {})[place] = None
    for (effect, construct, reason), places in groups.items():
        shown = list(places)[:most]
        rest = f" and {len(places) - len(shown):,} more" if len(shown) < len(places) else ""
        yield f"{effect}: {construct} at {', '.join(shown)}{rest}. {reason}"
