"""One page of a type's table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.terms import A, type_iri
from kg2rdf.base.text import shorten
from kg2rdf.core.store.dataset import REASONED, UNREASONED
from kg2rdf.server.explorer.lookup import Json, cards
from kg2rdf.server.explorer.paging import one_page
from kg2rdf.server.explorer.rendering.targets import Targets
from kg2rdf.server.explorer.tables.cells import cells_of
from kg2rdf.server.explorer.tables.columns import (
    DECLARED_TEXT,
    LINK,
    NUMBER,
    TEXT,
    TITLE,
    Column,
)
from kg2rdf.server.explorer.tables.filters import (
    Condition,
    all_errors,
    column_conditions,
    looks_like_a_quantity,
    word_conditions,
)
from kg2rdf.server.explorer.tables.outline import Outline
from kg2rdf.server.explorer.tables.query_text import TableQuery
from kg2rdf.session.snapshot import Snapshot

ROWS = 50
_MOST_IN_QUERY = 60
_Filter = tuple[Sequence[Column], Condition]


@dataclass(frozen=True)
class TableChoices:
    """What a table's address says."""

    words: str = ""
    filters: Mapping[str, str] = field(default_factory=dict)
    """By column."""
    sort: str = TITLE
    descending: bool = False
    show: Sequence[str] = ()
    hide: Sequence[str] = ()
    page: int = 1


def _shown(columns: Mapping[str, Column], usual: Sequence[str], choices: TableChoices) -> list[Column]:
    """One that sorts or filters is shown, so that the rows never depend on what cannot be seen."""
    for name in (choices.sort, *choices.filters, *choices.show, *choices.hide):
        if name not in columns:
            hint = did_you_mean(name, columns, 2) or f" It has: {shorten(', '.join(columns), 300)}."
            raise Kg2rdfError(f'This table has no column "{name}".{hint}')
    wanted = {*usual, *choices.show}.difference(choices.hide) | {TITLE, choices.sort, *choices.filters}
    return [column for name, column in columns.items() if name in wanted]


def _filters(shown: Sequence[Column], choices: TableChoices) -> tuple[list[_Filter], list[Json]]:
    """And those that are refused. They are half typed as a rule, so they do not fail the page."""
    filters, refused = list[_Filter](), []
    boxes = [(None, choices.words), *((one, choices.filters.get(one.name, "")) for one in shown)]
    for column, typed in boxes:
        try:
            conditions = column_conditions(typed, column) if column else word_conditions(typed)
        except Kg2rdfError as error:
            refused.append({"column": column and column.name, "message": str(error)})
            continue
        filters += (([column] if column else shown, condition) for condition in conditions)
    return filters, refused


def table(snapshot: Snapshot, outline: Outline, choices: TableChoices) -> Json:
    # The query editor reads the same graphs, so that the query gives the same rows there.
    dataset, graphs = snapshot.with_data(outline.is_reasoned), REASONED if outline.is_reasoned else UNREASONED
    shown = _shown(outline.columns, outline.usual, choices)
    filters, refused = _filters(shown, choices)

    def query_with(*filters: _Filter) -> TableQuery:
        query = TableQuery(snapshot.prefixes, outline.membership, outline.columns[TITLE])
        for columns, condition in filters:
            query.keep(columns, condition)
        return query

    def counted(column: Column, *conditions: Condition) -> Json:
        kept = query_with(*(([column], condition) for condition in conditions))
        return {"column": column.name, "notes": len(dataset.select(kept.text(), graphs=graphs))}

    query, sort = query_with(*filters), outline.columns[choices.sort]
    query.sort(sort, choices.descending)
    may_surprise = sort.name != TITLE and TEXT in sort.kinds and sort.kinds.isdisjoint((DECLARED_TEXT, LINK))
    found = [] if refused else [note for (note,) in dataset.select(query.text(), graphs=graphs)]
    notes, paging = one_page(found, choices.page, ROWS)
    known, targets = cards(snapshot, notes), Targets(snapshot)
    facts = {note: targets.facts(known[note]["path"]) for note in notes}
    cells = cells_of(snapshot, dataset, graphs, facts, shown[1:])
    has_type = {"predicate": A, "value": f"<{type_iri(outline.about['name'])}>"}
    return outline.about | {
        "columns": [
            {
                "name": name,
                "notes": column.notes,
                "shown": column in shown,
                "usual": name in outline.usual,
                "numeric": column.kinds == {NUMBER},
            }
            for name, column in outline.columns.items()
        ],
        "rows": [
            {
                "note": known[note],
                "deprecated": bool(facts[note].deprecation),
                "why": has_type if note in outline.by_inference else None,
                "cells": [cells.get((note, column.name)) for column in shown[1:]],
            }
            for note in notes
        ],
        "paging": paging,
        "refused": refused,
        "uncompared": [
            counted(columns[0], *all_errors(one.test)) for columns, one in filters if one.compares
        ],
        "sorted_as_text": counted(sort, looks_like_a_quantity(sort.kinds)) if may_surprise else None,
        "query": None if refused else query.text(shown[1 : _MOST_IN_QUERY + 1]),
    }
