"""`Vault.query`: finding the query, binding its parameters, and titling or explaining its answer."""

import datetime
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from functools import partial
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.lazy import provided
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import ASSERTED, XSD, edge_iri
from kg2rdf.base.text import read_text, unix_lines
from kg2rdf.core.contents.terms import EVERY_GRAPH, graphs_for
from kg2rdf.core.export.results import QueryResult
from kg2rdf.core.ontology.model import Ontology, normalise_edge
from kg2rdf.core.store.dataset import (
    REASONED,
    UNREASONED,
    Answer,
    Dataset,
    Select,
    as_table,
    iris_of,
    python_value,
)
from kg2rdf.core.store.guards import vet
from kg2rdf.core.store.named import (
    NamedQuery,
    describe,
    find_name,
    named_query,
    opens_with_parameters,
    package_query,
    query_names,
    unread_parameters,
)
from kg2rdf.core.store.sparql import QueryError, Term, Value, bind, bind_if_free, bind_rows
from kg2rdf.core.store.tokens import AGGREGATES, origin_of, tokenise, variables_in, with_origin
from kg2rdf.session import history
from kg2rdf.session.own_queries import own_query, query_called
from kg2rdf.session.query_iris import graphs_named, on_unknown_graphs, with_imported_notes
from kg2rdf.session.session import Session
from kg2rdf.session.snapshot import Snapshot

GraphOrigin = Snapshot | Settings
"""Where a dataset came from. A paper or an endpoint has only settings."""
_SETTING = re.compile(r"(\w+)\s+(\w+)\.([\w-]+)")
_FALLIBLE = frozenset(("<", "<=", ">", ">=", "+", "-", "SUM", "AVG"))
"""What can fail for some values and leave an answer that looks whole."""
_TABLE_READERS = {"graph": "graph_settings", "analyze": "analyze_settings", "paper": "load_thresholds"}


def from_text(text: str, origin: str = "") -> NamedQuery:
    """A user's SPARQL, with its header read."""
    text = unix_lines(text).lstrip("\ufeff")
    vet(with_origin(text, origin or None))
    return describe(origin, text)


def is_name(query: str) -> bool:
    """Whether this is one word, which no SPARQL is."""
    return bool(query) and not re.search(r"[\s{<]", query)


def find_query(query: str | os.PathLike[str], settings: Callable[[], Settings]) -> NamedQuery:
    """SPARQL text, a query's name, or a file. Its `name` is the file's path, or empty for text.

    `settings` is called only for a name that is not a shipped query's.
    """
    if isinstance(query, str):
        if not query.strip():
            raise QueryError("The query is empty. Give SPARQL, a file, or a name from `kg2rdf query --list`.")
        if "{" in query or (
            re.search(r"\s", query) and not query.endswith(".rq") and not os.path.isfile(query)
        ):
            return from_text(query)
        if not os.path.isfile(query):
            if find_name(query) or not re.search(r"[./\\]", query):
                return query_called(query, settings)
            if own := own_query(query, settings()):
                return own
    return from_text(read_text(Path(query), "query"), str(query))


def to_day(value: str | datetime.date) -> datetime.date:
    try:
        return datetime.date.fromisoformat(str(value)[:10] if isinstance(value, datetime.date) else value)
    except ValueError:
        raise Kg2rdfError(f'"{value}" is not a date. Write it as YYYY-MM-DD, such as 2026-03-01.') from None


def edge_named(ontology: Ontology, name: str) -> str:
    """The canonical name of an EDGE argument."""
    spelt = normalise_edge(name.removeprefix("rel:"))
    if (edge := ontology.canonical.get(spelt)) is None:
        hint = did_you_mean(spelt, ontology.canonical, 2) or " `kg2rdf ontology show` lists them."
        raise Kg2rdfError(f'The ontology has no edge type "{name}".{hint}')
    return edge


def _term(snapshot: Snapshot | None, kind: str, name: str, value: Any) -> Value:
    if kind in ("note", "edge"):
        if snapshot is None:
            raise QueryError(f'The parameter "{name}" names a {kind}, which needs a vault.')
        if kind == "edge":
            return ox.NamedNode(edge_iri(edge_named(snapshot.model.ontology, str(value))))
        return ox.NamedNode(snapshot.iris.of(snapshot.names.find(str(value))))
    if kind == "date" or isinstance(value, datetime.date):
        return ox.Literal(to_day(value).isoformat(), datatype=ox.NamedNode(f"{XSD}date"))
    if kind != "number" and not isinstance(value, float):
        return value if isinstance(value, int) and not kind else str(value)
    try:
        number = Decimal(str(value))
        return int(number) if number == int(number) else float(number)
    except (InvalidOperation, ValueError, OverflowError):
        raise QueryError(f'The parameter "{name}" must be a number, not "{value}".') from None


