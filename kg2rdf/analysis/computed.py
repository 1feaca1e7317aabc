"""Runs a query whose header asks for more than the graph has.

    # @computed NAME What it is.
    # @setting PARAMETER TABLE.KEY

The computed rows go into the query's empty `VALUES (…) { }` block, so nothing computed is ever in the store,
and a user's copy of the file works as the file does. A parameter takes the caller's value, or else that of
its setting in kg2rdf.toml, or else the default in the file.
"""

import sys
from collections.abc import Callable, Container, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

import pyoxigraph as ox

from kg2rdf.analysis.algorithms.betweenness import betweenness, cut_nodes
from kg2rdf.analysis.algorithms.network import knots
from kg2rdf.analysis.algorithms.similarity import Claim, similar_claims
from kg2rdf.analysis.aside import refuse_aside
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.settings import AnalyzeSettings
from kg2rdf.analysis.states import Signs, state_signs
from kg2rdf.analysis.subjects import Vocabulary, labels, links_within, shared_terms
from kg2rdf.analysis.ties import Tie, cosine, ties
from kg2rdf.analysis.topics import Gap, gaps
from kg2rdf.analysis.walks import route, walk
from kg2rdf.base.errors import did_you_mean
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import DEFAULT_BASE
from kg2rdf.base.words import claim_words
from kg2rdf.core.store.dataset import Rows, Select, as_table
from kg2rdf.core.store.named import NamedQuery, named_query
from kg2rdf.core.store.oxigraph import OxigraphDataset
from kg2rdf.core.store.sparql import QueryError, Term, bind, fill_table, iris_in, tables_in, with_limit
from kg2rdf.core.store.tokens import origin_of, prologue_of
from kg2rdf.session.querying import GraphOrigin, configured

T = TypeVar("T")
Table = Iterable[tuple[Any, ...]]

_NOTE_VARIABLES = ("note", "a", "b", "other", "reached", "via")
"""A query has a note's IRI in these, and Python its number."""
_BEST_ROWS = 100


def error_in(query: NamedQuery, message: str) -> QueryError:
    return QueryError(message, origin_of(query.text))


