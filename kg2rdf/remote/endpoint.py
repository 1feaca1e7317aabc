"""A SPARQL endpoint that gives a whole answer or an error."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.terms import prefixes
from kg2rdf.base.text import count
from kg2rdf.core.store.dataset import Answer, Rows, as_table, python_rows
from kg2rdf.core.store.named import package_query
from kg2rdf.core.store.sparql import Bindings, bind
from kg2rdf.core.store.tokens import TOP, form_of, tokenise
from kg2rdf.remote.addresses import shown
from kg2rdf.remote.connection import Connection, Refused
from kg2rdf.remote.portable import portable, standard
from kg2rdf.remote.replies import ACCEPT_ROWS, ACCEPT_TRIPLES, read_answer

_PAGE_ROWS = 100_000


class Truncated(Refused):
    """The store left out part of an answer."""


def _limit_of(query: str) -> int | None:
    pairs = itertools.pairwise(token.text for token in tokenise(query) if token.group == TOP)
    return next((int(number) for word, number in pairs if word == "LIMIT" and number.isdecimal()), None)


class Endpoint:
    def __init__(self, connection: Connection, url: str, names: Mapping[str, str] | None = None):
        self.url, self.prefixes = shown(url), names or prefixes()
        self._connection, self._address = connection, url
        self.is_virtuoso = False
        """Known after the first answer."""
        self._largest = {"rows": 1, "triples": 1}

    def answer(self, query: str, graphs: Sequence[str] = (), named: Sequence[str] = ()) -> Answer:
        """The default graph is the union of `graphs`, or the store's own when there are none."""
        answer = self.page(query, graphs, named)
        size, unit = len(as_table(answer).rows), "triples" if isinstance(answer, list) else "rows"
        filled_its_limit = unit == "rows" and _limit_of(query) == size
        if size and size >= self._largest[unit] and not filled_its_limit and not self._gives_more(size, unit):
            raise Truncated(
                f"{self.url} cuts its answers off at {count(size, unit[:-1])}, and this one is that long. "
                "Narrow the query, or raise the store's limit (ResultSetMaxRows in Virtuoso)."
            )
        return standard(answer, query)

    def _gives_more(self, size: int, unit: str) -> bool:
        """Not every store says when it cuts an answer off, so ask for a made-up one that is longer."""
        side = [ox.NamedNode(f"urn:n:{n}") for n in range(int(math.cbrt(size)) + 2)]
        probe = bind(package_query("remote", f"many-{unit}"), dict.fromkeys("abc", side))
        longer = len(as_table(self.page(f"{probe}LIMIT {size + 1}")).rows)
        self._largest[unit] = max(self._largest[unit], longer)
        return longer > size

    def page(self, query: str, graphs: Sequence[str] = (), named: Sequence[str] = ()) -> Answer:
        """As much of the answer as the store gives at once."""
        form = form_of(query)
        reply = self._connection.send(
            "POST",
            self._address,
            form={
                "query": portable(query, self.prefixes),
                "default-graph-uri": list(graphs),
                "named-graph-uri": list(named),
            },
            headers={"Accept": ACCEPT_ROWS if form in ("SELECT", "ASK") else ACCEPT_TRIPLES},
        )
        self.is_virtuoso = reply.headers.get("Server", "").startswith("Virtuoso")
        # Virtuoso answers 200 with what it has found when its time is up.
        if reply.status_code == 206 or "X-SQL-State" in reply.headers or "X-SPARQL-Anytime" in reply.headers:
            raise Truncated(
                f"{self.url} stopped before the answer was complete. "
                "Narrow the query, or raise the store's time limit."
            )
        if (answer := read_answer(reply, form)) is None:
            raise Refused(
                f"The reply from {self.url} is cut off, or is not a SPARQL answer. "
                "Check that the URL is the store's query endpoint, such as /query or /sparql."
            )
        return answer

    def select(self, name: str, bindings: Bindings | None = None, graphs: Sequence[str] = ()) -> Rows:
        """The rows of a query in `sparql/`, as Python values."""
        query = bind(package_query("remote", name), bindings)
        return python_rows(self.answer(query, graphs), query)

    def all_rows(self, name: str, bindings: Bindings | None, graphs: Sequence[str]) -> set[tuple[Any, ...]]:
        """The terms of a SELECT DISTINCT in `sparql/`, fetched in as many pages as the store's limit makes it."""
        query = bind(package_query("remote", name), bindings)
        counted = python_rows(
            self.page(f"SELECT (COUNT(*) AS ?rows) WHERE {{ {{\n{query}}} }}", graphs), query
        )
        total = counted[0][0] if counted else -1
        rows: set[tuple[Any, ...]] = set()
        # Virtuoso will not sort past its row limit, so the pages are in no order, and the count vouches for them.
        while (done := len(rows)) != total:
            progress.step("Fetching", done, total)
            page = as_table(standard(self.page(f"{query}LIMIT {_PAGE_ROWS} OFFSET {done}", graphs), query))
            rows.update(page.rows)
            if not page.rows or len(rows) != done + len(page.rows):
                raise Truncated(
                    f"{self.url} cuts its answers off, or its graph changed while it was read. Try again."
                )
        return rows
