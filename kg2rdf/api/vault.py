"""The Python API's way in."""

import datetime
import functools
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg2rdf.api import validating
from kg2rdf.api.validating import PathLike, as_list
from kg2rdf.base.files import write_output
from kg2rdf.base.settings import Settings, load_settings, user_file
from kg2rdf.base.terms import ASSERTED, INFERRED, VOCABULARY, edge_iri
from kg2rdf.validation.findings import Finding

if TYPE_CHECKING:
    import rdflib

    from kg2rdf.api.explaining import Explanation
    from kg2rdf.export.results import QueryResult
    from kg2rdf.workspace.snapshot import Snapshot
    from kg2rdf.workspace.workspace import Workspace


_MAKING = threading.Lock()


class Vault:
    """A folder of notes. Every call sees the files as they are then, and holds nothing once it returns.

    The arguments are the command line's shared options, and win over `kg2rdf.toml`. Bad input raises
    `Kg2rdfError`.
    """

    def __init__(
        self,
        root: PathLike | None = None,
        *,
        ontology: PathLike | None = None,
        base: str | None = None,
        engine: str | None = None,
        exclude: Sequence[str] = (),
        cache: bool | None = None,
        cache_dir: PathLike | None = None,
    ):
        settings = functools.partial(load_settings, base=base, engine=engine, exclude=exclude, cache=cache)
        self.root: Path = settings(root).root
        own = ontology and user_file(ontology, self.root)
        self._settings: Callable[[], Settings] = functools.partial(
            settings, self.root, ontology=own, cache_dir=cache_dir and os.path.abspath(cache_dir)
        )
        self._made: Workspace | None = None

    @property
    def _workspace(self) -> "Workspace":
        """Made on first use: a search needs the settings and none of the graph's code."""
        from kg2rdf.workspace.workspace import Workspace

        with _MAKING:
            self._made = self._made or Workspace(self._settings)
        return self._made

    @_workspace.setter
    def _workspace(self, workspace: "Workspace") -> None:
        self._made, self._settings = workspace, workspace.settings

    def __repr__(self) -> str:
        return f"Vault({str(self.root)!r})"

    def validate(
        self,
        paths: PathLike | Sequence[PathLike] = (),
        *,
        shapes: PathLike | Sequence[PathLike] = (),
        links: bool | None = None,
        select: Sequence[str] = (),
        ignore: Sequence[str] = (),
        baseline: PathLike | None = None,
    ) -> list[Finding]:
        """The findings, by path and line. `paths`, taken from the root, limit what is reported."""
        return validating.validate(
            self._workspace, as_list(paths), as_list(shapes), links, select, ignore, baseline
        )

    def query(
        self,
        query: PathLike,
        parameters: Mapping[str, Any] | None = None,
        *,
        infer: bool = True,
        as_of: str | datetime.date | None = None,
        allow_service: bool = False,
    ) -> "QueryResult":
        """Run SPARQL text, a file, or a query that ships with the product. `parameters` bind variables."""
        from kg2rdf.api.querying import find_query, run_query, to_day
        from kg2rdf.workspace import history

        found, day = find_query(query), None if as_of is None else to_day(as_of)

        def job(snapshot: "Snapshot") -> "QueryResult":
            dataset = history.as_of(snapshot, day, infer) if day else snapshot.dataset(infer)
            return run_query(dataset, found, parameters or {}, snapshot, infer, allow_service)

        return self._workspace.read(job)

    def explain(self, source: str, edge: str, target: str) -> "Explanation":
        """Why `source edge target` holds, if it does. A note is an id, path, file name, title or alias."""
        from kg2rdf.api.explaining import explain_triple
        from kg2rdf.api.querying import edge_named

        def job(snapshot: "Snapshot") -> "Explanation":
            start, end = (snapshot.iris.of(snapshot.names.find(name)) for name in (source, target))
            return explain_triple(snapshot, (start, edge_iri(edge_named(snapshot.model.ontology, edge)), end))

        return self._workspace.read(job)

    def export(
        self,
        format: str = "turtle",
        output: PathLike | None = None,
        *,
        infer: bool = False,
        vocabulary: bool = False,
        shapes: bool = False,
    ) -> str:
        """The vault as text in this format. With `output`, that file is also replaced by it, in one step."""
        from kg2rdf.export.exporter import check_format, export

        check_format(format, vocabulary or shapes)
        data = self._workspace.read(lambda snapshot: export(snapshot, format, infer, vocabulary, shapes))
        if output is not None:
            write_output(Path(output), data)
        return data.decode()

    def graph(self, *, infer: bool = False, vocabulary: bool = False) -> "rdflib.Graph":
        """A copy of the triples that `export` would write."""
        from kg2rdf.store.reference import to_graph

        names = [ASSERTED] + [INFERRED] * infer + [VOCABULARY] * vocabulary

        def job(snapshot: "Snapshot") -> "rdflib.Graph":
            dataset = snapshot.dataset(infer)
            return to_graph((triple for name in names for triple in dataset.triples(name)), dataset.prefixes)

        return self._workspace.read(job)


def workspace_of(vault: Vault) -> "Workspace":
    """For the product's own packages, which build on the graph. Not public."""
    return vault._workspace


def settings_of(vault: Vault) -> Settings:
    """The settings as they are now. Not public."""
    return vault._settings()
