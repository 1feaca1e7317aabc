"""Fills in what a query's header asks to have computed.

    # @computed NAME What it is.

The rows go into the query's empty `VALUES (…) { }` block, so nothing computed is ever in the store, and a
user's copy of the file works as the file does.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

import pyoxigraph as ox

from kg2rdf.analysis.computed.betweenness import betweenness, cut_nodes
from kg2rdf.analysis.computed.gaps import gaps
from kg2rdf.analysis.computed.notegraph import NoteGraph
from kg2rdf.analysis.computed.similarity import Claim, similar_claims
from kg2rdf.analysis.computed.source import AnalyzeSettings, Source
from kg2rdf.analysis.computed.subjects import labels, shared_terms
from kg2rdf.analysis.computed.ties import strongest, ties
from kg2rdf.analysis.computed.walks import route, walk
from kg2rdf.base.errors import did_you_mean
from kg2rdf.base.words import claim_words
from kg2rdf.core.store.dataset import Select
from kg2rdf.core.store.named import NamedQuery
from kg2rdf.core.store.sparql import QueryError, Term, Value, bind, fill_table
from kg2rdf.session.snapshot import Snapshot

Table = Iterable[tuple[Value, ...]]
Given = Mapping[str, str]
"""The values of the query's parameters, as text."""

_DIRECTIVE = re.compile(r"^#\s*@computed\s+(\w+)", re.MULTILINE)
_MOST_ROWS = 100
_iri = ox.NamedNode


def _threshold(given: Given, name: str) -> Fraction:
    text = given.get(name) or str(getattr(AnalyzeSettings(), name))
    try:
        if 0 <= float(text) <= 1:
            return Fraction(repr(float(text)))
    except ValueError:
        pass
    raise QueryError(f'"{name}" is a similarity, from 0 to 1. It cannot be {text}.')


def _similar_mechanisms(source: Source, given: Given) -> Table:
    thresholds = _threshold(given, "cause_threshold"), _threshold(given, "effect_threshold")
    opposed: dict[str, set[str]] = {}
    for polarity, opposite in source.rows("graph/opposed-polarities"):
        opposed.setdefault(polarity, set()).add(opposite)
    texts: dict[tuple[str, str, str], tuple[set[str], set[str]]] = {}
    for note, path, polarity, cause, effect in source.rows("graph/mechanisms"):
        if polarity in opposed:
            causes, effects = texts.setdefault((path, note, polarity), (set(), set()))
            causes.add(cause)
            effects.add(effect)
    keys = sorted(texts)
    claims = [Claim(key[2], *(claim_words(" ".join(parts)) for parts in texts[key])) for key in keys]
    return (
        (_iri(keys[a][1]), keys[a][2], _iri(keys[b][1]), keys[b][2], round(cause, 3), round(effect, 3))
        for a, b, cause, effect in similar_claims(claims, opposed, *thresholds)
    )


def _knots(source: Source, _: Given) -> Table:
    import rustworkx

    numbers: dict[tuple[str, str], int] = {}
    pairs = [
        (numbers.setdefault((edge, a), len(numbers)), numbers.setdefault((edge, b), len(numbers)))
        for edge, a, b in source.rows("graph/acyclic-edges")
    ]
    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    graph.extend_from_edge_list(pairs)
    nodes, loops = list(numbers), {a for a, b in pairs if a == b}
    for knot, group in enumerate(rustworkx.strongly_connected_components(graph)):
        if len(group) > 1 or group[0] in loops:
            yield from ((_iri(nodes[node][0]), knot, _iri(nodes[node][1])) for node in group)


def _note(graph: NoteGraph, given: Given, name: str) -> int:
    if given.get(name) not in graph.number:
        raise QueryError(f"This query needs a note of the graph. Give --param {name}=NOTE.")
    return graph.number[given[name]]


def _betweenness(source: Source, _: Given) -> Table:
    graph = NoteGraph(source)
    scores, cuts = betweenness(graph.network, graph.settings.exact_betweenness)[0], cut_nodes(graph.network)
    return ((_iri(iri), scores[note], note in cuts) for note, iri in enumerate(graph.iris))


