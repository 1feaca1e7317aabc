"""A tool for each graph analysis."""

import os
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

import kg2rdf.search
from kg2rdf import analysis
from kg2rdf.analysis.report import Report
from kg2rdf.assistant.arguments import Limit, Note, under
from kg2rdf.assistant.bounds import Json, bounded
from kg2rdf.base.settings import user_file
from kg2rdf.session.vault import Vault

Hops = Annotated[int, Field(ge=1, le=10)]
Build = Annotated[
    str, Field(description='A git revision, or a folder or graph.json in the vault. "." is now.')
]


class Only(BaseModel):
    """Narrows the graph to some notes, or to typed edges."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    folder: str = ""
    tag: str = ""
    type: str = ""
    edges: Literal["all", "typed"] = "all"
    tag_edges: bool = False


_ALL = Only()


def graph_tools(vault: Vault) -> list[Callable[..., Json]]:
    def run(function: Callable[..., Report], only: Only, *arguments: Any, **options: Any) -> Json:
        return function(vault, *arguments, **options, **only.model_dump(exclude_defaults=True)).to_json()

    def graph_stats(only: Only = _ALL) -> Json:
        """The vault on one page: notes, links, orphans, the notes most linked to, maps and clusters."""
        return run(analysis.stats, only)

    def graph_orphans(limit: Limit = 50, only: Only = _ALL) -> Json:
        """The notes that no other note links to."""
        return bounded(run(analysis.orphans, only), limit)

    def graph_density(only: Only = _ALL) -> Json:
        """How densely the notes link: links for each note, and notes with none in or out."""
        return run(analysis.density, only)

    def graph_bridges(limit: Limit = 10, only: Only = _ALL) -> Json:
        """The notes that most shortest routes pass through, and whether removing one splits the graph."""
        return run(analysis.bridges, only, limit=limit)

    def graph_synthesis(limit: Limit = 10, only: Only = _ALL) -> Json:
        """Pairs of notes with no link between them that seem to be about the same things."""
        return run(analysis.synthesis, only, limit=limit)

    def graph_clusters(limit: Limit = 15, only: Only = _ALL) -> Json:
        """Communities of notes, each with a label, its size and its members."""
        return bounded(run(analysis.clusters, only), limit)

    def graph_connectivity(only: Only = _ALL) -> Json:
        """How much of the vault can be reached from the rest: components, communities and hubs."""
        return run(analysis.connectivity, only)

    def graph_hubs(limit: Limit = 10, only: Only = _ALL) -> Json:
        """Missing hubs: topics whose notes are scattered, with no note that links them."""
        return run(analysis.hubs, only, limit=limit)

    def graph_compare(a: Build, b: Build = ".", limit: Limit = 50, only: Only = _ALL) -> Json:
        """Two builds of the graph side by side, with the notes and edges that appeared or went."""

        def side(name: str) -> str:
            place = under(vault.root, name)
            is_file = os.path.exists(place) or os.path.exists(user_file(name, vault.root))
            return str(place) if is_file else name

        return bounded(run(analysis.compare, only, side(a), side(b)), limit)

    def graph_traverse(note: Note, hops: Hops = 2, limit: Limit = 50, only: Only = _ALL) -> Json:
        """The notes within some hops of a note, either way, the nearest first."""
        return run(analysis.traverse, only, note, hops=hops, limit=limit)

    def graph_path(note_a: Note, note_b: Note, directed: bool = False, only: Only = _ALL) -> Json:
        """A shortest route from one note to another, with each step's direction and type."""
        return run(analysis.path, only, note_a, note_b, directed=directed)

    def graph_common(note_a: Note, note_b: Note, limit: Limit = 50, only: Only = _ALL) -> Json:
        """The notes that both link to, and the notes that link to both."""
        return bounded(run(analysis.common, only, note_a, note_b), limit)

    def graph_bidirectional(note: Note = "", limit: Limit = 50, only: Only = _ALL) -> Json:
        """The pairs of notes that link both ways: all of them, or those of one note."""
        return bounded(run(analysis.bidirectional, only, note or None), limit)

    def graph_reach(query: str, expect: tuple[str, ...] = (), hops: Hops = 2, only: Only = _ALL) -> Json:
        """The notes that a search starts from, what links reach from them, and the matches that they do not reach.
        `expect` names notes that ought to be in reach."""
        return bounded(run(kg2rdf.search.reach, only, query, expect=expect, hops=hops), 50)

    def graph_strongest(note: Note, limit: Limit = 10, only: Only = _ALL) -> Json:
        """The notes most strongly connected to one note, by the score of get_connection_strength."""
        return run(analysis.strength, only, note, limit=limit)

    def get_connection_strength(note_a: Note, note_b: Note) -> Json:
        """How strongly two notes are connected, from 0 to 100, with a rating and the evidence for four factors:
        direct links, shared links, structure and metadata."""
        return analysis.strength(vault, note_a, note_b).to_json()

    return [
        *(graph_stats, graph_orphans, graph_density, graph_bridges, graph_synthesis),
        *(graph_clusters, graph_connectivity, graph_hubs, graph_compare),
        *(graph_traverse, graph_path, graph_common, graph_bidirectional),
        *(graph_reach, graph_strongest, get_connection_strength),
    ]
