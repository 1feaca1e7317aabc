"""`bridges`, `clusters`, `synthesis` and `connectivity`: how the vault hangs together."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Unpack

from kg2rdf.analysis.algorithms.communities import communities, modularity
from kg2rdf.analysis.algorithms.network import Network
from kg2rdf.analysis.computed import QueryRun
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.report import Note, Report, ratio
from kg2rdf.analysis.selection import Selection, require_count, with_graph
from kg2rdf.analysis.subjects import centre, links_within
from kg2rdf.base.grouping import grouped
from kg2rdf.session.vault import Vault

_HUBS = 5


class Bridge(Note):
    betweenness: float
    splits: bool
    cuts_off: tuple[Note, ...]
    """What would be left outside the largest piece of its component."""


class Bridges(Report):
    bridges: tuple[Bridge, ...]
    sampled: bool
    sample: int | None
    notes: int


class Cluster(Report):
    label: str
    size: int
    centre: Note
    maps: tuple[Note, ...]
    members: tuple[Note, ...]
    """The most central first."""
    weights: tuple[int, ...] = ()
    """For each member, how many of the others link to it."""


class Clusters(Report):
    modularity: float
    clusters: tuple[Cluster, ...]
    unclustered: tuple[Note, ...]


class Opportunity(Report):
    a: Note
    b: Note
    terms: tuple[str, ...]
    score: float


class GenericTerm(Report):
    term: str
    reason: str


class Synthesis(Report):
    pairs: tuple[Opportunity, ...]
    notes: int
    described: int
    """How many notes have a description."""
    generic: tuple[GenericTerm, ...] = ()
    """The shared terms that were not counted, the commonest first."""


class Hub(Note):
    degree: int


class Connectivity(Report):
    nodes: int
    edges: int
    cross_note_edges: int
    cross_note_share: float
    components: tuple[int, ...]
    communities: int
    components_with_tags: int
    hubs: tuple[Hub, ...]
    islands: tuple[Note, ...]
    """The best connected note of each component but the largest."""


def bridges(vault: Vault, *, limit: int = 10, **selection: Unpack[Selection]) -> Bridges:
    """The notes that most shortest routes pass through."""
    require_count("limit", limit)

    def job(graph: NoteGraph) -> Bridges:
        def bridge(note: int, betweenness: float, splits: bool) -> Bridge:
            near = graph.outgoing[note] | graph.incoming[note]
            rest = graph.network.components_if({}, without=note) if splits else []
            pieces = [piece for piece in rest if not near.isdisjoint(piece)]
            cut_off = graph.notes(other for piece in pieces[1:] for other in piece)
            return Bridge(*graph.named(note), betweenness, splits, cut_off)

        run = QueryRun(graph, "graph/bridges")
        best, sample = run.rows("note betweenness splits", limit), run.betweenness[1]
        return Bridges(tuple(bridge(*row) for row in best), bool(sample), sample, len(graph))

    return with_graph(vault.session, selection, job, kept_as=("bridges", limit))


def labelled_clusters(graph: NoteGraph) -> list[tuple[str, list[int]]]:
    rows = QueryRun(graph, "graph/clusters").rows("cluster label note")
    found = grouped((cluster, (label, note)) for cluster, label, note in rows)
    return [(members[0][0], [note for _, note in members]) for members in found.values()]


def clusters(vault: Vault, **selection: Unpack[Selection]) -> Clusters:
    """Communities of notes, over links and the members of maps."""

    def job(graph: NoteGraph) -> Clusters:
        labelled = labelled_clusters(graph)
        found = (
            Cluster(
                label,
                len(group),
                graph.note(centre(graph, group)),
                graph.notes(note for note in group if note in graph.maps),
                tuple(graph.note(note) for note in group),
                tuple(incoming for incoming, _ in links_within(graph, group).values()),
            )
            for label, group in labelled
        )
        groups = [group for _, group in labelled]
        alone = set(range(len(graph))).difference(*groups)
        score = modularity(graph.network.pairs, [*groups, *([note] for note in alone)])
        return Clusters(score, tuple(found), graph.notes(alone))

    return with_graph(vault.session, selection, job, kept_as="clusters")


def synthesis(vault: Vault, *, limit: int = 10, **selection: Unpack[Selection]) -> Synthesis:
    """Unlinked pairs of notes that seem to be about the same things."""
    require_count("limit", limit)

    def job(graph: NoteGraph) -> Synthesis:
        run = QueryRun(graph, "graph/synthesis")
        run.bindings["candidates"] = max(limit, run.count("candidates", limit))
        pairs = (
            Opportunity(graph.note(a), graph.note(b), tuple(terms.split(", ")), score)
            for a, b, score, terms in run.rows("a b score terms", limit)
        )
        generic = (GenericTerm(run.vocabulary.spelling(term), why) for term, why in run.generic_terms.items())
        return Synthesis(tuple(pairs), len(graph), sum(map(bool, graph.descriptions)), tuple(generic))

    return with_graph(vault.session, selection, job, kept_as=("synthesis", limit))


def measure(
    network: Network,
    nodes: Sequence[Note],
    components: Sequence[Sequence[int]],
    crossing: int,
    inside: int,
    tags: Mapping[str, Sequence[int]],
) -> Connectivity:
    """The figures of any graph, given how many of its edges cross notes and how many stay inside one."""
    crossing += sum(len(group) - 1 for group in network.tags.values())
    degrees = Counter(node for pair in network.pairs for node in pair)

    def rank(node: int) -> tuple[int, int]:
        return -degrees[node], node

    return Connectivity(
        network.size,
        crossing + inside,
        crossing,
        ratio(crossing, crossing + inside),
        tuple(map(len, components)),
        sum(len(group) > 1 for group in communities(network)),
        len(network.components_if(tags)),
        tuple(Hub(nodes[n].path, nodes[n].title, degrees[n]) for n in sorted(degrees, key=rank)[:_HUBS]),
        tuple(nodes[min(group, key=rank)] for group in components[1:]),
    )


def measure_notes(graph: NoteGraph) -> Connectivity:
    inside = graph.count_mentioning_themselves()
    run, computed = QueryRun(graph, "graph/connectivity"), dict(enumerate(graph.network.components, 1))
    components = [run.computed_for(computed, "component", number) for (number,) in run.rows("component")]
    notes = graph.notes(range(len(graph)))
    return measure(graph.network, notes, components, len(graph.links), inside, graph.shared_tags)


def connectivity(vault: Vault, **selection: Unpack[Selection]) -> Connectivity:
    """How much of the vault can be reached from the rest."""
    return with_graph(vault.session, selection, measure_notes, kept_as="connectivity")
