"""A compiled constraint, and running it on Oxigraph."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import pyoxigraph as ox

FOCUS = "#focus\n"
_THIS = ox.Variable("this")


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
    restricted: str
    """The same among the nodes that stand in for FOCUS."""
    reads: frozenset[str]
    """The properties and classes whose triples can change the answer."""
    has_focus: str
    """Asks whether there is a focus node at all, which is far quicker than `whole` when there is none."""
    select: str = ""
    """The query of a SPARQL constraint."""
    message: str = ""
    value_is_focus: bool = False


def _term(value: object) -> str:
    return "" if value is None else str(value)


def _pre_bound(store: ox.Store, check: Check, graphs: Any, focus: Any) -> Iterator[Result]:
    rows: Any = store.query(check.select, default_graph=graphs, substitutions={_THIS: focus})
    for row in rows:
        message = re.sub(r"\{[?$](\w+)\}", lambda m: row[m[1]].value if row[m[1]] else m[0], check.message)  # noqa: B023
        value = row["value"] or (focus if check.value_is_focus else None)
        yield Result(check.shape, check.component, str(focus), _term(value), _term(row["path"]), message)


def run_check(
    store: ox.Store, check: Check, graphs: Sequence[str], focus: Iterable[str] | None = None
) -> set[Result]:
    """The violations over the union of `graphs`, among `focus` if that is given."""
    default: Any = [ox.NamedNode(name) for name in graphs]
    if focus is None and not store.query(check.has_focus, default_graph=default):
        return set()
    query = check.whole if focus is None else check.restricted.replace(FOCUS, " ".join(focus), 1)
    rows: Any = store.query(query, default_graph=default)
    if check.select:
        return {result for row in rows for result in _pre_bound(store, check, default, row["this"])}
    return {
        Result(check.shape, check.component, str(row["this"]), _term(row["value"]), _term(row["path"]))
        for row in rows
    }
