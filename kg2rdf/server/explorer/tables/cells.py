"""What the cells of some rows of a table show."""

import functools
import re
from collections.abc import Mapping, Sequence

import pyoxigraph as ox

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import ASSERTED, XSD
from kg2rdf.base.text import fold, shorten
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.server.explorer.lookup import Json
from kg2rdf.server.explorer.rendering.web import is_web_address
from kg2rdf.server.explorer.tables.columns import Column, NoteValue, NoteValues
from kg2rdf.session.querying import titles_of
from kg2rdf.session.snapshot import Snapshot

_MOST_VALUES = 12
_MOST_CHARACTERS = 300
_MOST_OF_AN_ADDRESS = 40
_UNITS = {"Y": "y", "M": "mo", "D": "d"}


def _duration(text: str) -> str:
    """`P1DT2H` as `1d 2h`."""
    days, _, time = text.lstrip("-P").partition("T")
    parts = [number + _UNITS[unit] for number, unit in re.findall(r"([0-9]+)([YMD])", days)]
    return "-" * text.startswith("-") + " ".join(parts + re.findall(r"[0-9.]+[hms]", time.lower()))


def _written(facts: NoteFacts, column: str) -> list[str]:
    """The items of a key of the frontmatter, folded."""
    node = facts.note.frontmatter.get(column)
    return [fold(item.value) for item in node.items() if isinstance(item.value, str)] if node else []


def _position(items: Sequence[str], names: Sequence[str]) -> int:
    """Of the item that is one of the names, or else holds one, as a link does. The graph keeps no order."""
    is_one = (at for at, item in enumerate(items) if item in names)
    holds_one = (at for at, item in enumerate(items) if any(name in item for name in names))
    return next(is_one, next(holds_one, len(items)))


def cells_of(
    snapshot: Snapshot,
    dataset: Dataset,
    graphs: Sequence[str],
    notes: Mapping[str, NoteFacts],
    shown: Sequence[Column],
) -> dict[tuple[str, str], Json]:
    """By the IRI of a note, and the name of a column."""
    names = {path: column.name for column in shown for path in column.paths}
    found = [
        row for row in NoteValues(dataset, graphs).values(notes) if row.path in names and not row.is_mapping
    ]
    iris = {row.text for row in found if isinstance(row.triple.object, ox.NamedNode)}
    titles, written = titles_of(iris, dataset, snapshot), snapshot.dataset(infer=False)

    def shown_value(row: NoteValue) -> Json:
        text, term = row.text, row.triple.object
        value: Json = {"inferred": not any(written.triples(ASSERTED, *row.triple))}
        if isinstance(term, ox.NamedNode) and text in titles:
            is_file = text.startswith(snapshot.iris.attachment(""))
            return value | {
                "note": {"title": titles[text], "path": snapshot.iris.path(text), "attachment": is_file}
            }
        if is_web_address(text):
            return value | {"text": shorten(text, _MOST_OF_AN_ADDRESS), "url": text}
        if isinstance(term, ox.Literal) and term.datatype.value == f"{XSD}duration":
            text = _duration(text) or text
        return value | {"text": shorten(text, _MOST_CHARACTERS)}

    def order(items: Sequence[str], row: NoteValue) -> tuple[object, ...]:
        title, path = (
            fold(titles.get(row.text, row.text)),
            row.text in titles and snapshot.iris.path(row.text),
        )
        spellings = [title, fold(name_of(path))] if path else [title]
        return row.position is None, row.position, _position(items, spellings), title, row.text

    def cell(note: str, column: str, rows: list[NoteValue]) -> Json:
        """A link field and its edge have the same values, and so have a declared `tags` and the tags."""
        rows.sort(key=functools.partial(order, _written(notes[note], column)[: 4 * _MOST_VALUES]))
        distinct = list(
            grouped((row.text if row.text in titles else fold(row.text), row) for row in rows).values()
        )
        alike = ([shown_value(row) for row in same] for same in distinct[:_MOST_VALUES])
        values = [min(same, key=lambda value: value["inferred"]) for same in alike]
        return {"values": values, "more": len(distinct) - len(values)}

    by_cell = grouped(((row.note, names[row.path]), row) for row in found)
    return {key: cell(*key, rows) for key, rows in by_cell.items()}
