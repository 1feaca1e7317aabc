"""`ontology show --usage`, for people."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kg2rdf.base.text import count, shorten
from kg2rdf.cli import console

if TYPE_CHECKING:
    from kg2rdf.schema.usage_report import FieldUsage, Usage

_SAMPLES_WIDTH = 60


def _samples(samples: Sequence[str]) -> str:
    shown = list(samples)
    while len(shown) > 1 and len("; ".join(shown)) > _SAMPLES_WIDTH:
        shown.pop()
    return "; ".join(shown)


def _field_row(item: "FieldUsage") -> list[object]:
    kinds = (
        item.kinds if len(item.kinds) == 1 else (f"{kind} {notes:,}" for kind, notes in item.kinds.items())
    )
    terms = ", ".join(filter(None, (item.term, item.edge)))
    return [shorten(item.name, 40), item.notes, ", ".join(kinds), terms, _samples(item.samples)]


def _section(noun: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    console.say()
    if rows:
        console.table([noun, "notes", *header], rows)
    else:
        console.say(f"No note has a {noun}.")


def show_usage(result: "Usage") -> None:
    others = {"template": result.templates, "excluded file": result.excluded}
    aside = " and ".join(count(number, noun) for noun, number in others.items() if number)
    aside = aside and f", not counting {aside}"
    console.say(f"{count(result.notes, 'note')}{aside}. Each has rdfs:label (its title) and kg:path.")
    types = [[t.name, t.notes, " or ".join(t.terms), _samples(t.samples)] for t in result.types]
    _section("type", ["in a query", "such as"], types)
    _section("field", ["kinds", "in a query", "commonest values"], list(map(_field_row, result.fields)))
    tags = [[tag.name, tag.notes, tag.term, _samples(tag.samples)] for tag in result.tags]
    _section("tag", ["in a query", "such as"], tags)