def _shared_terms(source: Source, _: Given) -> Table:
    graph = NoteGraph(source)
    for a, b, score, terms in shared_terms(graph, _MOST_ROWS):
        yield _iri(graph.iris[a]), _iri(graph.iris[b]), score, ", ".join(terms)


def _communities(source: Source, _: Given) -> Table:
    graph = NoteGraph(source)
    groups = [group for group in graph.communities if len(group) > 1]
    for number, (group, label) in enumerate(zip(groups, labels(graph, groups), strict=True), 1):
        yield from ((_iri(graph.iris[note]), number, label) for note in group)


def _components(source: Source, _: Given) -> Table:
    graph = NoteGraph(source)
    for number, group in enumerate(graph.network.components(), 1):
        yield from ((_iri(graph.iris[note]), number) for note in group)


def _hops(source: Source, given: Given) -> Table:
    graph = NoteGraph(source)
    if not (hops := given.get("hops", "2")).isdecimal():
        raise QueryError(f'"hops" is a whole number, not {hops}.')
    for note, hop, via, direction, _ in walk(graph, _note(graph, given, "note"), int(hops)):
        yield _iri(graph.iris[note]), hop, direction, _iri(graph.iris[via])


def _route(source: Source, given: Given) -> Table:
    graph = NoteGraph(source)
    for step in route(graph, _note(graph, given, "a"), _note(graph, given, "b")):
        yield step.hop, _iri(graph.iris[step.note]), step.direction


def _factors(source: Source, given: Given) -> Table:
    graph = NoteGraph(source)
    note = _note(graph, given, "a")
    found = (
        ties(graph, note, [_note(graph, given, "b")]) if "b" in given else strongest(graph, note, _MOST_ROWS)
    )
    return ((_iri(graph.iris[tie.other]), *tie.factors()) for tie in found)


def _gaps(source: Source, _: Given) -> Table:
    for gap in gaps(NoteGraph(source)):
        name, kind, members = gap.topic
        yield name, kind, gap.score, len(members), gap.components, gap.communities


_INPUTS: dict[str, tuple[str, Callable[[Source, Given], Table]]] = {
    "similar_mechanisms": (
        "?left ?left_polarity ?right ?right_polarity ?cause_similarity ?effect_similarity",
        _similar_mechanisms,
    ),
    "knots": ("?edge ?knot ?member", _knots),
    "betweenness": ("?note ?betweenness ?splits", _betweenness),
    "shared_terms": ("?a ?b ?score ?terms", _shared_terms),
    "communities": ("?note ?cluster ?label", _communities),
    "components": ("?note ?component", _components),
    "hops": ("?reached ?hop ?direction ?via", _hops),
    "route": ("?step ?note ?direction", _route),
    "factors": ("?other ?direct ?shared ?structural ?metadata", _factors),
    "gaps": ("?topic ?kind ?score ?notes ?components ?communities", _gaps),
}


def _given(query: NamedQuery, bindings: Mapping[str, Value], source: Source) -> Given:
    """What the caller binds wins over kg2rdf.toml, and that over the file's own defaults."""
    given = {item.name: item.default for item in query.parameters if item.default}
    if source.snapshot and (written := (settings := source.snapshot.settings).config.section("analyze")):
        table = settings.table("analyze", AnalyzeSettings())
        for key in (key.replace("-", "_") for key in written):
            if (value := getattr(table, key)) > 1:
                raise settings.config.error(f'"{key}" is a similarity, from 0 to 1.', key)
            given[key] = str(value)
    return given | {name: v.value if isinstance(v, Term) else str(v) for name, v in bindings.items()}


def complete(
    query: NamedQuery, bindings: Mapping[str, Value], select: Select, snapshot: Snapshot | None
) -> str:
    """The query's text with its parameters bound and its computed rows in place."""
    text, source = bind(query.text, bindings), Source(select, snapshot)
    for name in dict.fromkeys(_DIRECTIVE.findall(text)):
        if name not in _INPUTS:
            hint = did_you_mean(name, _INPUTS) or f" There are: {', '.join(_INPUTS)}."
            raise QueryError(f'Nothing computed is called "{name}".{hint}', query.name or None)
        columns, compute = _INPUTS[name]
        text = fill_table(text, columns.split(), compute(source, _given(query, bindings, source)))
    return text
