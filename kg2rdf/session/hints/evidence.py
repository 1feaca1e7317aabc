"""The small questions that hints put to a graph, each asked once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import unquote

import pyoxigraph as ox

from kg2rdf.base.terms import RDF, RDFS
from kg2rdf.base.text import fold
from kg2rdf.core.notes.names import without_md
from kg2rdf.core.ontology.model import Ontology
from kg2rdf.core.store.dataset import Answer, as_table
from kg2rdf.core.store.named import package_query
from kg2rdf.core.store.sparql import as_sparql
from kg2rdf.core.store.tokens import substitute
from kg2rdf.core.store.wording import in_query, kind_of
from kg2rdf.session.hints.query_conditions import Constant

LABEL = ox.NamedNode(f"{RDFS}label")
_MOST_VALUES = 50_000  # the LIMIT in values.rq


@dataclass(frozen=True)
class Held:
    """One value of a property."""

    term: Constant
    kind: str
    title: ox.Literal | None
    """Of a link's note."""
    names: frozenset[str]
    """What someone who means it might type, folded."""


@dataclass(frozen=True)
class Share:
    """The values of a property that have one datatype."""

    kind: str
    in_template: bool
    number: int
    first: Constant
    note: ox.NamedNode
    """That of `first`."""


@dataclass
class Evidence:
    ask: Callable[[str], Answer]
    """Runs a query on the graphs that the user's query saw."""
    prefixes: Mapping[str, str]
    infer: bool = True
    type_field: str = "type"
    ontology: Ontology | None = None
    engine: str = ""
    only_slips: bool = False
    """For a check, which is written in the hope that it finds nothing."""
    _answers: dict[str, Answer] = field(default_factory=dict)
    _values: dict[ox.NamedNode, list[Held]] = field(default_factory=dict)

    def _answer(self, name: str, terms: Mapping[str, Constant]) -> Answer:
        # In place of the variables, since no engine can then miss the index.
        written = {f"?{variable}": as_sparql(term) for variable, term in terms.items()}
        if (text := substitute(package_query("session/hints", name), written)) not in self._answers:
            self._answers[text] = self.ask(text)
        return self._answers[text]

    def absence(self, fact: str, advice: str = "") -> str:
        """The hint on something that is not in the graph. With no advice, nothing shows that it is a slip."""
        return fact + advice if advice or not self.only_slips else ""

    def has(self, **terms: Constant) -> bool:
        """Whether a triple has this `subject`, `property` and `value`."""
        return self._answer("triple", terms) is True

    def column(self, name: str, **terms: Constant) -> list[Any]:
        return [row[0] for row in as_table(self._answer(name, terms)).rows]

    def values(self, property: ox.NamedNode) -> list[Held]:
        """In a fixed order. None at all if they are too many to be sure of."""
        if property not in self._values:
            rows: list[Any] = as_table(self._answer("values", {"property": property})).rows
            found: dict[Constant, Held] = {}
            for term, title, alias in sorted(rows, key=lambda row: tuple(map(str, row))):
                if isinstance(term, Constant):
                    names, kind = [term.value], self.kind(term)
                    if kind == "link":
                        names = [without_md(unquote(term.value.rpartition("/")[2]))]
                        names += [name.value for name in (title, alias) if name]
                    earlier = found[term].names if term in found else frozenset()
                    found[term] = Held(term, kind, title, earlier | {fold(name) for name in names})
            self._values[property] = list(found.values()) if len(found) < _MOST_VALUES else []
        return self._values[property]

    def shares(self, property: ox.NamedNode) -> list[Share]:
        """Those of templates last, and otherwise the largest first."""
        rows: list[Any] = as_table(self._answer("kinds", {"property": property})).rows
        found = []
        for datatype, in_template, number, first in (row for row in rows if None not in row):
            note, _, text = first.value.partition(" ")
            term: Constant = ox.Literal(text)
            if not datatype.value:
                term = ox.NamedNode(text)
            elif datatype.value != f"{RDF}langString":
                term = ox.Literal(text, datatype=ox.NamedNode(datatype.value))
            is_template = in_template.value in ("true", "1")
            found.append(Share(self.kind(term), is_template, int(number.value), term, ox.NamedNode(note)))
        return sorted(found, key=lambda share: (share.in_template, -share.number, str(share.first)))

    def kind(self, term: Constant) -> str:
        kind = kind_of(term, self.prefixes["note"])
        return "link" if kind == "url" and term in self._declared else kind

    @cached_property
    def _declared(self) -> set[Constant]:
        return set(self.column("declared", base=ox.Literal(self.prefixes["note"])))

    def show(self, term: Constant) -> str:
        return in_query(term, self.prefixes)
