"""A SPARQL endpoint that gives a whole answer or an error."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.terms import prefixes
from kg2rdf.base.text import count
from kg2rdf.core.store.dataset import Answer, Solutions, python_value
from kg2rdf.core.store.sparql import Bindings, bind, form_of, outline
from kg2rdf.remote.addresses import shown
from kg2rdf.remote.connection import Connection, Refused
from kg2rdf.remote.portable import portable, standard
from kg2rdf.remote.replies import ACCEPT_ROWS, ACCEPT_TRIPLES, read_answer

_LIMIT = re.compile(r"\bLIMIT\s*(\d+)\s*(?:OFFSET\s*\d+\s*)?$", re.IGNORECASE)
_PAGE_ROWS = 100_000


class Truncated(Refused):
    """The store left out part of an answer."""


def own_query(name: str) -> str:
    return (Path(__file__).parent / "sparql" / f"{name}.rq").read_text(encoding="utf-8")


def _size(answer: Answer) -> int:
    return (
        len(answer.rows) if isinstance(answer, Solutions) else len(answer) if isinstance(answer, list) else 0
    )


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
        size, unit = _size(answer), "triples" if isinstance(answer, list) else "rows"
        limit = _LIMIT.search(outline(query))
        filled_its_limit = unit == "rows" and limit and int(limit[1]) == size
        if size and size >= self._largest[unit] and not filled_its_limit and not self._gives_more(size, unit):
            raise Truncated(
                f"{self.url} cuts its answers off at {count(size, unit[:-1])}, and this one is that long. "
                "Narrow the query, or raise the store's limit (ResultSetMaxRows in Virtuoso)."
            )
        return standard(answer, query)

    def _gives_more(self, size: int, unit: str) -> bool:
        """Not every store says when it cuts an answer off, so ask for a made-up one that is longer."""
        side = [ox.NamedNode(f"urn:n:{n}") for n in range(int(math.cbrt(size)) + 2)]
        probe = bind(own_query(f"many-{unit}"), dict.fromkeys("abc", side))
        longer = _size(self.page(f"{probe}LIMIT {size + 1}"))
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

    def select(
        self, name: str, bindings: Bindings | None = None, graphs: Sequence[str] = ()
    ) -> list[tuple[Any, ...]]:
        """The rows of a query in `sparql/`, as Python values."""
        answer = self.answer(bind(own_query(name), bindings), graphs)
        assert isinstance(answer, Solutions)
        return [tuple(map(python_value, row)) for row in answer.rows]

    def all_rows(self, name: str, bindings: Bindings | None, graphs: Sequence[str]) -> set[tuple[Any, ...]]:
        """The terms of a SELECT DISTINCT in `sparql/`, fetched in as many pages as the store's limit makes it."""
        query = bind(own_query(name), bindings)
        counted = self.page(f"SELECT (COUNT(*) AS ?rows) WHERE {{ {{\n{query}}} }}", graphs)
        assert isinstance(counted, Solutions)
        total = python_value(counted.rows[0][0]) if counted.rows else -1
        rows: set[tuple[Any, ...]] = set()
        # Virtuoso will not sort past its row limit, so the pages are in no order, and the count vouches for them.
        while (done := len(rows)) != total:
            progress.step("Fetching", done, total)
            page = standard(self.page(f"{query}LIMIT {_PAGE_ROWS} OFFSET {done}", graphs), query)
            assert isinstance(page, Solutions)
            rows.update(page.rows)
            if not page.rows or len(rows) != done + len(page.rows):
                raise Truncated(
                    f"{self.url} cuts its answers off, or its graph changed while it was read. Try again."
                )
        return rows
