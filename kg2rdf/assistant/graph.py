"""A tool for each graph analysis."""

import os
from collections.abc import Callable
from typing import Annotated, Literal, cast

from pydantic import BaseModel, ConfigDict, Field

import kg2rdf.search
from kg2rdf import analysis
from kg2rdf.analysis.selection import Selection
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

    def selection(self) -> Selection:
        return cast(Selection, self.model_dump(exclude_defaults=True))


_ALL = Only()


def graph_tools(vault: Vault) -> list[Callable[..., Json]]:
    def graph_stats(only: Only = _ALL) -> Json:
        """The vault on one page: notes, links, orphans, the notes most linked to, maps and clusters."""
        return analysis.stats(vault, **only.selection()).to_json()

    def graph_orphans(limit: Limit = 50, only: Only = _ALL) -> Json:
        """The notes that no other note links to."""
        return bounded(analysis.orphans(vault, **only.selection()).to_json(), limit)

    def graph_density(only: Only = _ALL) -> Json:
        """How densely the notes link: links for each note, and notes with none in or out."""
        return analysis.density(vault, **only.selection()).to_json()

    def graph_bridges(limit: Limit = 10, only: Only = _ALL) -> Json:
        """The notes that most shortest routes pass through, and whether removing one splits the graph."""
        return analysis.bridges(vault, limit=limit, **only.selection()).to_json()

    def graph_synthesis(limit: Limit = 10, only: Only = _ALL) -> Json:
        """Pairs of notes with no link between them that seem to be about the same things."""
        return analysis.synthesis(vault, limit=limit, **only.selection()).to_json()

    def graph_clusters(limit: Limit = 15, only: Only = _ALL) -> Json:
        """Communities of notes, each with a label, its size and its members."""
        return bounded(analysis.clusters(vault, **only.selection()).to_json(), limit)

    def graph_connectivity(only: Only = _ALL) -> Json:
        """How much of the vault can be reached from the rest: components, communities and hubs."""
        return analysis.connectivity(vault, **only.selection()).to_json()

    def graph_hubs(limit: Limit = 10, only: Only = _ALL) -> Json:
        """Missing hubs: topics whose notes are scattered, with no note that links them."""
        return analysis.hubs(vault, limit=limit, **only.selection()).to_json()

    def graph_compare(a: Build, b: Build = ".", limit: Limit = 50, only: Only = _ALL) -> Json:
        """Two builds of the graph side by side, with the notes and edges that appeared or went."""

        def side(name: str) -> str:
            place = under(vault.root, name)
            return str(
                place if os.path.exists(place) or os.path.exists(user_file(name, vault.root)) else name
            )

        return bounded(analysis.compare(vault, side(a), side(b), **only.selection()).to_json(), limit)

    def graph_traverse(note: Note, hops: Hops = 2, limit: Limit = 50, only: Only = _ALL) -> Json:
        """The notes within some hops of a note, either way, the nearest first."""
        return analysis.traverse(vault, note, hops=hops, limit=limit, **only.selection()).to_json()

    def graph_path(note_a: Note, note_b: Note, directed: bool = False, only: Only = _ALL) -> Json:
        """A shortest route from one note to another, with each step's direction and type."""
        return analysis.path(vault, note_a, note_b, directed=directed, **only.selection()).to_json()

    def graph_common(note_a: Note, note_b: Note, limit: Limit = 50, only: Only = _ALL) -> Json:
        """The notes that both link to, and the notes that link to both."""
        return bounded(analysis.common(vault, note_a, note_b, **only.selection()).to_json(), limit)

    def graph_bidirectional(note: Note = "", limit: Limit = 50, only: Only = _ALL) -> Json:
        """The pairs of notes that link both ways: all of them, or those of one note."""
        return bounded(analysis.bidirectional(vault, note or None, **only.selection()).to_json(), limit)

    def graph_reach(query: str, expect: tuple[str, ...] = (), hops: Hops = 2, only: Only = _ALL) -> Json:
        """The notes that a search starts from, what links reach from them, and the matches that they do not reach.
        `expect` names notes that ought to be in reach."""
        return bounded(
            kg2rdf.search.reach(vault, query, expect=expect, hops=hops, **only.selection()).to_json(), 50
        )

    def graph_strongest(note: Note, limit: Limit = 10, only: Only = _ALL) -> Json:
        """The notes most strongly connected to one note, by the score of get_connection_strength."""
        return analysis.strength(vault, note, limit=limit, **only.selection()).to_json()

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