class QueryRun:
    """One query on one graph. What was computed for it stays at hand, for a report that says more than a row."""

    def __init__(self, graph: NoteGraph, query: NamedQuery | str, bindings: Mapping[str, Any] | None = None):
        self.graph = graph
        self.query = named_query(query) if isinstance(query, str) else query
        self.tables = dict.fromkeys(self.query.computed)
        # A user's copy of the mechanisms check may lack @setting lines, and still goes by these settings.
        keys = vars(AnalyzeSettings()) if "similar_mechanisms" in self.tables else ()
        implied = [f"{key} analyze.{key}" for key in keys]
        given = configured(self.query, graph.vault_settings, implied) | dict(bindings or {})
        self.bindings = self._default_notes(but=given) | given

    def _default_notes(self, but: Container[str]) -> dict[str, Any]:
        """The notes that the file's own `VALUES` blocks name. The engine reads them, for their prefixes."""
        found = {}
        for item in self.query.parameters:
            if self.tables and item.kind == "note" and item.default and item.name not in but:
                block = f"SELECT ?note {{ VALUES ?note {{ {item.default} }} }}"
                rows = self.graph.select(prologue_of(self.query.text) + block)
                if len(rows) != 1 or rows[0][0] not in self.graph.number:
                    raise error_in(
                        self.query, f"VALUES ?{item.name} must hold one note of the graph, or UNDEF."
                    )
                found[item.name] = ox.NamedNode(rows[0][0])
        return found

    def value(self, name: str, otherwise: object = "") -> str:
        """A parameter's, as text. `otherwise` is for a copy of the file that lacks the parameter."""
        defaults = {item.name: item.default for item in self.query.parameters if item.default}
        value = self.bindings.get(name, defaults.get(name, otherwise))
        return value.value if isinstance(value, Term) else str(value)

    def count(self, name: str, otherwise: int | str = "") -> int:
        if not (text := self.value(name, otherwise)):
            raise error_in(self.query, f"The report needs the parameter {name}. Put it back.")
        if not text.isdecimal():
            raise QueryError(f'"{name}" is a whole number, not {text}.')
        return int(text)

    def fraction(self, name: str, otherwise: float, what: str = "a similarity") -> Fraction:
        text = self.value(name, otherwise)
        try:
            if 0 <= float(text) <= 1:
                return Fraction(repr(float(text)))
        except ValueError:
            pass
        raise QueryError(f'"{name}" is {what}, from 0 to 1. It cannot be {text}.')

    def note(self, name: str) -> int:
        if self.value(name) not in self.graph.number:
            if (snapshot := self.graph.snapshot) and (path := snapshot.iris.path(self.value(name))):
                refuse_aside(snapshot.settings, path)
            raise QueryError(f"This query needs a note of the graph. Give --param {name}=NOTE.")
        return self.graph.number[self.value(name)]

    @cached_property
    def betweenness(self) -> tuple[list[float], int | None]:
        return betweenness(self.graph.network, self.graph.settings.exact_betweenness)

    @cached_property
    def ties(self) -> dict[int, Tie]:
        return dict(ties(self.graph, self.note("a"), self.note("b") if self.value("b") else None))

    @cached_property
    def states(self) -> dict[tuple[str, str], str]:
        """Why a name of this kind is no topic."""
        rows = QueryRun(self.graph, "graph/state-tags").rows("topic kind reason")
        return {(topic, kind): reason for topic, kind, reason in rows}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.graph)

    @cached_property
    def generic_terms(self) -> dict[str, str]:
        """Why a term joins no notes."""
        run = QueryRun(self.graph, "graph/generic-terms")
        run.vocabulary = self.vocabulary
        return dict(run.rows("term reason"))

    @cached_property
    def gaps(self) -> dict[str, Gap]:
        least, covered = self.count("least_notes", 3), self.fraction("covered", 0.75, "a share")
        found = gaps(self.graph, least, covered, self.states if "states" in self.tables else ())
        return {gap.topic.name: gap for gap in found}

    def computed_for(self, computed: Mapping[Any, T], variable: str, key: object) -> T:
        """What was computed for a row of the answer."""
        if key not in computed:
            raise error_in(self.query, f"?{variable} must keep the values of the computed rows.")
        return computed[key]

    def completed(self, text: str) -> str:
        """`text` with the parameters bound and the computed rows in place."""
        text = bind(text, self.bindings)
        for name in self.tables:
            if name not in _TABLES:
                hint = did_you_mean(name, _TABLES) or f" There are: {', '.join(_TABLES)}."
                raise error_in(self.query, f'Nothing computed is called "{name}".{hint}')
            columns, node = _TABLES[name][0].split(), self.graph.node
            rows = (
                [node(v) if column in _NOTE_VARIABLES else v for column, v in zip(columns, row, strict=True)]
                for row in _TABLES[name][1](self)
            )
            text = fill_table(text, columns, rows)
        return text

    def records(self, needed: Iterable[str], limit: int | None = None) -> list[dict[str, Any]]:
        """The rows, by variable. `limit` takes the place of the file's LIMIT."""
        text = self.query.text
        # Running it on an empty store gives the names of its columns.
        variables = as_table(OxigraphDataset(DEFAULT_BASE).query(text)).variables
        if absent := [name for name in needed if name not in variables]:
            raise error_in(self.query, f"The report needs ?{absent[0]}. Put it after SELECT.")
        if not self.tables and any(table.bracketed and not table.content for table in tables_in(text)):
            raise error_in(self.query, "Its VALUES block stays empty. Put back the `# @computed` line.")
        limit = limit and min(limit, sys.maxsize)  # a greater number does not parse
        rows = self.graph.filtered_rows(self.completed(with_limit(text, limit)), iris_in(text))[:limit]
        return [dict(zip(variables, row, strict=True)) for row in rows]

    def rows(self, columns: str, limit: int | None = None) -> Rows:
        """These columns of the rows, with a note as its number."""
        names, number = columns.split(), self.graph.number

        def cell(name: str, value: Any) -> Any:
            if value is None:
                raise error_in(self.query, f"The report needs a value of ?{name} in every row.")
            if name in _NOTE_VARIABLES and value not in number:
                raise error_in(self.query, f"?{name} must be a note, and is {value}.")
            return number[value] if name in _NOTE_VARIABLES else value

        return [tuple(cell(name, record[name]) for name in names) for record in self.records(names, limit)]


def complete(query: NamedQuery, bindings: Mapping[str, Any], select: Select, source: GraphOrigin) -> str:
    """The text that `kg2rdf query` runs."""
    return QueryRun(NoteGraph(select, source), query, bindings).completed(query.text)


def _similar_mechanisms(run: QueryRun) -> Table:
    thresholds = [run.fraction(name, default) for name, default in vars(AnalyzeSettings()).items()]
    opposed: dict[str, list[str]] = grouped(run.graph.rows("graph/opposed-polarities"))
    texts = run.graph.mechanisms
    keys = [(note, polarity) for note, polarity in texts if polarity in opposed]
    claims = [Claim(key[1], *map(claim_words, texts[key])) for key in keys]
    sides = [(ox.NamedNode(note), polarity) for note, polarity in keys]
    for a, b, cause, effect in similar_claims(claims, opposed, *thresholds):
        yield *sides[a], *sides[b], round(cause, 3), round(effect, 3)