def on_unused(query: NamedQuery, given: Collection[str]) -> list[str]:
    """A notice for each given parameter that the header declares and the query does not use."""
    declared = () if query.computed else [parameter.name for parameter in query.parameters]
    unused = (name for name in given if name in declared and name not in variables_in(query.text))
    return [f"The query never uses ?{name}, so that parameter changes nothing." for name in unused]


def on_unread_settings(lines: Iterable[str]) -> list[str]:
    unread = (line for line in lines if not _SETTING.match(line))
    return [f'"@setting {line}" is not PARAMETER TABLE.KEY, so it is only a comment.' for line in unread]


def bindings_of(
    snapshot: Snapshot | None, query: NamedQuery, parameters: Mapping[str, Any]
) -> dict[str, Value]:
    kinds = {parameter.name: parameter.kind for parameter in query.parameters}
    for notice in (*unread_parameters(query.text), *on_unused(query, parameters)) if parameters else ():
        progress.notice(notice)
    for name in parameters:
        if name not in kinds and (opens_with_parameters(query.text) or name not in variables_in(query.text)):
            takes = f"It takes: {', '.join(kinds)}." if kinds else "No variable in it has that name."
            raise QueryError(f'The query has no parameter "{name}". {takes}')
    return {
        name: value if isinstance(value, Term) else _term(snapshot, kinds.get(name, ""), name, value)
        for name, value in parameters.items()
    }


def titles_of(iris: set[str], dataset: Dataset, snapshot: Snapshot | None) -> dict[str, str]:
    """What people call these: a note by its title, and anything else by its label, if it has one."""
    titles = {}
    if snapshot:
        titles = {iri: snapshot.names.title(path) for iri in iris if (path := snapshot.iris.path(iri))}
        own = filter(snapshot.iris.is_own, iris)
        iris = {iri for iri in own if not snapshot.iris.owner(iri) or graphs_for([iri])}
    if rest := list(map(ox.NamedNode, iris - titles.keys())):
        for name in ["labels"] + ["content-labels"] * (not EVERY_GRAPH.isdisjoint(dataset.named_graphs())):
            titles |= dict(dataset.select(package_query("session", name), {"thing": rest}, graphs=[ASSERTED]))
    return titles


def configured(query: NamedQuery, settings: Settings, implied: Sequence[str] = ()) -> dict[str, Any]:
    """The values that kg2rdf.toml gives a query's parameters, by its `# @setting PARAMETER TABLE.KEY` lines.

    `implied` are more such lines, which the query's own override.
    """
    found = {}
    lines = (*implied, *query.settings) if settings.config.data else ()
    for notice in on_unread_settings(lines):
        progress.notice(notice)
    for parts in filter(None, map(_SETTING.match, lines)):
        parameter, table, key = parts.groups()
        values = vars(provided(_TABLE_READERS[table])(settings)) if table in _TABLE_READERS else {}
        if key not in values:
            message = f'@setting needs a key of [graph], [analyze] or [paper], not "{table}.{key}".'
            raise QueryError(message, origin_of(query.text))
        if key in (written.replace("-", "_") for written in settings.config.section(table)):
            found[parameter] = values[key]
    return found


def with_today(query: str, day: datetime.date | None = None) -> str:
    """`query` with `day`, or the local day, for a ?today that it uses and does not bind."""
    return bind_if_free(query, "today", _term(None, "date", "today", day or datetime.date.today()))


def final_text(
    query: NamedQuery,
    parameters: Mapping[str, Any],
    select: Select,
    source: GraphOrigin,
    today: datetime.date | None = None,
) -> str:
    """The text to run: parameters and ?today bound, and what its header calls `@computed` or `@setting` filled in."""
    settings, snapshot = (source, None) if isinstance(source, Settings) else (source.settings, source)
    bindings = bindings_of(snapshot, query, parameters)
    if query.computed:
        text = provided("complete")(query, bindings, select, source)
    else:
        text = bind(query.text, configured(query, settings) | bindings)
    return with_today(text, today)


def _with_hits(query: str, hits: Sequence[tuple[str, float]], snapshot: Snapshot) -> str:
    if "hit" not in variables_in(query):
        message = (
            "A search gives its notes to ?hit, which the query never uses. Write, say, ?hit kg:path ?path."
        )
        raise QueryError(message, origin_of(query))
    rows = [
        (ox.NamedNode(snapshot.iris.of(path)), score) for path, score in hits if path in snapshot.names.notes
    ]
    if not rows:
        progress.notice("The search found no note, so ?hit has no value.")
    return bind_rows(query, ("hit", "score"), rows)


def _found_nothing(answer: Answer, query: str) -> bool:
    """Aggregates over no solutions still give a row."""
    if isinstance(answer, bool) or not (rows := as_table(answer).rows):
        return answer is not True
    if len(rows) > 1 or not all(term is None or isinstance(term, ox.Literal) for term in rows[0]):
        return False
    is_zero = not any(value is False or value for value in map(python_value, rows[0]))
    return is_zero and any(token.text in AGGREGATES for token in tokenise(query))


