"""Which graph of contents has which terms. A job gets such a graph only if it names one of its terms."""

import re
from collections.abc import Iterable

from kg2rdf.base.terms import CONTENTS, FILES, ITEM, KG

_NAMES = {
    CONTENTS: """
        Task Item hasItem itemText itemTag itemLink parentItem mark done
        Section hasSection heading level parentSection under startLine embed
        name folder words day size modified""",
    FILES: """
        File file extension Canvas Base refersTo
        Card hasCard cardText cardFile cardLink cardUrl Arrow hasArrow fromCard toCard arrowLabel""",
}
GRAPH_OF = {KG + name: graph for graph, names in _NAMES.items() for name in names.split()}
EVERY_GRAPH = frozenset(_NAMES)
OF_THIS_COPY = (f"{KG}size", f"{KG}modified")
"""These differ between two copies of a vault, so no export has them."""
_PART = re.compile(r";(?:(?P<of_note>item|section)|card|arrow)-[0-9]+$").search


def _graph_of(iri: str) -> str | None:
    if part := _PART(iri):
        return CONTENTS if part["of_note"] else FILES
    return iri if iri in EVERY_GRAPH else CONTENTS if iri.startswith(ITEM) else GRAPH_OF.get(iri)


def graphs_for(iris: Iterable[str]) -> frozenset[str]:
    """The graphs of contents that have these properties, classes or resources, or that these name."""
    return frozenset(filter(None, map(_graph_of, iris)))
