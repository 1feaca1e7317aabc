"""One page of a type's table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.terms import ASSERTED, A, prefixed, type_iri
from kg2rdf.base.text import fold, shorten
from kg2rdf.core.store.dataset import REASONED, UNREASONED, Dataset
from kg2rdf.schema.type_rules import rules_of
from kg2rdf.server.explorer.lookup import Json, cards
from kg2rdf.server.explorer.paging import one_page
from kg2rdf.server.explorer.tables.columns import (
    IN_MAPPING_IRI,
    NUMBER,
    TITLE,
    Column,
    NoteValues,
    columns_of,
)
from kg2rdf.server.explorer.tables.filters import column_conditions, word_conditions
from kg2rdf.server.explorer.tables.members import VaultType, VaultTypes
from kg2rdf.server.explorer.tables.query_text import TableQuery
from kg2rdf.session.querying import titles_of
from kg2rdf.session.snapshot import Snapshot

ROWS = 50
_USUAL_COLUMNS = 8
_MOST_VALUES = 12
_MOST_CHARACTERS = 300
_MOST_OF_AN_ADDRESS = 40
_MOST_IN_QUERY = 60
_IS_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE).fullmatch


@dataclass(frozen=True)
class TableChoices:
    """What a table's address says."""

    name: str = ""
    untyped: bool = False
    inferred: bool = False
    words: str = ""
    filters: Mapping[str, str] = field(default_factory=dict)
    """By column."""
    sort: str = TITLE
    descending: bool = False
    show: Sequence[str] = ()
    hide: Sequence[str] = ()
    page: int = 1


def _usual(types: VaultTypes, kind: VaultType, columns: Sequence[Column]) -> list[str]:
    """The declared columns, and the most used of those that say more than the title and the type do."""
    idle = {"file.path", "kg.id", "aliases"}
    if len(types.with_subtypes(kind.name)) == 1:
        idle |= {"kg.type", "matched type"}
        idle |= set() if types.ontology.has_schema else {types.snapshot.settings.type_field}
    declared = [TITLE, *(column.name for column in columns if column.is_declared)]
    others = [column.name for column in columns if column.name not in {*declared, *idle}]
    return declared + others[: max(_USUAL_COLUMNS - len(declared), 2)]


def _shown(columns: Mapping[str, Column], usual: Sequence[str], choices: TableChoices) -> list[Column]:
    """One that sorts or filters is shown, so that the rows never depend on what cannot be seen."""
    for name in (choices.sort, *choices.filters, *choices.show, *choices.hide):
        if name not in columns:
            hint = did_you_mean(name, columns, 2) or f" It has: {shorten(', '.join(columns), 300)}."
            raise Kg2rdfError(f'This table has no column "{name}".{hint}')
    wanted = {*usual, *choices.show}.difference(choices.hide) | {TITLE, choices.sort, *choices.filters}
    return [column for name, column in columns.items() if name in wanted]


def _filter(query: TableQuery, shown: Sequence[Column], choices: TableChoices) -> list[Json]:
    """Gives the filters that are refused. They are half typed as a rule, so they do not fail the page."""
    refused = []
    boxes = [(None, choices.words), *((one, choices.filters.get(one.name, "")) for one in shown)]
    for column, typed in boxes:
        try:
            conditions = column_conditions(typed, column.kinds) if column else word_conditions(typed)
        except Kg2rdfError as error:
            refused.append({"column": column and column.name, "message": str(error)})
            continue
        for condition in conditions:
            query.keep([column] if column else shown, condition)
    return refused


