"""`bridges`, `clusters`, `synthesis` and `connectivity`: how the vault hangs together."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

from kg2rdf.analysis.computed.betweenness import betweenness, cut_nodes
from kg2rdf.analysis.computed.communities import communities, modularity
from kg2rdf.analysis.computed.network import Network
from kg2rdf.analysis.computed.notegraph import NoteGraph
from kg2rdf.analysis.computed.subjects import centre, labels, shared_terms
from kg2rdf.analysis.reading import Selection, read, require_count
from kg2rdf.analysis.report import Note, Report, named, note_of, notes_of, ratio
from kg2rdf.session.vault import Vault

_HUBS = 5


@dataclass(frozen=True)
class Bridge(Note):
    betweenness: float
    splits: bool
    cuts_off: tuple[Note, ...]
    """What would be left outside the largest piece of its component."""


@dataclass(frozen=True)
class Bridges(Report):
    bridges: tuple[Bridge, ...]
    sampled: bool
    sample: int | None
    notes: int


@dataclass(frozen=True)
class Cluster(Report):
    label: str
    size: int
    centre: Note
    maps: tuple[Note, ...]
    members: tuple[Note, ...]


@dataclass(frozen=True)
class Clusters(Report):
    modularity: float
    clusters: tuple[Cluster, ...]
    unclustered: tuple[Note, ...]


@dataclass(frozen=True)
class Opportunity(Report):
    a: Note
    b: Note
    terms: tuple[str, ...]
    score: float


@dataclass(frozen=True)
class Synthesis(Report):
    pairs: tuple[Opportunity, ...]
    notes: int
    described: int
    """How many notes have a description."""


@dataclass(frozen=True)
class Hub(Note):
    degree: int


@dataclass(frozen=True)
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
        network = graph.network
        scores, sample = betweenness(network, graph.settings.exact_betweenness)
        cuts = cut_nodes(network)

        def bridge(note: int) -> Bridge:
            near = graph.outgoing[note] | graph.incoming[note]
            rest = network.components({}, without=note) if note in cuts else []
            pieces = [piece for piece in rest if not near.isdisjoint(piece)]
            cut_off = notes_of(graph, (other for piece in pieces[1:] for other in piece))
            return Bridge(*named(graph, note), scores[note], note in cuts, cut_off)

        best = sorted((-score, note) for note, score in enumerate(scores) if score)[:limit]
        return Bridges(tuple(bridge(note) for _, note in best), bool(sample), sample, len(graph))

    return read(vault.session, selection, job)


def clusters(vault: Vault, **selection: Unpack[Selection]) -> Clusters:
    """Communities of notes, over links and the members of maps."""

    def job(graph: NoteGraph) -> Clusters:
        groups = [group for group in graph.communities if len(group) > 1]
        found = (
            Cluster(
                label,
                len(group),
                note_of(graph, centre(graph, group)),
                notes_of(graph, (note for note in group if note in graph.maps)),
                notes_of(graph, group),
            )
            for group, label in zip(groups, labels(graph, groups), strict=True)
        )
        alone = notes_of(graph, (group[0] for group in graph.communities[len(groups) :]))
        return Clusters(modularity(graph.network.pairs, graph.communities), tuple(found), alone)

    return read(vault.session, selection, job)


def synthesis(vault: Vault, *, limit: int = 10, **selection: Unpack[Selection]) -> Synthesis:
    """Unlinked pairs of notes that seem to be about the same things."""
    require_count("limit", limit)

    def job(graph: NoteGraph) -> Synthesis:
        pairs = (
            Opportunity(note_of(graph, a), note_of(graph, b), terms, score)
            for a, b, score, terms in shared_terms(graph, limit)
        )
        return Synthesis(tuple(pairs), len(graph), sum(map(bool, graph.descriptions)))

    return read(vault.session, selection, job)


def measure(
    network: Network, nodes: Sequence[Note], crossing: int, inside: int, tags: Mapping[str, Sequence[int]]
) -> Connectivity:
    """The figures of any graph, given how many of its edges cross notes and how many stay inside one."""
    crossing += sum(len(group) - 1 for group in network.tags.values())
    degrees, components = Counter(node for pair in network.pairs for node in pair), network.components()

    def rank(node: int) -> tuple[int, int]:
        return -degrees[node], node

    return Connectivity(
        network.size,
        crossing + inside,
        crossing,
        ratio(crossing, crossing + inside),
        tuple(map(len, components)),
        sum(len(group) > 1 for group in communities(network)),
        len(network.components(tags)),
        tuple(Hub(nodes[n].path, nodes[n].title, degrees[n]) for n in sorted(degrees, key=rank)[:_HUBS]),
        tuple(nodes[min(group, key=rank)] for group in components[1:]),
    )


def measure_notes(graph: NoteGraph) -> Connectivity:
    inside = sum(a == b for a, b in graph.mentions)
    return measure(
        graph.network, notes_of(graph, range(len(graph))), len(graph.links), inside, graph.shared_tags
    )


def connectivity(vault: Vault, **selection: Unpack[Selection]) -> Connectivity:
    """How much of the vault can be reached from the rest."""
    return read(vault.session, selection, measure_notes)
