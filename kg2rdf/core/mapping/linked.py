"""Maps a note's properties as JSON-LD, under its context."""

from collections.abc import Iterator
from typing import Any

from kg2rdf.base.terms import RDF, XSD, literal, segment, typed
from kg2rdf.base.text import shorten
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.contexts import expand
from kg2rdf.core.mapping.linked_note import LinkedNote
from kg2rdf.core.mapping.linked_terms import checked_form, checked_iri, doubt_about
from kg2rdf.core.mapping.statements import Statement, Statements

_PIECE = "urn:kg2rdf:piece:"
_STRING, _FIRST = f"{XSD}string", f"{RDF}first"


def _last_name(iri: str) -> str:
    return iri[max(map(iri.rfind, "/#:")) + 1 :]


class _Mapper:
    def __init__(self, out: Statements, note: LinkedNote):
        self.out, self.note = out, note
        self.faults = note.values.faults
        self.blanks: dict[str, str] = {}
        self.lines: dict[Node, dict[str, int]] = {}

    def line(self, node: Node, text: str) -> int:
        """That of the scalar which gave the text. A base or a prefix may stand ahead of it now."""
        if isinstance(node.value, str):
            return node.line
        if node not in self.lines:
            scalars = [(str(item.value), item.line) for item in node.scalars()][::-1]
            self.lines[node] = {_last_name(written): line for written, line in scalars} | dict(scalars)
        return self.lines[node].get(text) or self.lines[node].get(_last_name(text), node.line)

    def expanded(self, graphs: list[dict[str, Any]], nodes: list[Node]) -> list[Any]:
        """If the whole does not parse, each piece is tried alone."""
        try:
            quads: list[Any] = expand(self.note.values.contexts, graphs)
            if all(quad.graph_name.value.startswith(_PIECE) for quad in quads):
                return quads
            fault = "a named graph is not read"
        except SyntaxError as error:
            fault = error.msg.rstrip(".")
        if len(graphs) == 1:
            self.faults.append((fault, nodes[0].line))
            return []
        pieces = zip(graphs, nodes, strict=True)
        return [quad for graph, node in pieces for quad in self.expanded([graph], [node])]

    def blank(self, label: str) -> str:
        """The vault's graph has no blank nodes. One with a label is the same in every note."""
        if f"_:{label}" not in self.note.values.blank_labels:
            return self.blanks.get(label) or self.blanks.setdefault(label, self.out.part("node"))
        return self.out.with_iri(f"_:{label}") or f"<{self.out.iris.base}blank/{segment(label)}>"

    def term(self, term: Any, node: Node) -> str:
        """Nothing, for one that RDF cannot hold."""
        import pyoxigraph as ox

        text, fault, found = term.value, "", ""
        if type(term) is ox.BlankNode:
            return self.blank(text)
        if type(term) is ox.NamedNode:
            iri, fault = checked_iri(text)
            fault = fault or doubt_about(iri)
            found = iri and (self.out.with_iri(iri) or f"<{iri}>")
        elif term.language:
            try:
                return f"{literal(text)}@{ox.Literal('', language=term.language).language}"
            except ValueError:
                fault = f'"{term.language}" is not a language tag, such as en or pt-BR'
        elif (datatype := term.datatype.value) == _STRING:
            return literal(text)
        elif not (fault := checked_iri(datatype)[1]):
            form = checked_form(text, datatype)
            form = None if form != text and text in self.note.values.verbatim else form
            fault = f'"{shorten(text)}" is not an xsd:{datatype[len(XSD) :]}' if form is None else ""
            fault = fault or doubt_about(datatype)
            found = typed(text if form is None else form, checked_iri(datatype)[0])
        if fault:
            self.faults.append((fault, self.line(node, text)))
        return found

    def edges(self) -> Iterator[tuple[str, Node]]:
        """The entries of `relationships`, each as a key with a link."""
        for _, edge, _ in self.out.entries:
            for key in () if edge.withdrawn else self.note.keys_of_edge(edge.type, edge.entry):
                if self.note.covers(key):
                    yield key, Node(f"[[{edge.target.text}]]", edge.line)
                else:
                    self.faults.append((f'the context does not define "{key}"', edge.line))

    def statements(self) -> Iterator[Statement]:
        note, me = self.note, self.out.note[1:-1]
        note.values.iri_of = lambda link: self.out.resolve(link.name, link.line)[0][1:-1]
        if doubt := doubt_about(me):
            self.faults.append((doubt, note.declared[1]))
        types, type_node = note.types()
        head = {"@id": me} | note.scoped_types()
        objects, nodes = [{"@id": me} | types], [type_node]
        for key, node in (*note.pieces(), *self.edges()):
            objects.append(head | {key: note.values.value(key, node, note.scope)})
            nodes.append(node)
        graphs = [{"@id": f"{_PIECE}{number}", "@graph": one} for number, one in enumerate(objects)]
        for quad in self.expanded(graphs, nodes):
            node = nodes[int(quad.graph_name.value.removeprefix(_PIECE))]
            subject = self.out.note if quad.subject.value == me else self.term(quad.subject, node)
            predicate, fault = checked_iri(quad.predicate.value)
            if fault := fault or doubt_about(predicate):
                self.faults.append((fault, node.line))
            value = self.term(quad.object, node)
            if predicate == _FIRST:  # a list with a gap would be no list
                value = value or literal(quad.object.value)
            if value and subject and predicate:
                yield subject, f"<{predicate}>", value, self.line(node, quad.object.value)


def linked_statements(out: Statements, note: LinkedNote) -> list[Statement]:
    """Each once. What cannot be read is among the note's faults afterwards."""
    first: dict[tuple[str, str, str], Statement] = {}
    for statement in _Mapper(out, note).statements():
        first.setdefault(statement[:3], statement)
    return list(first.values())
