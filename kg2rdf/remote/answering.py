"""Gets a query answered on a store's graph: by the store, or here on its triples when the store cannot."""

import re
from typing import Any

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import ASSERTED
from kg2rdf.core.store.dataset import Answer, OxigraphDataset, Solutions, python_value
from kg2rdf.core.store.sparql import outline
from kg2rdf.remote.connection import Refused
from kg2rdf.remote.endpoint import Endpoint, Truncated
from kg2rdf.remote.scope import Scope

# Virtuoso accepts these and can get them wrong. Without STR(), it compares long strings by their place in
# its tables; and its paths with + or * are not the standard's.
_UNSOUND_IN_VIRTUOSO = re.compile(r"\b(?:MIN|MAX)\(\?|\?\w+ [<>]=? \?|[\w)][+*]")


class RemoteGraph:
    def __init__(self, endpoint: Endpoint, scope: Scope):
        self._endpoint, self._scope = endpoint, scope
        self._copy = OxigraphDataset(endpoint.prefixes["note"])
        self._copied: set[str] | None = set()
        """The properties in the copy, or None for all."""
        self._told = False

    def users(self, query: str) -> Answer:
        """A user's query may lean on the store's own features, so only the store runs it."""
        try:
            return self._endpoint.answer(query, self._scope.default, self._scope.named)
        except Refused as refusal:
            if "transitive start not given" not in refusal.message:
                raise
            raise Kg2rdfError(
                f"{refusal} Virtuoso needs one end of a path with + or * to be known. Name that note, "
                "or drop the +: the graph already holds every pair of a transitive edge type."
            ) from None

    def shipped(self, query: str) -> Answer:
        if self._endpoint.is_virtuoso and _UNSOUND_IN_VIRTUOSO.search(outline(query)):
            return self._here(query)
        try:
            return self._endpoint.answer(query, self._scope.default)
        except Refused as refusal:
            if refusal.status not in (400, 413, 500):
                raise
        return self._here(query)

    def select(self, query: str) -> list[tuple[Any, ...]]:
        """The input of a computation, which is often longer than a store's row limit."""
        try:
            answer = self.shipped(query)
        except Truncated:
            answer = self._here(query)
        assert isinstance(answer, Solutions)
        return [tuple(map(python_value, row)) for row in answer.rows]

    def _here(self, query: str) -> Answer:
        from kg2rdf.remote.properties import properties_read

        if not self._told:
            self._told = True
            progress.notice(
                f"{self._endpoint.url} cannot run this query, so it runs here on the store's triples."
            )
        if self._copied is not None:
            needed = properties_read(query, self._endpoint.prefixes)
            for bindings in (
                [None] if needed is None else [{"p": ox.NamedNode(p)} for p in needed - self._copied]
            ):
                rows = self._endpoint.all_rows("triples", bindings, self._scope.default)
                self._copy.store.extend(ox.Quad(s, p, o, ox.NamedNode(ASSERTED)) for s, p, o in rows)
            self._copied = None if needed is None else self._copied | needed
        return self._copy.query(query, graphs=[ASSERTED])