def _is_shipped(query: NamedQuery) -> bool:
    """Only one with a header can be, and most users' queries are thus spared the reading of them all."""
    if "#" not in query.text:
        return False
    names = query_names()
    return any(query.text == named_query(n).text for n in ([query.name] if query.name in names else names))


def hints_for(
    query: NamedQuery,
    text: str,
    answer: Answer,
    ask: Callable[[str], Answer],
    prefixes: Mapping[str, str],
    source: GraphOrigin,
    infer: bool = True,
    only_slips: bool = False,
) -> list[str]:
    """Why `text`, which is `query` as it ran, found nothing or missed rows. `ask` queries the same graphs."""
    is_empty = _found_nothing(answer, text)
    if not is_empty and not any(t.text in _FALLIBLE and t.within != "patterns" for t in tokenise(text)):
        return []
    # A shipped query has no slips, and its empty answer is often good news. The explorer sends its text.
    if _is_shipped(query):
        return []
    from kg2rdf.session.hints.diagnosis import hints_on
    from kg2rdf.session.hints.evidence import Evidence

    settings, ontology = (
        (source, None) if isinstance(source, Settings) else (source.settings, source.model.ontology)
    )
    has_blanks = not isinstance(answer, bool) and any(None in row for row in as_table(answer).rows)
    engine = settings.engine if ontology else ""
    graph = Evidence(ask, prefixes, infer, settings.type_field, ontology, engine, only_slips)
    return hints_on(query.text, text, graph, is_empty, has_blanks)


@dataclass(frozen=True)
class QueryRequest:
    """A user's query with all that they chose. Every front end runs one of these."""

    query: NamedQuery
    parameters: Mapping[str, Any] = field(default_factory=dict)
    infer: bool = True
    as_of: datetime.date | None = None
    allow_service: bool = False
    contents: bool = False
    """Whether it sees the contents even if it names none of their terms."""
    hits: Sequence[tuple[str, float]] | None = None
    """For ?hit and ?score: the path and the score of each note that a search found."""

    @property
    def _graphs(self) -> Sequence[str]:
        return REASONED if self.infer else UNREASONED

    def dataset(self, snapshot: Snapshot) -> Dataset:
        contents = EVERY_GRAPH if self.contents else snapshot.contents_named(self.query.text)
        if self.as_of:
            return history.as_of(snapshot, self.as_of, self.infer, contents)
        return snapshot.with_contents(snapshot.with_data(self.infer), contents)

    def text(self, dataset: Dataset, source: GraphOrigin) -> str:
        select = partial(dataset.select, graphs=self._graphs)
        text = final_text(self.query, self.parameters, select, source, self.as_of)
        for notice in self.notices(dataset, source):
            progress.notice(notice)
        if isinstance(source, Settings):
            return text
        if self.hits is not None:
            text = _with_hits(text, self.hits, source)
        return with_imported_notes(text, source.with_data(False) if self.as_of else dataset, source.imported)

    def notices(self, dataset: Dataset, source: GraphOrigin) -> list[str]:
        """On the graphs that the query names and the dataset lacks."""
        asked = graphs_named(self.query.text, dataset.prefixes)
        return on_unknown_graphs(asked, dataset.named_graphs(self._graphs), isinstance(source, Snapshot))

    def answer(self, dataset: Dataset, source: GraphOrigin) -> Answer:
        text = self.text(dataset, source)
        return dataset.query(text, graphs=self._graphs, allow_service=self.allow_service)

    def result(self, dataset: Dataset, source: GraphOrigin, is_remote: bool = False) -> QueryResult:
        """A client that `is_remote` sees no notice, so it gets those among the hints."""
        text, ask = self.text(dataset, source), partial(dataset.query, graphs=self._graphs)
        answer = ask(text, allow_service=self.allow_service)
        hints = hints_for(self.query, text, answer, ask, dataset.prefixes, source, self.infer)
        if hints and self.as_of:
            hints.append(f"That is so of what was held on {self.as_of}, and may not be on other days.")
        if is_remote:
            hints = [*on_unused(self.query, self.parameters), *self.notices(dataset, source), *hints]
        snapshot = source if isinstance(source, Snapshot) else None
        if snapshot and self.query.name == "unused-attachments" and _is_shipped(self.query):
            from kg2rdf.session.hints.unlinked import on_named_files

            hints += on_named_files(snapshot, [str(python_value(path)) for (path,) in as_table(answer).rows])
        return QueryResult(answer, dataset.prefixes, titles_of(iris_of(answer), dataset, snapshot), hints)

    def run(self, session: Session, is_remote: bool = False) -> QueryResult:
        return session.read(lambda snapshot: self.result(self.dataset(snapshot), snapshot, is_remote))
