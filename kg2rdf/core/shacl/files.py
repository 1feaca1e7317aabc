"""A user's shapes files as one shapes graph, and the file and line that each part of it came from."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kg2rdf.base.terms import SH, prefixed, prefixes
from kg2rdf.core.shacl.graph import ShapesError, ShapesGraph
from kg2rdf.core.store.rdffile import lines_and_prefixes, read_rdf

WHAT = "shapes file"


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
        return ShapesError(error.message, path=path, line=line)
