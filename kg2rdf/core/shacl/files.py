"""A user's shapes files as one shapes graph, and the file and line that each part of it came from."""

import functools
import html
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kg2rdf.base.terms import SH, prefixed, prefixes
from kg2rdf.base.text import unix_lines
from kg2rdf.core.shacl.graph import ShapeQueryError, ShapesError, ShapesGraph
from kg2rdf.core.store.faults import on_line
from kg2rdf.core.store.rdffile import lines_and_prefixes, read_rdf, read_source

WHAT = "shapes file"


def _lines_of(query: str, source: str, near: int | None) -> Sequence[int]:
    """The file's line for each of a query's. Nothing if the query has its line breaks as escapes."""
    # Escapes differ by syntax, so lines are compared by their letters and digits.
    wanted, lines = (
        ["".join(filter(str.isalnum, html.unescape(line))) for line in text.split("\n")]
        for text in (query, source)
    )
    places = (range(first, first + len(wanted)) for first in range(1, len(lines) - len(wanted) + 2))
    found = (
        place for place in places if all(part in lines[n - 1] for part, n in zip(wanted, place, strict=True))
    )
    return min(found, key=lambda place: abs(place[-1] - (near or 0)), default=range(0))


class ShapeFiles:
    def __init__(self, paths: Sequence[Path]):
        distinct = {path.resolve(): path for path in reversed(paths)}.values()
        self.triples = {
            path: read_rdf(path, WHAT, f"user{n}n")
            for n, path in enumerate(path for path in dict.fromkeys(paths) if path in distinct)
        }
        self.graph = ShapesGraph([triple for triples in self.triples.values() for triple in triples])
        self.names = ", ".join(path.name for path in self.triples)
        self._layout = functools.cache(functools.partial(lines_and_prefixes, what=WHAT))

    @functools.cached_property
    def _first(self) -> dict[tuple[str, str | None], tuple[Path, int]]:
        first: dict[tuple[str, str | None], tuple[Path, int]] = {}
        for path, triples in self.triples.items():
            for number, triple in enumerate(triples):
                first.setdefault((str(triple.subject), triple.predicate.value), (path, number))
                # A file that only gives a shape its target is not the one that defines it.
                if not triple.predicate.value.startswith(f"{SH}target"):
                    first.setdefault((str(triple.subject), None), (path, number))
        for (subject, _), place in list(first.items()):
            first.setdefault((subject, None), place)
        return first

    def place(self, node: Any, predicate: str | None = None) -> tuple[Path, int | None]:
        """Where a node is described, or where it is given this property."""
        found = self._first.get((str(node), predicate)) or self._first.get((str(node), None))
        if found is None:
            return next(iter(self.triples)), None
        path, number = found
        lines, _ = self._layout(path)
        return path, lines[number] if len(lines) == len(self.triples[path]) else None

    def short(self, iri: str) -> str:
        """With a prefix that one of the files declares, or a standard one."""
        short = prefixed(iri, self._prefixes)
        return f"<{iri}>" if short == iri else short

    @functools.cached_property
    def _prefixes(self) -> dict[str, str]:
        declared = {name: iri for path in self.triples for name, iri in self._layout(path)[1].items()}
        standard = {"sh": SH, **prefixes()}
        known = {name: iri for name, iri in declared.items() if iri not in standard.values()}
        return dict(sorted((standard | known).items(), key=lambda pair: -len(pair[1])))

    def located(self, error: ShapesError) -> ShapesError:
        """The same error, with its file and line."""
        if error.path:
            return error
        if error.node is None:
            return ShapesError(error.message, path=", ".join(map(str, self.triples)))
        path, line = self.place(error.node, error.predicate)
        if isinstance(error, ShapeQueryError) and error.line:
            query = self.graph.text(error.node, error.predicate or "") or self.graph.text(
                error.node, f"{SH}ask"
            )
            lines = _lines_of(query, unix_lines(read_source(path, WHAT)[0]), line)
            if line := next(iter(lines[error.line - 1 :]), line):
                return ShapesError(on_line(error, line), path=path, line=line)
        return ShapesError(error.message, path=path, line=line)
