"""The Python API's way in."""

import datetime
import functools
import itertools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg2rdf.base.files import write_output
from kg2rdf.base.lazy import provided
from kg2rdf.base.paths import PathLike, as_list
from kg2rdf.base.settings import load_settings, user_file
from kg2rdf.base.terms import ASSERTED, INFERRED, VOCABULARY
from kg2rdf.core.validation.findings import Finding
from kg2rdf.session.session import Session

if TYPE_CHECKING:
    import rdflib

    from kg2rdf.core.export.results import QueryResult
    from kg2rdf.session.explaining import Explanation
    from kg2rdf.session.snapshot import Snapshot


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
        data: PathLike | Sequence[PathLike] = (),
    ):
        settings = functools.partial(load_settings, base=base, engine=engine, exclude=exclude, cache=cache)
        self.root: Path = settings(root).root
        own = ontology and user_file(ontology, self.root)
        cache_dir = cache_dir and os.path.abspath(cache_dir)
        outside = [user_file(path, self.root) for path in as_list(data)]
        self.session = Session(
            functools.partial(settings, self.root, ontology=own, cache_dir=cache_dir, data=outside)
        )
        """What the product's own packages work through. It is not part of the public API."""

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
        from kg2rdf.session.validating import validate

        return validate(self.session, as_list(paths), as_list(shapes), links, select, ignore, baseline)[0]

    def query(
        self,
        query: PathLike,
        parameters: Mapping[str, Any] | None = None,
        *,
        infer: bool = True,
        as_of: str | datetime.date | None = None,
        allow_service: bool = False,
        contents: bool = False,
        search: str | None = None,
    ) -> "QueryResult":
        """Run SPARQL text, a file, or a named query: a shipped one, a rule or a check. `parameters` bind variables.

        With `contents` it sees tasks, sections and files even if it names none of their terms. `search` binds
        ?hit and ?score to the notes that have those words.
        """
        from kg2rdf.session.querying import QueryRequest, find_query, to_day

        found, day = find_query(query, self.session.settings), None if as_of is None else to_day(as_of)
        hits = None if search is None else provided("hits_of")(self, search)
        return QueryRequest(found, parameters or {}, infer, day, allow_service, contents, hits).run(
            self.session
        )

    def explain(self, source: str, edge: str, target: str) -> "Explanation":
        """Why `source edge target` holds, if it does. A note is an id, path, file name, title or alias.

        `edge` may be `a`, with a type for `target`. Any of the three may be a prefixed name or an `<IRI>`.
        """
        from kg2rdf.session.explaining import explain

        return self.session.read(lambda snapshot: explain(snapshot, source, edge, target))

    def export(
        self,
        format: str = "turtle",
        output: PathLike | None = None,
        *,
        infer: bool = False,
        vocabulary: bool = False,
        shapes: bool = False,
        public: bool = False,
        contents: bool = False,
    ) -> str:
        """The vault as text in this format. With `output`, that file is also replaced by it, in one step.

        `contents` adds tasks, sections and files. With `public` it is linked data: the notes that `[publish]`
        chooses, in mapped terms and the vault's own.
        """
        from kg2rdf.session.exporting import check_format, export

        check_format(format, vocabulary or shapes, public, contents)
        if public:
            from kg2rdf.session.public_export import export_public

            data = export_public(self.session.settings(), format, infer, vocabulary, shapes)
        else:
            data = self.session.read(
                lambda snapshot: export(snapshot, format, infer, vocabulary, shapes, contents),
                needs_store=infer or contents,
            )
        if output is not None:
            write_output(Path(output), data)
        return data.decode()

    def graph(
        self, *, infer: bool = False, vocabulary: bool = False, contents: bool = False
    ) -> "rdflib.Graph":
        """A copy of the triples that `export` would write."""
        from kg2rdf.core.store.dataset import from_ntriples
        from kg2rdf.core.store.reference import to_graph
        from kg2rdf.session.exporting import exported_contents

        names = [ASSERTED] + [INFERRED] * infer + [VOCABULARY] * vocabulary

        def job(snapshot: "Snapshot") -> "rdflib.Graph":
            dataset = snapshot.dataset(infer)
            more = exported_contents(snapshot).values() if contents else ()
            return to_graph(
                itertools.chain(*map(dataset.triples, names), *map(from_ntriples, more)), dataset.prefixes
            )

        return self.session.read(job)


def vault_over(session: Session) -> Vault:
    """The public face of a session that is already made."""
    vault = Vault.__new__(Vault)
    vault.root, vault.session = session.settings().root, session
    return vault