def _cells(
    snapshot: Snapshot, dataset: Dataset, values: NoteValues, notes: Sequence[str], shown: Sequence[Column]
) -> dict[tuple[str, str], Json]:
    """By note and column."""
    names = {path: column.name for column in shown for path in column.paths}
    found = [row for row in values.values(notes) if row[1] in names]
    iris = {triple.object.value for _, _, triple, _ in found if isinstance(triple.object, ox.NamedNode)}
    titles = titles_of(iris, dataset, snapshot)
    cells: dict[tuple[str, str], dict[str, tuple[tuple[float, str], Json]]] = {}
    for note, path, triple, position in found:
        text = str(getattr(triple.object, "value", triple.object))
        value: Json = {"text": shorten(text, _MOST_CHARACTERS)}
        if text in iris and IN_MAPPING_IRI in text:
            continue
        if text in iris and text in titles:
            is_file = text.startswith(snapshot.iris.attachment(""))
            value = {"note": {"title": titles[text], "path": snapshot.iris.path(text), "attachment": is_file}}
        elif _IS_WEB_ADDRESS(text):
            value = {"text": shorten(text, _MOST_OF_AN_ADDRESS), "url": text}
        elif text in iris:
            value["text"] = prefixed(text, snapshot.prefixes)
        value["inferred"] = not any(dataset.triples(ASSERTED, *triple))
        order = float("inf") if position is None else position, fold(titles.get(text, text))
        cell = cells.setdefault((note, names[path]), {})
        if (key := fold(text)) not in cell or (value["inferred"], order) < (
            cell[key][1]["inferred"],
            cell[key][0],
        ):
            cell[key] = order, value

    def listed(cell: dict[str, tuple[tuple[float, str], Json]]) -> Json:
        ordered = [value for _, value in sorted(cell.values(), key=lambda pair: pair[0])]
        return {"values": ordered[:_MOST_VALUES], "more": len(ordered[_MOST_VALUES:])}

    return {key: listed(cell) for key, cell in cells.items()}


def table(snapshot: Snapshot, choices: TableChoices) -> Json:
    types = VaultTypes(snapshot)
    kind = types.chosen(choices.name, choices.untyped)
    members = types.notes_of(kind, choices.inferred)
    # The query editor reads the same graphs, so that the query gives the same rows there.
    dataset, graphs = snapshot.with_data(choices.inferred), REASONED if choices.inferred else UNREASONED
    values = NoteValues(dataset, graphs)
    columns = {one.name: one for one in columns_of(types.ontology, kind.name, values.in_use(members))}
    usual = _usual(types, kind, list(columns.values()))
    shown = _shown(columns, usual, choices)
    query = TableQuery(types, kind, choices.inferred)
    refused = _filter(query, shown, choices)
    query.sort(columns[choices.sort], choices.descending)
    found = [] if refused else [note for (note,) in dataset.select(query.text(), graphs=graphs)]
    notes, paging = one_page(found, choices.page, ROWS)
    cells, known = _cells(snapshot, dataset, values, notes, shown[1:]), cards(snapshot, notes)
    keys = {key for name in columns for key in (name, name.partition(".")[0])}
    return {
        "name": kind.name,
        "total": len(members),
        "inferred": len(types.inferred.get(kind.name, ())),
        "parents": types.parents(kind.name),
        "subtypes": [
            [name, len(types.notes_of(types.find(name), choices.inferred))]
            for name in types.with_subtypes(kind.name)
            if kind.name in types.parents(name)
        ],
        "columns": [
            {
                "name": name,
                "notes": column.notes,
                "shown": column in shown,
                "usual": name in usual,
                "numeric": column.kinds == {NUMBER},
            }
            for name, column in columns.items()
        ],
        "rows": [
            {
                "note": known[note],
                "why": None if note in kind.notes else {"predicate": A, "value": f"<{type_iri(kind.name)}>"},
                "cells": [cells.get((note, column.name)) for column in shown[1:]],
            }
            for note in notes
        ],
        "paging": paging,
        "refused": refused,
        "query": None if refused else query.text(shown[1 : _MOST_IN_QUERY + 1]),
        "rules": [section._asdict() for section in rules_of(snapshot, kind.name, keys)],
    }
