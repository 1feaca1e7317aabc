"""Gets a query answered on a store's graph: by the store, or here on its triples when the store cannot."""

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import ASSERTED
from kg2rdf.core.store.dataset import Answer, Rows, python_rows
from kg2rdf.core.store.guards import check_syntax
from kg2rdf.core.store.oxigraph import OxigraphDataset
from kg2rdf.core.store.tokens import tokenise
from kg2rdf.remote.connection import Refused
from kg2rdf.remote.endpoint import Endpoint, Truncated
from kg2rdf.remote.scope import Scope


def _unsound_in_virtuoso(query: str) -> bool:
    """Whether the query has something that Virtuoso accepts and can get wrong.

    Without STR(), it compares long strings by their place in its tables; and its paths with + or * are
    not the standard's.
    """
    tokens = tokenise(query)
    for first, sign, last in zip(tokens, tokens[1:], tokens[2:], strict=False):
        compares = first.kind == "variable" and sign.text in ("<", "<=", ">", ">=")
        if last.kind == "variable" and (compares or first.text in ("MIN", "MAX")):
            return True
        if sign.text in ("+", "*") and sign.start == first.end and first.text != "(":
            return True
    return False


class RemoteGraph:
    def __init__(self, endpoint: Endpoint, scope: Scope):
        self._endpoint, self._scope = endpoint, scope
        self._copy = OxigraphDataset(endpoint.prefixes["note"])
        self._copy.prefixes = dict(endpoint.prefixes)
        self._copied: set[str] | None = set()
        """The properties in the copy, or None for all."""
        self._warned = False

    def answer_users_query(self, query: str) -> Answer:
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

    def answer_shipped_query(self, query: str) -> Answer:
        if self._endpoint.is_virtuoso and _unsound_in_virtuoso(query):
            return self._answer_locally(query)
        try:
            return self._endpoint.answer(query, self._scope.default)
        except Refused as refusal:
            if refusal.status not in (400, 413, 500):
                raise
        return self._answer_locally(query)

    def select(self, query: str) -> Rows:
        """The input of a computation, which is often longer than a store's row limit."""
        try:
            answer = self.answer_shipped_query(query)
        except Truncated:
            answer = self._answer_locally(query)
        return python_rows(answer, query)

    def _answer_locally(self, query: str) -> Answer:
        from kg2rdf.core.store.reference import properties_read

        check_syntax(query, self._endpoint.prefixes)
        if not self._warned:
            self._warned = True
            progress.notice(
                f"{self._endpoint.url} cannot run this query, so it runs here on the store's triples."
            )
        if self._copied is not None:
            needed = properties_read(query, self._endpoint.prefixes)
            fetches = [None] if needed is None else [{"p": ox.NamedNode(p)} for p in needed - self._copied]
            for bindings in fetches:
                rows = self._endpoint.all_rows("triples", bindings, self._scope.default)
                self._copy.add((ox.Triple(*row) for row in rows), ASSERTED)
            self._copied = None if needed is None else self._copied | needed
        return self._copy.query(query, graphs=[ASSERTED])