def _knots(run: QueryRun) -> Table:
    steps = (((edge, a), (edge, b)) for edge, a, b in run.graph.rows("graph/acyclic-edges"))
    for number, knot in enumerate(knots(steps)):
        yield from ((ox.NamedNode(edge), number, ox.NamedNode(member)) for edge, member in knot)


def _first_on_no_loop(run: QueryRun) -> Table:
    pointers = run.graph.rows("graph/successors")
    notes = {note for note, _ in pointers}.difference(map(min, knots(pointers)))
    return ((ox.NamedNode(note),) for note in sorted(notes))


def _betweenness(run: QueryRun) -> Table:
    cuts = cut_nodes(run.graph.network)
    return ((note, score, note in cuts) for note, score in enumerate(run.betweenness[0]))


def _shared_terms(run: QueryRun) -> Table:
    least, limit = run.count("least_terms", 3), run.count("candidates", _BEST_ROWS)
    return shared_terms(run.vocabulary, run.generic_terms, least, limit)


def _louvain(run: QueryRun) -> Table:
    groups = run.graph.communities
    for number, (group, label) in enumerate(zip(groups, labels(run.graph, groups), strict=True), 1):
        yield from ((note, run.graph.paths[note], number, label, len(group)) for note in group)


def _members(run: QueryRun) -> Table:
    links = {n: both for group in run.graph.communities for n, both in links_within(run.graph, group).items()}
    return ((*row, *links[row[0]]) for row in _louvain(run))


def _components(run: QueryRun) -> Table:
    return ((note, number) for number, group in enumerate(run.graph.network.components, 1) for note in group)


def _hops(run: QueryRun) -> Table:
    return walk(run.graph, run.note("note"), run.count("hops", 2))


def _route(run: QueryRun) -> Table:
    steps = route(run.graph, run.note("a"), run.note("b"), bool(run.count("directed", 0)))
    return ((step.hop, step.note, step.direction) for step in steps)


def _ties(run: QueryRun) -> Table:
    for other, tie in run.ties.items():
        links = tie.a_mentions_b, tie.b_mentions_a, cosine(tie)
        counts = len(tie.maps), len(tie.tags), len(tie.types)
        yield other, run.graph.paths[other], *links, bool(tie.folder), tie.distance or 0, *counts


def _topics(run: QueryRun) -> Table:
    for (name, kind, members), weight, components, communities, _, linked in run.gaps.values():
        spread = len(components), len(communities), max(components), max(communities)
        yield name, kind, weight, len(members), linked, *spread


def _result_of(name: str, columns: str, most: int | None = None) -> tuple[str, Callable[[QueryRun], Table]]:
    """A table that older copies of a query ask for, and that the shipped query now works out itself."""

    def table(run: QueryRun) -> Table:
        if run.query.name == name:
            raise error_in(run.query, "It takes its input from itself. Put the shipped file back.")
        given = {key: value for key, value in run.bindings.items() if key in ("a", "b")}
        return QueryRun(run.graph, name, given).rows(columns, most)

    return columns, table


_TABLES: dict[str, tuple[str, Callable[[QueryRun], Table]]] = {
    "similar_mechanisms": (
        "left left_polarity right right_polarity cause_similarity effect_similarity",
        _similar_mechanisms,
    ),
    "knots": ("edge knot member", _knots),
    "first_on_no_loop": ("start", _first_on_no_loop),
    "betweenness": ("note betweenness splits", _betweenness),
    "shared_terms": ("a b score terms", _shared_terms),
    "louvain": ("note path cluster label size", _louvain),
    "members": ("note path cluster label size incoming outgoing", _members),
    "state_signs": (" ".join(Signs._fields), lambda run: state_signs(run.graph)),
    "states": ("topic kind", lambda run: run.states),
    "term_signs": ("term notes titles openings share expected affinity", lambda run: run.vocabulary.signs()),
    "components": ("note component", _components),
    "hops": ("reached hop direction via", _hops),
    "route": ("step note direction", _route),
    "ties": ("other path mentions mentioned cosine same_folder distance maps tags types", _ties),
    "topics": ("topic kind weight notes linked components communities in_component in_community", _topics),
    "communities": _result_of("graph/clusters", "note cluster label"),
    "factors": _result_of("graph/strength", "other direct shared structural metadata", _BEST_ROWS),
    "gaps": _result_of("graph/hubs", "topic kind score notes components communities"),
}
