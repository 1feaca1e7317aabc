"""Where a link leads, and what links to a note."""

from collections.abc import Iterator

import pyoxigraph as ox
from lsprotocol import types

from kg2rdf.base.paths import is_note
from kg2rdf.base.terms import ASSERTED, KG, RDF, RDFS
from kg2rdf.core.notes.anchors import github_slug
from kg2rdf.core.notes.body import anchor_key
from kg2rdf.core.notes.names import lookup_key, name_key
from kg2rdf.core.notes.spelling import UNLINKABLE
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.links import PlacedLink, every_link, link_at
from kg2rdf.lsp.workspace import Workspace
from kg2rdf.session.snapshot import Snapshot


def links_of(workspace: Workspace, document: Document) -> list[PlacedLink]:
    return every_link(document, workspace.facts(document.path, document.text), workspace.names)


def link_under(workspace: Workspace, document: Document, offset: int) -> PlacedLink | None:
    return link_at(links_of(workspace, document), offset)


def headings_of(workspace: Workspace, path: str, wiki: bool) -> list[tuple[str, int]]:
    """What may follow the # of a wikilink or of a Markdown link to this note, each with its line."""
    body = workspace.facts(path, workspace.document(path).text if is_note(path) else "").note.body
    found: dict[str, int] = {}
    for _, text, line in body.headings:
        name = first = " ".join(UNLINKABLE.sub(" ", text).split()) if wiki else github_slug(text)
        repeats = 0
        while not wiki and name in found:
            name = f"{first}-{(repeats := repeats + 1)}"
        found.setdefault(name, line)
    return [*(pair for pair in found.items() if pair[0]), *((f"^{name}", at) for name, at in body.block_ids)]


def anchor_line(workspace: Workspace, path: str, anchor: str) -> int | None:
    wanted = anchor_key(anchor.rpartition("#")[2])
    places = (
        (place for wiki in (True, False) for place in headings_of(workspace, path, wiki)) if anchor else ()
    )
    return next((line for name, line in places if anchor_key(name) == wanted), None)


def _start(workspace: Workspace, path: str, line: int | None = None) -> types.Location:
    start = types.Position((line or 1) - 1, 0)
    return types.Location(workspace.uri(path), types.Range(start, start))


def definition(workspace: Workspace, document: Document, offset: int) -> list[types.Location]:
    """Several, for a name that could be several notes."""
    placed = link_under(workspace, document, offset)
    if not (placed and placed.path):
        return []
    paths = placed.candidates or [placed.path]
    return [_start(workspace, path, anchor_line(workspace, path, placed.link.anchor)) for path in paths]


def _terms_for(snapshot: Snapshot, path: str | None, name: str) -> Iterator[str]:
    if path in snapshot.names.notes:
        yield snapshot.iris.of(path or "")
        return
    yield snapshot.iris.missing(name)
    # The graph has an attachment once for each way in which links spell it.
    dataset, key = snapshot.store.readable(), lookup_key(path or name)
    for kind in dataset.triples(ASSERTED, None, ox.NamedNode(f"{RDF}type"), ox.NamedNode(f"{KG}Attachment")):
        for label in dataset.triples(ASSERTED, kind.subject, ox.NamedNode(f"{RDFS}label")):
            yield from [kind.subject.value] * (lookup_key(label.object.value) == key)  # type: ignore[union-attr]


def _linking(snapshot: Snapshot, path: str | None, name: str) -> set[str]:
    dataset = snapshot.store.readable()
    terms = map(ox.NamedNode, _terms_for(snapshot, path, name))
    subjects = {triple.subject for term in terms for triple in dataset.triples(ASSERTED, None, None, term)}
    return {owner for subject in subjects if (owner := snapshot.iris.owner(subject.value))}  # type: ignore[union-attr]


def references(
    workspace: Workspace, document: Document, offset: int, with_itself: bool
) -> list[types.Location]:
    """The links to what the link at the cursor leads to, or else to this note. A missing note has them too."""
    placed = link_under(workspace, document, offset)
    path, name = (placed.path, placed.link.name) if placed else (document.path, "")
    sources = workspace.vault.session.read(lambda snapshot: _linking(snapshot, path, name))
    found = [_start(workspace, path)] if path and with_itself else []
    for source in map(workspace.document, sorted(sources | {document.path})):
        for one in links_of(workspace, source):
            if one.path == path and (path or name_key(one.link.name) == name_key(name)):
                found.append(types.Location(source.uri, source.lines.range(one.span)))
    return found
