"""A compiled constraint, and running it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.core.shacl.graph import Unsupported
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.core.store.sparql import as_sparql
from kg2rdf.core.store.tokens import splice

_MOST_SUSPECTS = 200


class Result(NamedTuple):
    """A SHACL validation result. The shape, focus and value are terms in N-Triples syntax."""

    shape: str
    component: str
    focus: str
    value: str = ""
    path: str = ""
    """Set only when it is not the shape's own."""
    message: str = ""
    """Set only by a SPARQL constraint."""


class Check(NamedTuple):
    shape: str
    component: str
    whole: str
    """Selects the violations, or for a SPARQL constraint the focus nodes."""
    restricted: tuple[str, str]
    """The same among given nodes: its SELECT clause, and the rest of the query after their VALUES block."""
    reads: frozenset[str]
    """The properties and classes whose triples can change the answer."""
    has_focus: str
    """Selects one focus node, which is far quicker than `whole` when there is none."""
    select: str = ""
    """The query of a SPARQL constraint."""
    message: str = ""
    value_is_focus: bool = False
    suspects: str = ""
    """Selects every focus node that breaks the constraint, and perhaps other nodes. A scan or two does that."""
    blocks: tuple[int, ...] = ()
    """The places in `select` that get the focus node as a VALUES block. With none, the engine substitutes it."""
    own_path: str = ""


def _term(value: object) -> str:
    return "" if value is None else str(value)


def _pre_bound(dataset: Dataset, check: Check, graphs: Sequence[str], focus: Any) -> Iterator[Result]:
    if not check.blocks:
        rows = dataset.solutions(check.select, graphs, focus)
    elif isinstance(focus, ox.BlankNode):
        raise Unsupported("a query cannot name a blank node")
    else:
        block = f" VALUES ?this {{ {as_sparql(focus)} }} "
        rows = dataset.solutions(splice(check.select, ((at, at, block) for at in check.blocks)), graphs)
    for row in rows:
        value = row["value"] or (focus if check.value_is_focus else None)
        known = {"this": focus, "value": value}

        def filled(place: re.Match[str]) -> str:
            term = known.get(place[1]) or row[place[1]]  # noqa: B023
            return str(term.value) if term else place[0]

        message = re.sub(r"\{[?$](\w+)\}", filled, check.message)
        path = str(row["path"]) if isinstance(row["path"], ox.NamedNode) else ""
        other_path = "" if path == check.own_path else path
        yield Result(check.shape, check.component, str(focus), _term(value), other_path, message)


def run_check(
    dataset: Dataset,
    check: Check,
    graphs: Sequence[str],
    focus: Iterable[str] | None = None,
    scanned: dict[str, list[str]] | None = None,
) -> set[Result]:
    """The violations over the union of `graphs`, among `focus` if that is given.

    `scanned` lets the checks of one run share their suspects, as types that have a rule in common do.
    """
    if focus is None and not any(True for _ in dataset.solutions(check.has_focus, graphs)):
        return set()
    if focus is None and check.suspects and scanned is not None:
        if check.suspects not in scanned:
            found = dataset.solutions(f"{check.suspects} LIMIT {_MOST_SUSPECTS}", graphs)
            scanned[check.suspects] = [str(row["this"]) for row in found]
        if not (suspects := scanned[check.suspects]):
            return set()
        focus = suspects if len(suspects) < _MOST_SUSPECTS else None
    head, rest = check.restricted
    query = check.whole if focus is None else f"{head} {{ VALUES ?this {{ {' '.join(focus)} }} {rest}"
    rows = dataset.solutions(query, graphs)
    if check.select:
        return {result for row in rows for result in _pre_bound(dataset, check, graphs, row["this"])}
    return {
        Result(check.shape, check.component, str(row["this"]), _term(row["value"]), _term(row["path"]))
        for row in rows
    }
