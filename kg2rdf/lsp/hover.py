"""Says what is under the cursor: a note, with its edges, or a term of the schema."""

import re
from collections.abc import Iterator

import pyoxigraph as ox
from lsprotocol import types

from kg2rdf.base.errors import ClosureTooLarge
from kg2rdf.base.escaping import visible
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import edge_name
from kg2rdf.base.text import listed, shorten
from kg2rdf.core.notes.links import between, find_links
from kg2rdf.core.notes.mask import BLANK, mask
from kg2rdf.core.notes.note import Note
from kg2rdf.core.ontology.model import EdgeType
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.expectations import Expectations, of_edge
from kg2rdf.lsp.navigation import anchor_line, link_under
from kg2rdf.lsp.positions import Span
from kg2rdf.lsp.slots import Slot
from kg2rdf.lsp.workspace import Workspace
from kg2rdf.session.querying import titles_of
from kg2rdf.session.snapshot import Snapshot

Block = tuple[str, str | list[str]]
"""Words in bold, and the text or the list that follows them. All of it is plain text."""
_MARKUP = re.compile(
    r"[\\`*\[\]<~|$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>+=-]|(?<=\d)[.)](?= |$)|:(?=//)"
)
_NOT_PROSE = re.compile(r"\s*(?:#{1,6}\s|[-=*_|\s]+$|!\[|%%|\||[^:]{1,80}::)").match
_SUMMARY_KEYS = ("summary", "description", "abstract")
_MOST_TARGETS, _MOST_EDGES = 6, 15


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", visible(text))


def _rendered(blocks: list[Block], as_markdown: bool) -> types.MarkupContent:
    safe, bold = (_escaped, "**") if as_markdown else (visible, "")
    paragraphs = []
    for head, rest in blocks:
        head = head and f"{bold}{safe(head.strip())}{bold}"
        if isinstance(rest, str):
            paragraphs.append(f"{head} {safe(rest)}".strip())
        elif rest:
            paragraphs.append("\n".join([head, *(f"- {safe(item)}" for item in rest)]))
    kind = types.MarkupKind.Markdown if as_markdown else types.MarkupKind.PlainText
    return types.MarkupContent(kind, "\n\n".join(filter(None, paragraphs)))


def _shown(text: str) -> str:
    """With each link's words in its place."""
    links = [link for link in find_links(text) if link.wiki]
    words = [text[link.start + 2 : link.end - 2].rpartition("|")[2] for link in links]
    return "".join(prose + word for prose, word in zip(between(text, links), [*words, ""], strict=True))


def _summary(note: Note, line: int | None) -> str:
    """Its own, or else its first paragraph. With a `line`, the first from there on."""
    given = (note.frontmatter[key].string for key in _SUMMARY_KEYS if key in note.frontmatter and not line)
    if not (text := next(filter(None, given), "")):
        body, paragraph = "\n".join(note.text.split("\n")[(line or note.body_line) - 1 :])[:20_000], []
        for written, masked in zip(body.split("\n"), mask(body).split("\n"), strict=True):
            if masked.strip(BLANK + " \t>") and not _NOT_PROSE(written):
                paragraph.append(written.lstrip("> "))
            elif paragraph:
                break
        text = " ".join(paragraph)
    return shorten(_shown(text), 400)


def _edges(snapshot: Snapshot, path: str) -> list[Block]:
    note, blocks = {"note": ox.NamedNode(snapshot.iris.of(path))}, list[Block]()
    try:
        rows = snapshot.select("edges", note)
    except ClosureTooLarge as error:
        rows, blocks = snapshot.select("edges", note, infer=False), [("Not inferred:", error.message)]
    for head, wanted in (("Inferred", True), ("Edges", False)):
        targets = grouped(
            (edge_name(edge), target) for _, edge, target, inferred in rows if inferred == wanted
        )
        shown = {iri for iris in targets.values() for iri in iris[:_MOST_TARGETS]}
        titles = titles_of(shown, snapshot.dataset(False), snapshot)
        lines = [
            f"{edge}: {listed([shorten(titles.get(iri, iri), 60) for iri in iris], _MOST_TARGETS)}"
            for edge, iris in list(targets.items())[:_MOST_EDGES]
        ]
        more = len(targets) - _MOST_EDGES
        blocks.insert(0, (head, lines + [f"and {more:,} more edge types"] * (more > 0)))
    return blocks


def _of_note(workspace: Workspace, path: str, anchor: str = "") -> list[Block]:
    if path not in workspace.names.notes:
        return [("", path)]
    facts = workspace.facts(path, workspace.document(path).text)
    kinds = ", ".join(dict.fromkeys(kind.name.text for kind in facts.types))
    marks = (kinds, *(fact and fact.text for fact in (facts.id, facts.status)), path)
    blocks: list[Block] = [(shorten(facts.title.text), ""), ("", " · ".join(filter(None, marks)))]
    if facts.successor:
        blocks.append(("Replaced by", facts.successor.text))
    blocks.append(("", _summary(facts.note, anchor_line(workspace, path, anchor))))
    return blocks + workspace.read(lambda snapshot: _edges(snapshot, path))


def _of_edge_type(edge: EdgeType) -> list[Block]:
    traits = [of_edge(edge).detail, edge.inverse and f"inverse of {edge.inverse}"]
    traits += [name for name in ("transitive", "symmetric", "acyclic") if getattr(edge, name)]
    return [(edge.name, ", ".join(filter(None, traits))), ("", edge.description)]


def _of_slot(expected: Expectations, slot: Slot) -> Iterator[list[Block]]:
    keys = (*slot.keys, slot.text)
    if slot.keys == ("relationships", "type") and (edge := expected.edge(slot.keys, slot.text)):
        yield _of_edge_type(edge)
    for choice in expected.known_keys(slot.keys) if slot.is_key else expected.values(slot.keys):
        if choice.text == slot.text:
            values = listed(expected.allowed(keys), 20) if slot.is_key else ""
            yield [(choice.text, choice.detail), ("", choice.description), ("Values:" * bool(values), values)]
    if slot.is_key and not slot.keys and (edge := expected.edge(keys)):
        yield _of_edge_type(edge)


def _under(workspace: Workspace, document: Document, offset: int) -> tuple[list[Block], Span] | None:
    if placed := link_under(workspace, document, offset):
        return (_of_note(workspace, placed.path, placed.link.anchor), placed.span) if placed.path else None
    slot, line = document.frontmatter.at(offset), document.lines.line(number := document.lines.number(offset))
    if slot and not slot.is_key and slot.keys in (("title",), ("kg", "id")):
        return _of_note(workspace, document.path), slot.span
    if slot:
        blocks = next(_of_slot(Expectations(workspace, document), slot), None)
        return (blocks, slot.span) if blocks else None
    is_head = number == 1 or document.text.startswith("# ", line.start)
    return (_of_note(workspace, document.path), line) if is_head else None


def hover(workspace: Workspace, document: Document, offset: int, as_markdown: bool) -> types.Hover | None:
    found = _under(workspace, document, offset)
    return types.Hover(_rendered(found[0], as_markdown), document.lines.range(found[1])) if found else None
